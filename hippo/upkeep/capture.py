"""Taking transcripts into the archive and the index: those named, and those that the hooks have seen."""

from __future__ import annotations

import os
from collections.abc import Iterable

from hippo import agents
from hippo.archive.opening import Progress, archive_of, beside, forgotten_in, locked
from hippo.archive.repository import Repository
from hippo.base import HippoError, UnknownInput
from hippo.base.files import size_of
from hippo.history import history_db, index
from hippo.journal import upkeep
from hippo.project import log
from hippo.store import places, sessions
from hippo.store.workspace import Workspace
from hippo.upkeep import vectors
from hippo.upkeep.intake import Captured, stamp_of, take_in
from hippo.upkeep.transcripts import Backlog


def with_subagents(paths: Iterable[str]) -> list[str]:
    return [found for path in paths for found in (path, *places.subagent_transcripts(path))]


def _with_news(archive: Repository, paths: Iterable[str]) -> list[str]:
    """The transcripts, and those of their subagents, that have been written to since they were last captured."""
    paths = list(paths)
    grown = set(changed(archive, paths))
    parents = [path for path in paths if path in grown or agents.of_transcript(path).finds_subagents_quickly]
    return changed(archive, with_subagents(parents))


def changed(archive: Repository, paths: Iterable[str]) -> list[str]:
    """Those that have been written to since they were last captured."""
    seen = archive.state().get("sources", {}) if archive.head() else {}
    return [path for path in paths if (stamp := stamp_of(path)) and seen.get(path, {}).get("stamp") != stamp]


def capture(ws: Workspace, paths: Iterable[str], progress: Progress = None) -> Captured:
    """Archive, index and learn from these transcripts. One that cannot be read is reported, and stops no other."""
    ws.require_unpaused()
    backlog = Backlog(ws)
    done = take_in(ws, paths, backlog, progress)
    backlog.learn()
    make_vectors(ws, progress)
    upkeep.catch_up(ws, progress)
    return done


def make_vectors(ws: Workspace, progress: Progress = None) -> dict[str, int]:
    """A step of sleep, with nothing to report."""
    if ws.store.folder and ws.settings["semantic"]:
        with locked(archive_of(ws)):
            vectors.catch_up(ws, progress)
    return {}


def _tell_if_history_is_gone(ws: Workspace, archive: Repository) -> None:
    """As in a rebuilt container, where the project's folder was kept and the home folder was not."""
    store = ws.store
    if store.meta.get("learned:archive") and not archive.exists:
        with store.write():
            store.set("learned:archive", None)
            store.set("learned:backfill", None)
            store.tell_user(
                "this project's memories are here, but its archive of past sessions is not, and nor may be the journal "
                "and your global memories. `hippo pull REMOTE` brings back what was pushed. To keep them next time, "
                "`hippo push` to a private repository, or set HIPPO_HOME to a folder that lasts."
            )


def catch_up(ws: Workspace, progress: Progress = None, backlog: Backlog | None = None) -> dict[str, int]:
    """Capture what is new in the sessions that the hooks have seen, and on first use all that the agents have.

    The caller has `backlog` learn afterwards. When nothing is new it reads a few small files and starts no process.
    """
    done = Captured()
    if not ws.store.folder or ws.settings["paused"]:
        return {"sessions": 0, "bytes": 0, "turns": 0}
    archive = archive_of(ws)
    paths = []
    backfills = False
    _tell_if_history_is_gone(ws, archive)
    if ws.settings["archive"]:
        paths = _with_news(archive, sessions.transcripts(ws.store).values())
        paths += changed(archive, archive.state().get("unreadable", {}))
        backfills = places.may_backfill(ws) and archive.state().get("searched") != places.places_searched()
    if backfills:
        paths += changed(archive, with_subagents(places.to_backfill(ws.project)))
    if paths or not index.is_current(ws, archive):
        done = take_in(ws, paths, backlog or Backlog(ws), progress)
    if backfills:
        with locked(archive, create=True):
            archive.note(searched=places.places_searched())
    if done.unsearchable:
        log.record("archive", ws.project.root, UnknownInput(f"No record of session {done.unsearchable[0]} is known."))
    if done.problems:
        log.record("archive", ws.project.root, HippoError(done.problems[0]))
    return {"sessions": len(done.sessions), "bytes": done.bytes, "turns": done.turns}


def forgotten_sessions(ws: Workspace) -> set[str]:
    return forgotten_in(archive_of(ws))


def disk_use(ws: Workspace) -> dict[str, int]:
    """Bytes taken by the archive, its index and the backups."""

    def weight(folder: str) -> int:
        return sum(max(0, size_of(os.path.join(at, name))) for at, _, names in os.walk(folder) for name in names)

    archive = archive_of(ws)
    path = history_db.path_in(ws.project.folder)
    return {
        "archive": weight(archive.path),
        "index": sum(max(0, size_of(path + suffix)) for suffix in ("", "-wal")),
        "backups": weight(beside(archive, "backups")),
    }
