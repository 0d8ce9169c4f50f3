"""Turning what a session showed into records: failures into the log, fixes into lessons, outcomes into strength."""

from __future__ import annotations

from hippo.fixes import failures, refusals
from hippo.fixes.failures import entry_for, log_failure
from hippo.fixes.fix_lessons import AWAITS_REVIEW, CUE, lessons_for, may_be_suggested
from hippo.memories import BAD, Memory, Origin, memory_table
from hippo.shell import error_lines
from hippo.store import events, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from hippo.fixes.attempts import Finding, OpenAttempt
    from hippo.fixes.failures import Failure
    from hippo.fixes.fixes import Fix
    from hippo.store.workspace import Workspace

    class Learning(TypedDict):
        """What learning needs of a session's ledger."""

        cwd: str
        credited: list[str]


_UNCONFIRMED = 0.3  # a reliability at which a memory is shown with that mark


def keep(ws: Workspace, drafts: list[Memory]) -> list[Memory]:
    """Put automatic drafts through the write path, and return those that it stored."""
    from hippo.memories.remember import STORED, remember_all

    return [written.memory for written in remember_all(ws, drafts) if written.outcome == STORED]


def learn_from(ws: Workspace, session: str, ledger: Learning, findings: list[Finding]) -> None:
    from hippo.fixes.attempts import DISPROVED, FAILED_AGAIN, HIDDEN, REPORTED

    was_hooked = sessions.was_hooked(ws.store, session)

    for finding in findings:
        failure = finding["failure"]
        failure["time"] = min(failure["time"] or ws.now, ws.now)
        finding["time"] = min(finding["time"] or ws.now, ws.now)
        if finding["kind"] in (HIDDEN, REPORTED):
            key = error_lines.fingerprint("Bash", failure["command"], failure["line"])
            if finding["kind"] == REPORTED and (was_hooked or events.has_failure(ws.store, failure["time"], key)):
                continue  # a hook has counted it, or the session that this one was forked from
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
        elif finding["kind"] == DISPROVED:
            _disproved(ws, session, finding["retry"], finding["time"])
        elif finding["fix"] and ws.settings["learn"]:
            _fixed(ws, session, ledger, finding, finding["fix"])
    if ws.settings["guard"]:
        from hippo.fixes.guard import set_switch

        set_switch(ws)


def _portable(ws: Workspace, ledger: Learning, value: Any) -> Any:
    """A lesson may be shared, so it names no folder of this machine."""
    from hippo.project import user_home

    if isinstance(value, list):
        return [_portable(ws, ledger, item) for item in value]
    if isinstance(value, str):
        for folder, name in ((ledger["cwd"], "."), (ws.project.root, "."), (user_home(), "~")):
            value = _with_folder_named(value, folder, name) if len(folder) > 4 else value
    return value


def _with_folder_named(text: str, folder: str, name: str) -> str:
    """`/work/app` is no part of `/work/app-tools`, nor of `/old/work/app`."""
    done, *pieces = text.split(folder)
    for piece in pieces:
        continues = piece[:1].isalnum() or piece[:1] in ("-", "_") or (piece[:1] == "." and piece[1:2].isalnum())
        done += (folder if continues or done[-1:].isalnum() else name) + piece
    return done


def _fixed(ws: Workspace, session: str, ledger: Learning, finding: Finding, fix: Fix) -> None:
    from hippo.fixes import fixes, harm

    failure = finding["failure"]
    turn = finding["turn"]
    entry = entry_for(ws, "Bash", failure["command"], failure["line"], failure["time"])
    entry["count"] = entry["count"] or 1
    entry["sessions"] = entry["sessions"] or [session]
    turns = (entry["fix"] or {}).get("turns", [])
    if turn and turn in turns:
        return  # a resumed or forked session's copy of a turn is no new evidence
    fix = fix | {"safety": fixes.safety(fix)}  # 0.1.0 may have left it in the spool
    if fix["safety"] == harm.HARMFUL:
        return
    portable = {name: _portable(ws, ledger, value) for name, value in fix.items()}
    lessons = [m for m in lessons_for(ws, failure["command"]) if _answers(m.data["fix"], failure)]
    known = [m for m in lessons if fixes.identity(m.data["fix"]) in (fixes.identity(fix), fixes.identity(portable))]
    answered = any(m.successor or (m.live and not m.marked_bad and may_be_suggested(m)) for m in lessons)
    entry["fix"] = fix | {"session": session, "time": finding["time"], "turns": [*turns[-30:], turn]}
    if known:
        entry["lesson"] = known[-1].id
        _credit(ws, session, ledger, known[-1], finding["time"], good=True)
    elif not answered:
        earlier = _worked_before(ws, session, failure, fix)
        if finding["sure"] or earlier:
            entry["lesson"] = _keep_lesson(ws, session, finding, portable, confirmed=bool(earlier))
            if not entry["lesson"]:
                entry["fix"] = None
            for other in earlier:
                other["lesson"] = entry["lesson"]
                failures.save(ws.store, other)
    failures.save(ws.store, entry)


def _answers(fix: Fix, failure: OpenAttempt) -> bool:
    from hippo.fixes.fixes import answered_step

    return bool(answered_step(fix, failure))


def _worked_before(ws: Workspace, session: str, failure: OpenAttempt, fix: Fix) -> list[Failure]:
    """The same error, where the same change mended it in another session."""
    from hippo.fixes import fixes, mending

    found = []
    for entry in failures.with_unconfirmed_fix(ws.store, [fix["program"]]):
        other = entry["fix"]
        if not (other and fixes.is_fix(other) and other.get("session") != session and _answers(other, failure)):
            continue
        if fix.get("first"):
            is_same = other.get("first") == fix["first"]
        else:
            is_same = fix["after"] in (other.get("after"), mending.mended(other, fix["before"], failure["line"]))
        if is_same:
            found.append(entry)
    return found


def _keep_lesson(ws: Workspace, session: str, finding: Finding, fix: Fix, confirmed: bool) -> str:
    """The new lesson's id; empty if the write path refused it."""
    from hippo.fixes import fixes, harm

    draft = Memory(fixes.lesson_text(fix), "failure", kind="lesson", cue=CUE + fix["program"], good=int(confirmed))
    draft.data = {"fix": fix}
    draft.session = session
    turns = (finding["turn"],) if finding["turn"] else ()
    draft.origin = Origin(session=session, turns=turns, time=finding["time"], branch=finding["branch"])
    if fix["safety"] == harm.UNSURE:
        draft.review = AWAITS_REVIEW
        draft.reliability = _UNCONFIRMED
    stored = keep(ws, [draft])
    return stored[0].id if stored else ""


def _disproved(ws: Workspace, session: str, command: str, time: float) -> None:
    """A refused command worked. However often its lesson was confirmed, it has to be confirmed anew."""
    lesson = memory_table.get(ws.store, refusals.standing(ws.store, session).get(refusals.key_of(command), ""))
    refusals.note_worked(ws.store, session, command)
    if lesson and lesson.good > lesson.bad:
        memory_table.reinforce(ws.store, lesson.id, bad=lesson.good - lesson.bad)
        events.add(ws.store, time, "judged", session, lesson.id, why="a command that it refused worked")


def _credit(ws: Workspace, session: str, ledger: Learning, lesson: Memory, time: float, good: bool) -> None:
    """One verdict of each kind a session, so that `good` counts the other sessions that confirm a lesson."""
    mark = f"{'+' if good else '-'}{lesson.id}"
    if lesson.retired or lesson.scope != "project" or mark in ledger["credited"]:
        return
    if good and lesson.marked_bad and lesson.mark == BAD:
        return  # a command that passes does not overrule a person
    ledger["credited"] = [*ledger["credited"][-50:], mark]
    own = good and lesson.session == session
    if good and not lesson.live:
        from hippo.memories.status import wake

        wake(ws, ws.store, lesson)
    memory_table.reinforce(ws.store, lesson.id, uses=int(own), good=int(good and not own), bad=int(not good))
    events.add(ws.store, time, "judged", session, lesson.id, why="its fix worked" if good else "its fix failed")


def _failed_again(ws: Workspace, session: str, ledger: Learning, finding: Finding) -> None:
    from hippo.fixes import mending

    failure = finding["failure"]
    for lesson in lessons_for(ws, failure["command"]):
        if mending.was_tried(lesson.data["fix"], failure, finding["retry"]):
            _credit(ws, session, ledger, lesson, finding["time"], good=False)
    entry = entry_for(ws, "Bash", failure["command"], failure["line"], failure["time"])
    if entry["fix"] and not entry["lesson"] and mending.was_tried(entry["fix"], failure, finding["retry"]):
        entry["fix"] = None
        failures.save(ws.store, entry)
