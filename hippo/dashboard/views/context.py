"""The view of what hippo put into the context of sessions, and what that cost."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from hippo.dashboard.views.memories import Paging, paged
from hippo.dashboard.views.viewer import Viewer
from hippo.memories import Memory
from hippo.memories.injection import mark_of
from hippo.setup import accounts
from hippo.store import events, sessions
from hippo.store.sessions import Session

if TYPE_CHECKING:
    from hippo.store.events import Event

_PAGE = 12
_NEAR_MISSES = 100


class Named(NamedTuple):
    """A memory in an injection."""

    memory: Memory | None  # None if it has been purged
    is_edited: bool | None  # since then; None if the log does not tell


class Injections(NamedTuple):
    bill: accounts.Bill
    characters_a_token: int
    billed: list[tuple[Session, Counter[str]]]  # oldest first, each with its characters by cause
    sessions: list[tuple[Session, int]]  # all that were sent something, newest first, each with its characters
    injected: list[tuple[Event, list[Named]]]
    characters: int  # of all the injections that can be paged through
    paging: Paging
    withheld: list[tuple[Event, Memory | None]]


def _named(ws: Viewer, event: Event) -> list[Named]:
    marks = event.get("marks")
    memories = map(ws.named, event.get("ids", []))
    return [Named(memory, mark_of(memory) not in marks if memory and marks else None) for memory in memories]


def injections(ws: Viewer, schema_characters: int, session: str, page: int) -> Injections:
    """The latest first, or those of one session in their order."""
    bill = accounts.bill(ws, schema_characters)
    known = sessions.latest(ws.store, -1)
    sent = events.latest(ws.store, -1, "injected", session)
    causes: dict[str, Counter[str]] = {one.id: Counter() for one in known}
    for event in sent:
        causes.setdefault(event["session"], Counter())[event.get("why", "")] += event.get("characters", 0)
    billed = [one for one in known if one.prompts][: bill["sessions"]]
    withheld: dict[str, Event] = {}
    for event in events.latest(ws.store, _NEAR_MISSES, "withheld", session):
        withheld.setdefault(event["memory"], event)
    shown, paging = paged(sent[::-1] if session else sent, page, _PAGE)
    return Injections(
        bill=bill,
        characters_a_token=accounts.CHARACTERS_A_TOKEN,
        billed=[(one, causes[one.id]) for one in reversed(billed)],
        sessions=[(one, sum(causes[one.id].values())) for one in known if causes[one.id]],
        injected=[(event, _named(ws, event)) for event in shown],
        characters=sum(event.get("characters", 0) for event in sent),
        paging=paging,
        withheld=[(event, ws.named(name)) for name, event in withheld.items()],
    )
