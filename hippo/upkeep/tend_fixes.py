"""Sleep's care of the fixes: judging those that 0.1.0 learned, and finding those that nobody needs at the start."""

from __future__ import annotations

from hippo.fixes import failures, fix_lessons, fixes, guard, harm
from hippo.memories import DORMANT, Memory, memory_table
from hippo.memories.prepare import prepare
from hippo.memories.status import set_status
from hippo.sessions import ledger_table
from hippo.shell.programs import program_of
from hippo.store import Store, events, sessions
from hippo.store.workspace import Workspace

HARMFUL_FIX = "harmful fix"
IDLE_AFTER = 20  # sessions


def tend_fixes(ws: Workspace) -> dict[str, int]:
    for store in ws.stores():
        if _unjudged(store):
            with store.write():
                for lesson in _unjudged(store):
                    _judge(ws, store, lesson)
    idle = " ".join(_idle_lessons(ws))
    with ws.store.write():
        ws.store.set(fix_lessons.IDLE, idle or None)
        for entry in failures.with_unconfirmed_fix(ws.store):
            if not fixes.is_fix(entry["fix"]) or fixes.safety(entry["fix"] or {}) == harm.HARMFUL:
                entry["fix"] = None
                failures.save(ws.store, entry)
    guard.set_switch(ws)
    return {}


def _unjudged(store: Store) -> list[Memory]:
    lessons = memory_table.by_cue_prefix(store, fix_lessons.CUE)
    return [m for m in lessons if fixes.is_fix(m.data.get("fix")) and "safety" not in m.data["fix"] and not m.retired]


def _judge(ws: Workspace, store: Store, lesson: Memory) -> None:
    """A harmless lesson stays as it is. So does the mirror of a shared one, which git tracks."""
    fix = lesson.data["fix"]
    verdict = fixes.safety(fix)
    if verdict == harm.HARMLESS:
        return
    is_as_learned = fix_lessons.is_as_learned(lesson)
    fix["safety"] = verdict
    mirror = not lesson.shared
    if verdict == harm.HARMFUL and is_as_learned and not lesson.pinned:
        why = "dormant: its fix destroys data or gets round a check"
        set_status(ws, store, lesson, DORMANT, reason=HARMFUL_FIX, why=why, mirror=mirror)
        return
    lesson.review = fix_lessons.AWAITS_REVIEW
    if is_as_learned and not lesson.vouched_for:
        lesson.text = fixes.lesson_text(fix)
    memory_table.update(store, prepare(lesson), mirror=mirror)
    events.add(store, ws.now, "judged", ws.session, lesson.id, why=f"awaits review: {lesson.review}")


def _idle_lessons(ws: Workspace) -> list[str]:
    lessons = fix_lessons.confirmed(ws)
    recent = sessions.latest(ws.store, 3 * IDLE_AFTER) if lessons else []
    programs: set[str] = set()
    counted = 0
    for session in recent:
        ledger = ledger_table.ledger(ws.store, session.id)
        if not ledger or ledger["reread"]:
            continue  # nothing was done in it, or what was done is not known
        programs.update(failures.programs_run(ws.store, session.id))
        counted += 1
        if counted == IDLE_AFTER:
            return [lesson.id for lesson in lessons if programs.isdisjoint(_programs_of(lesson))]
    return []


def _programs_of(lesson: Memory) -> list[str]:
    """The mended command's too: a lesson that works keeps the wrong program from being run."""
    fix = lesson.data["fix"]
    return [program_of(words) for words in (fix["before"], fix.get("after")) if words]
