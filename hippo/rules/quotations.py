"""The user's words behind a memory, and what they had said just before one was saved."""

from __future__ import annotations

from hippo.agents.turn import USERS_WORDS
from hippo.history.hits import hit_of
from hippo.history.lookup import BeingIndexed, ask
from hippo.history.rows import Row
from hippo.memories import DELIBERATE, quotes
from hippo.memories.citations import _MOST_TURNS, _ROUNDING, hit_of_quote, turns_cited
from hippo.sessions import ledger_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.history_db import History
    from hippo.history.hits import TurnHit
    from hippo.history.rows import Row
    from hippo.memories import Memory
    from hippo.store.workspace import Workspace


def _last_said(index: History, session: str, moment: float) -> Row | None:
    """The user's last message of a session up to that moment."""
    rows = [
        row
        for transcript in index.sessions_from(session).get(session, ())
        for row in index.users_turns(transcript, 0, moment + _ROUNDING, _MOST_TURNS)
        if row.kind in USERS_WORDS and row.transcript == "main"
    ]
    return max(rows, key=lambda row: row.time, default=None)


def _moments_taught(ws: Workspace, memory: Memory) -> list[tuple[str, float]]:
    """(session, time) of each message from which sleep learned it. The index has no turn ids, but ledgers do."""
    moments = [(memory.origin.session, memory.origin.time)] if memory.source == "transcript" else []
    for turn_id in memory.origin.turns:
        for session in ledger_table.ledgers_holding(ws.store, turn_id):
            if ledger := ledger_table.ledger(ws.store, session):
                moments += [(session, said["time"]) for said in ledger["said"] if said["turn"] == turn_id]
    return moments


def _said_at(ws: Workspace, moments: list[tuple[str, float]], wait: bool) -> list[Row]:
    def find(index: History) -> list[Row]:
        return [row for session, time in moments if session and (row := _last_said(index, session, time))]

    return ask(ws, ws.project.folder, find, [], wait) if moments else []


def quotations(ws: Workspace, memory: Memory, wait: bool = True) -> list[TurnHit]:
    """The turns that taught a memory, oldest first. One that it quotes has only the quoted words."""
    moments = _moments_taught(ws, memory)
    try:
        rows = list(turns_cited(ws, memory.origin.refs, wait).values()) if memory.origin.refs else []
        for row in _said_at(ws, moments, wait):
            if any(abs(row.time - time) <= _ROUNDING for _, time in moments):  # or it is only an earlier message
                rows.append(row)
    except BeingIndexed:
        rows = []
    hits = {hit["ref"]: hit for hit in map(hit_of, rows)}
    for quote in quotes.behind(ws.store_of(memory.scope), memory):
        hits.setdefault(quote.ref, hit_of_quote(quote))["text"] = quote.text
    return sorted(hits.values(), key=lambda hit: hit["time"])


def said_before(ws: Workspace, memory: Memory, wait: bool = True) -> TurnHit | None:
    """For a memory that was saved in a session and cites no turn: what the user had last said there."""
    if memory.source not in DELIBERATE or memory.origin.refs:
        return None
    try:
        rows = _said_at(ws, [(memory.origin.session, memory.origin.time or memory.created)], wait)
    except BeingIndexed:
        return None
    return hit_of(rows[0]) if rows else None
