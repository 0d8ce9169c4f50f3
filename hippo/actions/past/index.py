"""Keeping history.db level with the archive, from the archive alone."""

from __future__ import annotations

import itertools
import os
import sqlite3
from dataclasses import dataclass, field

from hippo.actions.past import meaning
from hippo.actions.past.archives import Meter, Progress, archive_of, forgotten_in, locked, snapshot_of
from hippo.actions.workspace import Workspace
from hippo.archive.extraction import Batch, Job, extract, extract_aside, moment_of
from hippo.archive.manifest import Manifest, Segment, end_of, session_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Repository
from hippo.errors import HippoError
from hippo.runtime.lean import digest
from hippo.store import history, indexing
from hippo.store.history import History, Unusable
from hippo.store.indexing import Reading, Writer

_WORTH_A_HELPER = 8_000_000  # bytes
_MERGE_AFTER = 50_000  # turns


@dataclass
class Indexed:
    turns: int = 0
    unsearchable: list[str] = field(default_factory=list)  # the sessions whose format is not known
    unread: int = 0  # lines that are damaged or too long
    problems: list[str] = field(default_factory=list)


def rebuild(ws: Workspace, progress: Progress = None) -> Indexed:
    archive = archive_of(ws)
    with locked(archive):
        done = update(ws, archive, progress, afresh=True)
        meaning.catch_up(ws, progress)
    return done


def is_current(ws: Workspace, archive: Repository) -> bool:
    """Cheap: it starts no process."""
    if not history.exists(ws.store.folder):
        return not archive.head()
    try:
        with History(ws.store.folder) as index:
            return (index.meta.get("archive"), index.meta.get("head")) == (archive.path, archive.head())
    except sqlite3.DatabaseError:
        return False


def update(ws: Workspace, archive: Repository, progress: Progress = None, afresh: bool = False) -> Indexed:
    """Read what the index lacks. The caller holds the archive's lock."""
    folder, done = ws.store.folder, None
    with snapshot_of(archive) as snapshot:
        forgotten = forgotten_in(archive)  # they are still there if erasing them was cut short
        snapshot.files = {path: name for path, name in snapshot.files.items() if session_of(path) not in forgotten}
        if not afresh and history.exists(folder):
            try:
                done = _extend(folder, archive, snapshot, progress)
            except sqlite3.DatabaseError as error:
                if not history.needs_rebuilding(error):
                    raise
        if done is None:
            indexing.create(folder)
            done = _extend(folder, archive, snapshot, progress)
    return done


def _extend(folder: str, archive: Repository, snapshot: Snapshot, progress: Progress) -> Indexed:
    done = Indexed()
    with History(folder) as index:
        known = {Manifest(reading.session, reading.name).path: reading for reading in indexing.readings(index)}
        if known and (index.meta.get("archive") != archive.path or not known.keys() <= snapshot.files.keys()):
            raise Unusable("the index holds what the archive does not")
        jobs = _jobs(snapshot, known, done)
        backlog = sum(end_of(job.manifest.generations[job.generation]) - job.place.get("offset", 0) for job in jobs)
        aside = backlog > _WORTH_A_HELPER and (os.cpu_count() or 1) > 1
        meter, writer, before = Meter(progress, "Indexing", backlog), Writer(index), index.meta.get("turns", 0)
        index.meta["archive"], damaged = archive.path, set()
        for batch in extract_aside(archive, snapshot, jobs) if aside else extract(snapshot, jobs):
            manifest, generation, _ = jobs[batch.job]
            reading = known[manifest.path]
            _store(batch, manifest.generations[generation], generation, reading, writer)
            done.unread += batch.unread * bool(batch.place["reader"])
            if batch.problem:
                done.problems.append(batch.problem)
                damaged.add(manifest.path)
            if batch.last and generation == len(manifest.generations) - 1 and manifest.path not in damaged:
                reading.manifest = snapshot.files[manifest.path]
                done.unsearchable += [manifest.session] * (not any(place["reader"] for place in reading.generations))
            writer.save(reading)
            meter.advance(batch.size)
            if writer.full:
                writer.commit()
        writer.commit(head=archive.head())
        done.turns = index.meta["turns"] - before
        if done.turns > max(_MERGE_AFTER, before // 4):
            writer.merge()
            writer.commit()
    return done


def _jobs(snapshot: Snapshot, known: dict[str, Reading], done: Indexed) -> list[Job]:
    """What is left to read, oldest transcript first. A transcript that is new is added to `known`."""
    changed, jobs = [], []
    for path in snapshot.paths():
        try:
            if path not in known or known[path].manifest != snapshot.files[path]:
                changed.append(snapshot.manifest(path))
        except HippoError as error:
            done.problems.append(error.message)
    numbers = itertools.count(1 + max((reading.n for reading in known.values()), default=0))
    for manifest in sorted(changed, key=lambda manifest: (manifest.modified, manifest.path)):
        if manifest.path not in known:
            known[manifest.path] = Reading(
                next(numbers), manifest.session, manifest.transcript, moment_of(manifest.modified)
            )
        places = itertools.zip_longest(manifest.generations, known[manifest.path].generations)
        for generation, (segments, place) in enumerate(places):
            if segments is None or (place and place["seen"] != digest(repr(segments[: place["segments"]]))):
                raise Unusable("the archive was changed behind the index")
            jobs.append(Job(manifest, generation, place or {}))
    return jobs


def _store(batch: Batch, segments: list[Segment], generation: int, reading: Reading, writer: Writer) -> None:
    for key, role, kind, time, file, start, end, text in batch.passages():
        if text:
            time = time or reading.last or reading.modified
            writer.add(reading, role, (key, kind, time, file, generation + 1, start, end, text))
    place = batch.place | {"segments": len(segments), "seen": digest(repr(segments))}
    reading.generations[generation : generation + 1] = [place]
