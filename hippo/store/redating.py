"""The dates of the failure log, for correcting them."""

from __future__ import annotations

from typing import NamedTuple

from hippo.runtime.lean import loads
from hippo.store.database import Store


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
