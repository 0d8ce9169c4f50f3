"""Views of what happened in sessions: their history, their failures, and what hippo put into their context."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hippo.actions.memories.recall import check_query
from hippo.actions.past import search as history
from hippo.actions.views import accounts
from hippo.actions.views.memories import Paging, paged
from hippo.actions.views.viewer import HistoryViewer, UnreadableIndex, Viewer
from hippo.errors import HippoError
from hippo.model.commands import fixes
from hippo.store import events, failures, sessions
from hippo.store import history as index
from hippo.store.sessions import Session

HITS = 40
_SESSIONS = 20


# Turns, failures and events reach the templates in the form that `--json` prints.
Row = Mapping[str, Any]


class Search(NamedTuple):
    hits: Sequence[Row]
    everywhere: bool
    indexed: bool
    sessions: list[tuple[Session, str]]  # the latest, each with its goal


class Conversation(NamedTuple):
    asked: Row
    turns: Sequence[Row]
    earlier: Sequence[Row]
    later: Sequence[Row]


class FailureLog(NamedTuple):
    failures: Sequence[Row]
    paging: Paging
    counts: dict[str, int]  # for each choice of `only`
    totals: Mapping[str, int]


class Injections(NamedTuple):
    bill: accounts.Bill
    characters_a_token: int
    sessions: list[tuple[Session, Counter[str]]]  # each with its characters by cause
    injected: Sequence[Row]
    withheld: Sequence[Row]


def _goal(ws: Viewer, session: str) -> str:
    return str((sessions.ledger(ws.store, session) or {}).get("goal") or "")


def search(ws: Viewer, query: str, session: str, policy: str, everywhere: bool) -> Search:
    """With nothing to look for, the latest sessions. The global store has no history, so it searches every project."""
    everywhere = everywhere or ws.is_global
    if query:
        check_query(query)
    hits = history.search(HistoryViewer(ws.place), query, HITS, session=session, all_projects=everywhere, policy=policy)
    latest = [] if query or session else sessions.latest(ws.store, 5 * _SESSIONS)
    return Search(
        hits=hits,
        everywhere=everywhere,
        indexed=everywhere or index.exists(ws.project.folder),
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

    def beyond(turn: Row, backward: bool) -> Sequence[Row]:
        found: Sequence[Row] = history.around(reader, turn["ref"])[0]["turns"]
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


def failure_log(ws: Viewer, only: str, page: int) -> FailureLog:
    """The most frequent first. `only` is "repeating", "fixed" or empty."""
    found = sorted(failures.listed(ws.store, -1), key=lambda failure: -failure["count"])
    for failure in found:
        failure["memory"] = ws.named(failure["lesson"]) if failure["lesson"] else None
        failure["once"] = not failure["lesson"] and fixes.is_fix(failure["fix"])
    groups = {
        "": found,
        "repeating": [failure for failure in found if failure["count"] > 1],
        "fixed": [failure for failure in found if failure["memory"] or failure["once"]],
    }
    shown, paging = paged(groups[only], page)
    return FailureLog(
        failures=[f | {"once": fixes.lesson_text(f["fix"]) if f["once"] else ""} for f in shown],
        paging=paging,
        counts={name: len(group) for name, group in groups.items()},
        totals=failures.totals(ws.store),
    )


def injections(ws: Viewer, schema_characters: int) -> Injections:
    bill = accounts.bill(ws, schema_characters)
    billed = [session for session in sessions.latest(ws.store, -1) if session.prompts][: bill["sessions"]]
    causes: dict[str, Counter[str]] = {session.id: Counter() for session in billed}
    for session, _, why, characters in events.injections(ws.store, len(billed)):
        causes.setdefault(session, Counter())[why] += characters
    withheld: dict[str, Row] = {}
    for event in events.latest(ws.store, 100, "withheld"):
        withheld.setdefault(event["memory"], event)
    return Injections(
        bill=bill,
        characters_a_token=accounts.CHARACTERS_A_TOKEN,
        sessions=[(session, causes[session.id]) for session in reversed(billed)],
        injected=[
            event | {"memories": [ws.named(name) for name in event.get("ids", [])[:4]]}
            for event in events.latest(ws.store, 12, "injected")
        ],
        withheld=[{**event, "memory": ws.named(name)} for name, event in list(withheld.items())[:8]],
    )
