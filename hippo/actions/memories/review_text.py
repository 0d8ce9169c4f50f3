"""The review list in words, for a person or an agent."""

from __future__ import annotations

from hippo.actions.context.show import origin_line, quoted
from hippo.actions.memories.review import Item, Review
from hippo.model.context import SIGN, inert, line
from hippo.words.text import count

_MOST_QUOTES = 2
_MOST_RIVALS = 3


def _entry(item: Item) -> list[str]:
    lines = [line(item.memory)]
    lines += [f"  {reason.kind}: {inert(reason.detail)}" for reason in item.reasons]
    lines += [f"  against: {line(rival)[2:]}" for rival in item.rivals[:_MOST_RIVALS]]
    lines += [f"  said: {quoted(turn, item.memory)}" for turn in item.quotes[-_MOST_QUOTES:]]
    return [*lines, f"  origin: {origin_line(item.memory)}"]


def review_text(found: Review) -> str:
    if not (found.items or found.remaining):
        return f"{SIGN} No memory needs review."
    lines = [f"{SIGN} {count(len(found.items) + found.remaining, 'memory needs', 'memories need')} review:"]
    for item in found.items:
        lines += _entry(item)
    if found.remaining:
        lines.append(f"({found.remaining:,} more come once these are settled, or with a higher limit.)")
    return "\n".join(lines)
