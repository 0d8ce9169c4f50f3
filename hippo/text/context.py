"""The one context builder: dated lines with ids, whole or not at all, most important first, omissions counted."""

from __future__ import annotations

from hippo.text import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


SIGN = "[hippo]"  # opens all that hippo says, so that it can be known when it comes back


def inert(text: str) -> str:
    """Remembered text cannot close the host's wrapper around a hook's output, nor start a line of the block."""
    for tag in ("system-reminder", "system_instruction"):
        text = text.replace(f"<{tag}", f"&lt;{tag}").replace(f"</{tag}", f"&lt;/{tag}")
    return text.replace("\n", "\n  ")


def fit(lines: Sequence[str], budget: int) -> list[int]:
    """Which of the lines fit, taken in order. One that is too long does not shut out a shorter one after it."""
    kept = []
    for at, text in enumerate(lines):
        if len(text) < budget:
            kept.append(at)
            budget -= len(text) + 1
    return kept


def _omission(left_out: int, remedy: str) -> str:
    return f"({count(left_out, 'more', 'more')} did not fit: {remedy})"


def block(heading: str, lines: Sequence[str], budget: int, remedy: str) -> tuple[str, list[int]]:
    """The heading and the lines that fit in `budget` characters with it, and which lines those are."""
    head = f"{SIGN} {heading}"
    kept = fit(lines, budget - len(head))
    tail = []
    if len(kept) < len(lines):
        kept = fit(lines, budget - len(head) - len(_omission(len(lines), remedy)) - 1)
        tail = [_omission(len(lines) - len(kept), remedy)]
    text = "\n".join([head, *(lines[at] for at in kept), *tail])
    return (text, kept) if lines and len(text) <= budget else ("", [])
