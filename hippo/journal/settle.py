"""Checking the journal against what came later: the sessions after each entry, and git's log."""

from __future__ import annotations

from contextlib import suppress

from hippo.base.lean import digest
from hippo.journal import journal_table
from hippo.journal.choice import trunks
from hippo.journal.closing import Later, Logged
from hippo.journal.loose_ends import item
from hippo.journal.retired import without_purged
from hippo.project.git import NoAnswer, ask
from hippo.project.git_history import log
from hippo.store.workspace import Workspace
from hippo.text import clip, count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.records import Entry


_SETTLED = "journal:settled"  # a row of `meta`: a digest of the entries and branches that were last compared
_LATEST = 100  # entries that are told of later commits, whether they have anything open or not
_MOST_UNFINISHED = 200
_MOST_SESSIONS = 500  # that count as evidence
_MOST_COMMITS = 1000


def _log(root: str, refs: list[str], since: float) -> list[Logged]:
    names = trunks(root)
    main_refs = [ref for ref in refs if ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1] in names]
    bounds = (f"--max-count={_MOST_COMMITS}", f"--since=@{max(0, int(since) - 1)} +0000")
    on_trunk = set(ask(root, "rev-list", *bounds, *main_refs, "--").split()) if main_refs else set()
    selection = ("--branches", "--remotes", *bounds, "--name-only", "--no-renames", "--")
    return [
        Logged(
            commit.short_hash,
            commit.time,
            clip(commit.subject, 100),
            frozenset(files.split("\n")),
            commit.hash in on_trunk,
        )
        for commit, files in log(root, *selection, with_bodies=False)
    ]


def _add_waiting_work(root: str, refs: list[str], commits: list[Logged], entries: list[Entry]) -> None:
    """Give the latest session of each local branch what git now shows of its commits: not pushed, or not merged."""
    unpushed = set()
    if any(ref.startswith("refs/remotes/") for ref in refs):
        unpushed = {name[:7] for name in ask(root, "rev-list", "-n500", "--branches", "--not", "--remotes").split()}
    has_trunk = any(commit.on_trunk for commit in commits) or any(f"refs/heads/{n}" in refs for n in trunks(root))
    unmerged = {commit.hash for commit in commits if not commit.on_trunk} if has_trunk else set()
    seen = set()
    for entry in sorted(entries, key=lambda entry: -entry["end"]):
        branch = entry["branch"]
        if not entry["commits"] or branch in seen or f"refs/heads/{branch}" not in refs:
            continue
        seen.add(branch)
        own = {commit["hash"] for commit in entry["commits"]}
        if entry["merged"]:
            continue
        if own & unpushed:
            entry["open"].append(item("unpushed", f"{count(len(own & unpushed), 'commit')} on {branch}"))
        elif own & unmerged:
            entry["open"].append(item("unmerged", f"{count(len(own & unmerged), 'commit')} on {branch}"))


def settle(ws: Workspace) -> None:
    """It does nothing but ask git for the branches unless an entry or a branch has changed."""
    store = ws.store
    root = ws.project.root
    if not journal_table.last_number(store):
        return
    try:
        tips = ask(root, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes")
    except NoAnswer:
        tips = ""  # later sessions can still close items
    state = digest(f"{journal_table.last_number(store)} {tips}")
    if store.meta.get(_SETTLED) == state:
        return
    sessions = journal_table.latest(store, _MOST_SESSIONS)
    entries = {
        entry["session"]: entry for entry in sessions[:_LATEST] + journal_table.unfinished(store, _MOST_UNFINISHED)
    }
    refs = [line.partition(" ")[2] for line in tips.splitlines()]
    try:
        commits = _log(root, refs, min(entry["start"] for entry in entries.values())) if refs else []
    except NoAnswer:
        commits = []
        state = ""
    later = Later(sessions, commits)
    shared = ["", *trunks(root)]
    settled = [later.settle(entry, entry["branch"] not in shared) for entry in entries.values()]
    with suppress(NoAnswer):
        _add_waiting_work(root, refs, commits, settled)
    with store.write():
        purged = journal_table.purged_words(store)
        for entry in settled:
            before = entries[entry["session"]]
            if (
                entry != before and journal_table.get(store, entry["session"]) == before
            ):  # or another process has remade it
                journal_table.save_settled(store, without_purged(entry, purged))
        store.set(_SETTLED, state)
