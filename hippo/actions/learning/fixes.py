"""Turning what a session showed into records: failures into the log, fixes into lessons, outcomes into strength."""

from __future__ import annotations

from hippo.model.commands import failures as reading
from hippo.model.memories.memory import BAD, Memory
from hippo.model.memories.origin import Origin
from hippo.store import events, failures, memories
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.actions.workspace import Workspace
    from hippo.actions.writes import FailureWrite
    from hippo.model.commands.attempts import Finding
    from hippo.model.commands.fixes import Fix
    from hippo.model.sessions.records import Ledger
    from hippo.store.failures import Failure


def keep(ws: Workspace, drafts: list[Memory]) -> list[Memory]:
    """Put automatic drafts through the write path, and return those that it stored."""
    from hippo.actions.memories.remember import STORED, remember_all

    return [written.memory for written in remember_all(ws, drafts) if written.outcome == STORED]


def _entry(ws: Workspace, tool: str, command: str, line: str, time: float) -> Failure:
    key = reading.fingerprint(tool, command, line)
    return failures.get(ws.store, key) or failures.new(key, tool, clip(command, 500), line, time)


def log_failure(ws: Workspace, failure: FailureWrite) -> None:
    """Count a failure, at the time when it happened."""
    entry = _entry(ws, failure["tool"], failure["command"], failure["line"], failure["time"])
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
    failures.save(ws.store, entry)
    events.add(ws.store, failure["time"], "failed", failure["session"], fingerprint=entry["fingerprint"], why=why)


def learn_from(ws: Workspace, session: str, ledger: Ledger, findings: list[Finding]) -> None:
    from hippo.model.commands.attempts import FAILED_AGAIN, HIDDEN

    for finding in findings:
        failure = finding["failure"]
        failure["time"] = min(failure["time"] or ws.now, ws.now)
        finding["time"] = min(finding["time"] or ws.now, ws.now)
        if finding["kind"] == HIDDEN:
            log_failure(
                ws,
                {
                    "kind": "failure",
                    "time": failure["time"],
                    "session": session,
                    "tool": "Bash",
                    "command": failure["command"],
                    "line": failure["line"],
                    "lesson": None,
                },
            )
        elif finding["kind"] == FAILED_AGAIN:
            _failed_again(ws, session, ledger, finding)
        elif finding["fix"] and ws.settings["learn"]:
            _fixed(ws, session, ledger, finding, finding["fix"])


def lessons_for(ws: Workspace, command: str) -> list[Memory]:
    """The lessons, of any status, that carry a fix for one of this command's programs."""
    from hippo.model.commands import fixes

    found = (m for store in ws.stores() for cue in fixes.cues(command) for m in memories.by_cue(store, cue))
    return [memory for memory in found if fixes.is_fix(memory.data.get("fix"))]


def _portable(ws: Workspace, ledger: Ledger, value: Any) -> Any:
    """A lesson may be shared, so it names no folder of this machine."""
    from hippo.project import user_home

    if isinstance(value, list):
        return [_portable(ws, ledger, item) for item in value]
    if isinstance(value, str):
        for folder, name in ((ledger["cwd"], "."), (ws.project.root, "."), (user_home(), "~")):
            value = value.replace(folder, name) if len(folder) > 4 else value
    return value


def _fixed(ws: Workspace, session: str, ledger: Ledger, finding: Finding, fix: Fix) -> None:
    from hippo.model.commands import fixes

    failure = finding["failure"]
    turn = finding["turn"]
    entry = _entry(ws, "Bash", failure["command"], failure["line"], failure["time"])
    entry["count"] = entry["count"] or 1
    entry["sessions"] = entry["sessions"] or [session]
    earlier = entry["fix"] or {}
    same = fixes.identity(fix)
    lessons = lessons_for(ws, failure["command"])
    known = [memory for memory in lessons if fixes.identity(memory.data["fix"]) == same]
    asked = (failure["command"], failure["line"], failure["formatting"])
    answered = any(
        (m.successor or (m.live and not m.marked_bad)) and fixes.step_for(m.data["fix"], *asked) for m in lessons
    )
    repeated = earlier.get("session", session) != session and all(
        earlier.get(n) == fix.get(n) for n in ("after", "first")
    )
    if turn and turn in earlier.get("turns", ()):
        return  # a resumed or forked session's copy of a turn is no new evidence
    entry["fix"] = fix | {"session": session, "turns": [*earlier.get("turns", ())[-30:], turn]}
    if known:
        entry["lesson"] = known[-1].id
        _credit(ws, session, ledger, known[-1], good=True)
    elif (finding["sure"] or repeated) and not answered:
        portable = {name: _portable(ws, ledger, value) for name, value in fix.items()}
        draft = Memory(fixes.lesson_text(portable), "failure", kind="lesson", cue=fixes.CUE + fix["program"])
        draft.data = {"fix": portable}
        draft.session = session
        draft.origin = Origin(
            session=session, turns=(turn,) if turn else (), time=finding["time"], branch=finding["branch"]
        )
        if stored := keep(ws, [draft]):
            entry["lesson"] = stored[0].id
        else:
            entry["fix"] = None
    failures.save(ws.store, entry)


def _credit(ws: Workspace, session: str, ledger: Ledger, lesson: Memory, good: bool) -> None:
    """One verdict of each kind a session, so that `good` counts the other sessions that confirm a lesson."""
    mark = f"{'+' if good else '-'}{lesson.id}"
    if lesson.retired or lesson.scope != "project" or mark in ledger["credited"]:
        return
    if good and lesson.marked_bad and lesson.mark == BAD:
        return  # a command that passes does not overrule a person
    ledger["credited"] = [*ledger["credited"][-50:], mark]
    own = good and lesson.session == session
    if good and not lesson.live:
        from hippo.actions.memories.status import wake

        wake(ws, ws.store, lesson)
    memories.reinforce(ws.store, lesson.id, uses=int(own), good=int(good and not own), bad=int(not good))
    events.add(ws.store, ws.now, "judged", session, lesson.id, why="its fix worked" if good else "its fix failed")


def _failed_again(ws: Workspace, session: str, ledger: Ledger, finding: Finding) -> None:
    from hippo.model.commands import fixes

    failure = finding["failure"]

    def was_tried(fix: Fix) -> bool:
        applies = fixes.step_for(fix, failure["command"], failure["line"], failure["formatting"])
        return bool(applies) and fixes.was_tried(fix, failure, finding["retry"])

    for lesson in lessons_for(ws, failure["command"]):
        if was_tried(lesson.data["fix"]):
            _credit(ws, session, ledger, lesson, good=False)
    entry = _entry(ws, "Bash", failure["command"], failure["line"], failure["time"])
    if entry["fix"] and not entry["lesson"] and was_tried(entry["fix"]):
        entry["fix"] = None
        failures.save(ws.store, entry)
