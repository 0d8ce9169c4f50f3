"""Taking purged words out of stored state, and the traces that keep a record read later from bringing them back."""

from __future__ import annotations

from hippo.base.lean import digest, dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypedDict

    from hippo.memories import Memory
    from hippo.store import Store

    class Erased(TypedDict):
        """Purged words, which must not come back when the transcript is read again."""

        length: int
        digest: str


PURGED = "[purged]"
SHORTEST = 13  # a shorter text would be found inside unrelated ones
_KEY = "purged:traces"  # a row of `meta`: a list of [time, trace]
_MOST = 200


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


def note(store: Store, text: str, now: float) -> None:
    store.refresh()
    earlier = loads(store.meta.get(_KEY, "[]"))
    store.set(_KEY, dumps([*earlier, [now, trace_of(text)]][-_MOST:]))


def _since(store: Store, moment: float) -> list[Erased]:
    return [trace for time, trace in loads(store.meta.get(_KEY, "[]")) if time >= moment]


def to_erase(store: Store, began: float) -> list[Erased]:
    """What to keep out of the ledger of a transcript that began then."""
    return [trace for trace in _since(store, began) if trace["length"] >= SHORTEST]


def bars(store: Store, draft: Memory) -> bool:
    """Whether a learned draft repeats what was purged after it was said. What is said anew is learned anew."""
    if draft.source not in ("transcript", "failure", "summary"):
        return False
    said_at = 0.0 if draft.source == "summary" else draft.origin.time  # a summary retells what may be long past
    return PURGED in draft.text or trace_of(draft.text) in _since(store, said_at)
