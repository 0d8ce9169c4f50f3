"""The lessons that carry a fix: finding them, and how far each may be trusted."""

from __future__ import annotations

from hippo.memories import GOOD, memory_table
from hippo.shell import parsing
from hippo.shell.parsing import all_steps
from hippo.shell.programs import (
    program_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory
    from hippo.store.workspace import Workspace

CUE = "fix:"
IDLE = "idle lessons"  # the store's note of those whose mistake has not been made lately
AWAITS_REVIEW = "hippo cannot tell whether this change is safe"
_MOST_STEPS = 12


def lessons_for(ws: Workspace, command: str) -> list[Memory]:
    """The lessons, of any status, that carry a fix for one of this command's programs or for the shell."""
    cues = [CUE + program for program in programs_of(command)]
    found = [memory for store in ws.stores() for cue in cues for memory in memory_table.by_cue(store, cue)]
    if not found:
        return []
    from hippo.fixes.fixes import is_fix

    return [memory for memory in found if is_fix(memory.data.get("fix"))]


def is_as_learned(lesson: Memory) -> bool:
    """Somebody who rewrote a lesson knows better than the fix that it was learned with."""
    from hippo.fixes.fixes import brief, code, lesson_text, short_paths

    fix = lesson.data["fix"]
    if lesson.text == lesson_text(fix):
        return True
    from hippo.store.upgrade import is_worded_as_released

    changed = [*fix.get("removed", ()), *fix.get("added", ())]
    before = code(brief(fix["before"], changed))
    after = code(brief(fix.get("after", []), changed))
    return is_worded_as_released(lesson.text, fix, before, after, short_paths(fix["line"]))


def may_be_suggested(lesson: Memory) -> bool:
    """Whether its fix is harmless, or else somebody has reviewed it. No review clears a harmful one."""
    from hippo.fixes import fixes, harm

    fix = lesson.data["fix"]
    verdict = fixes.safety(fix)
    if verdict != harm.UNSURE:
        return verdict == harm.HARMLESS
    return lesson.pinned or lesson.mark == GOOD or (fix.get("safety") == harm.UNSURE and not lesson.review)


def confirmed(ws: Workspace) -> list[Memory]:
    """The project's lessons whose fix has worked in a second session, the best first. They may have successors."""
    lessons = [memory for memory in memory_table.by_cue_prefix(ws.store, CUE) if memory.good > memory.bad]
    if not lessons:
        return []
    from hippo.fixes.fixes import is_fix

    sound = [m for m in lessons if is_fix(m.data.get("fix")) and (m.replaced or may_be_suggested(m))]
    return sorted(sound, key=lambda memory: memory.bad - memory.good)


def for_session_start(ws: Workspace) -> list[Memory]:
    """Only a mistake in how a command is written. Whether to install or reformat first shows when it fails."""
    idle = str(ws.store.meta.get(IDLE, "")).split()
    lessons = [lesson for lesson in confirmed(ws) if lesson.id not in idle]
    wanted = [lesson for lesson in lessons if not (lesson.data["fix"].get("first") or lesson.data["fix"].get("mender"))]
    current = (memory_table.current(ws.store, lesson) for lesson in wanted)
    return [memory for memory in current if memory.live and not memory.marked_bad]


def programs_of(command: str) -> list[str]:
    """What a fix for this command may be filed under: its programs, and the shells."""
    return list(dict.fromkeys([*map(program_of, all_steps(command)[:_MOST_STEPS]), *parsing.TRAPPING_SHELLS]))
