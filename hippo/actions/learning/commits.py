"""Learning from the project's recent commits."""

from __future__ import annotations

from hippo.actions.memories.import_export import target
from hippo.actions.memories.remember import STORED, remember_all
from hippo.actions.workspace import Workspace
from hippo.git import git
from hippo.model.language.commits import lesson_of, reverted_by
from hippo.model.memories.memory import DORMANT, FORGOTTEN, SUPERSEDED, Memory
from hippo.pauses import Withheld
from hippo.project import git_folder
from hippo.runtime.lean import dumps, loads
from hippo.store import events, links, memories, mirrors
from hippo.store.database import Store

_SEEN = "learned:commits"  # {the start of a hash: the id of the memory made of it, or ""}
_HASH, _REMEMBERED, _MOST_COMMITS = 7, 1000, 20_000


def learn_commits(ws: Workspace, days: int = 7, dry_run: bool = False) -> list[Memory]:
    """The memories that were, or would be, newly stored. A commit is taken once, so a purged lesson stays away."""
    seen: dict[str, str] = loads(ws.store.meta.get(_SEEN, "{}"))
    drafts: dict[str, Memory] = {}
    undone: dict[str, str] = {}  # a commit: the one that reverted it
    for name, subject, body in _commits(ws, days):
        if reverted := reverted_by(body)[:_HASH]:
            undone[reverted] = name
        if name not in seen and (text := lesson_of(subject, body)):
            drafts[name] = Memory(text, "git", kind="lesson", data={"commit": name})
    drafts = {name: draft for name, draft in drafts.items() if name not in undone}
    undone = {name: revert for name, revert in undone.items() if seen.get(name)}
    if not (drafts or undone):
        return []
    with target(ws.store, dry_run) as store:
        written = zip(remember_all(ws, drafts.values(), store), drafts)
        stored = {name: result.memory for result, name in written if result.outcome == STORED}
        seen |= {name: stored[name].id if name in stored else "" for name in drafts}
        with store.write():
            for name, revert in undone.items():
                _retire(ws, store, seen[name], seen.get(revert, ""))
                seen[name] = ""
            store.set(_SEEN, dumps(dict(list(seen.items())[-_REMEMBERED:])))
        mirrors.flush(store)
    return list(stored.values())


def _commits(ws: Workspace, days: int) -> list[tuple[str, str, str]]:
    """(hash, subject, body) of each commit by a person, oldest first."""
    if days <= 0 or not git_folder(ws.project.checkout):
        return []
    since = f"--max-age={max(1, int(ws.now - days * 86_400))}"
    options = ("-z", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%H %ct%n%an%n%s%n%b")
    log = git(ws.project.checkout, "log", *options, since, f"-{_MOST_COMMITS}", "HEAD", "--")
    entries = (entry.replace("\r", "").split("\n", 3) for entry in reversed(log.split("\0")))
    paused = Withheld(ws.project.root, "")
    by_people = (e for e in entries if len(e) == 4 and not e[1].endswith("[bot]"))
    # A commit's time is in whole seconds, so either end of its second may be the one in the pause.
    return [
        (e[0][:_HASH], e[2], e[3])
        for e in by_people
        if not any(paused.hides_time(int(e[0].partition(" ")[2]) + part) for part in (0, 0.25, 0.5, 0.75, 0.999))
    ]


def _retire(ws: Workspace, store: Store, memory_id: str, heir: str) -> None:
    """The fix that a lesson came of has been reverted."""
    memory = memories.get(store, memory_id)
    if not memory or memory.retired or memory.pinned:
        return
    memory.status, memory.reason = (SUPERSEDED, "") if heir else (DORMANT, FORGOTTEN)
    memory.successor, memory.valid_to, memory.revision = heir, ws.now, memory.revision + 1
    memories.update(store, memory)
    if heir:
        links.add(store, heir, memory.id, links.SUPERSEDES)
    events.add(store, ws.now, "judged", memory=memory.id, why=f"{memory.status}: its commit was reverted")
