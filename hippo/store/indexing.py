"""Writing history.db: creating it, and adding turns together with how far each transcript has been read."""

from __future__ import annotations

import json
import os
import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from hippo.files import NO_FOLLOW
from hippo.model.history.numbering import MOST_TURNS, REPEATED, number
from hippo.store.history import FORMAT, History, discard, path_in
from hippo.words.terms import terms

_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO meta VALUES ('format', {FORMAT});
CREATE TABLE transcripts(n INTEGER PRIMARY KEY, session TEXT, name TEXT, modified, turns, length, first, last);
CREATE UNIQUE INDEX by_session ON transcripts(session, name);
CREATE TABLE readings(n INTEGER PRIMARY KEY, manifest, generations);
CREATE TABLE turns(n INTEGER PRIMARY KEY, key INTEGER UNIQUE, kind, time, file, generation, start, end, text);
CREATE INDEX by_file ON turns(file) WHERE file IS NOT NULL;
CREATE VIRTUAL TABLE turn_terms USING fts5(terms, content='', tokenize=ascii, detail=none, columnsize=0);
CREATE TABLE words(term TEXT PRIMARY KEY, turns) WITHOUT ROWID;
CREATE TABLE vectors(first INTEGER PRIMARY KEY, last, numbers, data);
CREATE TABLE memory_vectors(digest PRIMARY KEY, data);
COMMIT;
"""
_BATCH_CHARACTERS = 6 << 20
_BATCH_TERMS = 150_000


@dataclass
class Reading:
    """A transcript in the index. `manifest` is the object that was read to its end; `generations` is the reader's."""

    n: int
    session: str
    name: str
    modified: float = 0.0
    turns: int = 0
    length: int = 0
    first: float = 0.0
    last: float = 0.0
    manifest: str = ""
    generations: list[dict[str, Any]] = field(default_factory=list)


def create(folder: str) -> None:
    discard(folder)
    os.close(os.open(path_in(folder), os.O_WRONLY | os.O_CREAT | os.O_EXCL | NO_FOLLOW, 0o600))
    db = sqlite3.connect(path_in(folder), isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = OFF")
        db.executescript(_SCHEMA)
    finally:
        db.close()


def readings(history: History) -> list[Reading]:
    rows = history.rows("SELECT t.*, r.manifest, r.generations FROM transcripts t JOIN readings r USING (n)")
    return [Reading(*row[:9], generations=json.loads(row[9])) for row in rows]  # type: ignore[misc]


class Writer:
    """Nothing counts until `commit`, which stores the turns and the readings' positions in one transaction."""

    def __init__(self, history: History) -> None:
        self._history, self._run = history, history.db.execute
        self._terms: list[tuple[int, str]] = []
        self._in_turns: Counter[str] = Counter()
        self._characters = 0
        self._run("PRAGMA synchronous = NORMAL")
        self._run("PRAGMA cache_size = -20000")
        self._run("BEGIN IMMEDIATE")

    @property
    def full(self) -> bool:
        return self._characters > _BATCH_CHARACTERS or len(self._in_turns) > _BATCH_TERMS

    def add(self, reading: Reading, role: int, row: tuple[int, str, float, str | None, int, int, int, str]) -> None:
        """`row` is the columns of `turns` from `key` on. A key that is already there is a repeated record."""
        found, time = terms(row[-1]), row[2]
        n = number(reading.n, reading.turns, role, len(found))
        sql = "INSERT OR IGNORE INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        if reading.turns >= MOST_TURNS or not self._run(sql, (n, *row)).rowcount:
            return
        distinct = set(found)
        self._in_turns.update(distinct)
        text = " ".join(distinct)
        if len(distinct) < len(found):
            text += " " + f"{REPEATED} ".join([term for term, times in Counter(found).items() if times > 1]) + REPEATED
        self._terms.append((n, text))
        self._characters += len(row[-1]) + 100
        reading.first = min(reading.first, time) if reading.turns else time
        reading.last = max(reading.last, time)
        reading.turns += 1
        reading.length += len(found)

    def save(self, reading: Reading) -> None:
        *facts, generations = vars(reading).values()
        self._run("INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", facts[:-1])
        self._run("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", (reading.n, facts[-1], json.dumps(generations)))

    def commit(self, **meta: str | int) -> None:
        many = self._history.db.executemany
        many("INSERT INTO turn_terms(rowid, terms) VALUES (?, ?)", self._terms)
        sql = "INSERT INTO words VALUES (?, ?) ON CONFLICT(term) DO UPDATE SET turns = turns + excluded.turns"
        many(sql, sorted(self._in_turns.items()))
        sql = "SELECT total(turns), total(length), count(*), max(last) FROM transcripts WHERE turns"
        totals = zip(("turns", "length", "transcripts", "last"), (int(n or 0) for n in self._run(sql).fetchone()))
        self._history.meta |= dict(totals) | meta
        many("INSERT OR REPLACE INTO meta VALUES (?, ?)", self._history.meta.items())
        self._run("COMMIT")
        self._terms, self._in_turns, self._characters = [], Counter(), 0
        self._run("BEGIN IMMEDIATE")

    def merge(self) -> None:
        """After a bulk load: one segment answers a term with one lookup."""
        self._run("INSERT INTO turn_terms(turn_terms) VALUES ('optimize')")
