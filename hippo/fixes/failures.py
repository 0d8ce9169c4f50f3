"""The failure log: one row for each fingerprint, however often it repeats."""

from __future__ import annotations

from hippo.base.lean import dumps, loads
from hippo.shell import error_lines
from hippo.store import events
from hippo.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from hippo.fixes.fixes import Fix
    from hippo.store import Store
    from hippo.store.workspace import Workspace
    from hippo.store.writes import FailureWrite

    class Failure(TypedDict):
        fingerprint: str
        tool: str
        command: str
        line: str
        first: float
        last: float
        count: int
        sessions: list[str]
        answered: int
        lesson: str  # the id of the memory that answers it
        fix: Fix | None  # one that was seen to work once, but is not yet a lesson


_COLUMNS = ("fingerprint", "tool", "command", "line", "first", "last", "count", "sessions", "answered", "lesson", "fix")


def _select(store: Store, clause: str, *given: Any) -> list[Failure]:
    found: list[Any] = [dict(zip(_COLUMNS, row)) for row in store.rows(f"SELECT * FROM failures {clause}", given)]
    return [row | {"sessions": loads(row["sessions"]), "fix": loads(row["fix"])} for row in found]


def get(store: Store, fingerprint: str) -> Failure | None:
    return next(iter(_select(store, "WHERE fingerprint = ?", fingerprint)), None)


def with_unconfirmed_fix(store: Store, programs: list[str] | None = None) -> list[Failure]:
    """Those with a fix that is no lesson yet, the latest first; with `programs`, only the fixes for these."""
    if programs is None:
        return _select(store, "WHERE lesson = '' AND fix != 'null' ORDER BY last DESC")
    fields = [dumps({"program": program})[1:-1] for program in programs]
    any_of = " OR ".join("instr(fix, ?)" for _ in fields)
    return _select(store, f"WHERE lesson = '' AND fix != 'null' AND ({any_of}) ORDER BY last DESC LIMIT 50", *fields)


def sessions_answered_by(store: Store, lesson: str) -> set[str]:
    """Those that met a failure for which this is the lesson."""
    return {name for failure in _select(store, "WHERE lesson = ?", lesson) for name in failure["sessions"]}


def listed(store: Store, limit: int, least: int = 1) -> list[Failure]:
    return _select(store, "WHERE count >= ? ORDER BY last DESC LIMIT ?", least, limit)


def totals(store: Store) -> dict[str, int]:
    sql = "SELECT count(*), total(count), total(count > 1), total(answered) FROM failures"
    return dict(zip(("distinct", "seen", "repeating", "answered"), map(int, store.rows(sql)[0])))


def new(fingerprint: str, tool: str, command: str, line: str, now: float) -> Failure:
    return {
        "fingerprint": fingerprint,
        "tool": tool,
        "command": command,
        "line": line,
        "first": now,
        "last": now,
        "count": 0,
        "sessions": [],
        "answered": 0,
        "lesson": "",
        "fix": None,
    }


def save(store: Store, failure: Failure) -> None:
    packed = {**failure, "sessions": dumps(failure["sessions"][-20:]), "fix": dumps(failure["fix"])}
    marks = ", ".join("?" * len(_COLUMNS))
    store.db.execute(f"INSERT OR REPLACE INTO failures VALUES ({marks})", [packed[name] for name in _COLUMNS])


def forget_session(store: Store, session: str) -> None:
    """A failure that other sessions met too stays. If its words may be this session's, only what all share is kept."""
    from hippo.shell.error_lines import signature

    last_met = "SELECT session FROM events WHERE kind = 'failed' AND instr(detail, ?) ORDER BY time DESC LIMIT 1"
    for failure in _select(store, "WHERE instr(sessions, ?)", dumps(session)):
        others = [name for name in failure["sessions"] if name != session]
        if not others:
            store.db.execute("DELETE FROM failures WHERE fingerprint = ?", (failure["fingerprint"],))
            continue
        if store.value(last_met, (failure["fingerprint"],)) not in others:
            failure["command"] = failure["command"].partition(" ")[0]
            failure["line"] = signature(failure["line"])
        failure["fix"] = None  # it does not say who found it
        failure["count"] = max(len(others), failure["count"] - 1)
        failure["sessions"] = others
        save(store, failure)


def entry_for(ws: Workspace, tool: str, command: str, line: str, time: float) -> Failure:
    key = error_lines.fingerprint(tool, command, line)
    return get(ws.store, key) or new(key, tool, clip(command, 500), line, time)


def log_failure(ws: Workspace, failure: FailureWrite) -> None:
    """Count a failure, at the time when it happened."""
    entry = entry_for(ws, failure["tool"], failure["command"], failure["line"], failure["time"])
    if failure["time"] >= entry["last"]:
        entry["last"] = failure["time"]
        entry["command"] = clip(failure["command"], 500)
        entry["line"] = failure["line"]
    entry["first"] = min(entry["first"], failure["time"])
    entry["count"] += 1
    entry["sessions"] = list(dict.fromkeys([*entry["sessions"], failure["session"]]))
    why = "no fix is known"
    if failure["lesson"] is not None:
        why = "answered"
        entry["answered"] += 1
        entry["lesson"] = failure["lesson"] or entry["lesson"]
    save(ws.store, entry)
    events.add(ws.store, failure["time"], "failed", failure["session"], fingerprint=entry["fingerprint"], why=why)
