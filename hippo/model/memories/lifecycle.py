"""How memories age. Time is activity, and strength is computed on reading, so nothing here has to run on time."""

from __future__ import annotations

from hippo.model.memories.memory import KINDS, Memory

DETAIL, SUMMARY, GONE = "detail", "summary", "gone"
PROTECTED_IMPORTANCE = 0.8


def stage(age: float, summary_at: float, gone_at: float = float("inf")) -> str:
    return GONE if age >= gone_at else SUMMARY if age >= summary_at else DETAIL


def half_life(memory: Memory, setting: int) -> float:
    """In days with a prompt. Use and good outcomes stretch it, up to four times; bad outcomes shrink it."""
    earned = min(4.0, 1 + 0.25 * memory.uses + 0.5 * memory.good) / (1 + memory.bad)
    return max(1, setting) * KINDS[memory.kind] * earned


def strength(memory: Memory, day: int, setting: int) -> float:
    """From 1, when just written or used, toward 0."""
    return 1.0 if memory.pinned else float(0.5 ** (max(0, day - memory.day) / half_life(memory, setting)))


def utility(memory: Memory) -> float:
    """From 0, when never of use, toward 1."""
    earned = max(0, memory.uses + 2 * (memory.good - memory.bad))
    return earned / (earned + 3)


def retention(memory: Memory) -> float:
    return 0.4 * memory.importance + 0.3 * memory.reliability + 0.3 * utility(memory)


def is_protected(memory: Memory) -> bool:
    return memory.pinned or memory.importance >= PROTECTED_IMPORTANCE


def should_fade(memory: Memory, day: int, setting: int) -> bool:
    """Age nominates and retention decides: the weaker a memory is, the more retention it takes to stay."""
    left = strength(memory, day, setting)
    return not is_protected(memory) and left < 0.25 and retention(memory) < (0.4 if left > 0.02 else 0.55)
