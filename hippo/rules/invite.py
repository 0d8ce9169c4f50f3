"""Deciding when the user is told that /hippo:reflect exists: after the first backfill, and seldom after that."""

from __future__ import annotations

from hippo.history import history_db
from hippo.history.lookup import ask
from hippo.rules import reflection
from hippo.store.workspace import Workspace
from hippo.text import count

_FIRST_SESSIONS = 10  # in a project that had none to backfill
_NEW_SESSIONS = 20
_INTERVAL = 30 * 86400


def invite_to_reflect(ws: Workspace) -> dict[str, int]:
    """Leaves a line for the next hook to show."""
    store = ws.store
    sessions = ask(ws, ws.project.folder, reflection.session_count, 0) if history_db.exists(store.folder) else 0
    told_of = store.meta.get("invited_for")
    if told_of is None:
        is_due = True
    elif told_of == 0:
        is_due = sessions >= _FIRST_SESSIONS
    else:
        is_due = sessions - told_of >= _NEW_SESSIONS and ws.now - store.meta.get("invited_at", 0) >= _INTERVAL
    if is_due:
        with store.write():
            store.set("invited_for", sessions)
            if sessions:
                searchable = count(sessions, "session is", "sessions are")
                line = f"hippo: {searchable} searchable here. /hippo:reflect turns what you taught into rules."
                store.set("invitation", line)
                store.set("invited_at", ws.now)
    return {}
