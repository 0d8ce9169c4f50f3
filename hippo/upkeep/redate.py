"""Correcting, once, the dates of what 0.1.0 learned: it recorded when it read a thing, not when the thing happened."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from hippo.archive.opening import archive_of
from hippo.base.lean import loads
from hippo.history import history_db
from hippo.history import index as indexing
from hippo.history.history_db import History
from hippo.history.rows import MOST_TURNS, Row
from hippo.memories import Memory, memory_table
from hippo.shell.output import FAILED
from hippo.store import Store
from hippo.store.workspace import Workspace
from hippo.text import one_line
from hippo.text.terms import terms

_DONE = "learned:dates"
_TOLERANCE = 600  # seconds; a hook reads a turn soon after it is written, and that date is right
_COMPARED = 200  # characters of a command or a line, since the log and the index cut them differently


class LoggedFailure(NamedTuple):
    fingerprint: str
    command: str
    line: str
    first: float
    last: float
    lesson: str
    sessions: list[str]


def logged_failures(store: Store) -> list[LoggedFailure]:
    rows = store.rows("SELECT fingerprint, command, line, first, last, lesson, sessions FROM failures")
    return [
        LoggedFailure(fingerprint, command, line, first, last, lesson, loads(sessions))
        for fingerprint, command, line, first, last, lesson, sessions in rows
    ]


def set_dates(store: Store, fingerprint: str, first: float, last: float) -> None:
    store.db.execute("UPDATE failures SET first = ?, last = ? WHERE fingerprint = ?", (first, last, fingerprint))


def redate(ws: Workspace) -> dict[str, int]:
    """A date only ever moves earlier, and only to that of a turn in history. It waits for a current index."""
    store = ws.store
    if store.meta.get(_DONE) or not history_db.exists(store.folder) or not indexing.is_current(ws, archive_of(ws)):
        return {}
    dates: dict[str, tuple[float, float]] = {}  # first and last, by fingerprint
    learned: dict[str, float] = {}  # by memory
    with History(store.folder) as index:
        evidence = _Evidence(index)
        for failure in logged_failures(store):
            runs = evidence.runs_of(failure)
            if runs:
                dates[failure.fingerprint] = _first_and_last(failure, runs)
            lesson = memory_table.get(store, failure.lesson) if failure.lesson else None
            if lesson and lesson.source == "failure":
                taught_by = [run for run in runs if run.session == lesson.session]
                if taught_by:
                    learned[lesson.id] = index.next_run(taught_by[0]) or taught_by[0].time
        for memory in memory_table.every(store):
            if memory.source == "transcript" and memory.session and (said := evidence.when_said(memory)):
                learned[memory.id] = said
    with store.write():
        for fingerprint, (first, last) in dates.items():
            set_dates(store, fingerprint, first, last)
        for memory in memory_table.by_ids(store, learned):
            if learned[memory.id] < memory.created - _TOLERANCE:
                _move(memory, learned[memory.id])
                memory_table.update(store, memory, mirror=not memory.shared)  # an upgrade must not dirty git
        store.set(_DONE, 1)
    return {}


def _first_and_last(failure: LoggedFailure, runs: list[Row]) -> tuple[float, float]:
    """The last time stays if it also failed in a session that history does not have."""
    first = min(failure.first, runs[0].time)
    if set(failure.sessions) <= {run.session for run in runs}:
        return first, min(failure.last, runs[-1].time)
    return first, failure.last


def _move(memory: Memory, moment: float) -> None:
    if abs(memory.valid_from - memory.created) < 1:  # or somebody has set it
        memory.valid_from = moment
    memory.created = moment
    memory.origin.time = moment


def _start(text: str) -> str:
    return one_line(text)[:_COMPARED].rstrip("…")


class _Evidence:
    def __init__(self, index: History) -> None:
        self._index = index
        self._failed_in = lru_cache(maxsize=200)(index.failed_in)

    def _transcripts(self, session: str) -> list[int]:
        return self._index.sessions_from(session).get(session, [])

    def runs_of(self, failure: LoggedFailure) -> list[Row]:
        """Oldest first. The log names only the last command, so a run counts if it has the line or is that command."""
        line = _start(failure.line)
        command = "$ " + _start(failure.command)
        runs = []
        for session in failure.sessions:
            rows = [row for transcript in self._transcripts(session) for row in self._failed_in(transcript)]
            with_line = [row for row in rows if line and line in one_line(row.text)]
            with_command = [row for row in rows if row.status == FAILED and one_line(row.text).startswith(command)]
            runs += [row for row in with_line if row in with_command] or with_command or with_line
        return sorted(runs, key=lambda row: row.time)

    def when_said(self, rule: Memory) -> float:
        """The time of the user's first turn in its session that has all its words; 0 if none has."""
        wanted = set(terms(rule.text))
        for transcript in self._transcripts(rule.session) if wanted else ():
            for row in self._index.users_turns(transcript, 0, rule.created, MOST_TURNS):
                if wanted <= set(terms(row.text)):
                    return row.time
        return 0.0
