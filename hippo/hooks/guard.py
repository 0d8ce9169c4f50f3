"""PreToolUse on a shell command: refuse, once, one that is known to fail. It never allows or changes a command."""

from __future__ import annotations

from hippo.actions.context import guard
from hippo.errors import Busy
from hippo.hooks.commands import command_of, learn_from_this_session
from hippo.model.commands.shell import LONGEST_COMMAND
from hippo.secrets import mask
from hippo.store import refusals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    ws = call.ws
    lessons = guard.guarding_lessons(ws) if ws.settings["guard"] else []
    if not lessons:
        guard.set_switch(ws)
        return
    command = command_of(call)
    if len(command) > LONGEST_COMMAND:
        return
    powershell = call.field("tool_name") == "PowerShell"
    cwd = call.field("cwd")
    if not guard.objection_to(ws, lessons, command, cwd, powershell):
        return  # most commands end here, and are spared the masking
    command = mask(command)
    if refusals.standing(ws.store, ws.session):  # one of them may have worked since
        learn_from_this_session(call)
        lessons = guard.guarding_lessons(ws)
    objection = guard.objection_to(ws, lessons, command, cwd, powershell)
    try:
        if not (objection and guard.refuse_once(ws, command, objection)):
            return
    except Busy:
        return
    call.refusal = objection.reason
    call.log_injected(call.refusal, "a refusal", [objection.lesson.id])
