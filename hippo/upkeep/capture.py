"""Taking transcripts into the archive and the index: those named, and those that the hooks have seen."""

from __future__ import annotations

import os
import stat
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from hippo import agents
from hippo.agents.files import open_transcript
from hippo.agents.withheld import Withheld
from hippo.archive.manifest import Manifest
from hippo.archive.opening import Meter, Progress, archive_of, beside, forgotten_in, locked, snapshot_of
from hippo.archive.repository import REPAIR, Damaged, Repository
from hippo.archive.sources import copy_new_bytes, identify
from hippo.base import HippoError, UnknownInput
from hippo.base.files import size_of
from hippo.history import history_db, index
from hippo.journal import upkeep
from hippo.project import log
from hippo.project.pauses import precise
from hippo.store import places, sessions
from hippo.store.workspace import Workspace
from hippo.text import count
from hippo.upkeep import vectors
from hippo.upkeep.aside import learning_aside
from hippo.upkeep.transcripts import learn_from_captured

_UNREADABLE = (OSError, EOFError, zlib.error)  # the last two are a damaged .gz


@dataclass
class Captured:
    sessions: list[str] = field(default_factory=list)  # those that had new bytes
    bytes: int = 0
    turns: int = 0
    new_generations: list[str] = field(default_factory=list)
    unsearchable: list[str] = field(default_factory=list)
    unread: int = 0
    forgotten: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, other: Captured) -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def _stamp(path: str) -> list[int]:
    """Empty for anything but a plain file: opening a pipe would wait for ever."""
    try:
        facts = os.stat(path)
    except (OSError, ValueError):
        return []
    return [facts.st_mtime_ns, facts.st_size, facts.st_ino] if stat.S_ISREG(facts.st_mode) else []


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
    return [path for path in paths if (stamp := _stamp(path)) and seen.get(path, {}).get("stamp") != stamp]


def capture(ws: Workspace, paths: Iterable[str], progress: Progress = None) -> Captured:
    """Archive, index and learn from these transcripts. One that cannot be read is reported, and stops no other."""
    ws.require_unpaused()
    archive = archive_of(ws)
    done = Captured()
    grown = []
    stamps = {path: _stamp(path) for path in map(os.path.abspath, paths)}
    with locked(archive, create=bool(stamps)), learning_aside(ws, _to_learn_from(archive, stamps)):
        if stamps:
            grown = _copy(ws, archive, stamps, done, progress)
        indexed = index.update(ws, archive, progress)
        archive.tidy()
        if archive.head() and "learned:archive" not in ws.store.meta:
            ws.store.set("learned:archive", 1)  # tells a search that finds no index that there should be one
        vectors.catch_up(ws, progress)
    learn_from_captured(ws, grown)
    upkeep.catch_up(ws, progress)
    done.turns = indexed.turns
    done.unsearchable = indexed.unsearchable
    done.unread = indexed.unread
    done.problems += [f"{problem} Run `hippo verify`." for problem in indexed.problems]
    return done


def _to_learn_from(archive: Repository, stamps: dict[str, list[int]]) -> list[str]:
    """The files that `_copy` is going to take, in its order."""
    forgotten = forgotten_in(archive)
    found = []
    for path in sorted(changed(archive, stamps), key=stamps.__getitem__):
        with suppress(*_UNREADABLE):
            if identify(path)[0] not in forgotten:
                found.append(path)
    return found


def _copy(
    ws: Workspace, archive: Repository, stamps: dict[str, list[int]], done: Captured, progress: Progress
) -> list[str]:
    """Returns the paths that had new bytes."""
    forgotten = forgotten_in(archive)
    seen = archive.state().get("sources", {})
    unreadable = archive.state().get("unreadable", {})
    grown = []
    if not archive.head() and any("manifest" in facts for facts in seen.values()):
        raise Damaged("The archive has lost its branch.", REPAIR)
    meter = Meter(progress, "Archiving", sum(stamp[1] for stamp in stamps.values() if stamp))
    manifests: dict[str, Manifest] = {}
    with snapshot_of(archive) as snapshot, archive.committing(f"Capture {count(len(stamps), 'transcript')}") as commit:
        for path, stamp in sorted(stamps.items(), key=lambda item: item[1]):
            try:
                if not stamp:
                    raise OSError("it is not a file")
                manifest = Manifest(*identify(path), precise(stamp[0] / 1e9) + "Z")
                if manifest.session in forgotten:
                    done.forgotten.append(manifest.session)
                    seen[path] = {"stamp": stamp}
                    continue
                if manifest.path in snapshot.files and manifest.path not in manifests:
                    manifest = snapshot.manifest(manifest.path)
                manifest = manifests.setdefault(manifest.path, manifest)
                generations = len(manifest.generations)
                withheld = Withheld(ws.project.root, path)
                with open_transcript(path) as file:
                    stored = copy_new_bytes(file, manifest, withheld, commit, meter.advance)
            except BrokenPipeError:
                raise  # git's failure, not the source's
            except Damaged as error:
                done.problems.append(str(error))
                continue
            except _UNREADABLE as error:
                unreadable[path] = str(getattr(error, "strerror", None) or error)
                done.problems.append(f"{path} cannot be read: {unreadable[path]}.")
                continue
            unreadable.pop(path, None)
            seen[path] = {"stamp": stamp} | ({"manifest": manifest.path} if manifest.generations else {})
            done.bytes += stored
            if stored:
                grown.append(path)
            if stored and manifest.session not in done.sessions:
                done.sessions.append(manifest.session)
            if 0 < generations < len(manifest.generations):
                done.new_generations.append(manifest.session)
    archive.note(sources={path: facts for path, facts in seen.items() if os.path.exists(path)})
    archive.note(unreadable={path: why for path, why in unreadable.items() if os.path.exists(path)})
    return grown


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


def catch_up(ws: Workspace, progress: Progress = None) -> dict[str, int]:
    """Capture what is new in the sessions that the hooks have seen, and on first use all that the agents have.

    When nothing is new it reads a few small files and starts no process.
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
        done = capture(ws, paths, progress)
    elif ws.settings["semantic"]:
        with locked(archive):
            vectors.catch_up(ws, progress)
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
