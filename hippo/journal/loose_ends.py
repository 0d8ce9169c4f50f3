"""What a session left open. Only what has a mechanical trace is listed, because only that can be seen to close."""

from __future__ import annotations

from hippo.sessions.handover import message_of
from hippo.sessions.ledger import text_of
from hippo.shell.checks import runs_again
from hippo.shell.output import FAILED, is_misuse
from hippo.shell.parsing import working_steps
from hippo.text import clip, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.records import OpenItem, OpenKind
    from hippo.sessions.records import Ledger, Run, Working


def item(kind: OpenKind, text: str, command: str = "", time: float = 0.0) -> OpenItem:
    return {"kind": kind, "text": shorten(text, 30)[:400], "command": command, "time": time}


def passed_since(passes: dict[str, float], command: str, time: float) -> bool:
    return any(when >= time and runs_again(passed, command) for passed, when in passes.items())


def _ran_on_other_code(command: str) -> bool:
    """It changed files for the run, as when an agent makes sure that a test can fail."""
    return "<<" in command or any(words[:2] in (["git", "stash"], ["sed", "-i"]) for words in working_steps(command))


def _failing(ledger: Ledger, last_commit: float) -> list[OpenItem]:
    """A check whose last run failed, or one that failed with no edit since. A merge that was left half done."""
    last_edit = ledger["story"]["last_edit"]
    runs: list[Run] = [run for run in ledger["checks"].values() if run["status"] == FAILED]
    for failure in ledger["unresolved"]:
        if (failure["check"] or failure["conflict"]) and failure["time"] >= last_edit:
            runs.append(failure)
    items: dict[str, OpenItem] = {}
    for run in runs:
        if is_misuse(run["line"]):
            continue  # the command was wrong, which says nothing of the code
        if passed_since(ledger["passes"], run["command"], run["time"] + 0.001):
            continue
        if run["time"] < last_commit or _ran_on_other_code(run["command"]):
            continue  # the run tells nothing of the code as it was left
        since = " (not run again after the last edit)" if run["time"] < last_edit else ""
        text = f"`{clip(run['command'], 80)}`{since}: {clip(message_of(run), 140)}".removesuffix(": ")
        items.setdefault(run["line"] or run["command"], item("check", text, run["command"], run["time"]))
    return list(items.values())


def _was_cut_short(ledger: Ledger) -> bool:
    story = ledger["story"]
    if not story["reported"]:
        return True
    if not story["reports"]:
        return bool(story["started"] and story["steps"])
    unanswered = story["reports"][-1]["exchange"] < story["exchange"] and not ledger["answered"]
    return unanswered and bool(ledger["said"]) and text_of(ledger["said"][-1]) == ledger["task"]


def left_open(ledger: Ledger, working: Working | None, aside: bool, last_commit: float) -> list[OpenItem]:
    """`last_commit` is the time of the session's last, or its subagents'."""
    story = ledger["story"]
    is_list_abandoned = 0 < story["last_task_change"] < last_commit and story["reported"]  # the work went on without it
    items = [] if is_list_abandoned else [item("task", task["text"]) for task in ledger["tasks"].values()]
    items += _failing(ledger, last_commit)
    last_message = ledger["said"][-1]["time"] if ledger["said"] else 0.0
    if working and working["next_step"] and working.get("time", working["saved"]) >= last_message:
        items.append(item("next step", working["next_step"]))
    if ledger["task"] and not (items or aside or ledger["question"]) and _was_cut_short(ledger):
        items.append(item("interrupted", ledger["task"]))
    return items
