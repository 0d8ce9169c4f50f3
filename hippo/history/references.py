"""references.db, beside the archive: the keys that an earlier index gave to turns and that today's would not.

A key is a digest of a turn's text, which changes when masking or a reader does. The file holds no text.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from hippo.base.files import NO_FOLLOW
from hippo.history import history_db
from hippo.history.history_db import History
from hippo.history.rows import TRANSCRIPT_SHIFT, rows_of

FILE = "references.db"
_TABLE = "CREATE TABLE IF NOT EXISTS keys(key INTEGER UNIQUE, session, name, generation, start, kind)"
_IN_INDEX = f"""SELECT t.key, s.session, s.name, t.generation, t.start, t.kind
FROM turns t JOIN transcripts s ON s.n = t.n >> {TRANSCRIPT_SHIFT} ORDER BY t.n"""


class _Former(NamedTuple):
    key: int
    transcript: int
    generation: int
    start: int
    kind: str


def _open(path: str) -> closing[sqlite3.Connection]:
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | NO_FOLLOW, 0o600))
    db = sqlite3.connect(path)
    try:
        db.execute(_TABLE)
    except sqlite3.DatabaseError as error:
        db.close()
        if not history_db.needs_rebuilding(error):
            raise
        os.replace(path, path + ".damaged")  # or no index could ever be built again
        return _open(path)
    db.execute("PRAGMA secure_delete = ON")
    return closing(db)


def save(folder: str, path: str) -> None:
    """Note every key of an index, of any format, before it is replaced. A damaged one gives what can be read."""
    if not history_db.exists(folder):
        return
    with closing(sqlite3.connect(history_db.path_in(folder))) as old, _open(path) as db, db:
        try:
            old.execute("PRAGMA trusted_schema = OFF")
            db.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?, ?, ?, ?)", old.execute(_IN_INDEX))
        except sqlite3.DatabaseError as error:
            if not history_db.needs_rebuilding(error):
                raise


def forget(path: str, sessions: Iterable[str]) -> None:
    if os.path.exists(path):
        with _open(path) as db, db:
            db.executemany("DELETE FROM keys WHERE session = ?", [(session,) for session in sessions])


def restore(index: History, path: str) -> None:
    """Lead each saved key to its turn in a new index, inside the caller's transaction."""
    if not os.path.exists(path):
        return
    transcripts = {(session, name): n for session, name, n in index.rows("SELECT session, name, n FROM transcripts")}
    with _open(path) as db, db:
        changed: list[_Former] = []
        unchanged: set[int] = set()
        for key, session, name, generation, start, kind in db.execute("SELECT * FROM keys ORDER BY rowid"):
            if index.rows("SELECT 1 FROM turns WHERE key = ?", (key,)):
                unchanged.add(key)
            elif (session, name) in transcripts:
                changed.append(_Former(key, transcripts[session, name], generation, start, kind))
        for former in changed:
            _restore(index, former, unchanged)
        # A key stays if its record has a changed one too: it tells the pieces of a long turn apart.
        records = {(former.generation, former.start) for former in changed}
        saved = db.execute("SELECT key, generation, start FROM keys").fetchall()
        needless = [
            (key,) for key, generation, start in saved if key in unchanged and (generation, start) not in records
        ]
        db.executemany("DELETE FROM keys WHERE key = ?", needless)
        db.commit()
        if needless:
            db.execute("VACUUM")


def _restore(index: History, former: _Former, unchanged: set[int]) -> None:
    """The turn of the same record takes the key back. If there is none, the key leads to the nearest turn."""
    sql = (
        "SELECT n, key, ref, start, kind FROM turns WHERE n BETWEEN ? AND ? ORDER BY generation != ?, abs(start - ?), n"
    )
    nearest = index.rows(sql + " LIMIT 200", (*rows_of(former.transcript), former.generation, former.start))
    if not nearest:
        return
    target = nearest[0][0]
    exact = False
    for n, key, ref, start, kind in nearest:
        if (start, kind) == (former.start, former.kind):
            target = n
            exact = True
            if ref is None and key not in unchanged:
                index.db.execute("UPDATE turns SET ref = ? WHERE n = ?", (former.key, n))
                break
    index.db.execute("INSERT OR REPLACE INTO former_keys VALUES (?, ?, ?)", (former.key, target, exact))
