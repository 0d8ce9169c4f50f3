"""Reading a ledger of an earlier format, from an old store, backup or spool file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from hippo.model.commands.outcome import FAILED, UNKNOWN
from hippo.model.sessions.ledger import empty
from hippo.runtime.lean import dumps
from hippo.words.dates import moment_of

if TYPE_CHECKING:
    from hippo.model.sessions.records import Ledger


def upgraded(old: Any) -> Ledger:
    """It is marked to be made again from its transcript, unless that would bring back what the user took out."""
    return _from_format_2(old) if "format" in old else _from_format_1(old)


def _from_format_2(old: Any) -> Ledger:
    blank = empty()
    ledger: Any = {name: old.get(name, default) for name, default in blank.items()}
    ledger["format"] = blank["format"]
    ledger["reread"] = bool(old["erased"]) or "[purged]" not in dumps(old)
    ledger["by_person"] = not old["scripted"]
    ledger["story"] = {**blank["story"], **old["story"]}
    ledger["story"]["reports"] = [{"request": "", **report} for report in old["story"]["reports"]]
    if old["plan"]:
        ledger["plan"] = {"time": 0.0, **old["plan"]}
    return cast("Ledger", ledger)


def _from_format_1(old: Any) -> Ledger:
    ledger = empty()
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


def _take_messages(ledger: Ledger, old: Any) -> None:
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


def _take_work(ledger: Ledger, old: Any) -> None:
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
    ledger["waiting"] = [{**failure, "time": time} for failure in old["waiting"]]  # type: ignore[typeddict-item]
