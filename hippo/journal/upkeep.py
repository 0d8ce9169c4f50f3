"""Bringing the journal up to date: for sleep and capture, and before somebody reads it."""

from __future__ import annotations

from hippo.agents.files import transcript_size
from hippo.base import Busy
from hippo.journal.entries import from_ledgers
from hippo.journal.settle import settle
from hippo.sessions import ledger_table
from hippo.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.archive.opening import Progress
    from hippo.store.workspace import Workspace

_FOLLOWED = 5  # latest sessions, whose transcripts may have grown since a hook or the worker read them


def catch_up(ws: Workspace, progress: Progress = None) -> dict[str, int]:
    """A step of sleep. It needs the packages, and has nothing to report."""
    from hippo.journal.archived import from_archive

    if ws.store.folder:
        from_ledgers(ws.store)
        from_archive(ws, progress)
        settle(ws)
    return {}


def before_reading(ws: Workspace) -> None:
    """What can be done in a moment, with no package. If the store is busy, the journal is read as it stands."""
    from hippo.sessions import spool
    from hippo.sessions.follow import follow

    if not ws.store.folder or ws.settings["paused"]:
        return
    try:
        for session in sessions.latest(ws.store, _FOLLOWED):
            if transcript_size(session.transcript) > ledger_table.ledger_offset(ws.store, session.id):
                spool.commit(ws, follow(ws, session.id, session.transcript, seconds=0.3)[1])
        from_ledgers(ws.store)
        settle(ws)
    except Busy:
        pass
