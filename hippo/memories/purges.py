"""Traces of purged texts, by which an old record that is read later, as in a fork, does not bring one back."""

from __future__ import annotations

from hippo.base.lean import dumps, loads
from hippo.sessions.erasing import PURGED, SHORTEST, trace_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories.memory import Memory
    from hippo.sessions.records import Erased
    from hippo.store.database import Store

_KEY = "purged:traces"  # a row of `meta`: a list of [time, trace]
_MOST = 200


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
