"""Views of what happened in sessions: their history, their failures, and what hippo put into their context."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hippo.base import HippoError
from hippo.dashboard.views.memories import Paging, paged
from hippo.dashboard.views.viewer import HistoryViewer, UnreadableIndex, Viewer
from hippo.fixes import failures, fixes
from hippo.history import history_db
from hippo.history import search as history
from hippo.history.hits import hit_of
from hippo.history.lookup import ask
from hippo.history.rows import Row
from hippo.memories import Memory, memory_table
from hippo.memories.recall import check_query
from hippo.sessions import ledger_table
from hippo.setup import accounts
from hippo.store import events, sessions
from hippo.store.sessions import Session

if TYPE_CHECKING:
    from hippo.fixes.failures import Failure
    from hippo.history.hits import TurnHit
    from hippo.store.events import Event

HITS = 40
_SESSIONS = 20
_MOST_INJECTIONS = 1200


class Search(NamedTuple):
    hits: list[TurnHit]
    everywhere: bool
    indexed: bool
    sessions: list[tuple[Session, str]]  # the latest, each with its goal


class Conversation(NamedTuple):
    asked: TurnHit
    turns: list[TurnHit]
    earlier: list[TurnHit]
    later: list[TurnHit]


class FailureWithFix(NamedTuple):
    failure: Failure
    lesson: Memory | None
    once: str  # a fix that was seen to work once, and is not yet a lesson

    @property
    def is_fixed(self) -> bool:
        return bool(self.once or (self.lesson and self.lesson.live and not self.lesson.marked_bad))


class FailureLog(NamedTuple):
    failures: Sequence[FailureWithFix]
    paging: Paging
    counts: dict[str, int]  # for each choice of `only`
    totals: Mapping[str, int]


class Injections(NamedTuple):
    bill: accounts.Bill
    characters_a_token: int
    sessions: list[tuple[Session, Counter[str]]]  # each with its characters by cause
    injected: list[tuple[Event, list[Memory | None]]]  # each with its memories; None is a purged one
    paging: Paging
    withheld: list[tuple[Event, Memory | None]]


def _goal(ws: Viewer, session: str) -> str:
    ledger = ledger_table.ledger(ws.store, session)
    return ledger.get("goal", "") if ledger else ""


def opening(ws: Viewer, session: str) -> list[TurnHit]:
    """A session's first turns, in their order."""
    reader = HistoryViewer(ws.place)
    rows: list[Row] = ask(reader, ws.project.folder, lambda found: found.opening(session, HITS), [], True)
    return [hit_of(row) for row in rows]


def search(ws: Viewer, query: str, session: str, policy: str, everywhere: bool) -> Search:
    """With nothing to look for, the latest sessions. The global store has no history, so it searches every project."""
    everywhere = everywhere or ws.is_global
    if query:
        check_query(query)
    if session and not query:
        hits = opening(ws, session)
    else:
        reader = HistoryViewer(ws.place)
        hits = history.search(reader, query, HITS, session=session, all_projects=everywhere, policy=policy)
    latest = [] if query or session else sessions.latest(ws.store, 5 * _SESSIONS)
    return Search(
        hits=hits,
        everywhere=everywhere,
        indexed=everywhere or history_db.exists(ws.project.folder),
        sessions=[(one, goal) for one in latest if (goal := _goal(ws, one.id))][:_SESSIONS],
    )


def conversation(ws: Viewer, ref: str) -> Conversation | None:
    """A turn with those on both sides of it, and whether the conversation goes on before and after them."""
    reader = HistoryViewer(ws.place)
    try:
        asked = history.around(reader, ref)[0]
    except UnreadableIndex:
        raise
    except HippoError:
        return None

    def beyond(turn: TurnHit, backward: bool) -> list[TurnHit]:
        found = history.around(reader, turn["ref"])[0]["turns"]
        if turn not in found:  # a copied turn's reference may lead to the original
            return []
        at = found.index(turn)
        return found[:at] if backward else found[at + 1 :]

    turns = asked["turns"]
    turns = [*beyond(turns[0], True), *turns, *beyond(turns[-1], False)]
    return Conversation(
        asked=asked,
        turns=turns,
        earlier=beyond(turns[0], True),
        later=beyond(turns[-1], False),
    )


def _with_fix(ws: Viewer, failure: Failure) -> FailureWithFix:
    if failure["lesson"]:
        lesson = ws.named(failure["lesson"])
        return FailureWithFix(failure, lesson and memory_table.current(ws.store_of(lesson.scope), lesson), "")
    fix = failure["fix"]
    return FailureWithFix(failure, None, fixes.lesson_text(fix) if fix and fixes.is_fix(fix) else "")


def failure_log(ws: Viewer, only: str, page: int) -> FailureLog:
    """The most frequent first. `only` is "repeating", "fixed" or empty."""
    listed = sorted(failures.listed(ws.store, -1), key=lambda failure: -failure["count"])
    found = [_with_fix(ws, failure) for failure in listed]
    groups = {
        "": found,
        "repeating": [one for one in found if one.failure["count"] > 1],
        "fixed": [one for one in found if one.is_fixed],
    }
    shown, paging = paged(groups[only], page)
    return FailureLog(shown, paging, {name: len(group) for name, group in groups.items()}, failures.totals(ws.store))


def injections(ws: Viewer, schema_characters: int, page: int = 1) -> Injections:
    bill = accounts.bill(ws, schema_characters)
    billed = [session for session in sessions.latest(ws.store, -1) if session.prompts][: bill["sessions"]]
    causes: dict[str, Counter[str]] = {session.id: Counter() for session in billed}
    for session, _, why, characters in events.injections(ws.store, len(billed)):
        causes.setdefault(session, Counter())[why] += characters
    withheld: dict[str, Event] = {}
    for event in events.latest(ws.store, 100, "withheld"):
        withheld.setdefault(event["memory"], event)
    shown, paging = paged(events.latest(ws.store, _MOST_INJECTIONS, "injected"), page, 12)
    return Injections(
        bill=bill,
        characters_a_token=accounts.CHARACTERS_A_TOKEN,
        sessions=[(session, causes[session.id]) for session in reversed(billed)],
        injected=[(event, [ws.named(name) for name in event.get("ids", [])]) for event in shown],
        paging=paging,
        withheld=[(event, ws.named(name)) for name, event in list(withheld.items())[:8]],
    )
