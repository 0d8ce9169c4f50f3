"""A database that is damaged, or on a disk that is full or read-only: telling so, and reading what there is."""

from __future__ import annotations

import os
import time

from hippo.base import Unwritable, explain
from hippo.base.files import file_uri, size_of
from hippo.base.lean import sqlite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store import Store


_SIGNS = ("readonly", "disk is full", "disk I/O error", "unable to open")


def is_write_failure(error: object) -> bool:
    if isinstance(error, sqlite.OperationalError):
        return any(sign in str(error) for sign in _SIGNS)
    return False


def in_users_terms(error: Exception) -> Unwritable:
    explained = explain(error)
    return Unwritable(explained.message, explained.remedy) if explained else Unwritable(str(error))


def connect(path: str) -> sqlite.Connection:
    """Even a reader of a database with a write-ahead log creates a file, for the log's index. This one creates none.

    It takes no lock, so nothing may be concluded from damage that it seems to meet.
    """
    if size_of(path + "-wal") <= 0:
        return sqlite.connect(file_uri(path, "immutable=1"), isolation_level=None, uri=True)
    without_locks = "win32-none" if os.name == "nt" else "unix-none"
    db = sqlite.connect(file_uri(path, f"mode=ro&vfs={without_locks}"), isolation_level=None, uri=True)
    db.execute("PRAGMA locking_mode = EXCLUSIVE")  # which keeps that index in memory
    return db


def is_damage(error: BaseException) -> bool:
    signs = ("malformed", "not a database", "unsupported file format", "vtable constructor failed", "fts5: corrupt")
    return isinstance(error, sqlite.DatabaseError) and any(sign in str(error) for sign in signs)


def keep_damaged(path: str) -> None:
    """Give a damaged database another name."""
    kept = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
    for suffix in ("-wal", "-shm", ""):
        try:
            os.replace(path + suffix, kept + suffix)
        except FileNotFoundError:
            pass


def faults_in(store: Store) -> dict[str, str]:
    """What is wrong with each of the store's databases that is damaged, by its name in SQL."""
    found = {}
    for schema in store.schemas():
        try:
            lines = [line for (line,) in store.rows(f"PRAGMA {schema}.quick_check(3)") if line != "ok"]
            if schema == "main":
                store.rows("SELECT count(*) FROM memory_terms('probe')")
        except sqlite.DatabaseError as error:
            if not is_damage(error):
                raise
            lines = [str(error)]
        if lines:
            found[schema] = "; ".join(lines)
    return found


def set_damaged_aside(store: Store) -> bool:
    """Whether any was damaged."""
    if damaged := list(faults_in(store)):
        store.set_aside(damaged)
    return bool(damaged)
