"""PostToolUseFailure: record the failure, and answer with its fix if one is known."""

from __future__ import annotations

from hippo.actions import deferred
from hippo.actions.context.answer_failure import answer, written_lessons
from hippo.files import size_of
from hippo.model.commands import failures
from hippo.secrets import mask
from hippo.store import sessions
from hippo.transcripts.typed import is_own_command
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    ws, tool, given = call.ws, clip(mask(call.field("tool_name")[:200]), 100), call.payload.get("tool_input")
    command = given.get("command") if isinstance(given, dict) and tool in ("Bash", "PowerShell") else ""
    command = mask(command[:6000])[:4000] if isinstance(command, str) else ""
    error = mask(call.field("error")[:20_000])
    if call.payload.get("is_interrupt") is True or not (error and failures.is_worth_recording(command, error)):
        return
    if "hippo" in tool or is_own_command(command):
        return
    line, reply, lesson = failures.telling_line(error), "", ""
    if command:
        _learn_from_this_session(call)
        reply, lesson = answer(ws, tool, command, line, error)
        call.say(reply, "the fix for a failure", [lesson] * bool(lesson))
        if not reply and (written := written_lessons(ws, command, line)):
            call.offer("A lesson names this failure:", written, ws.settings["budget"], "a lesson names the failure")
            reply, lesson = call.text, written[0].id
    call.writes.append(["failure", call.session.id, tool, command, line, lesson if reply else None])


def _learn_from_this_session(call: Call) -> None:
    """The fix may have been found a minute ago, and be nowhere yet but in the transcript."""
    followed = [(call.session.id, call.session.transcript)]
    if agent := call.field("agent_id")[:100]:
        from hippo.actions.learning.follow import subagent_of

        followed += [subagent_of(*followed[0], agent)] * agent.isalnum()
    for name, transcript in followed:
        if size_of(transcript) > sessions.ledger_offset(call.ws.store, name):
            from hippo.actions.learning.follow import follow

            writes = follow(call.ws, name, transcript, seconds=0.3)[1]
            if any(write[-1] for write in writes):
                deferred.commit(call.ws, writes)
            else:
                call.writes += writes
