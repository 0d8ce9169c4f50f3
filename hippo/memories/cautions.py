"""Looking up what stands against memories as they are read, so that no route can give one without its cautions."""

from __future__ import annotations

import os

from hippo.base.lean import dumps
from hippo.memories import NO_BRANCH, Cautions
from hippo.project import USUAL_TRUNKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory
    from hippo.project import Project
    from hippo.store import Store

_IDS_A_QUERY = 400  # SQLite takes 999 parameters before 3.32


def attach(store: Store, found: list[Memory]) -> list[Memory]:
    """Give each memory its cautions, and return them."""
    for memory in found:
        memory.cautions = Cautions()
    live = [memory for memory in found if memory.live]
    for start in range(0, len(live), _IDS_A_QUERY):
        _add_rivals(store, live[start : start + _IDS_A_QUERY])
    if store.project:
        _add_branches(store, live, store.project)
        _add_moved_files(live, store.project.checkout)
        for memory in live:
            if memory.from_repository and (memory.rule or memory.pinned):
                memory.cautions.not_checked_out = not is_checked_out(store, memory.id)
    return found


def is_checked_out(store: Store, memory_id: str) -> bool:
    """Whether the checkout that reads the store has this memory's mirror."""
    project = store.project
    if not project:
        return True
    inside = project.folder.replace(project.root, project.checkout, 1)
    places = (os.path.join(inside, "memories"), os.path.join(project.folder, "local"))
    return any(os.path.exists(os.path.join(folder, f"{memory_id}.md")) for folder in places)


def _add_rivals(store: Store, found: list[Memory]) -> None:
    by_id = {memory.id: memory for memory in found}
    ids = list(by_id)
    among = ",".join("?" * len(ids))
    sql = "SELECT a, b FROM links INDEXED BY conflicts WHERE relation = 'conflicts'"
    sql += f" AND (a IN ({among}) OR b IN ({among}))"
    for a, b in store.rows(sql, ids + ids):
        if a in by_id:
            _add_rival(store, by_id[a], b)
        if b in by_id:
            _add_rival(store, by_id[b], a)


def _add_rival(store: Store, memory: Memory, rival: str) -> None:
    """A rival that is never injected casts no doubt. One that the store lacks is global, and counts as the older."""
    in_use = "status = 'live' AND NOT untrusted AND (pinned OR bad <= good)"
    rows = store.rows(f"SELECT {in_use}, created, n FROM memories WHERE id = ?", (rival,))
    if not rows:
        memory.cautions.older_rivals.append(rival)
        return
    [(is_in_use, created, row)] = rows
    if not is_in_use:
        return
    if (created, row) > (memory.created, memory.n):
        memory.cautions.newer_rivals.append(rival)
    else:
        memory.cautions.older_rivals.append(rival)


def _add_branches(store: Store, found: list[Memory], project: Project) -> None:
    """A rule holds on whatever branch it was taught."""
    from_branches = [memory for memory in found if memory.origin.branch not in NO_BRANCH and not memory.rule]
    if not from_branches:
        return
    here = project.branch
    until = {here: float("inf")}
    for memory in from_branches:
        branch = memory.origin.branch
        if branch not in until:
            until[branch] = _merged_until(store, branch, here)
            if here in (store.meta.get("trunk"), *USUAL_TRUNKS):  # so that the two never disagree
                until[branch] = max(until[branch], _merged_in_the_journal(store, branch))
        is_merged = (memory.origin.time or memory.created) <= until[branch]
        if not is_merged and not (memory.source == "failure" and _left_no_trace(store, branch)):
            memory.cautions.branch = branch


def _left_no_trace(store: Store, branch: str) -> bool:
    """Most fixes of old sessions come from such a branch, and its name would tell the reader nothing."""
    return bool(store.value("SELECT 1 FROM branch_tips WHERE branch = ? AND tip = ''", (branch,)))


def _merged_until(store: Store, branch: str, here: str) -> float:
    """A branch that no sleep has seen yet, or a detached head, is taken to have started from the trunk."""
    trunk = store.meta.get("trunk", "")
    known = dict(
        store.rows("SELECT here, until FROM merges WHERE branch = ? AND here IN (?, ?)", (branch, here, trunk))
    )
    if here in known:
        return float(known[here])
    if branch == trunk or (not trunk and branch in USUAL_TRUNKS):
        return float("inf")
    return float(known.get(trunk, 0))


def _add_moved_files(found: list[Memory], checkout: str) -> None:
    """The file may be back since the last sleep, or have moved on another branch only."""
    for memory in found:
        for anchor in memory.anchors:
            if (anchor.gone or anchor.renamed_to) and not os.path.lexists(os.path.join(checkout, anchor.path)):
                memory.cautions.moved.append(anchor)


def _merged_in_the_journal(store: Store, branch: str) -> float:
    """The end of the last session on a branch whose work the journal shows as merged; 0 if there is none."""
    sql = "SELECT max(end) FROM journal WHERE branch = ? AND instr(data, ?)"
    return float(store.value(sql, (branch, dumps({"merged": True})[1:-1])) or 0)
