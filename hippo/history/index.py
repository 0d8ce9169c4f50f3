"""Keeping history.db level with the archive, from the archive alone."""

from __future__ import annotations

import itertools
import os
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field

from hippo.archive.manifest import Manifest, end_of, session_of
from hippo.archive.opening import Meter, Progress, archive_of, beside, forgotten_in, locked, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Repository
from hippo.base import HippoError
from hippo.base.lean import digest
from hippo.history import history_db, indexing, references
from hippo.history.extraction import Batch, Job, Place, extract, extract_aside
from hippo.history.history_db import History, Unusable
from hippo.history.indexing import Bookmark, Reading, Writer
from hippo.store.workspace import Workspace
from hippo.text.dates import moment_of

_WORTH_A_HELPER = 8_000_000  # bytes
_MERGE_AFTER = 50_000  # turns


@dataclass
class Indexed:
    turns: int = 0
    unsearchable: list[str] = field(default_factory=list)  # the sessions whose format is not known
    unread: int = 0  # lines that are damaged or too long
    problems: list[str] = field(default_factory=list)


def is_current(ws: Workspace, archive: Repository) -> bool:
    """Cheap: it starts no process."""
    if not history_db.exists(ws.store.folder):
        return not archive.head()
    if history_db.is_marked_damaged(ws.store.folder):
        return False
    try:
        with History(ws.store.folder) as index:
            return (index.meta.get("archive"), index.meta.get("head")) == (archive.path, archive.head())
    except sqlite3.DatabaseError:
        return False


def update(ws: Workspace, archive: Repository, progress: Progress = None, afresh: bool = False) -> Indexed:
    """Read what the index lacks. The caller holds the archive's lock."""
    folder = ws.store.folder
    with snapshot_of(archive) as snapshot:
        forgotten = forgotten_in(archive)  # they are still there if erasing them was cut short
        snapshot.files = {path: name for path, name in snapshot.files.items() if session_of(path) not in forgotten}
        if not afresh and history_db.exists(folder) and not history_db.is_marked_damaged(folder):
            try:
                return _extend(ws, archive, snapshot, progress)
            except sqlite3.DatabaseError as error:
                if not history_db.needs_rebuilding(error):
                    raise
        discard(ws, archive)
        indexing.create(folder)
        return _extend(ws, archive, snapshot, progress)


def discard(ws: Workspace, archive: Repository) -> None:
    """Delete the index, but keep the references that it gave out. The caller holds the archive's lock."""
    path = beside(archive, references.FILE)
    references.save(ws.store.folder, path)
    references.forget(path, forgotten_in(archive))
    history_db.discard(ws.store.folder)


def _extend(ws: Workspace, archive: Repository, snapshot: Snapshot, progress: Progress) -> Indexed:
    done = Indexed()
    with History(ws.store.folder) as index:
        known = {Manifest(reading.session, reading.name).path: reading for reading in indexing.readings(index)}
        if known and (index.meta.get("archive") != archive.path or not known.keys() <= snapshot.files.keys()):
            raise Unusable("the index holds what the archive does not")
        jobs: list[Job] = []
        for manifest in _changed(snapshot, known, done):
            jobs += _jobs(manifest, indexing.bookmarks(index, known[manifest.path].n), ws.project.root)
        before = index.meta.get("turns", 0)
        index.meta["archive"] = archive.path
        writer = Writer(index)
        _store(_read(archive, snapshot, jobs, progress), jobs, snapshot, known, writer, done)
        if "head" not in index.meta:  # the index is whole for the first time
            references.restore(index, beside(archive, references.FILE))
        writer.commit(head=archive.head())
        done.turns = index.meta["turns"] - before
        if done.turns > max(_MERGE_AFTER, before // 4):
            writer.merge()
            writer.commit()
    return done


def _changed(snapshot: Snapshot, known: dict[str, Reading], done: Indexed) -> list[Manifest]:
    """The transcripts with something left to read, oldest first. One that is new is added to `known`."""
    changed = []
    for path in snapshot.paths():
        try:
            if path not in known or known[path].manifest != snapshot.files[path]:
                changed.append(snapshot.manifest(path))
        except HippoError as error:
            done.problems.append(error.message)
    changed.sort(key=lambda manifest: (manifest.modified, manifest.path))
    numbers = itertools.count(1 + max((reading.n for reading in known.values()), default=0))
    for manifest in changed:
        if manifest.path not in known:
            modified = moment_of(manifest.modified)
            known[manifest.path] = Reading(next(numbers), manifest.session, manifest.transcript, modified)
    return changed


def _jobs(manifest: Manifest, bookmarks: list[Bookmark], root: str) -> Iterator[Job]:
    for generation, (segments, bookmark) in enumerate(itertools.zip_longest(manifest.generations, bookmarks)):
        if segments is None or (bookmark and bookmark.digest != digest(repr(segments[: bookmark.segments]))):
            raise Unusable("the archive was changed behind the index")
        yield Job(manifest, generation, Place(**bookmark.place) if bookmark else Place(), root)


def _read(archive: Repository, snapshot: Snapshot, jobs: list[Job], progress: Progress) -> Iterator[Batch]:
    backlog = sum(end_of(job.manifest.generations[job.generation]) - job.place.offset for job in jobs)
    meter = Meter(progress, "Indexing", backlog)
    with_helper = backlog > _WORTH_A_HELPER and (os.cpu_count() or 1) > 1
    for batch in extract_aside(archive, snapshot, jobs) if with_helper else extract(snapshot, jobs):
        yield batch
        meter.advance(batch.size)


def _store(
    batches: Iterator[Batch],
    jobs: list[Job],
    snapshot: Snapshot,
    known: dict[str, Reading],
    writer: Writer,
    done: Indexed,
) -> None:
    damaged: set[str] = set()
    recognised: set[str] = set()  # the transcripts whose format is known
    for batch in batches:
        job = jobs[batch.job]
        manifest = job.manifest
        reading = known[manifest.path]
        generation = job.generation + 1
        for passage in batch.passages:
            if passage.text:
                writer.add(reading, generation, passage)
        if batch.undone is not None:
            writer.mark_undone(reading, generation, batch.undone)
        if batch.place.reader:
            recognised.add(manifest.path)
            done.unread += batch.unread
        if batch.problem:
            done.problems.append(batch.problem)
            damaged.add(manifest.path)
        if batch.last and generation == len(manifest.generations) and manifest.path not in damaged:
            reading.manifest = snapshot.files[manifest.path]
            if manifest.path not in recognised:
                done.unsearchable.append(manifest.session)
        if batch.last or writer.full:
            segments = manifest.generations[job.generation]
            writer.save(reading, generation, Bookmark(len(segments), digest(repr(segments)), batch.place._asdict()))
        if writer.full:
            writer.commit()


def rebuild(ws: Workspace, progress: Progress = None) -> Indexed:
    archive = archive_of(ws)
    with locked(archive):
        return update(ws, archive, progress, afresh=True)
