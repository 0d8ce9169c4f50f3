"""Finding what an earlier session said of a rare error that it went on to mend by editing. The failure hook uses it."""

from __future__ import annotations

from hippo.base.lean import sqlite
from hippo.history import history_db
from hippo.history.history_db import History
from hippo.shell.error_lines import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.rows import Row
    from hippo.memories.injection import Injection
    from hippo.store.workspace import Workspace

_MOST_SESSIONS = 3  # an error that more have met is an everyday one, with a different cause each time
_MOST_FAILURES = 30
_REACH = 80  # turns after a failure, within which it is explained and mended


def earlier_command(ws: Workspace, line: str) -> str:
    """The command that last failed with this error; empty if none did."""
    from hippo.history.lookup import look_up
    from hippo.journal.explained import command_of

    rows = look_up(ws, lambda index: index.failing_so(signature(line), 1))
    return command_of(rows[0]) if rows else ""


def explain(injection: Injection, command: str, line: str) -> None:
    """It says nothing for most failures, and nothing twice in one context."""
    ws = injection.ws
    if not history_db.exists(ws.project.folder):
        return
    try:
        with History(ws.project.folder) as index:
            failures = index.failing_so(signature(line), _MOST_FAILURES)
            earlier = [row for row in failures if row.session != injection.session.id]
            if len({row.session for row in earlier}) > _MOST_SESSIONS:
                return
            stretches = [(row, index.following(row, _REACH)) for row in earlier[:5]]
    except sqlite.DatabaseError:
        return  # the worker builds a new index
    if stretches:
        _say_the_best(injection, stretches, command, line)


def _say_the_best(injection: Injection, stretches: list[tuple[Row, list[Row]]], command: str, line: str) -> None:
    from hippo.journal.explained import explanation_in, worded
    from hippo.journal.retired import what_stands

    for failure, after in stretches:
        found = explanation_in(failure, after, command, line)
        if not found:
            continue
        mark = f"explained:{found.reply.key:x}"
        if mark not in injection.window.shown and what_stands(injection.ws, found.text) == found.text:
            injection.window.add([mark])
            injection.say(worded(found), "an earlier session explained the error")
        return
