"""Bringing the journal up to date: for sleep and capture, and before somebody reads it."""

from __future__ import annotations

from hippo.actions.journal.entries import from_ledgers
from hippo.actions.journal.settle import settle
from hippo.errors import Busy
from hippo.store import sessions
from hippo.transcripts.files import transcript_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.past.archives import Progress
    from hippo.actions.workspace import Workspace

_FOLLOWED = 5  # latest sessions, whose transcripts may have grown since a hook or the worker read them


def catch_up(ws: Workspace, progress: Progress = None) -> dict[str, int]:
    """A step of sleep. It needs the packages, and has nothing to report."""
    from hippo.actions.journal.archived import from_archive

    if ws.store.folder:
        from_ledgers(ws.store)
        from_archive(ws, progress)
        settle(ws)
    return {}


def before_reading(ws: Workspace) -> None:
    """What can be done in a moment, with no package. If the store is busy, the journal is read as it stands."""
    from hippo.actions import deferred
    from hippo.actions.learning.follow import follow

    if not ws.store.folder or ws.settings["paused"]:
        return
    try:
        for session in sessions.latest(ws.store, _FOLLOWED):
            if transcript_size(session.transcript) > sessions.ledger_offset(ws.store, session.id):
                deferred.commit(ws, follow(ws, session.id, session.transcript, seconds=0.3)[1])
        from_ledgers(ws.store)
        settle(ws)
    except Busy:
        pass
