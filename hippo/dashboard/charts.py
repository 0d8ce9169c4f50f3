"""The shapes of the charts. A position is a share of the plot, so a chart fits any width with its text unscaled."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hippo.dashboard.views.ageing import Card

_CURVE_POINTS = 24


class Bar(NamedTuple):
    label: str
    tip: str
    link: str
    parts: Sequence[tuple[str, float]]  # (class, amount), from the bottom up


class Tick(NamedTuple):
    at: float
    label: str


class Piece(NamedTuple):
    name: str
    y: float
    height: float


class PlacedBar(NamedTuple):
    bar: Bar
    x: float
    width: float
    pieces: list[Piece]


class BarChart(NamedTuple):
    bars: list[PlacedBar]
    across: list[Tick]
    up: list[Tick]


class Curve(NamedTuple):
    card: Card
    many: int  # memories that follow it
    width: float
    past: str  # SVG paths
    future: str
    end: tuple[float, float] | None  # where it goes dormant, if that is on the chart


class CurveChart(NamedTuple):
    now: float
    curves: list[Curve]
    across: list[Tick]
    up: list[Tick]


class Bubble(NamedTuple):
    spot: str
    x: float
    y: float
    r: float
    size: int
    sources: list[tuple[str, int]]  # the commonest, each with its count


def _round_step(span: float, most_steps: int) -> int:
    """The least of 1, 2, 5, 10, 20… that covers the span in so many steps."""
    power = 10 ** max(0, math.floor(math.log10(max(1, span / most_steps))))
    return int(next(power * times for times in (1, 2, 5, 10) if power * times * most_steps >= span))


def bars(given: Sequence[Bar]) -> BarChart:
    tallest = max(1, max(sum(amount for _, amount in bar.parts) for bar in given))
    step = _round_step(tallest, 4)
    top = step * math.ceil(tallest / step)
    slots = max(len(given), 12)
    placed = []
    for at, bar in enumerate(given):
        pieces = []
        height = 0.0
        for name, amount in bar.parts:
            if amount:
                height += amount / top
                pieces.append(Piece(name, y=1 - height, height=amount / top))
        placed.append(PlacedBar(bar, x=(at + 0.14) / slots, width=0.72 / slots, pieces=pieces))
    labelled = range(len(given) - 1, -1, -math.ceil(slots / 4))
    return BarChart(
        placed,
        across=[Tick((at + 0.5) / slots, given[at].label) for at in labelled],
        up=[Tick(value / top, f"{value:,}") for value in range(0, top + 1, step)],
    )


def path(points: Sequence[tuple[float, float]]) -> str:
    """Through points of the unit square, whose origin is at the bottom left, for a viewBox of 1000 by 1000."""
    return "M" + "L".join(f"{1000 * x:.0f} {1000 * (1 - y):.0f}" for x, y in points)


def curves(drawn: Sequence[tuple[Card, int]], half_life: float) -> CurveChart:
    """Each card's strength from its last use until now, and on from now if it is not used again."""
    soonest = min((card.days_left for card, _ in drawn if card.days_left is not None), default=0)
    ahead = max(3 * half_life, min(6 * half_life, 1.1 * soonest))
    back = max(0.08 * ahead, min(2 * ahead, max((card.idle for card, _ in drawn), default=0)))
    most = max((many for _, many in drawn), default=1)
    step = _round_step(back + ahead, 8)

    def x_of(days: float) -> float:
        return (days + back) / (back + ahead)

    def segment(card: Card, first: float, last: float) -> str:
        days = (first + (last - first) * at / _CURVE_POINTS for at in range(_CURVE_POINTS + 1))
        return path([(x_of(day), card.strength_in(day)) for day in days])

    def curve(card: Card, many: int) -> Curve:
        last_day = ahead
        end = None
        if card.days_left is not None and card.days_left <= ahead:
            last_day = card.days_left
            end = (x_of(last_day), card.strength_in(last_day))
        width = round(1.4 + 2 * (many - 1) / max(most, 8), 1)
        return Curve(card, many, width, segment(card, -min(back, card.idle), 0), segment(card, 0, last_day), end)

    marked = range(-int(back // step) * step, int(ahead) + 1, step)
    return CurveChart(
        now=x_of(0),
        curves=[curve(card, many) for card, many in drawn],
        across=[Tick(x_of(days), f"{days:+,}".replace("-", "−") if days else "now") for days in marked],
        up=[Tick(quarter / 4, f"{25 * quarter}%") for quarter in range(5)],
    )


def bubbles(spots: dict[str, Counter[str]]) -> list[Bubble]:
    """Largest first, so that none hides a smaller one."""
    sizes = {spot: sum(sources.values()) for spot, sources in spots.items()}
    most = max(12, max(sizes.values(), default=1))
    largest = 26 if len(spots) < 40 else 13
    made = []
    for spot in sorted(sizes, key=lambda spot: -sizes[spot]):
        x, y = map(float, spot.split(","))
        radius = round(max(4, largest * (sizes[spot] / most) ** 0.5), 1)
        made.append(Bubble(spot, x, y, radius, sizes[spot], spots[spot].most_common(3)))
    return made
