"""The questions that `why` asks: which turns made a commit or a pull request, and which memories are about it."""

from __future__ import annotations

from hippo.history.rows import TRANSCRIPT_SHIFT, rows_of
from hippo.memories import memory_table
from hippo.project.commit_messages import SHORT_HASH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.history.history_db import History
    from hippo.history.rows import Row
    from hippo.memories import Memory
    from hippo.store import Store

_MOST = 400  # names in one query, and turns from one


def _turns(index: History, column: str, values: Sequence[str]) -> list[Row]:
    values = values[:_MOST]
    sql = f"SELECT turn FROM commits WHERE {column} IN ({','.join('?' * len(values))}) ORDER BY turn DESC LIMIT {_MOST}"
    return list(index.by_numbers(n for (n,) in index.rows(sql, values)).values())


def committing(index: History, hashes: Sequence[str]) -> list[Row]:
    """The commands that made the commits with these seven-character hashes."""
    return _turns(index, "hash", hashes)


def committing_as(index: History, subjects: Sequence[str]) -> list[Row]:
    return _turns(index, "subject", subjects)


def previous_commit(index: History, turn: Row) -> int:
    """The number of the last turn before this one in its transcript that made a commit; 0 if there is none."""
    sql = "SELECT max(turn) FROM commits WHERE turn >= ? AND turn < ?"
    return index.rows(sql, (rows_of(turn.n >> TRANSCRIPT_SHIFT)[0], turn.n))[0][0] or 0


def opening_pull_request(index: History, number: str) -> list[Row]:
    found = index.by_numbers(index.matching([["pull"], [number]], None, _MOST)).values()
    return [row for row in found if any(word.endswith(f"/pull/{number}") for word in row.text.split())]


def main_turn_at(index: History, session: str, time: float) -> int:
    """The number of the last turn that a session's main transcript had by then; 0 if there is none."""
    for (transcript,) in index.rows("SELECT n FROM transcripts WHERE session = ? AND name = 'main'", (session,)):
        sql = "SELECT max(n) FROM turns WHERE n BETWEEN ? AND ? AND time <= ?"
        return index.rows(sql, (*rows_of(transcript), time))[0][0] or 0
    return 0


def memories_naming(store: Store, paths: Sequence[str], hashes: Sequence[str]) -> list[Memory]:
    """The live memories whose text has one of these paths, or that were learned from one of these commits."""
    found: list[Memory] = []
    for path in paths:
        if "/" in path or "." in path.strip("."):  # a bare "docs" is also a word
            holding = memory_table.select(
                store, "WHERE status = 'live' AND instr(text, ?) ORDER BY n DESC LIMIT 50", (path,)
            )
            found += [
                memory for memory in holding if path in (word.strip("`'\"(),.:;") for word in memory.text.split())
            ]
    if hashes:
        learned = memory_table.select(store, "WHERE status = 'live' AND source = 'git'")
        found += [memory for memory in learned if memory.origin.commit[:SHORT_HASH] in hashes]
    return found
