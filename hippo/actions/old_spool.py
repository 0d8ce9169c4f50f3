"""Reading a spool file of format 1, in which each write was a list: its name, then its arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from hippo.model.sessions.old_ledger import upgraded
from hippo.runtime.lean import loads

if TYPE_CHECKING:
    from hippo.actions.writes import LedgerWrite, Write
    from hippo.store.sessions import Visit


def upgraded_writes(old: list[list[Any]], time: float) -> list[Write]:
    """`time` is when the file was written."""
    writes: list[Write] = []
    for name, *given in old:
        if name == "session":
            writes += _session(*given[0])
        elif name == "meta":
            writes.append({"kind": "meta", "key": given[0], "value": given[1]})
        elif name == "day":
            writes.append({"kind": "day", "date": given[0]})
        elif name == "event":
            when, event, session, memory, detail = given
            writes.append(
                {"kind": "event", "time": when, "event": event, "session": session, "memory": memory, "detail": detail}
            )
        elif name == "failure":
            writes.append(_failure(time, *given))
        elif name == "followed":
            writes.append(_ledger(time, *given))
        else:
            writes.append({"kind": "lessons", "time": time, "source": given[0], "texts": given[1]})
    return writes


def _session(
    name: str, transcript: str, host: str, _started: float, touched: float, ended: float, prompts: int, context: str
) -> list[Write]:
    notes = loads(context)
    shown = notes.pop("shown", [])
    visit: Visit = {
        "session": name,
        "transcript": transcript,
        "host": host,
        "time": touched,
        "ended": bool(ended),
        "prompted": False,
        "prompts": prompts,
    }
    return [
        {"kind": "visit", "visit": visit},
        {"kind": "context", "session": name, "agent": "", "change": {"cleared": True, "shown": shown, "notes": notes}},
    ]


def _failure(time: float, session: str, tool: str, command: str, line: str, lesson: str | None = None) -> Write:
    return {
        "kind": "failure",
        "time": time,
        "session": session,
        "tool": tool,
        "command": command,
        "line": line,
        "lesson": lesson,
    }


def _ledger(time: float, name: str, from_offset: int, ledger: Any, taught: list[list[Any]]) -> LedgerWrite:
    write: LedgerWrite = {
        "kind": "ledger",
        "name": name,
        "from_offset": from_offset,
        "ledger": upgraded(ledger),
        "findings": [],
        "forked_from": "",
    }
    for kind, *given, turn in taught:
        if kind == "forked":
            write["forked_from"] = given[0]
            continue
        finding: Any = {"kind": kind, "turn": turn, "time": time, "branch": "", "retry": "", "fix": None, "sure": False}
        if kind == "hidden":
            finding["failure"] = {"command": given[0], "line": given[1], "time": time}
        elif kind == "fixed":
            finding.update(failure={**given[0], "time": time}, fix=given[1], sure=given[2])
        else:
            finding.update(failure={**given[0], "time": time}, retry=given[1])
        write["findings"].append(finding)
    return write
