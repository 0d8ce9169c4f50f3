"""The shapes of the map of associations, in pixels: labelled memories, or topics as discs of dots."""

from __future__ import annotations

import math
import textwrap
from collections import Counter
from typing import NamedTuple
from unicodedata import east_asian_width

from hippo.dashboard.layout import Spring, arrange, sunflower
from hippo.dashboard.views.map import Link, Topic
from hippo.memories import KINDS, Memory
from hippo.text import clip

_WIDENING = 2.0  # a label is wider than it is high, so the discs that keep labels apart are drawn out sideways
_MOST_HEADINGS = 3
_ROOMY_UP_TO = 28  # memories; so few get longer labels
_TOPIC_AREA = 260  # the radius that all topics would have as one
_MOST_DOTS = 12_000
_MOST_TIES = 70


class Frame(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Edge(NamedTuple):
    a: str
    b: str
    d: str  # an SVG path
    relation: str = ""
    width: float = 1.6


class Node(NamedTuple):
    memory: Memory
    x: int
    y: int
    r: int
    lines: list[str]


class Island(NamedTuple):
    """A topic, drawn as a disc of dots."""

    topic: Topic
    size: int
    x: int
    y: int
    r: int
    dots: dict[str, str]  # an SVG path for each kind


class MemoryMap(NamedTuple):
    frame: Frame
    nodes: list[Node]
    edges: list[Edge]


class TopicMap(NamedTuple):
    frame: Frame
    each: int  # memories that a dot stands for
    dot: float  # a dot's width
    islands: list[Island]
    edges: list[Edge]
    ties_left_out: int


def _frame(points: list[complex], margins: list[complex]) -> Frame:
    """At least as large as a page, so that a few memories are not blown up."""
    low, high = [p - m for p, m in zip(points, margins)], [p + m for p, m in zip(points, margins)]
    left, right = min(p.real for p in low), max(p.real for p in high)
    top, bottom = min(p.imag for p in low), max(p.imag for p in high)
    width, height = max(1000, right - left), max(340, bottom - top)
    return Frame(round((left + right - width) / 2), round((top + bottom - height) / 2), round(width), round(height))


def _arc(start: complex, end: complex) -> str:
    bend = (start + end) / 2 + 0.1j * (end - start)
    return "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(
        *(v for p in (start, bend, end) for v in (p.real, p.imag))
    )


def _label(text: str, length: int, most_lines: int) -> list[str]:
    line = clip(text, 200)
    wide = sum(east_asian_width(character) == "W" for character in line) / max(1, len(line))
    lines = textwrap.wrap(line, int(length / (1 + wide)))
    if len(lines) > most_lines:
        lines[most_lines - 1] += "…"
    return lines[:most_lines]


def _without_headings(texts: list[str]) -> list[str]:
    """An imported memory opens with its headings. Those that several share would fill every label alike."""
    parts = [text.split(": ", _MOST_HEADINGS) for text in texts]
    counts = Counter(tuple(pieces[:n]) for pieces in parts for n in range(1, len(pieces)))
    tops = Counter(pieces[0].partition(" > ")[0] for pieces in parts if len(pieces) > 1)
    found = []
    for pieces in parts:
        shared = max((n for n in range(1, len(pieces)) if counts[tuple(pieces[:n])] > 1), default=0)
        if not shared and tops[pieces[0].partition(" > ")[0]] > 1:
            pieces[0] = pieces[0].rpartition(" > ")[2]
        found.append(": ".join(pieces[shared:]))
    return found


def of_memories(memories: list[Memory], links: list[Link]) -> MemoryMap:
    at = {memory.id: n for n, memory in enumerate(memories)}
    degree = Counter(name for a, b, _ in links for name in (a, b))
    springs = [Spring(at[a], at[b], 1.6 / min(degree[a], degree[b]) ** 0.5) for a, b, _ in links]
    radius, length, lines = (47, 27, 3) if len(memories) <= _ROOMY_UP_TO else (36, 21, 2)
    placed = arrange([radius] * len(memories), springs, squeeze=0.9 if len(memories) < 16 else 0.62, air=0.018)
    points = [complex(point.real * _WIDENING, point.imag) for point in placed]
    nodes = []
    for memory, text, point in zip(memories, _without_headings([memory.text for memory in memories]), points):
        label = _label(f"UNTRUSTED: {text}" if memory.untrusted else text, length, lines)
        nodes.append(Node(memory, round(point.real), round(point.imag), 5 + min(5, degree[memory.id]), label))
    return MemoryMap(
        _frame([point + 7j * lines for point in points], [complex(2.1 * radius, radius + 8)] * len(points)),
        nodes,
        [Edge(a, b, _arc(points[at[a]], points[at[b]]), relation) for a, b, relation in links],
    )


def _dots(kinds: Counter[str], radius: float, each: int) -> dict[str, str]:
    """A path of dots for each kind, the rarest kind in the middle."""
    counts = {kind: math.ceil(kinds[kind] / each) for kind in sorted(KINDS, key=kinds.__getitem__) if kinds[kind]}
    points = iter(sunflower(sum(counts.values())))
    return {
        kind: "".join(f"M{p.real * radius:.1f} {p.imag * radius:.1f}h0" for _, p in zip(range(many), points))
        for kind, many in counts.items()
    }


def of_topics(topics: list[Topic], ties: Counter[tuple[str, str]]) -> TopicMap:
    sizes = [sum(topic.kinds.values()) for topic in topics]
    each = math.ceil(sum(sizes) / _MOST_DOTS)
    unit = min(13.0, _TOPIC_AREA / sum(sizes) ** 0.5)
    radii = [unit * size**0.5 + 5 for size in sizes]
    at = {topic.term: n for n, topic in enumerate(topics)}
    strongest = ties.most_common(_MOST_TIES)
    most = max(ties.values(), default=1)
    springs = [Spring(at[a], at[b], 0.3 * many / most) for (a, b), many in strongest]
    room = [max(radius + 24, 4.2 * min(16, len(topic.name)) + 14) for radius, topic in zip(radii, topics)]
    points = arrange(room, springs, squeeze=1.45, air=0.02)
    return TopicMap(
        frame=_frame([point + 10j for point in points], [complex(r + 8, r + 14) for r in room]),
        each=each,
        dot=round(min(13, 1.3 * unit * each**0.5), 1),
        islands=[
            Island(topic, size, round(point.real), round(point.imag), round(r), _dots(topic.kinds, r - 5, each))
            for topic, size, r, point in zip(topics, sizes, radii, points)
        ],
        edges=[
            Edge(a, b, _arc(points[at[a]], points[at[b]]), width=round(0.8 + 5 * many / max(6, most), 1))
            for (a, b), many in strongest
        ],
        ties_left_out=len(ties) - len(strongest),
    )
