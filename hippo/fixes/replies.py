"""Choosing and wording the reply to a failure, once there are fixes for its program."""

from __future__ import annotations

from hippo.fixes import error_kinds, fix_lessons, fixes
from hippo.memories import memory_lines, memory_table
from hippo.shell.parsing import folder_of
from hippo.text import context, day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.fixes.failures import Failure
    from hippo.fixes.fixes import Fix
    from hippo.memories import Memory
    from hippo.store.workspace import Workspace

_LONGEST_REPEATED = 100  # characters of a command that is given again only to put a `cd` before it


class Failed:
    """The command that has just failed."""

    def __init__(self, command: str, line: str, output: str) -> None:
        self.command = command
        self.lines = list(dict.fromkeys([line, error_kinds.cause_of(line, output)]))
        self.formatting = fixes.is_about_formatting(output)

    def match(self, fix: Fix, similar: bool = False) -> tuple[list[str], str]:
        """The step that this fix would mend, and the line of the error that shows it; empty if there is none."""
        for line in self.lines:
            if step := fixes.step_for(fix, self.command, line, self.formatting, similar):
                return step, line
        return [], ""


def best_reply(ws: Workspace, failed: Failed, lessons: list[Memory], entries: list[Failure]) -> tuple[str, str]:
    """The reply and its lesson's id. A lesson comes before a fix seen once, and the same error before a similar one."""
    lessons = sorted(lessons, key=lambda m: (bool(m.review), m.bad - m.good, -m.n))
    unconfirmed = [entry["fix"] for entry in entries if entry["fix"] and fixes.is_fix(entry["fix"])]
    for similar in (False, True):
        is_barred = False
        for lesson in lessons:
            step, line = failed.match(lesson.data["fix"], similar)
            if not step:
                continue
            current = memory_table.current(ws.store_of(lesson.scope), lesson)
            if current.retired or current.marked_bad or current.untrusted:
                is_barred = True
            elif similar:
                if reply := _from_similar_lesson(lesson, current, step, line):
                    return reply, ""
            elif reply := _from_lesson(lesson, current, step, line):
                return reply, current.id
        if is_barred:
            break
        for fix in unconfirmed:
            if reply := seen_once(fix, failed, similar):
                return reply, ""
    return "", ""


def _is_fit_for(fix: Fix, step: list[str]) -> bool:
    from hippo.fixes import harm, mending

    if fixes.safety(fix) == harm.HARMFUL or (fix.get("first") and harm.is_harmful(step)):
        return False
    return not mending.is_too_risky(fix, step)


def _with_id(lesson: Memory, text: str) -> str:
    return memory_lines.line(lesson).removesuffix(context.inert(lesson.text)) + context.inert(text)


def _from_lesson(lesson: Memory, current: Memory, step: list[str], line: str) -> str:
    fix = lesson.data["fix"]
    heading = f"{context.SIGN} This has failed before:"
    if current is not lesson:
        return f"{heading}\n{memory_lines.line(current)}"
    if not _is_fit_for(fix, step):
        return ""
    if not fix_lessons.is_as_learned(lesson):
        return f"{heading}\n{memory_lines.line(lesson)}"
    if fix_lessons.may_be_suggested(lesson):
        return f"{heading}\n{_with_id(lesson, _advice(fix, step, line))}"
    return f"{context.SIGN} For the record, and not as advice:\n{_with_id(lesson, fixes.report_text(fix))}"


def _from_similar_lesson(lesson: Memory, current: Memory, step: list[str], line: str) -> str:
    from hippo.fixes import harm

    fix = lesson.data["fix"]
    if current is not lesson or not (fix_lessons.is_as_learned(lesson) and fix_lessons.may_be_suggested(lesson)):
        return ""
    if harm.is_harmful(step) or not _is_fit_for(fix, step):
        return ""
    heading = f"{context.SIGN} Seen once before with a similar error, so unconfirmed:"
    return f"{heading}\n{_with_id(lesson, _record(fix, step, line))}"


def _mended_text(fix: Fix, step: list[str], line: str) -> str:
    from hippo.fixes import mending

    if fix.get("first", "").startswith("cd "):
        return mending.as_text([fix["first"], "&&", *step], _LONGEST_REPEATED)
    mended = mending.mended(fix, step, line)
    return mending.as_text(["cd", fix["folder"], "&&", *mended] if mended and fix.get("folder") else mended)


def _advice(fix: Fix, step: list[str], line: str) -> str:
    """The general point, and the present command mended."""
    point = fixes.advice_text(fix)
    command = _mended_text(fix, step, line)
    is_replacement = fix.get("removed") and fix.get("added") and not (fix.get("mender") or fix.get("quoting"))
    if not command and is_replacement and step != fix["before"]:
        return f"{point} What worked then: {fixes.code(fixes.brief(fix['after'], fix.get('added', [])))}"
    if not command or f"`{command}`" in point:
        return point
    names = {old: new for old, new in fixes.renamed(fix, line).items() if old in fix.get("added", ())}
    if names:  # the point repeats a name from the error, such as a branch's, so it is made with today's
        point = fixes.advice_text(fix | {"line": line, "added": [names.get(word, word) for word in fix["added"]]})
    return f"{point[:-1]}: `{command}`" if fix.get("trap") else f"{point} Here: `{command}`"


def _record(fix: Fix, step: list[str], line: str) -> str:
    """What happened then, and what the same change would make of the present command."""
    text = fixes.record_text(fix)
    command = _mended_text(fix, step, line)
    return f"{text} Here that would be `{command}`" if command and f"`{command}`" not in text else text


def _folder_carries_over(fix: Fix, failed: Failed) -> bool:
    """Not to a command that chose its own. And an absolute one mostly brought back a shell that had strayed."""
    folder = fix["first"][3:].strip("'\"")
    return not (folder_of(failed.command) or folder.startswith(("/", "~")) or folder[1:2] == ":")


def seen_once(fix: Fix, failed: Failed, similar: bool = False) -> str:
    """For a change that worked one time, with nothing to show that it was the cause."""
    step, line = failed.match(fix, similar)
    if not step:
        return ""
    from hippo.fixes import harm, mending
    from hippo.text.distrust import looks_injected

    is_same_step = step == fix["before"]
    if not _is_fit_for(fix, step) or (not is_same_step and harm.is_harmful(step)):
        return ""
    if not is_same_step and fix.get("first", "").startswith("cd ") and not _folder_carries_over(fix, failed):
        return ""
    seen = f"Seen once before, on {day_of(fix['time'])}" if isinstance(fix.get("time"), float) else "Seen once before"
    if fixes.safety(fix) == harm.UNSURE:
        text = f"For the record, and not as advice: {fixes.report_text(fix)}" if is_same_step and not similar else ""
    elif similar:
        text = f"{seen}, with a similar error, so unconfirmed: {_record(fix, step, line)}"
    elif is_same_step or mending.mended(fix, step, line):
        text = f"{seen}, so unconfirmed: {_advice(fix, step, line)}"
    else:  # "exit status 1" is no ground for carrying a fix over to another command
        text = f"{seen}, so unconfirmed: {_record(fix, step, line)}" if error_kinds.is_obstacle(line) else ""
    return f"{context.SIGN} {context.inert(text)}" if text and not looks_injected(text) else ""
