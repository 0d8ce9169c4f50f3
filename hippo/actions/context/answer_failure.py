"""Answering a failure with the fix that worked before. Most failures get no answer."""

from __future__ import annotations

from hippo.actions.learning.fixes import lessons_for
from hippo.model import context
from hippo.model.commands import failures as reading
from hippo.model.commands import fixes
from hippo.store import failures, memories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.model.memories.memory import Memory


def answer(ws: Workspace, tool: str, command: str, line: str, output: str) -> tuple[str, str]:
    """The reply and its lesson's id; the reply is empty if no fix is known. All that is given is masked."""
    formatting, barred = fixes.is_about_formatting(output), False
    for lesson in sorted(lessons_for(ws, command), key=lambda m: (m.bad - m.good, -m.n)):
        if not (step := fixes.step_for(lesson.data["fix"], command, line, formatting)):
            continue
        current, barred = memories.current(ws.store_of(lesson), lesson), True
        if not (current.retired or current.marked_bad or current.untrusted):
            # Somebody who rewrote the lesson knows better than the fix that it was learned with.
            as_learned = current.text == fixes.lesson_text(lesson.data["fix"])
            advice = context.inert(fixes.advice(lesson.data["fix"], step)) if as_learned else ""
            return f"{context.SIGN} This has failed before:\n{context.line(current)}{advice}", current.id
    entry = None if barred else failures.get(ws.store, reading.fingerprint(tool, command, line))
    if entry and not entry["lesson"] and (fix := entry["fix"]) and fixes.is_fix(fix):
        from hippo.model.language.distrust import looks_injected

        text = fixes.lesson_text(fix)
        if fixes.step_for(fix, command, line, formatting) == fix["before"] and not looks_injected(text):
            return f"{context.SIGN} Seen once before, so unconfirmed: {context.inert(text)}", ""
    return "", ""


def written_lessons(ws: Workspace, command: str, line: str) -> list[Memory]:
    """Lessons that somebody wrote, which name the program and most of the words of this error."""
    from hippo.words.terms import terms

    wanted = set(terms(" ".join(word for word in reading.signature(line).split() if "<" not in word)))
    programs = {term for cue in fixes.cues(command) for term in terms(cue.removeprefix(fixes.CUE))}
    wanted -= programs
    found = []
    for store in ws.stores() if len(wanted) > 1 else ():
        for memory in memories.lessons_holding(store, sorted(programs), sorted(wanted)[:24]):
            held = set(memory.terms.split())
            if len(wanted & held) >= max(2, 0.7 * len(wanted)) and not (memory.marked_bad or memory.untrusted):
                found.append(memory)
    return found[:1]
