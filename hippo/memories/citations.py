"""The turns of history that a memory rests on: checking references to them, and quoting them."""

from __future__ import annotations

from hippo.agents.turn import USERS_WORDS
from hippo.base.errors import HippoError
from hippo.history.hits import hit_of, hit_of_quote, ref_of
from hippo.history.lookup import BeingIndexed, ask
from hippo.history.rows import KEY_DIGITS, is_reference
from hippo.memories import quotes
from hippo.memories.memory import DELIBERATE, MOST_CITATIONS, Origin
from hippo.store import sessions
from hippo.text.plain import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.history.history_db import History
    from hippo.history.hits import TurnHit
    from hippo.history.rows import Row
    from hippo.memories.memory import Memory
    from hippo.store.workspace import Workspace

_MOST_TURNS = 10_000  # of the user's, in one session
_ROUNDING = 0.001  # seconds


def _turn(index: History, ref: str) -> Row | None:
    if not is_reference(ref):
        return None
    session, _, digits = ref.rpartition(":")
    rows = index.by_key(int(digits.ljust(KEY_DIGITS, "0"), 16), int(digits.ljust(KEY_DIGITS, "f"), 16))
    return next((row for row in rows if row.session.startswith(session)), None)


def _turns(ws: Workspace, refs: Sequence[str], wait: bool) -> dict[str, Row]:
    """Those of the references that this project's history has."""

    def find(index: History) -> dict[str, Row]:
        return {ref: row for ref in refs if (row := _turn(index, ref))}

    return ask(ws, ws.project.folder, find, {}, wait)


def cite(ws: Workspace, draft: Memory, given: Sequence[str], wait: bool = True) -> None:
    """Give a draft the origin of the first of these turns, and count it as taught once for each."""
    refs = list(dict.fromkeys(ref.strip("[]") for text in given for ref in text.replace(",", " ").split() or [""]))
    if len(refs) > MOST_CITATIONS:
        raise HippoError(f"A memory cites at most {MOST_CITATIONS} turns.", "Give the first and the latest ones.")
    found = _turns(ws, refs, wait)
    for ref in refs:
        if ref not in found:
            raise HippoError(
                f"There is no turn {clip(ref, 60)!r} in this project's history, so nothing was saved.",
                "`hippo reflect` and `hippo recall --history` show references. The current session needs none.",
            )
        if found[ref].undone:
            raise HippoError(f"{ref} was undone by a rewind, so nothing was saved.", "Cite a turn that still stands.")
    rows = sorted({row.n: row for row in found.values()}.values(), key=lambda row: row.time)
    first = rows[0]
    draft.session = ws.session
    draft.taught = max(1, sum(row.kind in USERS_WORDS for row in rows))
    draft.origin = Origin(
        session=first.session,
        refs=tuple(ref_of(row.session, row.key) for row in rows),
        time=min(first.time, ws.now),
        branch=first.branch,
    )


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
        for session in sessions.ledgers_holding(ws.store, turn_id):
            if ledger := sessions.ledger(ws.store, session):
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
        rows = list(_turns(ws, memory.origin.refs, wait).values()) if memory.origin.refs else []
        for row in _said_at(ws, moments, wait):
            if any(abs(row.time - time) <= _ROUNDING for _, time in moments):  # or it is only an earlier message
                rows.append(row)
    except BeingIndexed:
        rows = []
    hits = {hit["ref"]: hit for hit in map(hit_of, rows)}
    for quote in quotes.of(ws.store_of(memory), memory.id):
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


def complete_quotes(ws: Workspace) -> dict[str, int]:
    """A step of sleep: a quotation that has waited as a reference gets the words of its message."""
    if refs := quotes.without_words(ws.store):
        found = _turns(ws, refs, wait=True)
        with ws.store.write():
            for ref, row in found.items():
                quotes.give_words(ws.store, ref, clip(row.text, 400))
    return {}
