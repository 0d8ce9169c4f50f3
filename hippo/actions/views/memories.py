"""Views of memories: a filtered page of cards, one memory in full, and importance against reliability."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from hippo.actions.memories import recall
from hippo.actions.memories.muse import muse
from hippo.actions.views.ageing import Card, cards
from hippo.actions.views.viewer import Viewer
from hippo.model.memories import lifecycle
from hippo.model.memories.memory import LIVE, Memory
from hippo.store import events, links, memories, survey
from hippo.words.text import day_of

T = TypeVar("T")
ANY = "all"
ORDERS = ("newest", "strongest", "weakest", "most used")
PAGE = 30
_MUSINGS = 24
_STEPS = 20  # importance and reliability are grouped to the nearest twentieth


@dataclass
class Wanted:
    """Which memories to show. An empty field means any."""

    query: str = ""
    musing: bool = False
    status: str = LIVE
    kind: str = ""
    tag: str = ""
    source: str = ""
    since: str = ""  # days, as 2026-03-01, both included
    until: str = ""
    spot: str = ""  # see `spot_of`
    order: str = ORDERS[0]
    page: int = 1

    def admits(self, memory: Memory) -> bool:
        """By all but status and kind, which are counted before they narrow."""
        return (
            (not self.tag or self.tag in memory.tags)
            and self.source in ("", memory.source)
            and (not self.spot or self.spot == spot_of(memory))
            and (not (self.since or self.until) or self.since <= day_of(memory.created) <= (self.until or "9"))
        )


def spot_of(memory: Memory) -> str:
    """Its importance and reliability, rounded, as in "0.50,0.90"."""
    return f"{round(memory.importance * _STEPS) / _STEPS:.2f},{round(memory.reliability * _STEPS) / _STEPS:.2f}"


def paged(items: Sequence[T], page: int, size: int = PAGE) -> tuple[Sequence[T], dict[str, int]]:
    """A page past the end is the last one, since the store may have shrunk."""
    pages = max(1, -(-len(items) // size))
    page = min(page, pages)
    return items[(page - 1) * size : page * size], {"page": page, "pages": pages, "total": len(items)}


def _order(ws: Viewer, name: str) -> Callable[[Memory], float]:
    day, setting = ws.store.day, ws.settings["half_life"]
    if name in ("strongest", "weakest"):
        return lambda memory: lifecycle.strength(memory, day, setting) * (1 if name == "weakest" else -1)
    return (lambda memory: -memory.uses - memory.good) if name == "most used" else lambda memory: -memory.pinned


def browse(ws: Viewer, wanted: Wanted) -> dict[str, Any]:
    every = survey.outlines(ws.store)
    live = [memory for memory in every if memory.live]
    routes: dict[str, list[str]] = {}
    matched: set[str] = set()
    if wanted.query and wanted.musing:
        reached = muse(ws, wanted.query, _MUSINGS, waking=False)
        found, routes = [one.memory for one in reached], {one.memory.id: one.path for one in reached}
    elif wanted.query:
        hits = recall.search(ws, ws.stores(), wanted.query)
        found, matched = [hit.memory for hit in hits], {term for hit in hits for term in hit.matched}
    else:
        found = sorted(every, key=_order(ws, wanted.order))
    found = [memory for memory in found if wanted.admits(memory)]
    statuses = Counter(memory.status for memory in found)
    found = [memory for memory in found if wanted.status in (ANY, memory.status)]
    kinds = Counter(memory.kind for memory in found)
    shown, paging = paged([memory for memory in found if wanted.kind in ("", memory.kind)], wanted.page)
    return {
        "cards": cards(ws, shown),
        "paging": paging,
        "statuses": statuses,
        "kinds": kinds,
        "matched": matched,
        "routes": {name: (len(path), ws.named(path[-1])) for name, path in routes.items() if path},
        "totals": {
            "every": len(every),
            "live": len(live),
            "pinned": sum(memory.pinned for memory in live),
            "from_failures": sum(memory.source == "failure" for memory in live),
            "days": ws.store.day,
        },
    }


def one(ws: Viewer, memory_id: str) -> dict[str, Any] | None:
    if not (memory := memories.get(ws.store, memory_id)):
        return None
    near = sorted(links.around(ws.store, memory.id), key=lambda link: (link[1] == links.RELATED, -link[2]))
    near = [link for link in near if link[1] != links.DECLINED]
    return {
        "card": Card(ws, memory),
        "utility": lifecycle.utility(memory),
        "retention": lifecycle.retention(memory),
        "successor": memories.get(ws.store, memory.successor),
        "linked": [(other, how) for name, how, _ in near[:PAGE] if (other := memories.get(ws.store, name))],
        "links": len(near),
        "events": events.latest(ws.store, 20, memory=memory.id),
    }


@cache
def _safe_importance(reliability: float, half_lives: float) -> float:
    """The least importance that keeps a memory live that has gone unused so long. The rule itself is asked."""
    probes = (Memory(importance=step / 200, reliability=reliability) for step in range(201))
    return next(m.importance for m in probes if not lifecycle.should_fade(m, int(100 * half_lives), 100))


def standing(ws: Viewer) -> dict[str, Any]:
    live = [memory for memory in survey.outlines(ws.store) if memory.live]
    spots: dict[str, Counter[str]] = {}
    sources: dict[str, list[Memory]] = {}
    for memory in live:
        spots.setdefault(spot_of(memory), Counter())[memory.source] += 1
        sources.setdefault(memory.source, []).append(memory)
    doubtful = [m for m in live if m.marked_bad or m.importance > m.reliability]
    doubtful.sort(key=lambda m: (not m.marked_bad, m.reliability - m.importance))
    heights = [step / _STEPS for step in range(_STEPS + 1)]
    return {
        "live": len(live),
        "spots": spots,
        "fades_early": [(_safe_importance(height, 2.5), height) for height in heights],
        "fades_late": [(_safe_importance(height, 100), height) for height in heights],
        "sources": [
            {
                "name": name,
                "count": len(held),
                "importance": sum(memory.importance for memory in held) / len(held),
                "reliability": sum(memory.reliability for memory in held) / len(held),
            }
            for name, held in sorted(sources.items(), key=lambda item: -len(item[1]))
        ],
        "doubtful": cards(ws, doubtful[:5]),
        "doubts": len(doubtful),
    }
