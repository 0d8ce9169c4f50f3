"""Erasing sessions for good: from the archive and git's objects, the index, the store and its backups."""

from __future__ import annotations

import glob
import json

from hippo.actions.past import index, meaning
from hippo.actions.past.archives import FORGOTTEN, archive_of, beside, forgotten_in, locked
from hippo.actions.upkeep.backup import erase_everywhere
from hippo.actions.workspace import Workspace
from hippo.archive.manifest import session_of
from hippo.archive.repository import ATTRIBUTES, Repository, delete_folder
from hippo.archive.sources import safe_name
from hippo.errors import HippoError
from hippo.files import write_text
from hippo.pauses import keep_off_the_record
from hippo.store import sessions, upkeep
from hippo.store.history import History
from hippo.words.text import clip

_SHORTEST_START = 4


def _named(given: str, known: set[str]) -> str:
    if given in known:
        return given
    found = sorted(name for name in known if name.startswith(given) and len(given) >= _SHORTEST_START)
    if len(found) > 1:
        raise HippoError(f"{clip(given, 60)!r} could be {' or '.join(found[:3])}.", "Give more of the id.")
    if not found:
        raise HippoError(f"There is no session {clip(given, 60)!r}.", "`hippo recall --history` shows sessions.")
    return found[0]


def _ended(ws: Workspace, archive: Repository) -> dict[str, float]:
    """When each session was last heard of: by its turns, or failing those by the hooks."""
    ended = {session.id: session.touched for session in sessions.latest(ws.store, -1)}
    if archive.head():
        index.update(ws, archive)
        with History(ws.store.folder) as turns:
            ended |= turns.last_times()
    return ended


def forget_sessions(ws: Workspace, session: str = "", before: float = 0.0) -> list[str]:
    """Erase one session, or all that ended before a moment; returns their ids. They are never captured again.

    The list of forgotten sessions is written first, so a run that was killed is completed by running it again.
    """
    if not ws.store.folder:
        return [_named(session, set())] if session else []
    archive = archive_of(ws)
    with locked(archive):
        files = archive.files()
        forgotten = forgotten_in(archive)
        archived = set(map(session_of, files)) - {""}
        if session:
            chosen = [_named(session, archived | forgotten | {known.id for known in sessions.latest(ws.store, -1)})]
        else:
            chosen = sorted(name for name, ended in _ended(ws, archive).items() if ended < before)
        if not chosen:
            return []
        forgotten |= {*chosen, *map(safe_name, chosen)}
        write_text(beside(archive, FORGOTTEN), json.dumps(dict.fromkeys(sorted(forgotten), True), indent=1) + "\n")
        for name in chosen:
            keep_off_the_record(f"{name}.jsonl")  # or a hook of a resumed session would read it back into a ledger
        index.discard(ws, archive)  # deleted rows would linger in its pages
        try:
            if archive.exists:
                _erase(archive, files, forgotten)
        finally:
            erase_everywhere(ws, ws.store, lambda store: upkeep.erase_sessions(store, chosen))
        if archive.exists:
            index.update(ws, archive)
            meaning.catch_up(ws)
    return chosen


def _erase(archive: Repository, files: dict[str, str], forgotten: set[str]) -> None:
    """Start the history anew from what stays. What was derived across sessions goes too."""
    with archive.committing("Start anew, without the forgotten sessions", afresh=True) as commit:
        for path, name in files.items():
            if path != ATTRIBUTES and session_of(path) and session_of(path) not in forgotten:
                commit.link(path, name)
    archive.drop_refs("refs/")
    archive.erase_unreachable()
    for folder in glob.glob(glob.escape(archive.path) + ".*/"):  # copies that a repair left
        delete_folder(folder)
