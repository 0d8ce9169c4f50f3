"""Views of memories: a filtered page of cards, and importance against reliability."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import NamedTuple, TypeVar

from hippo.dashboard.views import survey
from hippo.dashboard.views.ageing import Card, cards, curve_of, never_fades
from hippo.dashboard.views.viewer import Viewer, from_each_project
from hippo.memories import LIVE, Memory, lifecycle, memory_table, recall
from hippo.memories.muse import muse
from hippo.store import events
from hippo.text import day_of

T = TypeVar("T")
ANY = "all"
ORDERS = ("newest", "strongest", "weakest", "most used")
PAGE = 30
_MUSINGS = 24
_MOST_MATCHES = 200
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
    curve: str = ""  # the id of a memory that they fade like
    order: str = ORDERS[0]
    page: int = 1

    def admits(self, memory: Memory) -> bool:
        """Status and kind are left to the caller, which counts memories by them before it filters."""
        return (
            (not self.tag or self.tag in memory.tags)
            and self.source in ("", memory.source)
            and (not self.spot or (self.spot == spot_of(memory) and not never_fades(memory)))
            and (not (self.since or self.until) or self.since <= day_of(memory.created) <= (self.until or "9"))
        )


class Paging(NamedTuple):
    page: int
    pages: int
    total: int


class Totals(NamedTuple):
    every: int
    live: int
    pinned: int
    from_failures: int
    days: int


class Listing(NamedTuple):
    cards: list[Card]
    paging: Paging
    statuses: Counter[str]
    kinds: Counter[str]
    matched: set[str]  # the query's terms that were found
    routes: dict[str, tuple[int, Memory | None]]  # by id: the links that a muse followed, and the last memory on them
    recalls: Counter[str]  # by id
    is_cut: bool  # more may match than a search gives
    totals: Totals


class Source(NamedTuple):
    """The live memories of one source, with their mean importance and reliability."""

    name: str
    size: int
    importance: float
    reliability: float


class Standing(NamedTuple):
    live: int
    lasting: int  # the rules and pins among them, which have no spot
    spots: dict[str, Counter[str]]  # the sources of the memories at each spot
    fades_early: list[tuple[float, float]]  # the edges of the zones, as (importance, reliability)
    fades_late: list[tuple[float, float]]
    sources: list[Source]
    doubtful: list[Card]
    doubts: int


def spot_of(memory: Memory) -> str:
    """Its importance and reliability, rounded, as in "0.50,0.90"."""
    return f"{round(memory.importance * _STEPS) / _STEPS:.2f},{round(memory.reliability * _STEPS) / _STEPS:.2f}"


def paged(items: Sequence[T], page: int, size: int = PAGE) -> tuple[Sequence[T], Paging]:
    """A page past the end is the last one, since the store may have shrunk."""
    pages = max(1, math.ceil(len(items) / size))
    page = min(page, pages)
    return items[(page - 1) * size : page * size], Paging(page, pages, len(items))


def _order(ws: Viewer, name: str) -> Callable[[Memory], float]:
    day = ws.store.day
    setting = ws.settings["half_life"]

    def strength(memory: Memory) -> float:
        return 1.0 if never_fades(memory) else lifecycle.strength(memory, day, setting)

    if name == "strongest":
        return lambda memory: -strength(memory)
    if name == "weakest":
        return strength
    if name == "most used":
        return lambda memory: -memory.uses - memory.good
    return lambda memory: not memory.pinned  # they come newest first, and the sort is stable


def _is_named(memory: Memory, query: str) -> bool:
    """Whether the query is its id, or enough of the start of that."""
    given = query.strip("[], ").lower()
    return memory.id == given or (len(given) >= 5 and not given.isalpha() and memory.id.startswith(given))


def _recalls(ws: Viewer) -> Counter[str]:
    """From the log, because a memory's own count of uses also grows when it is said again or restored."""
    recalled = from_each_project(ws, lambda viewer: events.latest(viewer.store, -1, "recalled"))
    return Counter(name for event in recalled for name in event.get("ids", ()))


def browse(ws: Viewer, wanted: Wanted) -> Listing:
    every = survey.outlines(ws.store)
    live = [memory for memory in every if memory.live]
    routes: dict[str, list[str]] = {}
    matched: set[str] = set()
    is_cut = False
    named = [memory for memory in every if _is_named(memory, wanted.query)] if wanted.query else []
    if named:
        found = named
    elif wanted.query and wanted.musing:
        reached = muse(ws, wanted.query, _MUSINGS, waking=False)
        found = [one.memory for one in reached]
        routes = {one.memory.id: one.path for one in reached}
    elif wanted.query:
        hits = recall.search(ws, ws.stores(), wanted.query, _MOST_MATCHES)
        is_cut = len(hits) >= _MOST_MATCHES
        found = [hit.memory for hit in hits]
        matched = {term for hit in hits for term in hit.matched}
    else:
        found = sorted(every, key=_order(ws, wanted.order))
    found = [memory for memory in found if wanted.admits(memory)]
    if wanted.curve:
        like = memory_table.get(ws.store, wanted.curve)
        curve = curve_of(ws, like) if like else None
        found = [memory for memory in found if not never_fades(memory) and curve_of(ws, memory) == curve]
    statuses = Counter(memory.status for memory in found)
    found = [memory for memory in found if named or wanted.status in (ANY, memory.status)]
    kinds = Counter(memory.kind for memory in found)
    shown, paging = paged([memory for memory in found if wanted.kind in ("", memory.kind)], wanted.page)
    return Listing(
        cards=cards(ws, shown),
        paging=paging,
        statuses=statuses,
        kinds=kinds,
        matched=matched,
        routes={name: (len(path), ws.named(path[-1])) for name, path in routes.items() if path},
        recalls=_recalls(ws),
        is_cut=is_cut,
        totals=Totals(
            every=len(every),
            live=len(live),
            pinned=sum(memory.pinned for memory in live),
            from_failures=sum(memory.source == "failure" for memory in live),
            days=ws.store.day,
        ),
    )


@cache
def _safe_importance(reliability: float, half_lives: float) -> float:
    """The least importance that keeps a memory live after so many half-lives unused, found by trial."""
    probes = (Memory(importance=step / 200, reliability=reliability) for step in range(201))
    return next(m.importance for m in probes if not lifecycle.should_fade(m, int(100 * half_lives), 100))


def standing(ws: Viewer) -> Standing:
    live = [memory for memory in survey.outlines(ws.store) if memory.live]
    spots: dict[str, Counter[str]] = {}
    sources: dict[str, list[Memory]] = {}
    for memory in live:
        if not never_fades(memory):
            spots.setdefault(spot_of(memory), Counter())[memory.source] += 1
        sources.setdefault(memory.source, []).append(memory)
    doubtful = [m for m in live if m.marked_bad or m.importance > m.reliability]
    doubtful.sort(key=lambda m: (not m.marked_bad, m.reliability - m.importance))
    heights = [step / _STEPS for step in range(_STEPS + 1)]
    return Standing(
        live=len(live),
        lasting=sum(map(never_fades, live)),
        spots=spots,
        fades_early=[(_safe_importance(height, 2.5), height) for height in heights],
        fades_late=[(_safe_importance(height, 100), height) for height in heights],
        sources=[
            Source(name, len(held), fmean(m.importance for m in held), fmean(m.reliability for m in held))
            for name, held in sorted(sources.items(), key=lambda item: -len(item[1]))
        ],
        doubtful=cards(ws, doubtful[:PAGE]),
        doubts=len(doubtful),
    )
