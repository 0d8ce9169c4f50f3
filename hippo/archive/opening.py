"""What the actions on a project's archive share: where it is, its lock, its forgotten sessions, and progress."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Optional

from hippo.archive.reading import Snapshot
from hippo.archive.repository import Repository
from hippo.base import Busy
from hippo.base.files import read_object
from hippo.project import registry
from hippo.store.places import data_folder
from hippo.store.workspace import Workspace

Progress = Optional["Callable[[str], object]"]  # quoted, as Python 3.9.1 cannot put a Callable in an Optional
FORGOTTEN = "forgotten.json"
_LOCK_TIMEOUT = 900  # seconds


def archive_of(ws: Workspace) -> Repository:
    """It may not exist yet. A project that has no store is looked up, and not registered by the asking."""
    if ws.store.folder:
        return Repository(os.path.join(data_folder(ws), "archive"))
    name = registry.known_projects().get(ws.project.root, "none")
    return Repository(os.path.join(registry.data_root(), name, "archive"))


def beside(archive: Repository, name: str) -> str:
    return os.path.join(os.path.dirname(archive.path), name)


def forgotten_in(archive: Repository) -> set[str]:
    """The list lies outside the archive, so that it outlives a repair and is never pushed."""
    return set(read_object(beside(archive, FORGOTTEN)))


@contextmanager
def locked(archive: Repository, create: bool = False, seconds: float = _LOCK_TIMEOUT) -> Iterator[None]:
    """One process at a time changes the archive and its index."""
    from filelock import FileLock, Timeout

    lock = FileLock(beside(archive, "archive.lock"), timeout=seconds)
    try:
        lock.acquire()
    except Timeout:
        raise Busy("Another hippo is still working on the archive.", "Try again when it is done.") from None
    try:
        archive.wait_for_writers()
        if create and not archive.exists:
            archive.create()
        yield
    finally:
        lock.release()


@contextmanager
def snapshot_of(archive: Repository, commit: str = "") -> Iterator[Snapshot]:
    with archive.reading() as objects:
        yield Snapshot(objects, archive.files(commit))


class Meter:
    """Tells `progress` about every two megabytes of work, and how long the rest will take."""

    def __init__(self, progress: Progress, doing: str, total: int) -> None:
        self._progress = progress
        self._doing = doing
        self._total = total
        self._done = self._told = 0
        self._started = time.monotonic()

    def advance(self, size: int) -> None:
        self._done += size
        if self._progress and self._done - self._told >= 2_000_000:
            self._told = self._done
            total = max(self._done, self._total)
            self._progress(f"{self._doing}: {self._done / 1e6:,.0f} of {total / 1e6:,.0f} MB{self._time_left()}")

    def _time_left(self) -> str:
        spent = time.monotonic() - self._started
        if spent < 1 or self._done >= self._total:  # the first second says little of the pace
            return ""
        left = spent * (self._total - self._done) / self._done
        return f", about {left / 60:.0f} min left" if left > 90 else f", about {max(1, left):.0f} s left"
