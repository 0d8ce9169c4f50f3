"""Reading what earlier releases stored: ledgers, spool files and the wording of fixes. These never change."""

from __future__ import annotations

from typing import Any

from hippo.base.lean import dumps, loads
from hippo.shell.output import FAILED, UNKNOWN
from hippo.text import clip
from hippo.text.dates import moment_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.sessions import Visit
    from hippo.store.writes import LedgerWrite, Write


def upgraded(old: Any) -> Any:
    """It is marked to be made again from its transcript, unless that would bring back what the user took out."""
    return _from_format_2(old) if "format" in old else _from_format_1(old)


def _blank_ledger() -> Any:
    """Of format 3."""
    return {
        "offset": 0,
        "checksum": "",
        "reader": None,
        "reread": False,
        "floor": 0,
        "erased": [],
        "learned_to": 0,
        "credited": [],
        "format": 3,
        "whole": False,
        "compactions": 0,
        "boundaries": {},
        "time": "",
        "cwd": "",
        "branch": "",
        "goal": "",
        "task": "",
        "plan": None,
        "question": "",
        "answered": True,
        "found": [],
        "finding": "",
        "closing": "",
        "by_person": False,
        "title": "",
        "is_named": False,
        "passes": {},
        "said": [],
        "dropped": 0,
        "prompts": 0,
        "scripted": False,
        "private": False,
        "commits": {},
        "pulls": {},
        "files": {},
        "skills": {},
        "tasks": {},
        "checks": {},
        "unresolved": [],
        "waiting": [],
        "undone": [],
        "story": {
            "started": 0.0,
            "first_turn": "",
            "exchange": 0,
            "edits": 0,
            "first_edit": 0,
            "last_edit": 0.0,
            "last_commit": 0.0,
            "last_task_change": 0.0,
            "steps": 0,
            "reports": [],
            "reported": True,
            "done": [],
            "request": "",
            "is_answered": True,
            "days": [],
        },
    }


def _from_format_2(old: Any) -> Any:
    blank = _blank_ledger()
    ledger: Any = {name: old.get(name, default) for name, default in blank.items()}
    ledger["format"] = blank["format"]
    ledger["reread"] = bool(old["erased"]) or "[purged]" not in dumps(old)
    ledger["by_person"] = not old["scripted"]
    ledger["story"] = {**blank["story"], **old["story"]}
    ledger["story"]["reports"] = [{"request": "", **report} for report in old["story"]["reports"]]
    if old["plan"]:
        ledger["plan"] = {"time": 0.0, **old["plan"]}
    return ledger


def _from_format_1(old: Any) -> Any:
    ledger = _blank_ledger()
    for name in ("offset", "credited", "private", "boundaries", "time", "cwd", "branch", "dropped", "answered"):
        ledger[name] = old[name]
    for part in ("goal", "task", "question"):
        ledger[part] = old[part]
    ledger["by_person"] = True
    ledger["checksum"] = old["seal"]
    ledger["compactions"] = old["stretch"]
    ledger["prompts"] = old["count"]
    ledger["learned_to"] = old["offset"]
    ledger["reread"] = "[purged]" not in dumps(old)
    if not (old["time"] or old["count"]):  # `hippo checkpoint delete` emptied it
        ledger["floor"] = old["offset"]
    if old["plan"]:
        ledger["plan"] = {"gist": old["plan"], "steps": [], "text": "", "offset": 0, "time": 0.0}
    _take_messages(ledger, old)
    _take_work(ledger, old)
    return ledger


def _take_messages(ledger: Any, old: Any) -> None:
    for said in old["said"]:
        ledger["said"].append(
            {
                "offset": 0,
                "compactions": said["stretch"],
                "kind": said["kind"],
                "short": said["short"],
                "long": said.get("long", ""),
                "is_request": "assent" not in said,
                "turn": "",
                "time": moment_of(old["time"]),
                "branch": old["branch"],
            }
        )


def _take_work(ledger: Any, old: Any) -> None:
    time = moment_of(old["time"])
    for name, (subject, compactions) in old["commits"].items():
        ledger["commits"][name] = {"offset": 0, "compactions": compactions, "subject": subject}
    for part in ("pulls", "skills"):
        ledger[part] = {name: {"offset": 0, "compactions": count} for name, count in old[part].items()}
    for path, count in old["files"].items():
        inside = path.removeprefix(old["cwd"] + "/").removeprefix(old["cwd"] + "\\") if old["cwd"] else path
        ledger["files"][inside.replace("\\", "/")] = {"offset": 0, "compactions": count}
    for name, (text, status) in old["tasks"].items():
        ledger["tasks"][name] = {"text": text, "status": status, "offset": 0}
    for kind, (command, line) in old["checks"].items():
        # Format 1 took a run for passed whenever it saw no error, which is no evidence.
        ledger["checks"][kind] = {"command": command, "status": FAILED if line else UNKNOWN, "line": line, "time": time}
    for tools, (command, line, age) in old["unresolved"].items():
        ledger["unresolved"].append(
            {
                "command": command,
                "status": FAILED,
                "line": line,
                "time": time,
                "tools": tools.split("\n"),
                "check": "",
                "mentions": "",
                "conflict": False,
                "age": age,
            }
        )
    ledger["waiting"] = [{**failure, "time": time} for failure in old["waiting"]]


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


def is_worded_as_released(text: str, fix: Any, before: str, after: str, line: str) -> bool:
    """Whether 0.1.0 would have put a fix so. `before`, `after` and `line` are its parts, as a lesson quotes them."""
    if fix.get("mender"):
        mend = f"`{fix['first']}`" if fix.get("first") else after
        return text == f"When {before} fails on formatting or other fixable findings, {mend} mends them."
    if fix.get("folder"):
        ending = f" {_in_folder(fix['folder'])}."
    elif fix.get("first", "").startswith("cd "):
        ending = f"Run it {_in_folder(fix['first'][3:])}."
    elif fix.get("first"):
        ending = f"Run `{fix['first']}` first."
    else:
        ending = f": {after} works."
    return text.startswith(f'{before} fails with "{clip(line, 140)}". ') and text.endswith(ending)


def _in_folder(folder: str) -> str:
    return "in the project's root" if folder == "." else f"in `{folder}`"
