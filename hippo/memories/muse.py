"""Musing: wandering from what a query matches, along links and among the dormant, to what a recall would not give."""

from __future__ import annotations

from typing import Any

from hippo.memories import Memory, links, memory_table
from hippo.memories.recall import search
from hippo.memories.status import wake
from hippo.store import Store
from hippo.store.workspace import Workspace

HOPS = 3
_MOST_SEEDS = 5
_MOST_FOLLOWED = 30  # memories whose links are followed at each hop
_DAMPING = 0.7  # the share of activation that crosses a link of full weight
_LEAST_ACTIVATION = 0.04
_WAKING_ACTIVATION = 0.3


class Association:
    """`path` is the ids that led to it, from a match of the query on; empty if it is a match itself."""

    def __init__(self, memory: Memory, activation: float, path: list[str]) -> None:
        self.memory = memory
        self.activation = activation
        self.path = path
        self.woken = False

    def route(self) -> str:
        route = f"via {' > '.join(self.path)}" if self.path else "matches"
        return f"{route}; woken" if self.woken else route

    def public(self) -> dict[str, Any]:
        return self.memory.public() | {"activation": round(self.activation, 2), "path": self.path, "woken": self.woken}


def _open_to_musing(memory: Memory) -> bool:
    return not (memory.retired or memory.marked_bad)


def spread(store: Store, seeds: list[Association], hops: int) -> list[Association]:
    """The seeds and all that their activation reaches, each by its strongest path."""
    reached = {seed.memory.id: seed for seed in seeds}
    frontier = seeds
    for _ in range(hops):
        arrived: dict[str, Association] = {}
        for here in frontier:
            for name, relation, weight in links.around(store, here.memory.id):
                if relation == links.DECLINED or name in reached:
                    continue
                activation = here.activation * _DAMPING * weight**0.5
                if activation < (arrived[name].activation if name in arrived else _LEAST_ACTIVATION):
                    continue
                if (memory := memory_table.get(store, name)) and _open_to_musing(memory):
                    arrived[name] = Association(memory, activation, [*here.path, here.memory.id])
        reached |= arrived
        frontier = sorted(arrived.values(), key=lambda found: -found.activation)[:_MOST_FOLLOWED]
    return list(reached.values())


def muse(ws: Workspace, query: str, limit: int = 10, waking: bool = True) -> list[Association]:
    """Strongest first. A memory that only faded is woken when it is reached strongly; a retired one never is."""
    stores = ws.stores()
    hits = [hit for hit in search(ws, stores, query) if _open_to_musing(hit.memory)]
    hits = hits[: min(_MOST_SEEDS, (limit + 1) // 2)]
    best = max((hit.relevance for hit in hits), default=1)
    found: list[Association] = []
    for store in stores:
        seeds = [Association(hit.memory, hit.relevance / best, []) for hit in hits if hit.memory.scope == store.scope]
        found += spread(store, seeds, HOPS)
    found = sorted(found, key=lambda one: (bool(one.path), -one.activation))[:limit]
    if waking and not ws.settings["paused"]:
        for association in found:
            if not association.memory.live and association.activation >= _WAKING_ACTIVATION:
                _wake(ws, association)
    return found


def _wake(ws: Workspace, association: Association) -> None:
    store = ws.store_of(association.memory.scope)
    with store.write():
        memory = memory_table.get(store, association.memory.id)
        if memory and not memory.retired:
            memory.uses += 1
            wake(ws, store, memory, why="woken by muse")
            association.memory = memory
            association.woken = True
