"""Views of time: how each memory stands today, when memories were made, and the curves along which they fade."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from hippo.dashboard.views import survey
from hippo.dashboard.views.viewer import Viewer
from hippo.memories import Memory, lifecycle, memory_table
from hippo.text import day_of

_HORIZON = 16  # half-lives; a memory that has not faded by then never will
_MOST_BARS, _FEWEST_BARS = 92, 21
_MOST_CURVES = 70


def never_fades(memory: Memory) -> bool:
    """Rules and pins are given to every session, however long ago they were last recalled."""
    return bool(memory.rule or memory.pinned)


def days_left(memory: Memory, day: int, setting: int) -> int | None:
    """Days with a prompt until a sleep would let it go dormant, if it is not used. None if that never comes."""
    low, high = 0, int(_HORIZON * lifecycle.half_life(memory, setting)) + 1
    if not lifecycle.should_fade(memory, day + high, setting):
        return None
    while low < high:
        middle = (low + high) // 2
        if lifecycle.should_fade(memory, day + middle, setting):
            high = middle
        else:
            low = middle + 1
    return low


class Card:
    """A memory with how it stands today."""

    def __init__(self, ws: Viewer, memory: Memory) -> None:
        day = ws.store.day
        setting = ws.settings["half_life"]
        self.memory = memory
        self.never_fades = never_fades(memory)
        self.idle = max(0, day - memory.day)
        self.strength = lifecycle.strength(memory, day, setting)
        self.half_life = lifecycle.half_life(memory, setting)
        self.days_left = days_left(memory, day, setting) if memory.live else None

    def strength_in(self, days: float) -> float:
        """Its strength so many days with a prompt from now; a negative number looks back, to its last use at most."""
        return float(0.5 ** (max(0.0, self.idle + days) / self.half_life))


def cards(ws: Viewer, outlines: Sequence[Memory]) -> list[Card]:
    whole = {memory.n: memory for memory in memory_table.by_rows(ws.store, (outline.n for outline in outlines))}
    return [Card(ws, whole[outline.n]) for outline in outlines]


class Period(NamedTuple):
    first: date
    last: date
    kinds: Counter[str]  # memories made in it


class Timeline(NamedTuple):
    every: int
    growth: list[Period]
    curves: list[tuple[Card, int]]  # a card, and how many memories fade as it does
    ageing: int
    half_life: int
    due_soon: int
    due: int  # all that will go dormant
    next_to_fade: list[Card]
    latest: list[Card]


def _growth(every: list[Memory], today: date) -> list[Period]:
    """Periods of equal length, the last of which ends today."""
    made = Counter((day_of(min(memory.created, 1e11)), memory.kind) for memory in every)
    ages = {day: max(0, (today - date.fromisoformat(day)).days) for day, _ in made}
    oldest = max(ages.values(), default=0)
    step = next(days for days in (1, 7, 30, 365) if oldest // days < _MOST_BARS)
    bars: list[Counter[str]] = [Counter() for _ in range(max(_FEWEST_BARS, oldest // step + 1))]
    for (day, kind), many in made.items():
        bars[ages[day] // step][kind] += many
    ends = [today - timedelta(step * back) for back in range(len(bars))]
    return [Period(end - timedelta(step - 1), end, kinds) for end, kinds in zip(ends, bars)][::-1]


def curve_of(ws: Viewer, memory: Memory) -> Hashable:
    """The same for memories that fade alike and go dormant on the same day."""
    setting = ws.settings["half_life"]
    return memory.day, memory.kind, lifecycle.half_life(memory, setting), days_left(memory, ws.store.day, setting)


def timeline(ws: Viewer) -> Timeline:
    every = survey.outlines(ws.store)
    setting = ws.settings["half_life"]
    # Memories that agree in all that fading depends on are worked out once.
    groups: dict[Hashable, list[Memory]] = {}
    for m in every:
        if m.live and not never_fades(m):
            groups.setdefault((m.day, m.kind, m.uses, m.good, m.bad, m.importance, m.reliability), []).append(m)
    curves: dict[Hashable, list[Memory]] = {}
    due: list[tuple[int, list[Memory]]] = []
    for alike in groups.values():
        first = alike[0]
        curves.setdefault(curve_of(ws, first), []).extend(alike)
        if (left := days_left(first, ws.store.day, setting)) is not None:
            due.append((left, alike))
    due.sort(key=lambda pair: pair[0])
    drawn = sorted(curves.values(), key=len, reverse=True)[:_MOST_CURVES]
    return Timeline(
        every=len(every),
        growth=_growth(every, date.fromisoformat(day_of(ws.now))),
        curves=list(zip(cards(ws, [alike[0] for alike in drawn]), map(len, drawn))),
        ageing=sum(map(len, curves.values())),
        half_life=max(1, setting),
        due_soon=sum(len(alike) for left, alike in due if left <= 30),
        due=sum(len(alike) for _, alike in due),
        next_to_fade=cards(ws, [memory for _, alike in due[:8] for memory in alike[:8]][:8]),
        latest=cards(ws, every[:8]),
    )
