"""Musing: wandering from what a query matches, along links and among the dormant, to what a recall would not give."""

from __future__ import annotations

from typing import Any

from hippo.actions.memories.fade import wake
from hippo.actions.memories.recall import search
from hippo.actions.workspace import Workspace
from hippo.model.memories.memory import Memory
from hippo.store import events, links, memories
from hippo.store.database import Store

HOPS = 3
_SEEDS, _FRONTIER = 5, 30
_DAMPING, _FAINTEST, _WAKING = 0.7, 0.04, 0.3


class Association:
    """`path` is the ids that led to it, from a match of the query on; empty if it is a match itself."""

    def __init__(self, memory: Memory, activation: float, path: list[str]) -> None:
        self.memory, self.activation, self.path, self.woken = memory, activation, path, False

    def route(self) -> str:
        return (f"via {' > '.join(self.path)}" if self.path else "matches") + "; woken" * self.woken

    def public(self) -> dict[str, Any]:
        return self.memory.public() | {"activation": round(self.activation, 2), "path": self.path, "woken": self.woken}


def _open_to_musing(memory: Memory) -> bool:
    return not (memory.retired or memory.marked_bad)


def spread(store: Store, seeds: list[Association], hops: int) -> list[Association]:
    """The seeds and all that their activation reaches, each by its strongest path."""
    reached, frontier = {seed.memory.id: seed for seed in seeds}, seeds
    for _ in range(hops):
        arrived: dict[str, Association] = {}
        for here in frontier:
            for name, relation, weight in links.around(store, here.memory.id):
                activation = here.activation * _DAMPING * weight**0.5
                rival = arrived.get(name)
                if (
                    relation == links.DECLINED
                    or name in reached
                    or activation < (rival.activation if rival else _FAINTEST)
                ):
                    continue
                if (memory := memories.get(store, name)) and _open_to_musing(memory):
                    arrived[name] = Association(memory, activation, [*here.path, here.memory.id])
        reached |= arrived
        frontier = sorted(arrived.values(), key=lambda found: -found.activation)[:_FRONTIER]
    return list(reached.values())


def muse(ws: Workspace, query: str, limit: int = 10, waking: bool = True) -> list[Association]:
    """Strongest first. A memory that only faded is woken when it is reached strongly; a retired one never is."""
    stores = ws.stores()
    hits = [hit for hit in search(ws, stores, query) if _open_to_musing(hit.memory)][: min(_SEEDS, (limit + 1) // 2)]
    best = max((hit.relevance for hit in hits), default=1)
    found: list[Association] = []
    for store in stores:
        seeds = [Association(hit.memory, hit.relevance / best, []) for hit in hits if hit.memory.scope == store.scope]
        found += spread(store, seeds, HOPS)
    found = sorted(found, key=lambda one: (bool(one.path), -one.activation))[:limit]
    for one in found if waking and not ws.settings["paused"] else ():
        if not one.memory.live and one.activation >= _WAKING:
            with (store := ws.store_of(one.memory)).write():
                if (memory := memories.get(store, one.memory.id)) and not memory.retired:
                    memory.uses += 1
                    wake(store, memory)
                    events.add(store, ws.now, "judged", ws.session, memory.id, why="woken by muse")
                    one.memory, one.woken = memory, True
    return found
