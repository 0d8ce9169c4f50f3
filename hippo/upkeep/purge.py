"""Purging: the one way to destroy a memory."""

from __future__ import annotations

from typing import TypedDict

from hippo.archive.opening import archive_of, locked
from hippo.history import search
from hippo.memories import mirrors
from hippo.memories.meaning import drop_memory
from hippo.memories.memory_table import find_memory
from hippo.project.git import NoAnswer, ask
from hippo.store import events
from hippo.store.workspace import Workspace
from hippo.upkeep import backup, databases
from hippo.upkeep.lock import one_at_a_time


class Purged(TypedDict):
    id: str
    purged: bool
    sessions: list[str]  # the archived sessions that still hold its words
    in_git_history: bool  # also if git could not answer
    commit: str  # the one whose message it was learned from, which git and the search of commits still have
    damaged_copies: list[str]  # databases that were set aside, and may hold it


def purge(ws: Workspace, given: str) -> Purged:
    """Erase a memory from the database, mirrors and backups, and say where its words still are."""
    memory = find_memory(ws, given)
    store = ws.store_of(memory.scope)
    with one_at_a_time(ws):  # or a sleep could be making a backup that still has it
        drop_memory(store, memory)
        with store.write():
            for folder in (mirrors.SHARED, mirrors.LOCAL):
                mirrors.discard(store, f"{folder}/{memory.id}.md")
        backup.erase_everywhere(ws, store, lambda each: databases.erase_memory(each, memory, ws.now))
        _drop_exchanged_copies(ws)
        with store.write():
            events.add(store, ws.now, "judged", ws.session, why="a memory was purged")
    return {
        "id": memory.id,
        "purged": True,
        "sessions": search.sessions_holding(ws, memory.text),
        "in_git_history": _may_be_in_git_history(store.folder, memory.id),
        "commit": memory.origin.commit,
        "damaged_copies": backup.damaged_copies(store),
    }


def _drop_exchanged_copies(ws: Workspace) -> None:
    """What was pushed or pulled holds memories. The next push then replaces this machine's branch."""
    archive = archive_of(ws)
    if archive.state().get("remote"):
        with locked(archive):
            archive.drop_refs("refs/")
            archive.erase_unreachable()


def _may_be_in_git_history(folder: str, memory_id: str) -> bool:
    names = [f"{mirror_folder}/{memory_id}.md" for mirror_folder in (mirrors.SHARED, mirrors.LOCAL)]
    try:
        return bool(ask(folder, "log", "--all", "-1", "--format=%h", "--", *names))
    except NoAnswer:
        return True
