"""Purging: the one way to destroy a memory."""

from __future__ import annotations

import glob
from typing import TypedDict

from hippo.actions.memories.meaning import drop_memory
from hippo.actions.past import search as history
from hippo.actions.upkeep import backup
from hippo.actions.upkeep.sleep import one_at_a_time
from hippo.actions.workspace import Workspace
from hippo.git import git
from hippo.store import events, mirrors, upkeep


class Purged(TypedDict):
    id: str
    purged: bool
    sessions: list[str]  # the archived sessions that still hold its words
    in_git_history: bool
    damaged_copies: list[str]  # databases that were set aside, and may hold it


def purge(ws: Workspace, given: str) -> Purged:
    """Erase a memory from the database, mirrors and backups, and say where its words still are."""
    memory = ws.find(given)
    store = ws.store_of(memory)
    with one_at_a_time(ws):  # or a sleep could be making a backup that still has it
        drop_memory(store, memory)
        with store.write():
            for folder in (mirrors.SHARED, mirrors.LOCAL):
                mirrors.discard(store, f"{folder}/{memory.id}.md")
        backup.erase_everywhere(ws, store, lambda each: upkeep.erase_memory(each, memory))
        with store.write():
            events.add(store, ws.now, "judged", ws.session, why="a memory was purged")
    return {
        "id": memory.id,
        "purged": True,
        "sessions": history.sessions_holding(ws, memory.text),
        "in_git_history": bool(git(store.folder, "log", "--all", "-1", "--format=%h", "--", mirrors.name_of(memory))),
        "damaged_copies": glob.glob(glob.escape(store.path) + ".damaged-*"),
    }
