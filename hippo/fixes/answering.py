"""Answering a failure with the fix that worked before. Most failures get no answer."""

from __future__ import annotations

from hippo.fixes import failures, fix_lessons
from hippo.memories import memory_table
from hippo.shell import error_lines
from hippo.shell.parsing import working_steps
from hippo.shell.programs import program_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory
    from hippo.store.workspace import Workspace


def answer(ws: Workspace, tool: str, command: str, line: str, output: str) -> tuple[str, str]:
    """The reply and its lesson's id; the reply is empty if no fix is known. All that is given is masked."""
    lessons = fix_lessons.lessons_for(ws, command)
    seen_once = failures.with_unconfirmed_fix(ws.store, fix_lessons.programs_of(command))
    if not (lessons or seen_once):
        return "", ""
    from hippo.fixes import replies

    return replies.best_reply(ws, replies.Failed(command, line, output), lessons, seen_once)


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
