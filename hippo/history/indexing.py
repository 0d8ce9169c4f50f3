"""Writing history.db: creating it, and adding turns together with how far each transcript has been read."""

from __future__ import annotations

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log2
from typing import Any, NamedTuple

from hippo.base.disks import journal_mode
from hippo.history import commits
from hippo.history.history_db import FORMAT, History, discard, path_in
from hippo.history.passages import Passage
from hippo.history.rows import MOST_TURNS, REPEATED, SCATTER, TRAIT_BITS, TRANSCRIPT_SHIFT, rows_of
from hippo.text.terms import terms

_SCHEMA = f"""
BEGIN;
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO meta VALUES ('format', {FORMAT});
CREATE TABLE transcripts(n INTEGER PRIMARY KEY, session TEXT, name TEXT, modified, turns, length, first, last);
CREATE UNIQUE INDEX by_session ON transcripts(session, name);
CREATE TABLE readings(n INTEGER PRIMARY KEY, manifest);
CREATE TABLE bookmarks(transcript, generation, segments, digest, place, PRIMARY KEY(transcript, generation));
CREATE TABLE turns(n INTEGER PRIMARY KEY, key INTEGER UNIQUE, ref, kind, time, generation, start, end, piece, branch,
    scripted, undone, file, path, status, line, signature, check_kind, check_status, text);
CREATE INDEX by_file ON turns(file) WHERE file IS NOT NULL;
CREATE INDEX by_signature ON turns(signature) WHERE signature IS NOT NULL;
CREATE INDEX rewound ON turns(n) WHERE undone;
CREATE INDEX relayed ON turns(n) WHERE kind = 'relayed';
CREATE TABLE commits(turn, hash, subject);
CREATE INDEX by_hash ON commits(hash);
CREATE INDEX by_subject ON commits(subject);
CREATE INDEX by_turn ON commits(turn);
CREATE TABLE copies(transcript, generation, start, key, undone, PRIMARY KEY(transcript, generation, start, key))
    WITHOUT ROWID;
CREATE INDEX copies_by_key ON copies(key);
CREATE TABLE former_keys(key INTEGER PRIMARY KEY, turn, exact);
CREATE VIRTUAL TABLE turn_terms USING fts5(terms, content='', tokenize=ascii, detail=none, columnsize=0);
CREATE TABLE words(term TEXT PRIMARY KEY, turns) WITHOUT ROWID;
CREATE TABLE vectors(first INTEGER PRIMARY KEY, last, numbers, data);
CREATE TABLE memory_vectors(digest PRIMARY KEY, data);
{commits.TABLES}
COMMIT;
"""
_ADD_TURN = "INSERT OR IGNORE INTO turns VALUES (?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)"
_BATCH_CHARACTERS = 6 << 20
_BATCH_TERMS = 150_000


@dataclass
class Reading:
    """A transcript in the index. `manifest` is the git object that was read to its end."""

    n: int
    session: str
    name: str
    modified: float = 0.0
    turns: int = 0
    length: int = 0
    first: float = 0.0
    last: float = 0.0
    manifest: str = ""


class Bookmark(NamedTuple):
    """How far a generation was read. `digest` is of its first `segments`, to notice an archive that has changed."""

    segments: int
    digest: str
    place: Any  # JSON, and the extractor's own


def create(folder: str) -> None:
    discard(folder)
    os.close(os.open(path_in(folder), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    db = sqlite3.connect(path_in(folder), isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = OFF")
        db.execute(f"PRAGMA journal_mode = {journal_mode(os.path.dirname(path_in(folder)))}")
        db.executescript(_SCHEMA)
    finally:
        db.close()


def readings(history: History) -> list[Reading]:
    return [
        Reading(*row) for row in history.rows("SELECT t.*, r.manifest FROM transcripts t JOIN readings r USING (n)")
    ]


def bookmarks(history: History, transcript: int) -> list[Bookmark]:
    """One for each generation. They can be large, so they are read only for a transcript that has grown."""
    sql = "SELECT segments, digest, place FROM bookmarks WHERE transcript = ? ORDER BY generation"
    return [
        Bookmark(segments, digest, json.loads(place)) for segments, digest, place in history.rows(sql, (transcript,))
    ]


class Writer:
    """Nothing counts until `commit`, which stores the turns and the readings' positions in one transaction."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._run = history.db.execute
        self._terms: list[tuple[int, str]] = []
        self._in_turns: Counter[str] = Counter()
        self._characters = 0
        self._run("PRAGMA synchronous = NORMAL")
        self._run("PRAGMA cache_size = -20000")
        self._run("BEGIN IMMEDIATE")

    @property
    def full(self) -> bool:
        return self._characters > _BATCH_CHARACTERS or len(self._in_turns) > _BATCH_TERMS

    def add(self, reading: Reading, generation: int, passage: Passage) -> None:
        """`generation` counts from 1. A key that is already there is a repeated record."""
        if reading.turns >= MOST_TURNS:
            return
        found = passage.terms
        time = passage.time or reading.last or reading.modified
        n = number(reading.n, reading.turns, passage.role, len(found))
        row = (
            n, passage.key, passage.kind, time, generation, passage.start, passage.end, passage.piece, passage.branch,
            int(passage.scripted), passage.path.rpartition("/")[2].lower() or None, passage.path, passage.status,
            passage.line, passage.signature or None, passage.check, passage.check_status, passage.text,
        )  # fmt: skip
        if not self._run(_ADD_TURN, row).rowcount:
            self._note_copy(reading, generation, passage)
            return
        for commit in passage.commits:
            self._run("INSERT INTO commits VALUES (?, ?, ?)", (n, commit.hash, commit.subject))
        self._add_terms(n, found)
        self._characters += len(passage.text) + 100
        reading.first = min(reading.first, time) if reading.turns else time
        reading.last = max(reading.last, time)
        reading.turns += 1
        reading.length += len(found)

    def _note_copy(self, reading: Reading, generation: int, passage: Passage) -> None:
        """A turn that its session rewinds still stands if a fork went on from it."""
        sql = """INSERT OR IGNORE INTO copies SELECT ?1, ?2, ?3, key, 0 FROM turns
        WHERE key = ?4 AND (generation != ?2 OR n NOT BETWEEN ?5 AND ?6)"""
        self._run(sql, (reading.n, generation, passage.start, passage.key, *rows_of(reading.n)))

    def _add_terms(self, n: int, found: Sequence[str]) -> None:
        self._in_turns.update(set(found))
        self._terms.append((n, _indexed_text(found)))

    def owners(self, keys: Sequence[int]) -> set[int]:
        """The transcripts that have a turn with one of these keys."""
        sql = f"SELECT DISTINCT n >> {TRANSCRIPT_SHIFT} FROM turns WHERE key IN ({','.join(map(str, keys))})"
        return {n for (n,) in self._run(sql)}

    def copiers(self, transcript: int) -> set[int]:
        """The other transcripts that repeat a turn of this one, and so have no row of their own for it."""
        sql = "SELECT DISTINCT c.transcript FROM turns t CROSS JOIN copies c USING (key) WHERE t.n BETWEEN ? AND ?"
        return {n for (n,) in self._run(sql, rows_of(transcript))} - {transcript}

    def remove(self, transcript: int) -> None:
        """Its bytes linger in the file until `scrub`."""
        self._flush()
        many = self._history.db.executemany
        rows = rows_of(transcript)
        in_turns: Counter[str] = Counter()
        for n, text in self._history.rows("SELECT n, text FROM turns WHERE n BETWEEN ? AND ?", rows):
            found = terms(text)  # the full-text index keeps no text, so it has to be told what it held
            in_turns.update(set(found))
            sql = "INSERT INTO turn_terms(turn_terms, rowid, terms) VALUES ('delete', ?, ?)"
            self._run(sql, (n, _indexed_text(found)))
        many("UPDATE words SET turns = turns - ?2 WHERE term = ?1", in_turns.items())
        many("DELETE FROM words WHERE term = ? AND turns <= 0", [(term,) for term in in_turns])
        for table, column in (("turns", "n"), ("commits", "turn"), ("former_keys", "turn"), ("vectors", "first")):
            self._run(f"DELETE FROM {table} WHERE {column} BETWEEN ? AND ?", rows)
        for table, column in (
            ("transcripts", "n"),
            ("readings", "n"),
            ("bookmarks", "transcript"),
            ("copies", "transcript"),
        ):
            self._run(f"DELETE FROM {table} WHERE {column} = ?", (transcript,))
        if "embedded" in self._history.meta:
            self._history.meta["embedded"] = -1

    def mark_undone(self, reading: Reading, generation: int, spans: list[list[int]]) -> None:
        """These spans of bytes, and no others, are now rewound."""
        first, last = rows_of(reading.n)
        for table, own in (("turns", f"n BETWEEN {first} AND {last}"), ("copies", f"transcript = {reading.n}")):
            own += f" AND generation = {generation}"
            self._run(f"UPDATE {table} SET undone = 0 WHERE undone AND {own}")
            self._history.db.executemany(
                f"UPDATE {table} SET undone = 1 WHERE {own} AND start >= ? AND start < ?", spans
            )

    def save(self, reading: Reading, generation: int, bookmark: Bookmark) -> None:
        names = (reading.n, reading.session, reading.name, reading.modified)
        extent = (reading.turns, reading.length, reading.first, reading.last)
        self._run("INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", names + extent)
        self._run("INSERT OR REPLACE INTO readings VALUES (?, ?)", (reading.n, reading.manifest))
        row = (reading.n, generation, bookmark.segments, bookmark.digest, json.dumps(bookmark.place))
        self._run("INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?, ?, ?)", row)

    def _flush(self) -> None:
        many = self._history.db.executemany
        many("INSERT INTO turn_terms(rowid, terms) VALUES (?, ?)", sorted(self._terms))  # FTS5 is slow out of order
        sql = "INSERT INTO words VALUES (?, ?) ON CONFLICT(term) DO UPDATE SET turns = turns + excluded.turns"
        many(sql, sorted(self._in_turns.items()))
        self._terms = []
        self._in_turns = Counter()

    def commit(self, **meta: str | int) -> None:
        self._flush()
        sql = "SELECT total(turns), total(length), count(*), max(last) FROM transcripts WHERE turns"
        totals = zip(("turns", "length", "transcripts", "last"), (int(n or 0) for n in self._run(sql).fetchone()))
        self._history.meta |= dict(totals) | meta
        self._history.db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", self._history.meta.items())
        self._run("COMMIT")
        self._characters = 0
        self._run("BEGIN IMMEDIATE")

    def merge(self) -> None:
        """After a bulk load: one segment answers a term with one lookup."""
        self._run("INSERT INTO turn_terms(turn_terms) VALUES ('optimize')")

    def has_references(self, transcript: int) -> bool:
        """Whether a key that an earlier index gave out leads to one of its turns."""
        return bool(self._history.rows("SELECT 1 FROM former_keys WHERE turn BETWEEN ? AND ?", rows_of(transcript)))

    def scrub(self) -> bool:
        """Commit, and leave no byte of what was removed. False if that is not certain. Nothing can be written after."""
        self.merge()  # a deleted term lingers until its segment is rewritten
        self.commit()
        self._run("COMMIT")
        # Another Python's Unicode tables may have given a turn other terms than `remove` took away.
        self._run("CREATE VIRTUAL TABLE temp.held USING fts5vocab(main, turn_terms, instance)")
        sql = f"SELECT 1 FROM held WHERE doc >> {TRANSCRIPT_SHIFT} NOT IN (SELECT n FROM transcripts) LIMIT 1"
        if self._history.rows(sql):
            return False
        self._run("VACUUM")
        is_blocked = self._history.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]
        return not is_blocked


def _indexed_text(found: Sequence[str]) -> str:
    times = Counter(found)
    return " ".join([*times, *(term + REPEATED for term in times if times[term] > 1)])


def number(transcript: int, place: int, role: int, length: int) -> int:
    # Each transcript counts from another place, or their numbers would agree in the low bits and collide in a dict.
    place += transcript * 40_503 % SCATTER
    return transcript << TRANSCRIPT_SHIFT | place << TRAIT_BITS | role << 4 | min(15, round(1.5 * log2(length or 1)))
