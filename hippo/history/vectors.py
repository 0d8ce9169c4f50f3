"""The vectors of turns and of memories, in history.db. They are as disposable as the rest of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hippo.history.history_db import History
from hippo.history.rows import TOOL, TRANSCRIPT_SHIFT, rows_of

# The rows of `meta` that name the model of each kind of vector.
TURNS, MEMORIES = "model", "memory_model"


def use_model(index: History, kind: str, name: str) -> None:
    """Vectors of two models cannot be compared, so another model's are dropped."""
    if index.meta.get(kind) == name:
        return
    with index.db:
        index.db.execute("BEGIN IMMEDIATE")
        index.db.execute("PRAGMA secure_delete = ON")  # or a later purge would miss them in the free pages
        index.db.execute(f"DELETE FROM {'vectors' if kind == TURNS else 'memory_vectors'}")
        index.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (kind, name))
        if kind == TURNS:
            index.db.execute("DELETE FROM meta WHERE key = 'embedded'")
            index.meta.pop("embedded", None)


def turns_without(index: History, batch: int) -> Iterator[list[tuple[int, str]]]:
    """(row, text) of the prose turns, narration aside, that have no vector, some of one transcript at a time."""
    for (transcript,) in index.rows("SELECT n FROM transcripts"):
        first, last = rows_of(transcript)
        [(embedded,)] = index.rows("SELECT max(last) FROM vectors WHERE first BETWEEN ? AND ?", (first, last))
        done = embedded or first - 1
        # Bits 4 and 5 of a turn's row number hold its role: see model/history/numbering.py.
        sql = f"SELECT n, text FROM turns WHERE n > ? AND n <= ? AND n >> 4 & 3 < {TOOL} ORDER BY n LIMIT ?"
        while rows := index.rows(sql, (done, last, batch)):
            yield rows
            done = rows[-1][0]


def add_block(index: History, first: int, last: int, numbers: bytes, data: bytes) -> None:
    index.db.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", (first, last, numbers, data))


def mark_embedded(index: History) -> None:
    index.db.execute("INSERT OR REPLACE INTO meta VALUES ('embedded', ?)", (index.meta.get("turns", 0),))


def blocks(index: History, within: Sequence[int] | None) -> Iterator[tuple[bytes, bytes]]:
    """(row numbers, vectors), last indexed first."""
    only = "" if within is None else f"WHERE first >> {TRANSCRIPT_SHIFT} IN ({','.join(map(str, within))})"
    return iter(index.db.execute(f"SELECT numbers, data FROM vectors {only} ORDER BY first DESC"))


def of_memories(index: History) -> dict[str, bytes]:
    """By the digest of the memory's text."""
    return dict(index.rows("SELECT digest, data FROM memory_vectors"))


def memory_digests(index: History) -> set[str]:
    return {name for (name,) in index.rows("SELECT digest FROM memory_vectors")}


def change_memories(index: History, added: dict[str, bytes], dropped: set[str]) -> None:
    """A dropped vector is overwritten, and leaves the write-ahead log too."""
    index.db.execute("PRAGMA secure_delete = ON")
    with index.db:
        index.db.execute("BEGIN IMMEDIATE")
        index.db.executemany("DELETE FROM memory_vectors WHERE digest = ?", [(d,) for d in dropped])
        index.db.executemany("INSERT OR REPLACE INTO memory_vectors VALUES (?, ?)", added.items())
    if dropped:
        index.rows("PRAGMA wal_checkpoint(TRUNCATE)")
