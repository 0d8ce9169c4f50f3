"""The guard: refusing, once, a command that a confirmed lesson says will fail."""

from __future__ import annotations

import os

from hippo.fixes import fix_lessons, refusals
from hippo.memories import memory_lines, memory_table
from hippo.project import hippo_home
from hippo.store import events, switches
from hippo.text import context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory
    from hippo.store.workspace import Workspace

_SUGGESTION = (
    "hippo: a known mistake came back although its lesson had been given. With `hippo config guard on`, such a "
    "command is refused once, before it runs, with the mended command as the reason."
)


class Objection:
    def __init__(self, lesson: Memory, mended: str) -> None:
        self.lesson = lesson
        self.reason = (
            f"{context.SIGN} Not run, because it has failed in earlier sessions:\n{memory_lines.line(lesson)}\n"
            f"Mended: `{context.inert(mended)}`\nIf it is right as it was, run it again unchanged."
        )


def guarding_lessons(ws: Workspace) -> list[Memory]:
    lessons = [m for m in fix_lessons.confirmed(ws) if m.live and not m.untrusted]
    if not lessons:
        return []
    from hippo.fixes.foresight import foretells

    return [m for m in lessons if foretells(m.data["fix"]) and fix_lessons.is_as_learned(m)]


def set_switch(ws: Workspace) -> None:
    """Tell the hook's shell script whether there is any reason to start Python."""
    switches.turn(ws.store, switches.GUARD, bool(ws.settings["guard"] and guarding_lessons(ws)))


def objection_to(ws: Workspace, lessons: list[Memory], command: str, cwd: str, powershell: bool) -> Objection | None:
    """`cwd` is where the shell is before the command."""
    from hippo.fixes import foresight
    from hippo.shell.parsing import folder_of
    from hippo.shell.programs import unquoted

    root = ws.project.checkout
    folder = os.path.realpath(os.path.join(cwd or root, unquoted(folder_of(command))))
    for lesson in lessons:
        fix = lesson.data["fix"]
        is_in_place = folder == os.path.realpath(os.path.join(root, unquoted(fix.get("where", ""))))
        step = foresight.doomed_step(fix, command, powershell, is_in_place)
        if step and (mended := foresight.mended_command(fix, command, step)):
            return Objection(lesson, mended)
    return None


def refuse_once(ws: Workspace, command: str, objection: Objection) -> bool:
    """Whether to refuse. It is on record first, since a refusal that was forgotten would be made for ever."""
    with ws.store.write():
        is_first = refusals.add(ws.store, ws.session, refusals.key_of(command), objection.lesson, ws.now, of_rule=False)
        if is_first:
            memory_table.reinforce(ws.store, objection.lesson.id, uses=1)
    return is_first


def suggestion(ws: Workspace, lesson_id: str) -> str:
    """For the user, once: when the guard would have stopped a failure whose lesson the agent had already been given."""
    marker = os.path.join(hippo_home(), "guard.suggested")
    if ws.settings["guard"] or "guard" in ws.settings.origins or os.path.lexists(marker):
        return ""
    if all(lesson.id != lesson_id for lesson in guarding_lessons(ws)):
        return ""
    if not events.latest(ws.store, 1, "injected", memory=lesson_id):
        return ""
    try:
        os.close(os.open(marker, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    except OSError:
        return ""
    return _SUGGESTION
