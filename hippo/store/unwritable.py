"""Reading a database on a disk that is full or read-only."""

from __future__ import annotations

import os

from hippo.base.errors import Unwritable, explain
from hippo.base.files import file_uri, size_of
from hippo.base.lean import sqlite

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
