"""A session's checkpoint at full length. The stored ledger is shortened, so the transcript is read again."""

from __future__ import annotations

import io
import os
from typing import IO, TYPE_CHECKING

from hippo.archive.manifest import MAIN, Manifest
from hippo.archive.opening import archive_of, snapshot_of
from hippo.base.lean import dumps
from hippo.memories.purges import PURGED
from hippo.sessions import checkpoint
from hippo.sessions.follow import read_whole
from hippo.sessions.handover import FULL_LENGTH
from hippo.store import sessions
from hippo.store.workspace import Workspace

if TYPE_CHECKING:
    from hippo.sessions.records import Ledger

_SHORTENED = "The transcript cannot be read again, so long messages are shortened."


def _open_transcript(ws: Workspace, session: str) -> IO[bytes] | None:
    """The agent's own file or, once the agent has deleted that, the archive's copy."""
    known = sessions.get(ws.store, session)
    if known and os.path.isfile(known.transcript):
        return open(known.transcript, "rb")
    archive = archive_of(ws)
    if not archive.head():
        return None
    with snapshot_of(archive) as snapshot:
        path = Manifest(session, MAIN).path
        if path not in snapshot.files:
            return None
        manifest = snapshot.manifest(path)
        return io.BytesIO(snapshot.open(manifest, len(manifest.generations) - 1).read())


def _whole(ws: Workspace, session: str, stored: Ledger) -> Ledger | None:
    purged_by_format_1 = PURGED in dumps(stored) and not stored["erased"]  # nothing says which words to keep out
    file = None if purged_by_format_1 or ws.settings["paused"] else _open_transcript(ws, session)
    if not file:
        return None
    with file:
        whole = read_whole(ws, session, stored, file)
    return whole if whole["prompts"] >= stored["prompts"] else None  # a rewritten transcript may hold less


def load_whole(ws: Workspace, session: str) -> checkpoint.Checkpoint:
    stored = checkpoint.current_ledger(ws, session)
    found = checkpoint.describe(ws, session, _whole(ws, session, stored) or stored)
    ending = _SHORTENED if stored["prompts"] else ""
    found["text"] = found["text"].replace(FULL_LENGTH, ending).rstrip()
    return found
