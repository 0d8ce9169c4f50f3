"""Placing discs on a plane so that linked ones lie close and none overlap. A point is a complex number."""

from __future__ import annotations

import cmath
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

_GOLDEN_ANGLE = 2.399963
_ROUNDS = 90
_SETTLING = 150


class Spring(NamedTuple):
    """It pulls two discs together. They are given by their places in the list."""

    a: int
    b: int
    weight: float


def sunflower(many: int) -> list[complex]:
    """Points that fill the unit disc evenly, from the centre out."""
    if many == 1:
        return [0j]
    return [cmath.rect(((at + 0.5) / many) ** 0.5, at * _GOLDEN_ANGLE) for at in range(many)]


def _separate(points: list[complex], pairs: list[tuple[int, int, float]]) -> bool:
    """One round of pushing overlapping discs apart. True if any did overlap."""
    moved = False
    for a, b, reach in pairs:
        if (distance := abs(apart := points[a] - points[b])) < reach - 0.5:
            push = (apart / distance if distance else 1) * (reach - distance) * 0.6
            points[a] += push
            points[b] -= push
            moved = True
    return moved


def arrange(radii: Sequence[float], springs: Sequence[Spring], squeeze: float, air: float) -> list[complex]:
    """The same input always gives the same picture.

    A `squeeze` above 1 makes it wide and one below 1 tall. `air` is how hard discs repel before they touch.
    """
    size = sum(radius**2 for radius in radii) ** 0.5
    points = [1.5 * size * point for point in sunflower(len(radii))]
    pairs = [(a, b, radii[a] + radii[b]) for a, b in combinations(range(len(radii)), 2)]
    for done in range(_ROUNDS):
        forces = [-0.06 * complex(point.real / squeeze, point.imag * squeeze) for point in points]
        for a, b, reach in pairs:
            apart = points[a] - points[b]
            push = apart * (air * reach * reach / (abs(apart) ** 2 + 1))
            forces[a] += push
            forces[b] -= push
        for a, b, weight in springs:
            apart = points[a] - points[b]
            pull = apart * 0.3 * weight * max(0.0, 1 - 0.8 * (radii[a] + radii[b]) / (abs(apart) + 1))
            forces[a] -= pull
            forces[b] += pull
        longest = 0.4 * size * (1.02 - done / _ROUNDS)
        points = [point + force * min(1, longest / (abs(force) + 1e-9)) for point, force in zip(points, forces)]
        if done > _ROUNDS // 2:  # at first discs may pass through each other, to untangle
            _separate(points, pairs)
    for _ in range(_SETTLING):
        if not _separate(points, pairs):
            break
    return points
