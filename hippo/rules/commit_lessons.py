"""Learning from the project's recent commits."""

from __future__ import annotations

from hippo.agents.withheld import Withheld
from hippo.base.lean import dumps, loads
from hippo.importers.import_export import target
from hippo.memories import DORMANT, FORGOTTEN, SUPERSEDED, Memory, Origin, memory_table, mirrors
from hippo.memories.remember import STORED, remember_all
from hippo.memories.status import set_status
from hippo.project import git_folder
from hippo.project.commit_messages import SHORT_HASH, LoggedCommit
from hippo.project.git import NoAnswer, git
from hippo.project.git_history import log
from hippo.rules.commit_wording import lesson_of, reverted_by
from hippo.store import Store
from hippo.store.workspace import Workspace

_SEEN = "learned:commits"  # {the start of a hash: the id of the memory made of it, or ""}
_DATED = "commits_dated"  # set once the lessons of format 1 have their commits' dates
_MOST_SEEN = 1000
_MOST_COMMITS = 20_000


def _origin(commit: LoggedCommit, now: float, branch: str = "") -> Origin:
    return Origin(commit=commit.hash, head=commit.hash, time=min(commit.time, commit.committed, now), branch=branch)


def learn_commits(ws: Workspace, days: int = 7, dry_run: bool = False) -> list[Memory]:
    """The memories that were, or would be, newly stored. A commit is taken once, so a purged lesson stays away."""
    if days <= 0 or not git_folder(ws.project.checkout):
        return []
    seen: dict[str, str] = loads(ws.store.meta.get(_SEEN, "{}"))
    if seen and not dry_run and not ws.store.meta.get(_DATED):
        _date_old_lessons(ws, seen)
    commits = _recent_commits(ws, days)
    reverts = {name: commit.short_hash for commit in commits if (name := reverted_by(commit.body)[:SHORT_HASH])}
    drafts = _drafts(ws, [c for c in commits if c.short_hash not in seen and c.short_hash not in reverts])
    undone = [name for name in reverts if seen.get(name)]
    if not (drafts or undone):
        return []
    with target(ws.store, dry_run) as store:
        written = zip(remember_all(ws, drafts.values(), store), drafts)
        stored = {name: result.memory for result, name in written if result.outcome == STORED}
        for name in drafts:
            seen[name] = stored[name].id if name in stored else ""
        with store.write():
            for name in undone:
                _retire(ws, store, seen[name], successor=seen.get(reverts[name], ""))
                seen[name] = ""
            store.set(_SEEN, dumps(dict(list(seen.items())[-_MOST_SEEN:])))
        mirrors.flush(store)
    return list(stored.values())


def _drafts(ws: Workspace, commits: list[LoggedCommit]) -> dict[str, Memory]:
    """The lessons in these commits, by short hash."""
    lessons = [(commit, text) for commit in commits if (text := lesson_of(commit.subject, commit.body))]
    if not lessons:
        return {}
    branch = git(ws.project.checkout, "symbolic-ref", "--quiet", "--short", "HEAD").strip()
    drafts = {}
    for commit, text in lessons:
        data = {"commit": commit.short_hash}
        drafts[commit.short_hash] = Memory(
            text, "git", kind="lesson", data=data, origin=_origin(commit, ws.now, branch)
        )
    return drafts


def _log(ws: Workspace, *selection: str) -> list[LoggedCommit]:
    """Oldest first. Lessons can wait, so there are none if git cannot answer."""
    try:
        return [commit for commit, _ in reversed(log(ws.project.checkout, "--no-merges", *selection, "--"))]
    except NoAnswer:
        return []


def _recent_commits(ws: Workspace, days: int) -> list[LoggedCommit]:
    """Those that a person made while hippo was not paused."""
    since = max(1, int(ws.now - days * 86_400))
    paused = Withheld(ws.project.root, "")
    commits = _log(ws, f"--max-age={since}", f"-{_MOST_COMMITS}", "HEAD")
    return [
        commit
        for commit in commits
        if not commit.author.endswith("[bot]") and not paused.hides_second(commit.committed)
    ]


def _date_old_lessons(ws: Workspace, seen: dict[str, str]) -> None:
    """Format 1 dated a lesson by the day on which its commit was read."""
    names = [name for name, memory_id in seen.items() if memory_id and name.isalnum()]
    commits = _log(ws, "--no-walk", "--ignore-missing", *names) if names else []
    with ws.store.write():
        for commit in commits:
            memory = memory_table.get(ws.store, seen.get(commit.short_hash, ""))
            if memory and not memory.origin.time:
                memory.origin = _origin(commit, ws.now)
                memory.created = memory.valid_from = memory.origin.time
                memory_table.update(ws.store, memory, mirror=not memory.shared)  # an upgrade must not dirty git
        ws.store.set(_DATED, 1)
    mirrors.flush(ws.store)


def _retire(ws: Workspace, store: Store, memory_id: str, successor: str) -> None:
    """The commit that a lesson came from has been reverted. The successor is the revert's lesson, if it has one."""
    memory = memory_table.get(store, memory_id)
    if not memory or memory.retired or memory.pinned:
        return
    mirror = not memory.shared  # sleep must not dirty git, and each clone sees the revert for itself
    if successor:
        why = "superseded: its commit was reverted"
        set_status(ws, store, memory, SUPERSEDED, successor=successor, why=why, mirror=mirror)
    else:
        set_status(ws, store, memory, DORMANT, reason=FORGOTTEN, why="dormant: its commit was reverted", mirror=mirror)
