"""The doctor's check that hippo still understands the transcripts, whose format can change with any agent's release."""

from __future__ import annotations

from collections.abc import Iterator

from hippo.actions.past.indexes import turn_counts
from hippo.actions.workspace import Workspace
from hippo.model.finding import NOTE, OK, PROBLEM, Finding
from hippo.runtime.lean import sqlite
from hippo.store import sessions
from hippo.words.text import short_id

_RECENT = 10  # sessions that are looked at
_IN_A_ROW = 3  # one session may have ended before its prompt was written; this many have not


def _turns_of_recent_sessions(ws: Workspace) -> dict[str, int]:
    """For each indexed session that had prompts, newest first."""
    store = next((store for store in ws.opened() if store.scope == "project"), None)
    if store is None:
        return {}
    try:
        turns = turn_counts(ws) or {}
        recent = sessions.latest(store, _RECENT)
    except sqlite.DatabaseError:  # the store has a check of its own
        return {}
    return {session.id: turns[session.id] for session in recent if session.prompts and session.id in turns}


def transcripts(ws: Workspace) -> Iterator[Finding]:
    turns = _turns_of_recent_sessions(ws)
    empty = [session for session, number in turns.items() if not number]
    if not empty:
        if turns:
            yield Finding("transcripts", OK, "those of the latest sessions can be read")
        return
    named = ", ".join(short_id(session) for session in empty)
    said = f"Sessions had prompts, but their transcripts gave no turns ({named}), so nothing was learned from them."
    remedy = "The agent may have changed its format. Update hippo; the archive keeps the transcripts meanwhile."
    still_happening = len(empty) >= _IN_A_ROW and empty[:_IN_A_ROW] == list(turns)[:_IN_A_ROW]
    yield Finding("transcripts", PROBLEM if still_happening else NOTE, said, remedy)
