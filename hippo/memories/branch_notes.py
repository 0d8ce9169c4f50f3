"""What sleep keeps of its checks of memories: merged branches and their last commits."""

from __future__ import annotations

from typing import NamedTuple

from hippo.memories import UNREVIEWED, Memory, memory_table
from hippo.store import Store


class Merge(NamedTuple):
    """Memories that came from `branch` up to the time `until` are merged into `here`."""

    here: str
    branch: str
    until: float
    inputs: str  # a digest of what it was worked out from


class Tip(NamedTuple):
    """The last commit that a branch was seen at."""

    branch: str
    commit: str  # empty if git knows nothing of it
    deleted: bool


def merges(store: Store) -> list[Merge]:
    return [Merge(*row) for row in store.rows("SELECT here, branch, until, inputs FROM merges")]


def save_merge(store: Store, merge: Merge) -> None:
    store.db.execute("INSERT OR REPLACE INTO merges VALUES (?, ?, ?, ?)", merge)


def drop_merge(store: Store, merge: Merge) -> None:
    store.db.execute("DELETE FROM merges WHERE branch = ? AND here = ?", (merge.branch, merge.here))


def tips(store: Store) -> dict[str, Tip]:
    rows = store.rows("SELECT branch, tip, deleted FROM branch_tips")
    return {branch: Tip(branch, commit, bool(deleted)) for branch, commit, deleted in rows}


def replace_tips(store: Store, seen: list[Tip]) -> None:
    store.db.execute("DELETE FROM branch_tips")
    store.db.executemany("INSERT INTO branch_tips VALUES (?, ?, ?)", seen)


def from_branches(store: Store) -> list[Memory]:
    """The live memories whose origin names a branch."""
    return memory_table.select(store, """WHERE status = 'live' AND instr(origin, '"branch"') ORDER BY n""")


def anchored(store: Store) -> list[Memory]:
    return memory_table.select(store, "WHERE anchors != '' AND status = 'live' ORDER BY n")


def review_candidates(store: Store) -> list[Memory]:
    """The memories that may need a person. Those of the user's, with nothing against them, are not read."""
    rivals = "SELECT a FROM links WHERE relation = 'conflicts' UNION SELECT b FROM links WHERE relation = 'conflicts'"
    deleted = "SELECT 1 FROM branch_tips t WHERE t.deleted AND t.tip != '' AND instr(origin, t.branch)"
    return memory_table.select(
        store,
        f"""WHERE status = 'live' AND NOT untrusted AND (source NOT IN ('user', 'import', 'notes')
        OR (source = 'user' AND NOT shared) OR review != '' OR reliability < 0.4
        OR (rule AND bad > good) OR (from_repository AND (rule OR pinned))
        OR id IN ({rivals}) OR EXISTS ({deleted}))
        OR status = 'dormant' AND reason = ?""",
        (UNREVIEWED,),
    )
