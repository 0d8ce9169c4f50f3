"""The doctor's check that hippo still understands the transcripts, whose format can change with any agent's release."""

from __future__ import annotations

from collections.abc import Iterator

from hippo.base.lean import sqlite
from hippo.history.history_db import History
from hippo.history.lookup import look_up, turn_counts
from hippo.journal.offer import listing
from hippo.project import packages
from hippo.store import sessions
from hippo.store.workspace import Workspace
from hippo.text import count, short_id
from hippo.text.finding import NOTE, OK, PROBLEM, Finding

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


def unreadable(ws: Workspace) -> Iterator[Finding]:
    """The files that hippo has found for this project and could not read, or not understand."""
    if not packages.available() or not any(store.folder and store.scope == "project" for store in ws.opened()):
        return
    from hippo.archive.opening import archive_of

    files = [f"{path} ({why})" for path, why in archive_of(ws).state().get("unreadable", {}).items()]
    if files:
        said = f"{count(len(files), 'transcript')} cannot be read: {listing(files, 10)}."
        yield Finding("transcripts", NOTE, said, "Each sleep tries again.")
    unknown = [short_id(session) for session in look_up(ws, History.of_unknown_format) or ()]
    if unknown:
        said = f"{count(len(unknown), 'archived session')} cannot be searched, as no record is known: "
        yield Finding("transcripts", NOTE, f"{said}{listing(unknown, 10)}.", "A later hippo may read them.")
