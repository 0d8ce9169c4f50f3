"""Dreaming: proposing bridges between memories that share a neighbour. A bridge counts only once it is accepted."""

from __future__ import annotations

from itertools import combinations
from typing import Any

from hippo.actions.workspace import Workspace
from hippo.errors import HippoError
from hippo.model.memories import hypervectors as vectors
from hippo.model.memories.memory import Memory
from hippo.store import events, links, memories
from hippo.store.database import Store

_MOST_ALIKE = 0.45  # above this two memories say the same; below it, the more alike the more promising
_PAIRS, _SPOKES = 1500, 6


class Bridge:
    def __init__(self, one: Memory, other: Memory, through: Memory, likeness: float, promise: float) -> None:
        self.one, self.other, self.through, self.likeness, self.promise = one, other, through, likeness, promise

    def public(self) -> dict[str, Any]:
        ends = {"memories": [self.one.public(), self.other.public()], "through": self.through.public()}
        return ends | {"likeness": round(self.likeness, 2)}


def _proposals(store: Store) -> list[Bridge]:
    spokes: dict[str, list[tuple[str, float]]] = {}
    for relation in (links.BRIDGE, links.RELATED):
        for a, b, weight in links.between_live(store, relation):
            spokes.setdefault(a, []).append((b, weight))
            spokes.setdefault(b, []).append((a, weight))
    linked = links.pairs(store)
    paths: dict[tuple[str, str], tuple[float, str]] = {}
    for hub, ends in spokes.items():
        for (a, to_a), (b, to_b) in combinations(sorted(ends[:_SPOKES]), 2):
            if a != b and (a, b) not in linked:
                paths[a, b] = paths.get((a, b), (0.0, hub))[0] + to_a * to_b, hub
    found = []
    for pair in sorted(paths, key=lambda pair: -paths[pair][0])[:_PAIRS]:
        three = memories.by_ids(store, (*pair, paths[pair][1]))
        if len(three) == 3 and not any(memory.marked_bad or memory.untrusted for memory in three):
            likeness = vectors.similarity(*(vectors.encode(memory.terms.split()) for memory in three[:2]))
            if likeness <= _MOST_ALIKE:
                found.append(
                    Bridge(three[0], three[1], three[2], likeness, paths[pair][0] * max(likeness, 0.01) ** 0.5)
                )
    return found


def dream(ws: Workspace, limit: int = 5) -> list[Bridge]:
    """The most promising bridges, no memory in two of them. It writes nothing."""
    chosen: list[Bridge] = []
    used: set[str] = set()
    for bridge in sorted((b for store in ws.stores() for b in _proposals(store)), key=lambda b: -b.promise):
        if len(chosen) < limit and used.isdisjoint(ends := (bridge.one.id, bridge.other.id)):
            chosen.append(bridge)
            used.update(ends)
    return chosen


def decide(ws: Workspace, first: str, second: str, accept: bool) -> str:
    """Accept a bridge, or reject it so that it is not proposed again. Returns a sentence on what was done."""
    ws.require_unpaused()
    one, other = ws.find(first), ws.find(second)
    if one.id == other.id or one.scope != other.scope:
        raise HippoError("A bridge joins two memories of one store.", "`hippo dream` proposes pairs.")
    for memory in (one, other):
        if accept and memory.retired:
            raise HippoError(f"{memory.id} is {memory.status}.", "A bridge joins live memories.")
    made, undone = (links.BRIDGE, links.DECLINED) if accept else (links.DECLINED, links.BRIDGE)
    with (store := ws.store_of(one)).write():
        links.remove(store, one.id, other.id, undone)
        links.add(store, one.id, other.id, made)
        why = f"bridge to {other.id} {'accepted' if accept else 'rejected'}"
        events.add(store, ws.now, "judged", ws.session, one.id, why=why)
    if accept:
        return f"Bridged {one.id} and {other.id}: a recall of either now brings the other."
    return f"No bridge between {one.id} and {other.id}, and it will not be proposed again."
