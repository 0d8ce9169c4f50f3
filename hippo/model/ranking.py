"""Scoring a memory against a query, and deciding whether it is worth saying."""

from __future__ import annotations

from hippo.model import lifecycle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.model.memory import Memory

INTERRUPT_BAR = 4.5


class Hit:
    """`relevance` is the matched terms' rarity over the square root of the query's length; `score` orders hits."""

    def __init__(self, memory: Memory, weights: dict[str, float], day: int, half_life: int) -> None:
        held = memory.terms.split()
        self.memory, self.matched = memory, sorted(weights.keys() & held, key=lambda term: -weights[term])
        self.relevance = sum(weights[term] for term in self.matched) / max(1, len(weights)) ** 0.5
        self.strength = lifecycle.strength(memory, day, half_life)
        brevity = 1 / (0.85 + 0.15 * len(held) / 15)
        self.score = self.relevance * brevity * (0.7 + 0.3 * self.strength) * (1 + 0.2 * lifecycle.utility(memory))

    def why(self) -> dict[str, Any]:
        figures = {
            "relevance": self.relevance,
            "strength": self.strength,
            "retention": lifecycle.retention(self.memory),
        }
        return {"matched": self.matched, **{name: round(value, 2) for name, value in figures.items()}}


def best_first(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, -hit.memory.created))


def worth_interrupting(hit: Hit) -> bool:
    return len(hit.matched) >= 2 and hit.relevance >= INTERRUPT_BAR
