"""Finding the turn at which something happened, from its session and its time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo.dashboard.views.viewer import Viewer
from hippo.history.hits import hit_of
from hippo.history.lookup import look_up
from hippo.history.rows import Row
from hippo.memories import Memory
from hippo.shell.output import FAILED, NOT_RUN

if TYPE_CHECKING:
    from hippo.history.history_db import History
    from hippo.history.hits import TurnHit

_HOUR = 3600
_MOST_TURNS = 50
_SLACK = 1.0  # seconds by which a hook's time and its record's may differ


def _turns(ws: Viewer, session: str, since: float, until: float) -> list[Row]:
    """The last ones of a period, in a session and in each of its subagents."""

    def find(index: History) -> list[Row]:
        transcripts = index.sessions_from(session).get(session, ())
        return [row for transcript in transcripts for row in index.latest(transcript, since, until, _MOST_TURNS)]

    return look_up(ws, find) or []


def _nearest(rows: list[Row], time: float) -> TurnHit | None:
    return hit_of(min(rows, key=lambda row: abs(row.time - time))) if rows else None


def turn_at(ws: Viewer, session: str, time: float) -> TurnHit | None:
    """None if the index does not reach that time yet."""
    if not _turns(ws, session, time - _SLACK, float("inf")):
        return None
    return _nearest(_turns(ws, session, time - _HOUR, time + 10 * _SLACK), time)


def refused_call(ws: Viewer, session: str, time: float) -> TurnHit | None:
    """A refused edit is no turn, so it gets the nearest one."""
    near = _turns(ws, session, time - _SLACK, time + 5 * _SLACK)
    return _nearest([row for row in near if row.status == NOT_RUN], time) or turn_at(ws, session, time)


def failure_behind(ws: Viewer, lesson: Memory) -> TurnHit | None:
    """A learned fix is dated by the command that worked. This is the one that had failed before it."""
    if lesson.source != "failure":
        return None
    worked = lesson.origin.time
    before = _turns(ws, lesson.origin.session, 0, worked + 0.001)
    return _nearest([row for row in before if row.status == FAILED], worked)
