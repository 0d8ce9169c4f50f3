"""PostToolUseFailure: record the failure, and answer with its fix if one is known."""

from __future__ import annotations

from hippo.agents.turn import ending_of_error
from hippo.agents.typed import is_own_command
from hippo.fixes.answering import answer, written_lessons
from hippo.hooks.commands import command_of, learn_from_this_session
from hippo.journal.explanations import explain
from hippo.memories import memory_table
from hippo.secrets import mask, masked_start
from hippo.shell.outcome import outcome_of
from hippo.shell.output import EXIT_NONZERO, FAILED
from hippo.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call
    from hippo.shell.outcome import Outcome


def handle(call: Call) -> None:
    ws = call.ws
    tool = clip(masked_start(call.field("tool_name"), 200), 100)
    command = command_of(call)
    error = call.field("error")
    if call.payload.get("is_interrupt") is True or not error or "hippo" in tool or is_own_command(command):
        return
    outcome = outcome_of(command, error, ending_of_error(error) or EXIT_NONZERO, ws.now)
    if outcome.status != FAILED:
        return
    lesson = _answer(call, tool, outcome) if command else None
    call.writes.append(
        {
            "kind": "failure",
            "time": outcome.time,
            "session": call.session.id,
            "tool": tool,
            "command": outcome.command,
            "line": outcome.line,
            "lesson": lesson,
        }
    )


def _answer(call: Call, tool: str, outcome: Outcome) -> str | None:
    """Say what is known of this failure. Returns the lesson's id, which is empty for a fix that is not one yet."""
    learn_from_this_session(call, outcome)
    reply, lesson = answer(call.ws, tool, outcome.command, outcome.line, outcome.output)
    if reply:
        call.say(reply, "the fix for a failure", [lesson] if lesson else [])
        call.note_shown(memory_table.by_ids(call.ws.store, [lesson]))
        if lesson:
            _suggest_the_guard(call, lesson)
        return lesson
    written = written_lessons(call.ws, outcome.command, outcome.line)
    if call.offer("A lesson names this failure:", written, call.ws.settings["budget"], "a lesson names the failure"):
        return written[0].id
    explain(call, outcome.command, outcome.line)
    return None


def answer_pasted_error(call: Call, pasted: list[str]) -> None:
    """What the failure hook would say, for the lines of a prompt that may be an error of a command."""
    from hippo.journal.explanations import earlier_command

    for line in map(mask, pasted):
        if command := earlier_command(call.ws, line):
            reply, lesson = answer(call.ws, "Bash", command, line, line)
            if not reply:
                explain(call, command, line)
            elif lesson and not call.was_shown(lesson):
                call.say(reply, "the fix for a pasted error", [lesson])
                call.note_shown(memory_table.by_ids(call.ws.store, [lesson]))
            return


def _suggest_the_guard(call: Call, lesson: str) -> None:
    from hippo.fixes import guard

    if suggestion := guard.suggestion(call.ws, lesson):
        call.notices.append(suggestion)
