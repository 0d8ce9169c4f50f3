"""The live memories that contradict each other."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from hippo.actions.memories.neighbours import Neighbours, rivals
from hippo.actions.workspace import Workspace
from hippo.model.memories import facts
from hippo.model.memories.contradiction import contradiction
from hippo.model.memories.memory import LIVE, Memory
from hippo.store import links, memories

_VALUES = 20  # of one subject and predicate; more would only repeat the same finding


class Conflict(NamedTuple):
    older: Memory
    newer: Memory
    why: str


def conflicts(ws: Workspace) -> list[Conflict]:
    """The newest first.

    It is worked out afresh and not read from the links, so it holds after an import, a hand edit or a merge.
    """
    found: dict[frozenset[str], Conflict] = {}

    def note(one: Memory, other: Memory) -> None:
        if any(links.has(store, one.id, other.id, links.DECLINED) for store in ws.stores()):
            return  # a person has said that both hold
        older, newer = sorted((one, other), key=lambda memory: (memory.created, memory.n))
        if why := contradiction(older, newer) or contradiction(newer, older):
            found[frozenset((one.id, other.id))] = Conflict(older, newer, why)

    stores = ws.stores()
    finders = [Neighbours(store) for store in stores]
    for at, store in enumerate(stores):
        values: dict[tuple[str, str], list[Memory]] = {}
        for memory in memories.every(store, LIVE):
            if fact := facts.of(memory):
                slot = facts.key("subject", fact.subject), facts.key("predicate", fact.predicate)
                values.setdefault(slot, []).append(memory)
            for finder in finders[: at + 1]:
                for other, _ in rivals(memory, finder.of(memory)):
                    note(other, memory)
        for held in values.values():
            for one, other in combinations(held[-_VALUES:], 2):
                note(one, other)
    return sorted(found.values(), key=lambda conflict: (-conflict.newer.created, -conflict.newer.n, conflict.older.n))
