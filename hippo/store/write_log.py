"""The rows written since the last backup, kept in git's own folder, where `git clean` does not reach.

Each line is JSON: a table, the values of its key, and the rows that now have that key.
"""

from __future__ import annotations

import os

from hippo.files import NO_FOLLOW, remove, size_of, write_bytes
from hippo.runtime.lean import dumps, loads, sqlite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.store.database import Store

# The tables that hold what a person or the agent was told is saved, and how their rows are found.
_KEYS = {
    "memories": "id = ?",
    "working": "session = ?",
    "links": "a = ? AND b = ?",
    "reflected": "key = ?",
    "quotes": "memory = ?",
}


def append(store: Store) -> None:
    """Log the rows that this transaction has changed. Call it before the commit, so that the lines are in order."""
    lines = []
    for table, key in store.changed:
        cursor = store.db.execute(f"SELECT * FROM {table} WHERE {_KEYS[table]}", key)
        names = [column[0] for column in cursor.description]
        lines.append(dumps([table, key, [dict(zip(names, row)) for row in cursor.fetchall()]]))
    try:
        with open(os.open(store.write_log, os.O_WRONLY | os.O_APPEND | os.O_CREAT | NO_FOLLOW, 0o600), "wb") as file:
            file.write("\n".join(["", *lines, ""]).encode())  # the first line break ends what a killed writer left
    except OSError:  # a sandbox may protect git's folder, which is no reason to refuse the write itself
        pass


def length(store: Store) -> int:
    """The bytes that a backup covers, if it begins now."""
    if size_of(store.write_log) <= 0:
        return 0
    with store.write():  # a writer may be between its lines and its commit
        return max(0, size_of(store.write_log))


def drop_start(store: Store, covered: int) -> None:
    if not covered:
        return
    with store.write():
        try:
            with open(store.write_log, "rb") as file:
                file.seek(covered)
                rest = file.read()
        except FileNotFoundError:
            return
        if rest:
            write_bytes(store.write_log, rest)
        else:
            remove(store.write_log)


def replay(path: str, copy: Store) -> None:
    """Bring a copy of the last backup up to date. Its search index is not kept level."""
    with open(path, "rb") as file, copy.write():
        for line in file:
            try:
                table, key, rows = loads(line.decode())
                _put(copy, table, key, rows)
            except (ValueError, LookupError, TypeError, sqlite.OperationalError):  # empty, or cut short
                continue


def _put(copy: Store, table: str, key: list[str | int], rows: list[dict[str, Any]]) -> None:
    columns = {column[1] for column in copy.rows(f"PRAGMA table_info({table})")} if table in _KEYS else set()
    copy.db.execute(f"DELETE FROM {table} WHERE {_KEYS[table]}", key)
    for row in rows:
        names = [name for name in row if name in columns and name != "n"]
        sql = f"INSERT INTO {table}({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        copy.db.execute(sql, [row[name] for name in names])
