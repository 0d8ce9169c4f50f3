"""How memories age. Time is activity, and strength is computed on reading, so nothing here has to run on time."""

from __future__ import annotations

from hippo.memories import KINDS, Memory

PROTECTED_IMPORTANCE = 0.8
_WEAK, _RETENTION_IF_WEAK = 0.25, 0.4
_VERY_WEAK, _RETENTION_IF_VERY_WEAK = 0.02, 0.55


def half_life(memory: Memory, setting: int) -> float:
    """In days with a prompt. Use and good outcomes stretch it, up to four times; bad outcomes shrink it."""
    earned = min(4.0, 1 + 0.25 * memory.uses + 0.5 * memory.good) / (1 + memory.bad)
    return max(1, setting) * KINDS[memory.kind] * earned


def strength(memory: Memory, day: int, setting: int) -> float:
    """From 1, when just written or used, toward 0."""
    if memory.pinned:
        return 1.0
    idle_days = max(0, day - memory.day)
    return float(0.5 ** (idle_days / half_life(memory, setting)))


def utility(memory: Memory) -> float:
    """From 0, when never of use, toward 1."""
    earned = max(0, memory.uses + 2 * (memory.good - memory.bad))
    return earned / (earned + 3)


def retention(memory: Memory) -> float:
    return 0.4 * memory.importance + 0.3 * memory.reliability + 0.3 * utility(memory)


def is_protected(memory: Memory) -> bool:
    """A rule is given without being recalled, so disuse says nothing of it."""
    return memory.rule or memory.pinned or memory.importance >= PROTECTED_IMPORTANCE


def should_fade(memory: Memory, day: int, setting: int) -> bool:
    """A weak memory fades unless its retention is high enough. A very weak one needs more."""
    left = strength(memory, day, setting)
    if is_protected(memory) or left >= _WEAK:
        return False
    return retention(memory) < (_RETENTION_IF_WEAK if left > _VERY_WEAK else _RETENTION_IF_VERY_WEAK)
