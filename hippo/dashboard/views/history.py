"""Views of past sessions: searching them, and reading one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from hippo.base import HippoError
from hippo.dashboard.views.memories import Paging, paged
from hippo.dashboard.views.viewer import HistoryViewer, Place, UnreadableIndex, Viewer, places
from hippo.history import history_db
from hippo.history import search as history
from hippo.history.hits import hit_of
from hippo.history.lookup import ask, look_up
from hippo.history.rows import Row
from hippo.memories.citations import turns_cited
from hippo.memories.recall import check_query
from hippo.sessions import ledger_table
from hippo.store import sessions
from hippo.store.sessions import Session

if TYPE_CHECKING:
    from hippo.history.hits import TurnHit

MOST_HITS = 1000  # every page ranks this many, so that none repeats or skips a hit of another
_PAGE = 40
_SESSIONS = 20
_REACH = 8  # turns shown on each side of the one that was asked for
_ROWS = 200  # read on each side, since a long turn takes several
_SESSION_ID = re.compile(r"(?:\bsession\s+)?\b([0-9a-f]{8}(?:-[0-9a-f]+)*)\b", re.IGNORECASE)


class Search(NamedTuple):
    hits: Sequence[TurnHit]
    paging: Paging
    everywhere: bool
    indexed: bool
    sessions: list[tuple[Session, str]]  # the latest, each with its goal
    more_sessions: int


class Conversation(NamedTuple):
    asked: TurnHit
    turns: list[TurnHit]
    earlier: str  # the reference at which the page before this one opens; empty if there is none
    later: str


def _projects(ws: Viewer) -> list[Place]:
    """The one that is being looked at comes first."""
    return sorted(places(ws.project)[:-1], key=lambda place: place.key != ws.place.key)


def find_session(ws: Viewer, start: str) -> tuple[Place, str] | None:
    """The project and the whole id of an indexed session whose id starts so."""
    for place in _projects(ws):
        if found := look_up(HistoryViewer(place), lambda index: index.sessions_from(start)):
            return place, start if start in found else next(iter(found))
    return None


def session_named_in(ws: Viewer, query: str) -> tuple[Place, str, str] | None:
    """The project and the id of a session that a query names, and the rest of the query."""
    for match in _SESSION_ID.finditer(query):
        if found := find_session(ws, match[1].lower()):
            rest = f"{query[: match.start()]} {query[match.end() :]}".strip()
            return (*found, rest)
    return None


def project_of_turn(ws: Viewer, ref: str) -> Place | None:
    for place in _projects(ws):
        with suppress(UnreadableIndex):
            if turns_cited(HistoryViewer(place), [ref], wait=True):
                return place
    return None


def opening(ws: Viewer, session: str, limit: int) -> list[TurnHit]:
    """A session's first turns, in their order."""
    reader = HistoryViewer(ws.place)
    rows: list[Row] = ask(reader, ws.project.folder, lambda index: index.opening(session, limit), [], True)
    return [hit_of(row) for row in rows]


def _goal(ws: Viewer, session: str) -> str:
    ledger = ledger_table.ledger(ws.store, session)
    return ledger.get("goal", "") if ledger else ""


def search(ws: Viewer, query: str, session: str, policy: str, everywhere: bool, page: int) -> Search:
    """With nothing to look for, the latest sessions. The global store has no history, so it searches every project."""
    everywhere = everywhere or ws.is_global
    if query:
        check_query(query)
    if session and not query:
        hits = opening(ws, session, MOST_HITS)
    else:
        reader = HistoryViewer(ws.place)
        hits = history.search(reader, query, MOST_HITS, session=session, all_projects=everywhere, policy=policy)
    shown, paging = paged(hits, page, _PAGE)
    known = [] if query or session else sessions.latest(ws.store, -1)
    return Search(
        hits=shown,
        paging=paging,
        everywhere=everywhere,
        indexed=everywhere or history_db.exists(ws.project.folder),
        sessions=[(one, goal) for one in known[:_SESSIONS] if (goal := _goal(ws, one.id))],
        more_sessions=len(known[_SESSIONS:]),
    )


def _whole_turns(rows: list[Row], asked: Row) -> tuple[list[TurnHit], int]:
    """The index holds a long turn in pieces, which may end inside a block of code. Also the place of the asked one."""
    turns: list[TurnHit] = []
    at = 0
    for row in rows:
        turn = hit_of(row)
        if row.piece and turns and turns[-1]["bytes"] == turn["bytes"]:
            turns[-1]["text"] += f"\n{turn['text']}"
        else:
            turns.append(turn)
        if row is asked:
            at = len(turns) - 1
    return turns, at


def conversation(ws: Viewer, ref: str) -> Conversation | None:
    """A turn of this project, with those on both sides of it."""
    reader = HistoryViewer(ws.place)
    try:
        ref = history.around(reader, ref)[0]["ref"]  # an old reference may lead to another turn by now
    except UnreadableIndex:
        raise
    except HippoError:
        return None
    if not (asked := turns_cited(reader, [ref], wait=True).get(ref)):
        return None
    turns, at = _whole_turns(look_up(reader, lambda index: index.beside(asked, _ROWS)) or [asked], asked)
    last = len(turns) - 1
    return Conversation(
        asked=turns[at],
        turns=turns[max(0, at - _REACH) : at + _REACH + 1],
        earlier=turns[max(0, at - 2 * _REACH)]["ref"] if at > _REACH else "",
        later=turns[min(last, at + 2 * _REACH)]["ref"] if at + _REACH < last else "",
    )
