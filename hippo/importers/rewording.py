"""Updating a passage that was imported in other words, so that reading its file again adds and revives nothing."""

from __future__ import annotations

from hippo.base import Refused
from hippo.memories import SUPERSEDED, Memory, memory_table
from hippo.memories.prepare import prepare
from hippo.memories.remember import rejection_of
from hippo.memories.status import set_status
from hippo.store import Store, events
from hippo.store.workspace import Workspace


def stored_as(store: Store, text: str) -> list[Memory]:
    """The memories that hold this text, whatever their status."""
    try:
        return memory_table.with_text(store, prepare(Memory(text, "import")))
    except Refused:
        return []


def reword(ws: Workspace, store: Store, earlier: list[Memory], text: str) -> Memory | None:
    """Give one of the earlier memories the whole text, and let it supersede the others. None if that cannot be done."""
    try:
        draft = prepare(Memory(text, "import"))
    except Refused:
        return None
    # A pin or a committed mirror is the user's choice of those very words.
    if any(memory.retired or memory.pinned or memory.shared for memory in earlier) or rejection_of(store, draft):
        return None
    kept, *others = sorted(earlier, key=lambda memory: not memory.live)
    with store.write():
        kept.text = draft.text
        memory_table.update(store, prepare(kept))
        events.add(store, ws.now, "stored", memory=kept.id, why="reworded on reading its file again")
        for other in others:
            set_status(ws, store, other, SUPERSEDED, successor=kept.id, why=f"superseded: now part of {kept.id}")
    return kept
