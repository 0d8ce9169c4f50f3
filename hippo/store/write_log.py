"""Rows that are at risk, logged where they are safe.

Memories and links that were written since the last backup go to a file in git's own folder, where `git clean` does not
reach. Changes to a sessions' database that cannot be written, as from a sandbox, wait in hippo.db for a process that
can.

Each line is JSON: a table, the values of its key, and the rows that now have that key.
"""

from __future__ import annotations

import os

from hippo.base.files import NO_FOLLOW, remove, size_of, write_bytes
from hippo.base.lean import dumps, loads, sqlite
from hippo.store.schema import RECORD_TABLES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.store import Store

# How the rows of each logged table are found.
_KEYS = {
    "memories": "id = ?",
    "links": "a = ? AND b = ?",
    "working": "session = ?",
    "reflected": "key = ?",
    "quotes": "memory = ?",
    "sessions": "id = ?",
    "contexts": "session = ? AND agent = ?",
    "refusals": "session = ? AND command = ?",
    "caught_up": "digest = ?",
    "events": "time = ? AND kind = ? AND memory = ?",
}
_MOST_WAITING = 2000


def append(store: Store) -> None:
    """Log the rows that this transaction has changed. Call it before the commit, so that the lines are in order."""
    lines = []
    for table, key in store.changed:
        cursor = store.db.execute(f"SELECT * FROM {table} WHERE {_KEYS[table]}", key)
        names = [column[0] for column in cursor.description]
        rows = [dict(zip(names, row)) for row in cursor.fetchall()]
        if table == "quotes":  # the words stay out of the project, and sleep finds them again by their reference
            rows = [row | {"text": ""} for row in rows]
        line = dumps([table, key, rows])
        if table in RECORD_TABLES:
            _keep_waiting(store, dumps([table, key]), line)
        else:
            lines.append(line)
    if not lines:
        return
    try:
        with open(os.open(store.write_log, os.O_WRONLY | os.O_APPEND | os.O_CREAT | NO_FOLLOW, 0o600), "wb") as file:
            file.write("\n".join(["", *lines, ""]).encode())  # the first line break ends what a killed writer left
    except OSError:  # a sandbox may protect git's folder, which is no reason to refuse the write itself
        pass


def _keep_waiting(store: Store, name: str, line: str) -> None:
    store.db.execute("INSERT OR REPLACE INTO waiting VALUES (?, ?)", (name, line))
    oldest = "SELECT rowid FROM waiting WHERE name NOT LIKE '[\"working%' ORDER BY rowid DESC LIMIT -1 OFFSET ?"
    store.db.execute(f"DELETE FROM waiting WHERE rowid IN ({oldest})", (_MOST_WAITING,))
    store.set("waiting", 1)


def replay_waiting(store: Store) -> None:
    for (line,) in store.rows("SELECT line FROM waiting ORDER BY rowid"):
        _replay_line(store, line)


def take_waiting(store: Store) -> None:
    """A commit to two files may reach only one, so the lines are deleted in a transaction of their own."""
    with store.write():
        replay_waiting(store)
        taken = store.rows("SELECT name, line FROM waiting")
    store.db.execute("PRAGMA main.secure_delete = ON")
    with store.write():
        store.db.executemany("DELETE FROM waiting WHERE name = ? AND line = ?", taken)
        store.set("waiting", store.value("SELECT 1 FROM waiting"))
    store.rows("PRAGMA main.wal_checkpoint(TRUNCATE)")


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
            _replay_line(copy, line.decode(errors="replace"))


def _replay_line(store: Store, line: str) -> None:
    try:
        table, key, rows = loads(line)
        _put(store, table, key, rows)
    except (ValueError, LookupError, TypeError, sqlite.OperationalError):  # empty, or cut short
        pass


def _put(copy: Store, table: str, key: list[str | int], rows: list[dict[str, Any]]) -> None:
    columns = {column[1] for column in copy.rows(f"PRAGMA table_info({table})")} if table in _KEYS else set()
    if table != "quotes":  # those that it has keep their words
        copy.db.execute(f"DELETE FROM {table} WHERE {_KEYS[table]}", key)
    for row in rows:
        names = [name for name in row if name in columns and name != "n"]
        sql = f"INSERT OR IGNORE INTO {table}({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        copy.db.execute(sql, [row[name] for name in names])
