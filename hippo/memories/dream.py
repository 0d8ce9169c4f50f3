"""Dreaming: proposing bridges between memories that share a neighbour. A bridge counts only once it is accepted."""

from __future__ import annotations

from itertools import combinations
from typing import Any, NamedTuple

from hippo.base import HippoError
from hippo.memories import Memory, hypervectors, links, memory_table
from hippo.memories.memory_table import find_memory
from hippo.store import Store, events
from hippo.store.workspace import Workspace

_MOST_ALIKE = 0.45  # above this two memories say the same; below it, the more alike the more promising
_MOST_PAIRS = 1500
_MOST_LINKS = 6  # of each shared neighbour


class Bridge(NamedTuple):
    one: Memory
    other: Memory
    through: Memory  # the neighbour that they share
    likeness: float
    promise: float

    def public(self) -> dict[str, Any]:
        return {
            "memories": [self.one.public(), self.other.public()],
            "through": self.through.public(),
            "likeness": round(self.likeness, 2),
        }


class _Pair(NamedTuple):
    """The ids of two unlinked memories and of a neighbour of both, and the weight of all such routes between them."""

    one: str
    other: str
    through: str
    weight: float


def _unlinked_pairs(store: Store) -> list[_Pair]:
    """The most strongly connected first."""
    neighbours: dict[str, list[tuple[str, float]]] = {}
    for relation in (links.BRIDGE, links.RELATED):
        for a, b, weight in links.between_live(store, relation):
            neighbours.setdefault(a, []).append((b, weight))
            neighbours.setdefault(b, []).append((a, weight))
    linked = links.pairs(store)
    pairs: dict[tuple[str, str], _Pair] = {}
    for through, ends in neighbours.items():
        for (a, to_a), (b, to_b) in combinations(sorted(ends[:_MOST_LINKS]), 2):
            if a != b and (a, b) not in linked:
                so_far = pairs[a, b].weight if (a, b) in pairs else 0.0
                pairs[a, b] = _Pair(a, b, through, so_far + to_a * to_b)
    return sorted(pairs.values(), key=lambda pair: -pair.weight)


def _proposals(store: Store) -> list[Bridge]:
    found = []
    for pair in _unlinked_pairs(store)[:_MOST_PAIRS]:
        three = memory_table.by_ids(store, (pair.one, pair.other, pair.through))
        if len(three) < 3 or any(memory.marked_bad or memory.untrusted for memory in three):
            continue
        one, other, through = three
        likeness = hypervectors.similarity(
            hypervectors.encode(one.terms.split()), hypervectors.encode(other.terms.split())
        )
        if likeness <= _MOST_ALIKE:
            found.append(Bridge(one, other, through, likeness, promise=pair.weight * max(likeness, 0.01) ** 0.5))
    return found


def dream(ws: Workspace, limit: int = 5) -> list[Bridge]:
    """The most promising bridges, no memory in two of them. It writes nothing."""
    chosen: list[Bridge] = []
    used: set[str] = set()
    proposals = [bridge for store in ws.stores() for bridge in _proposals(store)]
    for bridge in sorted(proposals, key=lambda bridge: -bridge.promise):
        ends = (bridge.one.id, bridge.other.id)
        if len(chosen) < limit and used.isdisjoint(ends):
            chosen.append(bridge)
            used.update(ends)
    return chosen


def decide(ws: Workspace, first: str, second: str, accept: bool) -> str:
    """Accept a bridge, or reject it so that it is not proposed again. Returns a sentence on what was done."""
    ws.require_unpaused()
    one, other = find_memory(ws, first), find_memory(ws, second)
    if one.id == other.id or one.scope != other.scope:
        raise HippoError("A bridge joins two memories of one store.", "`hippo dream` proposes pairs.")
    for memory in (one, other):
        if accept and memory.retired:
            raise HippoError(f"{memory.id} is {memory.status}.", "A bridge joins live memories.")
    made, undone = (links.BRIDGE, links.DECLINED) if accept else (links.DECLINED, links.BRIDGE)
    store = ws.store_of(one.scope)
    with store.write():
        links.remove(store, one.id, other.id, undone)
        links.add(store, one.id, other.id, made)
        why = f"bridge to {other.id} {'accepted' if accept else 'rejected'}"
        events.add(store, ws.now, "judged", ws.session, one.id, why=why)
    if accept:
        return f"Bridged {one.id} and {other.id}: a recall of either now brings the other."
    return f"No bridge between {one.id} and {other.id}, and it will not be proposed again."
