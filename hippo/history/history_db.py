"""history.db, the masked index of turns: opening it and reading it. It is disposable, so it has no migrations."""

from __future__ import annotations

import os

from hippo.agents.turn import USERS_WORDS
from hippo.base.files import remove, size_of
from hippo.base.lean import sqlite
from hippo.history.rows import ASSISTANT, TRANSCRIPT_SHIFT, USER, Row, rows_of
from hippo.project import global_folder, sessions_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

FILE = "history.db"
FORMAT = 3  # raise it when the tables, the terms or what is kept of a turn change
_DAMAGED = ".damaged"  # an empty file with this after the name asks the worker for a new index
_UNDONE = "(t.undone AND NOT EXISTS (SELECT 1 FROM copies c WHERE c.key = t.key AND NOT c.undone))"
_RELAYED = "t.kind = 'relayed'"  # another agent's message, which only its reference opens
_USERS = f"t.n >> 4 & 3 = {USER} AND NOT t.piece"
_TURNS = f"""SELECT t.n, coalesce(t.ref, t.key), s.session, s.name, t.kind, t.time, t.text, t.generation, t.start,
t.end, t.branch, t.path, t.status, {_UNDONE}, t.piece, t.scripted
FROM turns t JOIN transcripts s ON s.n = t.n >> {TRANSCRIPT_SHIFT}"""


class Unusable(sqlite.DatabaseError):
    """The index is of another format, or does not belong to the archive."""


def path_in(folder: str) -> str:
    """`folder` is the store's. The global one, which has only vectors, lies in no project."""
    return os.path.join(folder if folder == global_folder() else sessions_folder(folder), FILE)


def exists(folder: str) -> bool:
    """Without its store, an index belongs to a project that was at this path before."""
    return size_of(path_in(folder)) > 0 and os.path.isdir(folder)


def discard(folder: str) -> None:
    for suffix in ("-wal", "-shm", "-journal", "", _DAMAGED):
        remove(path_in(folder) + suffix)


def mark_damaged(folder: str) -> None:
    """The worker reads little of a current index, so it would not meet the damage that a search met."""
    os.close(os.open(path_in(folder) + _DAMAGED, os.O_WRONLY | os.O_CREAT, 0o600))


def retire(folder: str) -> None:
    """For an index that cannot be used. Its memory vectors go now, and the rest once its references are saved."""
    db = sqlite.connect(path_in(folder), timeout=30, isolation_level=None)
    try:
        db.execute("PRAGMA trusted_schema = OFF")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("DELETE FROM memory_vectors")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        has_turns = bool(db.execute("SELECT 1 FROM turns LIMIT 1").fetchall())
    except sqlite.DatabaseError:
        has_turns = False
    finally:
        db.close()
    if has_turns:
        mark_damaged(folder)
    else:
        discard(folder)


def is_marked_damaged(folder: str) -> bool:
    return os.path.lexists(path_in(folder) + _DAMAGED)


def needs_rebuilding(error: sqlite.DatabaseError) -> bool:
    """Any failure but those that a new index would meet too."""
    passing = ("locked", "busy", "disk is full", "disk I/O", "readonly", "unable to open")
    return not any(sign in str(error) for sign in passing)


def _listed(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))


class History:
    def __init__(self, folder: str) -> None:
        self.db = sqlite.connect(path_in(folder), timeout=30, isolation_level=None)
        try:
            self.meta = self._read_meta(folder)
            if self.meta.get("format") != FORMAT:
                raise Unusable("the index is of another format")
        except BaseException:
            self.db.close()
            raise

    def _read_meta(self, folder: str) -> dict[str, Any]:
        try:
            self.rows("PRAGMA schema_version")
        except sqlite.OperationalError as error:
            from hippo.store import damage

            if not damage.is_write_failure(error):
                raise
            self.db.close()
            self.db = damage.connect(path_in(folder))
        self.db.execute("PRAGMA trusted_schema = OFF")
        return dict(self.rows("SELECT key, value FROM meta"))

    def __enter__(self) -> History:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def rows(self, sql: str, given: Sequence[Any] = ()) -> list[Any]:
        return self.db.execute(sql, given).fetchall()

    def _turns(self, condition: str, *given: object) -> list[Row]:
        """Those that are not hidden."""
        return self._all_turns(f"NOT {_UNDONE} AND NOT {_RELAYED} AND {condition}", *given)

    def _all_turns(self, condition: str, *given: object) -> list[Row]:
        return [Row(row) for row in self.rows(f"{_TURNS} WHERE {condition}", given)]

    def hidden(self) -> set[int]:
        """The turns that a search leaves out: those rewound, and other agents' messages."""
        sql = f"SELECT n FROM turns t WHERE t.undone AND {_UNDONE} UNION ALL SELECT n FROM turns t WHERE {_RELAYED}"
        return {n for (n,) in self.rows(sql)}

    def turn_counts(self) -> dict[str, int]:
        """How many turns each session yielded, with those that it shares with an earlier one."""
        sql = """SELECT session, sum(turns + (SELECT count(*) FROM copies c WHERE c.transcript = s.n))
        FROM transcripts s GROUP BY session"""
        return dict(self.rows(sql))

    def of_unknown_format(self) -> list[str]:
        sql = """SELECT DISTINCT session FROM transcripts s WHERE NOT EXISTS
        (SELECT 1 FROM bookmarks b WHERE b.transcript = s.n AND instr(b.place, '"format"'))"""
        return [session for (session,) in self.rows(sql)]

    def next_run(self, turn: Row) -> float:
        """When the next command of its transcript ended that did not fail; 0 if there is none."""
        last = rows_of(turn.n >> TRANSCRIPT_SHIFT)[1]
        condition = "t.n > ? AND t.n <= ? AND t.status IN ('passed', 'unknown') ORDER BY t.n LIMIT 1"
        rows = self._all_turns(condition, turn.n, last)
        return rows[0].time if rows else 0.0

    def failed_in(self, transcript: int) -> list[Row]:
        """The commands that failed, or whose result is not known."""
        condition = "t.n BETWEEN ? AND ? AND t.status IN ('failed', 'unknown') ORDER BY t.n"
        return self._all_turns(condition, *rows_of(transcript))

    def counts(self, terms: Sequence[str]) -> dict[str, int]:
        """How many turns hold each term, for those that any does."""
        found: dict[str, int] = {}
        for at in range(0, len(terms), 900):
            some = terms[at : at + 900]
            sql = f"SELECT term, turns FROM words WHERE term IN ({','.join('?' * len(some))})"
            found.update(self.rows(sql, some))
        return found

    def completions(self, start: str) -> list[str]:
        sql = "SELECT term FROM words WHERE term > ? AND term < ? LIMIT 20"
        return [term for (term,) in self.rows(sql, (start, start + "\U0010ffff"))]

    def pairs_with(self, letter: str) -> list[str]:
        """The commonest bigrams that hold one letter of a script that has no spaces."""
        sql = "SELECT term FROM words WHERE term >= char(3584) AND instr(term, ?) ORDER BY turns DESC LIMIT 50"
        return [term for (term,) in self.rows(sql, (letter,))]

    def matching(self, groups: Sequence[Sequence[str]], within: Sequence[int] | None, limit: int) -> list[int]:
        """The turns that have a term of every group, last indexed first, in these transcripts or in all."""
        query = " AND ".join("(" + " OR ".join(f'"{term}"' for term in group) + ")" for group in groups)
        only = ""
        if within is not None:
            only = f"AND rowid BETWEEN {rows_of(min(within))[0]} AND {rows_of(max(within))[1]}"
            only += f" AND rowid >> {TRANSCRIPT_SHIFT} IN ({_listed(within)})"
        # One string crosses into Python several times faster than a row each.
        sql = f"SELECT group_concat(n) FROM (SELECT rowid n FROM turn_terms(?) WHERE 1 {only} ORDER BY 1 DESC LIMIT ?)"
        joined = self.rows(sql, (query, limit))[0][0]
        return list(map(int, joined.split(","))) if joined else []

    def transcripts(self, numbers: Iterable[int]) -> dict[int, tuple[int, float, float]]:
        """(length in terms, first time, last time) of each."""
        sql = f"SELECT n, length, first, last FROM transcripts WHERE n IN ({_listed(numbers)})"
        return {n: (length, first, last) for n, length, first, last in self.rows(sql)}

    def between(self, since: float, until: float) -> list[int]:
        """The transcripts that have turns in a period, the latest first."""
        sql = "SELECT n FROM transcripts WHERE last >= ? AND first <= ? AND length ORDER BY last DESC"
        return [n for (n,) in self.rows(sql, (since, until))]

    def outside(self, since: float, until: float) -> set[int]:
        """The turns that lie outside a period, of the transcripts that run across one of its ends."""
        sql = f"""SELECT t.n FROM transcripts s CROSS JOIN turns t
        ON t.n >= s.n << {TRANSCRIPT_SHIFT} AND t.n < (s.n + 1) << {TRANSCRIPT_SHIFT}
        WHERE s.last >= ?1 AND s.first <= ?2 AND (s.first < ?1 OR s.last > ?2) AND t.time NOT BETWEEN ?1 AND ?2"""
        return {n for (n,) in self.rows(sql, (since, until))}

    def sessions_from(self, start: str) -> dict[str, list[int]]:
        """The transcripts of each session whose id starts so."""
        found: dict[str, list[int]] = {}
        sql = "SELECT session, n FROM transcripts WHERE session >= ? AND session < ? ORDER BY n"
        for session, n in self.rows(sql, (start, start + "\U0010ffff")):
            found.setdefault(session, []).append(n)
        return found

    def opening(self, session: str, limit: int) -> list[Row]:
        """A session's first turns, in their order."""
        sql = "SELECT n FROM transcripts WHERE session = ? ORDER BY name != 'main', n LIMIT 1"
        for (transcript,) in self.rows(sql, (session,)):
            return self._turns("t.n BETWEEN ? AND ? ORDER BY t.n LIMIT ?", *rows_of(transcript), limit)
        return []

    def last_times(self) -> dict[str, float]:
        """When each session ended; for one with no dated turn, when its file was last written."""
        sql = "SELECT session, coalesce(nullif(max(last), 0), max(modified)) FROM transcripts GROUP BY session"
        return dict(self.rows(sql))

    def touches(self, name: str, kind: str = "") -> list[Row]:
        """The turns that read or changed a file of this name, in any folder."""
        return self._turns("t.file = ?1 AND ?2 IN ('', t.kind)", name, kind)

    def failing_so(self, signature: str, limit: int) -> list[Row]:
        """The commands that failed with this signature, last indexed first."""
        return self._turns("t.signature = ? ORDER BY t.n DESC LIMIT ?", signature, limit)

    def following(self, turn: Row, limit: int) -> list[Row]:
        last = rows_of(turn.n >> TRANSCRIPT_SHIFT)[1]
        return self._turns("t.n > ? AND t.n <= ? ORDER BY t.n LIMIT ?", turn.n, last, limit)

    def users_turns_before(self, n: int, limit: int) -> list[Row]:
        """The latest first. Of a long message, only its first piece."""
        clause = f"t.n >= ? AND t.n < ? AND {_USERS} ORDER BY t.n DESC LIMIT ?"
        return self._turns(clause, rows_of(n >> TRANSCRIPT_SHIFT)[0], n, limit)

    def next_users_turn(self, n: int) -> int:
        """The number of the user's next prompt; past the end of the transcript if there is none."""
        last = rows_of(n >> TRANSCRIPT_SHIFT)[1]
        found = self._turns(f"t.n > ? AND t.n <= ? AND {_USERS} AND t.kind = 'prompt' ORDER BY t.n LIMIT 1", n, last)
        return found[0].n if found else last

    def replies_between(self, after: int, before: int, limit: int) -> list[Row]:
        """The last few of them, in order, without those that only say what comes next."""
        clause = f"t.n > ? AND t.n < ? AND t.n >> 4 & 3 = {ASSISTANT} AND t.kind = 'reply' ORDER BY t.n DESC LIMIT ?"
        return self._turns(clause, after, before, limit)[::-1]

    def by_numbers(self, numbers: Iterable[int], with_hidden: bool = False) -> dict[int, Row]:
        select = self._all_turns if with_hidden else self._turns
        return {row.n: row for row in select(f"t.n IN ({_listed(numbers)})")}

    def by_key(self, low: int, high: int) -> list[Row]:
        """The turns that have or had a key in this range, rewound ones too."""
        former = "t.n IN (SELECT turn FROM former_keys WHERE exact AND key BETWEEN ? AND ?)"
        return self._all_turns("t.key BETWEEN ? AND ?", low, high) + self._all_turns(former, low, high)

    def nearest_to_key(self, low: int, high: int) -> list[Row]:
        """For a key whose record is no longer read as a turn, the turn that is nearest to that record."""
        return self._all_turns("t.n IN (SELECT turn FROM former_keys WHERE key BETWEEN ? AND ?)", low, high)

    def latest(self, transcript: int, since: float, until: float, limit: int) -> list[Row]:
        clause = "t.n BETWEEN ? AND ? AND t.time BETWEEN ? AND ? ORDER BY t.n DESC LIMIT ?"
        return self._turns(clause, *rows_of(transcript), since, until, limit)

    def users_turns(self, transcript: int, since: float, until: float, limit: int) -> list[Row]:
        clause = f"t.n BETWEEN ? AND ? AND t.n >> 4 & 3 = {USER} AND t.time BETWEEN ? AND ? ORDER BY t.n LIMIT ?"
        return self._turns(clause, *rows_of(transcript), since, until, limit)

    def main_transcripts(self) -> list[tuple[int, str]]:
        """Each with its session, the latest first."""
        return self.rows("SELECT n, session FROM transcripts WHERE name = 'main' AND turns ORDER BY last DESC, n DESC")

    def persons_messages(self, transcript: int) -> list[Row]:
        """What a person said there and did not rewind. A long message is whole, under the key of its first piece."""
        found: list[Row] = []
        for row in self.users_turns(transcript, 0, float("inf"), -1):
            if row.kind not in USERS_WORDS or row.scripted:
                continue
            if not row.piece:
                found.append(row)
            elif found and found[-1].start == row.start:
                found[-1].text += f"\n{row.text}"
        return found

    def commands_and_edits(self, words: Sequence[str]) -> list[Row]:
        """Every edit, and the commands that hold one of the words, in their order."""
        holding = " OR ".join(["instr(t.text, ?)"] * len(words))
        return self._all_turns(f"t.kind = 'edit' OR (t.kind = 'command' AND ({holding})) ORDER BY t.n", *words)

    def beside(self, turn: Row, reach: int) -> list[Row]:
        """A turn between its neighbours. Only a rewound turn has rewound neighbours."""
        select = self._all_turns if turn.undone else self._turns
        first, last = rows_of(turn.n >> TRANSCRIPT_SHIFT)
        before = select("t.n >= ? AND t.n < ? ORDER BY t.n DESC LIMIT ?", first, turn.n, reach)
        after = select("t.n > ? AND t.n <= ? ORDER BY t.n LIMIT ?", turn.n, last, reach)
        return [*reversed(before), turn, *after]

    def containing(self, text: str, newest: int) -> list[int]:
        """Those of the last indexed turns that hold this very text, whatever its case. It reads each of them."""
        sql = "SELECT n FROM (SELECT n, text FROM turns ORDER BY n DESC LIMIT ?) WHERE instr(lower(text), lower(?))"
        return [n for (n,) in self.rows(sql, (newest, text))]
