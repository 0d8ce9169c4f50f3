"""Answering a failure with the fix that worked before. Most failures get no answer."""

from __future__ import annotations

from hippo.fixes import failures, fix_lessons
from hippo.memories import memory_lines, memory_table
from hippo.shell import error_lines
from hippo.shell.parsing import working_steps
from hippo.shell.programs import program_of
from hippo.text import context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.fixes.fixes import Fix
    from hippo.memories import Memory
    from hippo.store.workspace import Workspace


def answer(ws: Workspace, tool: str, command: str, line: str, output: str) -> tuple[str, str]:
    """The reply and its lesson's id; the reply is empty if no fix is known. All that is given is masked."""
    lessons = fix_lessons.lessons_for(ws, command)
    seen_once = failures.with_unconfirmed_fix(ws.store, fix_lessons.programs_of(command))
    if not (lessons or seen_once):
        return "", ""
    from hippo.fixes import fixes

    formatting = fixes.is_about_formatting(output)
    is_barred = False
    for lesson in sorted(lessons, key=lambda m: (bool(m.review), m.bad - m.good, -m.n)):
        step = fixes.step_for(lesson.data["fix"], command, line, formatting)
        if not step:
            continue
        current = memory_table.current(ws.store_of(lesson.scope), lesson)
        if current.retired or current.marked_bad or current.untrusted:
            is_barred = True
        elif reply := _reply(lesson, current, step, line):
            return reply, current.id
    return ("" if is_barred else _seen_once(seen_once, command, line, formatting)), ""


def _reply(lesson: Memory, current: Memory, step: list[str], line: str) -> str:
    from hippo.fixes import fixes, harm, mending
    from hippo.fixes.fixes import report_text

    fix = lesson.data["fix"]
    heading = f"{context.SIGN} This has failed before:"
    if current is not lesson:
        return f"{heading}\n{memory_lines.line(current)}"
    if fixes.safety(fix) == harm.HARMFUL or (fix.get("first") and harm.is_harmful(step)):
        return ""
    if mending.is_too_risky(fix, step):
        return ""
    if not fix_lessons.is_as_learned(lesson):
        return f"{heading}\n{memory_lines.line(lesson)}"
    if fix_lessons.may_be_suggested(lesson):
        text = _advice(fix, step, line)
    else:
        heading = f"{context.SIGN} For the record, and not as advice:"
        text = report_text(fix)
    return f"{heading}\n{memory_lines.line(lesson).removesuffix(context.inert(lesson.text))}{context.inert(text)}"


def _advice(fix: Fix, step: list[str], line: str) -> str:
    """The general point, and the present command mended."""
    from hippo.fixes import fixes, mending
    from hippo.fixes.fixes import advice_text

    point = advice_text(fix)
    command = mending.as_text(mending.mended(fix, step, line))
    if not command or f"`{command}`" in point:
        return point
    names = {old: new for old, new in fixes.renamed(fix, line).items() if old in fix.get("added", ())}
    if names:  # the point repeats a name from the error, such as a branch's, so it is made with today's
        point = advice_text(fix | {"line": line, "added": [names.get(word, word) for word in fix["added"]]})
    return f"{point[:-1]}: `{command}`" if fix.get("trap") else f"{point} Here: `{command}`"


def _seen_once(entries: list[failures.Failure], command: str, line: str, formatting: bool) -> str:
    """A change that worked one time, with nothing to show that it was the cause."""
    from hippo.fixes import fixes

    for entry in entries:
        fix = entry["fix"]
        step = fixes.step_for(fix, command, line, formatting) if fix and fixes.is_fix(fix) else []
        if not (fix and step):
            continue
        from hippo.fixes import harm, mending
        from hippo.fixes.fixes import report_text
        from hippo.text.distrust import looks_injected

        verdict = fixes.safety(fix)
        if verdict == harm.HARMLESS and (step == fix["before"] or mending.mended(fix, step, line)):
            text = f"Seen once before, so unconfirmed: {_advice(fix, step, line)}"
        elif verdict == harm.UNSURE and step == fix["before"]:
            text = f"For the record, and not as advice: {report_text(fix)}"
        else:
            continue
        if not looks_injected(text):
            return f"{context.SIGN} {context.inert(text)}"
    return ""


def written_lessons(ws: Workspace, command: str, line: str) -> list[Memory]:
    """Lessons that somebody wrote, which name the program and most of the words of this error."""
    from hippo.text.terms import terms

    wanted = set(terms(" ".join(word for word in error_lines.signature(line).split() if "<" not in word)))
    programs = {term for step in working_steps(command)[:8] for term in terms(program_of(step))}
    wanted -= programs
    found = []
    for store in ws.stores() if len(wanted) > 1 else ():
        for memory in memory_table.lessons_holding(store, sorted(programs), sorted(wanted)[:24]):
            held = set(memory.terms.split())
            if len(wanted & held) >= max(2, 0.7 * len(wanted)) and not (memory.marked_bad or memory.untrusted):
                found.append(memory)
    return found[:1]
