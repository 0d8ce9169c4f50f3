"""Keeping history.db level with the archive, from the archive alone."""

from __future__ import annotations

import itertools
import json
import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from hippo.archive.manifest import Manifest, session_of
from hippo.archive.opening import Meter, Progress, archive_of, beside, forgotten_in, locked, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Repository
from hippo.base import HippoError
from hippo.base.lean import digest
from hippo.base.pool import Pool
from hippo.history import history_db, indexing, references
from hippo.history.extraction import Batch, Job, Place, extract, extract_from_archive
from hippo.history.history_db import History, Unusable
from hippo.history.indexing import Bookmark, Reading, Writer
from hippo.store.workspace import Workspace
from hippo.text.dates import moment_of

_MERGE_AFTER = 50_000  # turns
_JOBS_AHEAD = 16  # that the pool works on while one is being stored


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


def _is_usable(folder: str) -> bool:
    return history_db.exists(folder) and not history_db.is_marked_damaged(folder)


@contextmanager
def _snapshot(archive: Repository) -> Iterator[Snapshot]:
    with snapshot_of(archive) as snapshot:
        forgotten = forgotten_in(archive)  # they are still there if erasing them was cut short
        snapshot.files = {path: name for path, name in snapshot.files.items() if session_of(path) not in forgotten}
        yield snapshot


@contextmanager
def opened(ws: Workspace, archive: Repository, afresh: bool = False) -> Iterator[Indexer]:
    """The caller holds the archive's lock. If an error `needs_rebuilding`, it starts again with `afresh`."""
    if afresh or not _is_usable(ws.store.folder):
        discard(ws, archive)
        indexing.create(ws.store.folder)
    with History(ws.store.folder) as index:
        yield Indexer(ws.project.root, archive, index)


def update(ws: Workspace, archive: Repository, progress: Progress = None, afresh: bool = False) -> Indexed:
    """Read what the index lacks. The caller holds the archive's lock."""
    try:
        with opened(ws, archive, afresh) as indexer:
            return indexer.finish(progress)
    except sqlite3.DatabaseError as error:
        if afresh or not history_db.needs_rebuilding(error):
            raise
    return update(ws, archive, progress, afresh=True)


def erase(ws: Workspace, archive: Repository, sessions: Iterable[str]) -> None:
    """Leave no byte of these sessions in the index. The caller holds the archive's lock, and calls `update` next."""
    references.forget(beside(archive, references.FILE), forgotten_in(archive))
    try:
        if _is_usable(ws.store.folder):
            with opened(ws, archive) as indexer:
                if indexer.erase(set(sessions)):
                    return
    except sqlite3.DatabaseError:
        pass  # deleting the whole of it is slower, and always works
    discard(ws, archive)


def discard(ws: Workspace, archive: Repository) -> None:
    """Delete the index, but keep the references that it gave out. The caller holds the archive's lock."""
    path = beside(archive, references.FILE)
    references.save(ws.store.folder, path)
    references.forget(path, forgotten_in(archive))
    history_db.discard(ws.store.folder)


def _oldest_first(manifests: Iterable[Manifest]) -> list[Manifest]:
    return sorted(manifests, key=lambda manifest: (manifest.modified, manifest.path))


class Indexer:
    """Adds transcripts to an open index. In whatever order they come, it ends as if the oldest had come first.

    Two things depend on age: a transcript's number, and which of several has the row of a turn that they share. So the
    numbers are reserved beforehand, and one that came too early gives way to an older one and is read again.
    """

    def __init__(self, root: str, archive: Repository, index: History) -> None:
        self._root = root
        self._archive = archive
        self._index = index
        self._writer = Writer(index)
        self._known = {Manifest(reading.session, reading.name).path: reading for reading in indexing.readings(index)}
        # By the manifest's path. They are kept in the index until it is whole, so that they outlast a kill.
        self._reserved: dict[str, int] = json.loads(index.meta.get("reserved", "{}"))
        self._removed: set[str] = set()  # since their jobs were made
        self._damaged: set[str] = set()
        self._recognised: set[str] = set()  # the transcripts whose format is known
        self._turns_before: int = index.meta.get("turns", 0)
        self._done = Indexed()

    def reserve(self, coming: Iterable[Manifest]) -> None:
        """Number the transcripts that are about to be archived, among those that are and have yet to be read."""
        with _snapshot(self._archive) as snapshot:
            unarchived = [manifest for manifest in coming if manifest.path not in snapshot.files]
            self._reserve([*unarchived, *self._changed(snapshot)])

    def _reserve(self, manifests: list[Manifest]) -> None:
        numbers = [*self._reserved.values(), *(reading.n for reading in self._known.values())]
        unused = itertools.count(1 + max(numbers, default=0))
        for manifest in _oldest_first(manifests):
            if manifest.path not in self._known and manifest.path not in self._reserved:
                self._reserved[manifest.path] = next(unused)

    def _changed(self, snapshot: Snapshot) -> list[Manifest]:
        """The transcripts with something left to read."""
        is_its_own = self._index.meta.get("archive") == self._archive.path
        if self._known and not (is_its_own and self._known.keys() <= snapshot.files.keys()):
            raise Unusable("the index holds what the archive does not")
        self._index.meta["archive"] = self._archive.path
        changed = []
        for path in snapshot.paths():
            is_read = path in self._known and self._known[path].manifest == snapshot.files[path]
            if not is_read and path not in self._damaged:
                try:
                    changed.append(snapshot.manifest(path))
                except HippoError as error:
                    self._note_damage(path, error.message)
        return changed

    def _note_damage(self, path: str, problem: str) -> None:
        self._damaged.add(path)
        self._done.problems.append(problem)

    def jobs(self, snapshot: Snapshot, manifest: Manifest) -> list[Job]:
        """One for each generation. They are to be stored in this order."""
        self._removed.discard(manifest.path)
        if manifest.path not in self._known:
            n = self._reserved[manifest.path]
            self._known[manifest.path] = Reading(n, manifest.session, manifest.transcript, moment_of(manifest.modified))
        bookmarks = indexing.bookmarks(self._index, self._known[manifest.path].n)
        jobs = []
        for generation, (segments, bookmark) in enumerate(itertools.zip_longest(manifest.generations, bookmarks)):
            if segments is None or (bookmark and bookmark.digest != digest(repr(segments[: bookmark.segments]))):
                raise Unusable("the archive was changed behind the index")
            place = Place(**bookmark.place) if bookmark else Place()
            jobs.append(Job(manifest, generation, place, self._root, self._archive.path, snapshot.files_of(manifest)))
        return jobs

    def store(self, job: Job, batch: Batch) -> None:
        manifest = job.manifest
        passages = [passage for passage in batch.passages if passage.text]
        if manifest.path not in self._removed:
            self._make_way(self._known[manifest.path].n, [passage.key for passage in passages])
        if manifest.path in self._removed:
            return
        reading = self._known[manifest.path]
        generation = job.generation + 1
        for passage in passages:
            self._writer.add(reading, generation, passage)
        if batch.undone is not None:
            self._writer.mark_undone(reading, generation, batch.undone)
        if batch.place.reader:
            self._recognised.add(manifest.path)
            self._done.unread += batch.unread
        if batch.problem:
            self._note_damage(manifest.path, batch.problem)
        if batch.last and generation == len(manifest.generations) and manifest.path not in self._damaged:
            reading.manifest = job.files[manifest.path]
            if manifest.path not in self._recognised:
                self._done.unsearchable.append(manifest.session)
        if batch.last or self._writer.full:
            segments = manifest.generations[job.generation]
            bookmark = Bookmark(len(segments), digest(repr(segments)), batch.place._asdict())
            self._writer.save(reading, generation, bookmark)
        if self._writer.full:
            self.commit()

    def _make_way(self, transcript: int, keys: list[int]) -> None:
        later = {owner for owner in self._writer.owners(keys) if owner > transcript}
        if later:
            self._remove(self._with_copiers(later.intersection(self._reserved.values())))

    def _with_copiers(self, transcripts: set[int]) -> set[int]:
        """These, and all that would lack a turn without them."""
        found = set(transcripts)
        waiting = list(transcripts)
        while waiting:
            copiers = self._writer.copiers(waiting.pop()) - found
            found |= copiers
            waiting += copiers
        return found

    def _remove(self, transcripts: set[int]) -> None:
        """Each keeps its number, for when it is read again."""
        for path, reading in list(self._known.items()):
            if reading.n in transcripts:
                self._writer.remove(reading.n)
                self._reserved[path] = self._known.pop(path).n
                self._removed.add(path)

    def erase(self, sessions: set[str]) -> bool:
        """False if only a new index will do."""
        own = {reading.n for reading in self._known.values() if reading.session in sessions}
        affected = self._with_copiers(own)
        if any(map(self._writer.has_references, affected - own)):
            return False
        self._remove(affected)
        self._index.meta["reserved"] = json.dumps(self._reserved)
        if "head" in self._index.meta:
            self._index.meta["head"] = ""  # it is no longer level with the archive
        return self._writer.scrub()

    def commit(self) -> None:
        """What has been stored can now be searched."""
        self._writer.commit(reserved=json.dumps(self._reserved))

    def finish(self, progress: Progress = None) -> Indexed:
        """Read all that is left, which makes the index whole."""
        with _snapshot(self._archive) as snapshot:
            self._read(snapshot, progress)
            while self._removed & snapshot.files.keys() - self._damaged:
                self._read(snapshot, progress)
        if "head" not in self._index.meta:  # the index is whole for the first time
            references.restore(self._index, beside(self._archive, references.FILE))
        self._writer.commit(reserved="{}", head=self._archive.head())
        self._done.turns = self._index.meta["turns"] - self._turns_before
        if self._done.turns > max(_MERGE_AFTER, self._turns_before // 4):
            self._writer.merge()
            self._writer.commit()
        return self._done

    def _read(self, snapshot: Snapshot, progress: Progress) -> None:
        changed = _oldest_first(self._changed(snapshot))
        self._reserve(changed)
        jobs = [job for manifest in changed for job in self.jobs(snapshot, manifest)]
        backlog = sum(job.size for job in jobs)
        meter = Meter(progress, "Indexing", backlog)
        with Pool(backlog) as pool:
            begun = (self._begin(pool, snapshot, job) for job in jobs)
            ahead = deque(itertools.islice(begun, _JOBS_AHEAD))
            for job in jobs:
                ahead.extend(itertools.islice(begun, 1))
                for batch in ahead.popleft():
                    self.store(job, batch)
                    meter.advance(batch.size)

    def _begin(self, pool: Pool, snapshot: Snapshot, job: Job) -> Iterator[Batch]:
        return pool.start(extract_from_archive, job) if pool and job.suits_the_pool else extract(snapshot, job)


def rebuild(ws: Workspace, progress: Progress = None) -> Indexed:
    archive = archive_of(ws)
    with locked(archive):
        return update(ws, archive, progress, afresh=True)
