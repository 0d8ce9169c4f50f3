"""The writes that a hook gathers for `sessions.spool`. All are JSON. Only type checkers import this module."""

from __future__ import annotations

from typing import Any, Literal, TypedDict, Union

from hippo.store.events import Detail
from hippo.store.sessions import ContextChange, Visit


class VisitWrite(TypedDict):
    kind: Literal["visit"]
    visit: Visit


class ContextWrite(TypedDict):
    kind: Literal["context"]
    session: str
    agent: str
    change: ContextChange


class MetaWrite(TypedDict):
    kind: Literal["meta"]
    key: str
    value: str | float | None


class EventWrite(TypedDict):
    kind: Literal["event"]
    time: float
    event: str
    session: str
    memory: str
    detail: Detail


class DayWrite(TypedDict):
    """A prompt came on this date."""

    kind: Literal["day"]
    date: str


class FailureWrite(TypedDict):
    kind: Literal["failure"]
    time: float
    session: str
    tool: str
    command: str
    line: str
    lesson: str | None  # None unless it was answered


class LedgerWrite(TypedDict):
    """A ledger that has read more of its transcript, with what those lines showed."""

    kind: Literal["ledger"]
    name: str
    from_offset: int
    ledger: Any  # a `sessions.records.Ledger`
    findings: list[Any]  # each a `fixes.attempts.Finding`
    forked_from: str


class LessonsWrite(TypedDict):
    kind: Literal["lessons"]
    time: float
    source: str
    texts: list[str]


class CaughtUpWrite(TypedDict):
    """The messages of a catch-up page."""

    kind: Literal["caught_up"]
    digests: list[str]


Write = Union[
    CaughtUpWrite, VisitWrite, ContextWrite, MetaWrite, EventWrite, DayWrite, FailureWrite, LedgerWrite, LessonsWrite
]
