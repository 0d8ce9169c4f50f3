"""Taking purged words out of a session's stored state, and keeping them out when its transcript is read again."""

from __future__ import annotations

from hippo.base.lean import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hippo.sessions.records import Erased

PURGED = "[purged]"
SHORTEST = 13  # a shorter text would be found inside unrelated ones


def with_texts_changed(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a JSON value in which each string has been through `change`."""
    if isinstance(value, dict):
        return {name: with_texts_changed(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [with_texts_changed(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def texts_in(value: Any) -> list[str]:
    """The strings of a JSON value that are long enough to be somebody's words."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) and len(value) >= SHORTEST else []


def trace_of(text: str) -> Erased:
    """Enough to know the text again, and not enough to read it."""
    return {"length": len(text), "digest": digest(text, 6)}


def without(text: str, erased: list[Erased]) -> str:
    for trace in erased:
        for start in range(len(text) - trace["length"] + 1):
            piece = text[start : start + trace["length"]]
            if digest(piece, 6) == trace["digest"]:
                text = text.replace(piece, PURGED)
                break
    return text
