"""Copying a database to a file that appears whole or not at all."""

from __future__ import annotations

import os

from hippo.base.files import remove
from hippo.base.lean import sqlite
from hippo.project import global_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def write_copy(path: str, fill: Callable[[sqlite.Connection], None]) -> None:
    """The file appears whole or not at all."""
    draft = f"{path}.tmp"
    remove(draft)
    os.close(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600))
    copy = sqlite.connect(draft, isolation_level=None)
    try:
        copy.execute("PRAGMA journal_mode = OFF")
        fill(copy)
        copy.close()
        os.replace(draft, path)
    finally:
        copy.close()
        remove(draft)


def keep_older_format(path: str, number: int) -> None:
    """Copy a database that is about to be migrated. The caller holds its write lock, so this reads it afresh."""
    source = sqlite.connect(path)
    try:
        if os.path.dirname(path) == global_folder():
            os.makedirs(os.path.join(global_folder(), "backups"), 0o700, exist_ok=True)
            write_copy(os.path.join(global_folder(), "backups", f"format-{number}.db"), source.backup)
        else:
            write_copy(f"{path}.format-{number}", source.backup)  # it leaves the project with the sessions' tables
    finally:
        source.close()
