"""Keeping the links between memories that contradict each other in step with edits, imports and the global store.

A conflict between a project's memory and a global one is kept in the project's store, since it holds there alone.
"""

from __future__ import annotations

from hippo.actions.workspace import Workspace
from hippo.model.memories.memory import LIVE, Memory
from hippo.runtime.lean import digest
from hippo.store import checks, links, memories
from hippo.store.database import Store


def link_rivals(ws: Workspace, changed: list[Memory], among: list[Store]) -> None:
    """Link these memories to those of the given stores that they contradict."""
    from hippo.actions.memories.neighbours import Neighbours, rivals  # late, as most commands have nothing to compare

    for store in among:
        finder = Neighbours(store)
        pairs = [(memory, other) for memory in changed for other, _ in rivals(memory, finder.of(memory))]
        for memory, other in pairs:
            keeper = store if memory.scope == other.scope else ws.store
            with keeper.write():
                links.add_conflict(keeper, memory.id, other.id)


def compare_changed(ws: Workspace) -> None:
    """Compare the memories that were edited or woken afresh."""
    for store in ws.stores():
        for memory_id in links.uncompared(store):
            with store.write():
                if (memory := memories.get(store, memory_id)) and memory.live:
                    _drop_settled(store, memory)
                    link_rivals(ws, [memory], ws.stores())
                checks.note_compared(store, memory_id)


def compare_with_global(ws: Workspace) -> None:
    """For sleep: another project may have changed a global memory, and a pull may have brought one of this project."""
    for a, b in checks.conflicts_with_other_stores(ws.store):
        sides = [memory for store in ws.stores() for memory in memories.by_ids(store, (a, b)) if memory.live]
        if len(sides) < 2 or not _disagree(sides[0], sides[1]):
            with ws.store.write():
                links.remove(ws.store, a, b, links.CONFLICTS)
    if len(ws.stores()) < 2:
        return
    everywhere = list(memories.every(ws.global_store, LIVE))
    state = digest(f"{memories.last_row(ws.store)} {[memory.text for memory in everywhere]}")
    if ws.store.meta.get("compared_with_global") != state:
        link_rivals(ws, everywhere, [ws.store])
        with ws.store.write():
            ws.store.set("compared_with_global", state)


def _disagree(one: Memory, other: Memory) -> bool:
    from hippo.model.memories.contradiction import contradiction

    return bool(contradiction(one, other) or contradiction(other, one))


def _drop_settled(store: Store, memory: Memory) -> None:
    for name, relation, _ in links.around(store, memory.id):
        other = memories.get(store, name) if relation == links.CONFLICTS else None
        if other and not _disagree(memory, other):
            links.remove(store, memory.id, name, links.CONFLICTS)
