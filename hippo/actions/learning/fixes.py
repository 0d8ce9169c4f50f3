"""Turning what a session showed into records: failures into the log, fixes into lessons, outcomes into strength."""

from __future__ import annotations

from hippo.model.commands import failures as reading
from hippo.model.memories.memory import Memory
from hippo.store import events, failures, memories, sessions
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.actions.workspace import Workspace
    from hippo.model.commands.fixes import Fix
    from hippo.model.sessions.ledger import Ledger


def make_write(ws: Workspace, name: str, *given: Any) -> None:
    """The deferred writes that are more than one row. They run inside `deferred`'s transaction."""
    if name == "failure":
        log_failure(ws, *given)
    elif name == "followed":
        _followed(ws, *given)
    else:
        keep(ws, [Memory(text, given[0], kind="lesson") for text in given[1]])


def keep(ws: Workspace, drafts: list[Memory]) -> list[Memory]:
    """Put automatic drafts through the write path, and return those that it stored."""
    from hippo.actions.memories.remember import STORED, remember_all

    return [written.memory for written in remember_all(ws, drafts) if written.outcome == STORED]


def _entry(ws: Workspace, tool: str, command: str, line: str) -> dict[str, Any]:
    key = reading.fingerprint(tool, command, line)
    return failures.get(ws.store, key) or failures.new(key, tool, clip(command, 500), line, ws.now)


def log_failure(ws: Workspace, session: str, tool: str, command: str, line: str, lesson: str | None = None) -> None:
    """Count a failure. `lesson` is None unless it was answered."""
    entry = _entry(ws, tool, command, line)
    entry.update(last=ws.now, command=clip(command, 500), line=line, count=entry["count"] + 1)
    entry.update(answered=entry["answered"] + (lesson is not None), lesson=lesson or entry["lesson"])
    entry["sessions"] = list(dict.fromkeys([*entry["sessions"], session]))
    failures.save(ws.store, entry)
    why = "no fix is known" if lesson is None else "answered"
    events.add(ws.store, ws.now, "failed", session, fingerprint=entry["fingerprint"], why=why)


def _followed(ws: Workspace, name: str, before: int, ledger: Ledger, taught: list[list[Any]]) -> None:
    if sessions.ledger_offset(ws.store, name) != before:
        return  # another process read these bytes first, and has drawn the same lessons
    session = name.partition("/")[0]
    for kind, *given, turn in taught:
        if kind == "forked" and (working := sessions.working(ws.store, given[0])):
            _copy_working(ws, given[0], name, working)
        elif kind == "hidden":
            log_failure(ws, session, "Bash", *given)
        elif kind == "fixed" and ws.settings["learn"]:
            _fixed(ws, session, ledger, turn, *given)
        elif kind == "failed again":
            _failed_again(ws, session, ledger, *given)
    sessions.save_ledger(ws.store, name, ledger)


def _copy_working(ws: Workspace, parent: str, fork: str, working: dict[str, Any]) -> None:
    if not sessions.working(ws.store, fork):
        forked_from = sessions.get(ws.store, parent)
        working["ticks"] += forked_from.prompts if forked_from else 0  # the fork counts its prompts from zero
        sessions.save_working(ws.store, fork, working, ws.settings["max_sessions"])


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


def _fixed(
    ws: Workspace, session: str, ledger: Ledger, turn: str, failure: dict[str, Any], fix: Fix, sure: bool
) -> None:
    from hippo.model.commands import fixes

    entry = _entry(ws, "Bash", failure["command"], failure["line"])
    entry.update(count=entry["count"] or 1, sessions=entry["sessions"] or [session])
    earlier, same = entry["fix"] or {}, fixes.identity(fix)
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
    elif (sure or repeated) and not answered:
        portable = {name: _portable(ws, ledger, value) for name, value in fix.items()}
        draft = Memory(fixes.lesson_text(portable), "failure", kind="lesson", cue=fixes.CUE + fix["program"])
        draft.data, draft.session = {"fix": portable}, session
        if stored := keep(ws, [draft]):
            entry["lesson"] = stored[0].id
        else:
            entry["fix"] = None
    failures.save(ws.store, entry)


def _last_mark(ws: Workspace, lesson: Memory) -> str:
    verdicts = (event["why"] for event in events.latest(ws.store, 200, "judged", memory=lesson.id))
    return next((why for why in verdicts if why.startswith("marked")), "")


def _credit(ws: Workspace, session: str, ledger: Ledger, lesson: Memory, good: bool) -> None:
    """One verdict of each kind a session, so that `good` counts the other sessions that confirm a lesson."""
    mark = f"{'+' if good else '-'}{lesson.id}"
    if lesson.retired or lesson.scope != "project" or mark in ledger["credited"]:
        return
    if good and lesson.marked_bad and _last_mark(ws, lesson) == "marked bad":
        return  # a command that passes does not overrule a person
    ledger["credited"] = [*ledger["credited"][-50:], mark]
    own = good and lesson.session == session
    if good and not lesson.live:
        lesson.status, lesson.reason = "live", ""
        memories.update(ws.store, lesson, mirror=False)
    memories.reinforce(ws.store, lesson.id, uses=int(own), good=int(good and not own), bad=int(not good))
    events.add(ws.store, ws.now, "judged", session, lesson.id, why="its fix worked" if good else "its fix failed")


def _failed_again(ws: Workspace, session: str, ledger: Ledger, failure: dict[str, Any], retry: str) -> None:
    from hippo.model.commands import fixes

    def was_tried(fix: Fix) -> bool:
        applies = fixes.step_for(fix, failure["command"], failure["line"], failure["formatting"])
        return bool(applies) and fixes.was_tried(fix, failure, retry)

    for lesson in lessons_for(ws, failure["command"]):
        if was_tried(lesson.data["fix"]):
            _credit(ws, session, ledger, lesson, good=False)
    entry = _entry(ws, "Bash", failure["command"], failure["line"])
    if entry["fix"] and not entry["lesson"] and was_tried(entry["fix"]):
        failures.save(ws.store, entry | {"fix": None})
