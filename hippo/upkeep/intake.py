"""Copying transcripts into the archive and reading them, in waves, the newest sessions first.

While git compresses one wave, the pool reads the one before. Each wave is committed as it ends, to the archive, the
index, the ledgers and the journal, so the latest work can be recalled long before the last wave is done.
"""

from __future__ import annotations

import os
import sqlite3
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hippo.agents.files import open_transcript
from hippo.agents.withheld import Withheld
from hippo.archive.manifest import MAIN, Manifest
from hippo.archive.opening import Meter, Progress, archive_of, forgotten_in, locked, snapshot_of
from hippo.archive.reading import UNREADABLE
from hippo.archive.repository import REPAIR, Commit, Damaged, Repository
from hippo.archive.sources import copy_new_bytes, identify
from hippo.base import Busy
from hippo.base.pool import Pool
from hippo.history import history_db, index
from hippo.history.extraction import Batch
from hippo.history.index import Indexed, Indexer
from hippo.journal.entries import from_ledgers
from hippo.project.pauses import precise
from hippo.store.workspace import Workspace
from hippo.text import count
from hippo.upkeep.one_reading import MadeLedger, Task, read_once
from hippo.upkeep.transcripts import Backlog

# Bytes. Each wave is twice the one before, since a commit has its price.
_FIRST_WAVE = 4_000_000
_LARGEST_WAVE = 48_000_000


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


def stamp_of(path: str) -> list[int]:
    """Empty for anything but a plain file: opening a pipe would wait for ever."""
    try:
        facts = os.stat(path)
    except (OSError, ValueError):
        return []
    return [facts.st_mtime_ns, facts.st_size, facts.st_ino] if stat.S_ISREG(facts.st_mode) else []


class _Source(NamedTuple):
    path: str
    stamp: list[int]
    blank: Manifest  # what it gets if the archive does not have it yet
    unread: int  # about how many of its bytes are new


class _Copied(NamedTuple):
    manifest: Manifest
    source: str
    is_whole: bool  # all that the archive has of it came from this file just now


def _waves(sources: list[_Source]) -> Iterator[list[_Source]]:
    """`sources` has the oldest first, and so has each wave. A session's files stay together."""
    by_session: dict[str, list[_Source]] = {}
    for source in reversed(sources):
        by_session.setdefault(source.blank.session, []).append(source)
    wave: list[_Source] = []
    size = 0
    limit = _FIRST_WAVE
    for files in by_session.values():
        wave += files
        size += sum(source.unread for source in files)
        if size >= limit:
            yield wave[::-1]
            wave = []
            size = 0
            limit = min(2 * limit, _LARGEST_WAVE)
    if wave:
        yield wave[::-1]


class _Copier:
    """Copies transcripts into the archive. One that cannot be read is reported, and stops no other."""

    def __init__(self, root: str, archive: Repository, done: Captured) -> None:
        self._root = root
        self._archive = archive
        self._done = done
        state = archive.state()
        self._seen = state.get("sources", {})
        self._unreadable = state.get("unreadable", {})
        self.grown: dict[str, str] = {}  # the session of each path that had new bytes
        if not archive.head() and any("manifest" in facts for facts in self._seen.values()):
            raise Damaged("The archive has lost its branch.", REPAIR)

    def sources(self, paths: Iterable[str]) -> list[_Source]:
        """The files that can be taken, oldest first."""
        forgotten = forgotten_in(self._archive)
        found = []
        for stamp, path in sorted(((stamp_of(path), path) for path in paths), key=lambda pair: pair[0]):
            try:
                if not stamp:
                    raise OSError("it is not a file")
                blank = Manifest(*identify(path), precise(stamp[0] / 1e9) + "Z")
            except UNREADABLE as error:
                self._note_unreadable(path, error)
                continue
            if blank.session in forgotten:
                self._done.forgotten.append(blank.session)
                self._seen[path] = {"stamp": stamp}
            else:
                size_before = self._seen[path]["stamp"][1] if path in self._seen else 0
                found.append(_Source(path, stamp, blank, max(0, stamp[1] - size_before)))
        return found

    def _note_unreadable(self, path: str, error: Exception) -> None:
        self._unreadable[path] = str(getattr(error, "strerror", None) or error)
        self._done.problems.append(f"{path} cannot be read: {self._unreadable[path]}.")

    def copy(self, wave: list[_Source]) -> list[_Copied]:
        """In one commit. Returns the transcripts that have grown."""
        manifests: dict[str, Manifest] = {}
        copied: dict[str, _Copied] = {}
        message = f"Capture {count(len(wave), 'transcript')}"
        with snapshot_of(self._archive) as snapshot, self._archive.committing(message) as commit:
            for source in wave:
                name = source.blank.path
                try:
                    if name not in manifests:
                        manifests[name] = snapshot.manifest(name) if name in snapshot.files else source.blank
                    is_new = not manifests[name].generations
                    if self._copy_file(source, manifests[name], commit):
                        copied[name] = _Copied(manifests[name], source.path, is_new)
                except BrokenPipeError:
                    raise  # git's failure, not the source's
                except Damaged as error:
                    self._done.problems.append(str(error))
                except UNREADABLE as error:
                    self._note_unreadable(source.path, error)
        return list(copied.values())

    def _copy_file(self, source: _Source, manifest: Manifest, commit: Commit) -> int:
        generations = len(manifest.generations)
        withheld = Withheld(self._root, source.path)
        with open_transcript(source.path) as file:
            stored = copy_new_bytes(file, manifest, withheld, self._archive, commit)
        self._unreadable.pop(source.path, None)
        self._seen[source.path] = {"stamp": source.stamp} | (
            {"manifest": manifest.path} if manifest.generations else {}
        )
        self._done.bytes += stored
        if stored:
            self.grown[source.path] = manifest.session
        if 0 < generations < len(manifest.generations):
            self._done.new_generations.append(manifest.session)
        return stored

    def note_sources(self) -> None:
        """Until then, a capture that was killed looks at each file again and finds that the archive has it."""
        self._archive.note(
            sources={path: facts for path, facts in self._seen.items() if os.path.exists(path)},
            unreadable={path: why for path, why in self._unreadable.items() if os.path.exists(path)},
        )


class _Reader:
    """Has the pool read what was copied, and stores what comes back."""

    def __init__(self, ws: Workspace, indexer: Indexer, backlog: Backlog, pool: Pool, meter: Meter) -> None:
        self._ws = ws
        self._indexer = indexer
        self._backlog = backlog
        self._pool = pool
        self._meter = meter
        self._begun: list[tuple[Task, Iterator[Batch | MadeLedger]]] = []

    def go_on_with(self, archive: Repository, wave: list[_Copied]) -> None:
        """Begin on this wave, and end the one before."""
        earlier = self._begun
        self._begun = []
        with snapshot_of(archive) as snapshot:
            for copied in sorted(wave, key=lambda copied: copied.manifest.transcript != MAIN):
                name = self._backlog.ledger_to_make(copied.source) if copied.is_whole else ""
                for job in self._indexer.jobs(snapshot, copied.manifest):
                    task = Task(job, copied.source, name)
                    results = self._pool.start(read_once, task) if job.suits_the_pool else read_once(task)
                    self._begun.append((task, results))
        self._store(earlier)

    def end(self) -> None:
        self._store(self._begun)

    def _store(self, begun: list[tuple[Task, Iterator[Batch | MadeLedger]]]) -> None:
        has_new_ledgers = False
        for task, results in begun:
            for result in results:
                if isinstance(result, Batch):
                    self._indexer.store(task.job, result)
                    self._meter.advance(result.size)
                else:
                    self._backlog.keep(task.ledger_name, task.source, result)
                    has_new_ledgers = True
        if begun:
            self._indexer.commit()
        if has_new_ledgers:
            from_ledgers(self._ws.store)


def _copy_and_index(
    ws: Workspace, archive: Repository, copier: _Copier, sources: list[_Source], backlog: Backlog, progress: Progress
) -> Indexed:
    """Whatever becomes of the index or the store, every wave is archived."""
    size = sum(source.unread for source in sources)
    waves = _waves(sources)
    try:
        with index.opened(ws, archive) as indexer:
            indexer.reserve(source.blank for source in sources)
            with Pool(size) as pool:
                reader = _Reader(ws, indexer, backlog, pool, Meter(progress, "Archiving and indexing", size))
                for wave in waves:
                    reader.go_on_with(archive, copier.copy(wave))
                reader.end()
            copier.note_sources()
            return indexer.finish(progress)
    except (sqlite3.DatabaseError, Busy) as error:
        for wave in waves:
            copier.copy(wave)
        copier.note_sources()
        if not (isinstance(error, sqlite3.DatabaseError) and history_db.needs_rebuilding(error)):
            raise
    return index.update(ws, archive, progress, afresh=True)


def take_in(ws: Workspace, paths: Iterable[str], backlog: Backlog, progress: Progress = None) -> Captured:
    """Archive and index these transcripts, and tell `backlog` of them."""
    archive = archive_of(ws)
    done = Captured()
    paths = list(dict.fromkeys(map(os.path.abspath, paths)))
    with locked(archive, create=bool(paths)):
        if paths:
            copier = _Copier(ws.project.root, archive, done)
            sources = copier.sources(paths)
            try:
                indexed = _copy_and_index(ws, archive, copier, sources, backlog, progress)
            finally:
                backlog.captured += [source.path for source in sources if source.path in copier.grown]
            done.sessions = list(dict.fromkeys(copier.grown[s.path] for s in sources if s.path in copier.grown))
        else:
            indexed = index.update(ws, archive, progress)
        archive.tidy()
        if archive.head() and "learned:archive" not in ws.store.meta:
            ws.store.set("learned:archive", 1)  # tells a search that finds no index that there should be one
    done.turns = indexed.turns
    done.unsearchable = indexed.unsearchable
    done.unread = indexed.unread
    done.problems += [f"{problem} Run `hippo verify`." for problem in indexed.problems]
    return done
