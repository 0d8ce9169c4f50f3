"""Sleep's care of the fixes: judging those that 0.1.0 learned, and finding those that nobody needs at the start."""

from __future__ import annotations

from hippo.fixes import failures, fix_lessons, fixes, guard, harm
from hippo.memories import DORMANT, Memory, memory_table
from hippo.memories.prepare import prepare
from hippo.memories.status import set_status
from hippo.sessions import ledger_table
from hippo.store import Store, events, sessions
from hippo.store.workspace import Workspace

HARMFUL_FIX = "harmful fix"
IDLE_AFTER = 5  # sessions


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
    """Those whose mistake none of the latest sessions made. If it is made again, the failure hook answers it."""
    lessons = fix_lessons.confirmed(ws)
    recent = sessions.latest(ws.store, 10 * IDLE_AFTER) if lessons else []
    worked = [session.id for session in recent if ledger_table.ledger_offset(ws.store, session.id)][:IDLE_AFTER]
    if len(worked) < IDLE_AFTER:
        return []
    return [lesson.id for lesson in lessons if _sessions_that_needed(ws.store, lesson).isdisjoint(worked)]


def _sessions_that_needed(store: Store, lesson: Memory) -> set[str]:
    """They met its failure, or confirmed its fix."""
    confirming = {event["session"] for event in events.latest(store, IDLE_AFTER, "judged", memory=lesson.id)}
    return confirming | failures.sessions_answered_by(store, lesson.id)
