"""PreToolUse: refuse, once, a call that breaks a rule or is known to fail. It allows only hippo's own tools."""

from __future__ import annotations

from hippo.base import Busy
from hippo.base.lean import dumps
from hippo.checks.calls import EDIT_TOOLS, steps_of_command, steps_of_edit
from hippo.fixes import refusals
from hippo.hooks.commands import command_of, learn_from_this_session
from hippo.rules import enforcing
from hippo.shell.parsing import LONGEST_COMMAND
from hippo.store import switches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    if call.field("tool_name").startswith("mcp__"):
        from hippo.hooks.own_tools import allow_if_harmless

        allow_if_harmless(call)
        return
    if call.ws.settings["checks"]:
        _hold_to_rules(call)
    if not call.decision and switches.is_on(call.ws.project.folder, switches.GUARD):
        _guard_known_fixes(call)


def _hold_to_rules(call: Call) -> None:
    ws = call.ws
    rules = enforcing.checked_rules(ws)
    if not rules:
        enforcing.settle_hints(ws)
        return
    tool = call.field("tool_name")
    steps = steps_of_edit(tool, call.tool_input) if tool in EDIT_TOOLS else steps_of_command(command_of(call))
    now = enforcing.Now(ws, call.field("cwd"), call.session.transcript, call.field("agent_transcript_path"))
    broken = enforcing.broken_by(rules, steps, now)
    if not broken:
        return
    attempt = dumps(
        [call.agent, call.session.prompts, [(step.path, step.text, step.run and step.run.words) for step in steps]]
    )
    try:
        is_first = enforcing.note_refusal(ws, broken, attempt)
    except Busy:
        return
    can_ask = call.host.can_ask(call.payload)
    if is_first:
        call.decide("deny", enforcing.refusal(ws, broken, can_ask))
        call.log_injected(call.reason, "a refusal", [rule.id for rule in broken])
        return
    if can_ask:
        call.decide("ask", enforcing.question(broken))
    for rule in broken:
        call.log(
            "judged", rule.id, why=f"the agent insisted, and {'the user was asked' if can_ask else 'the call ran'}"
        )


def _guard_known_fixes(call: Call) -> None:
    from hippo.fixes import guard
    from hippo.secrets import mask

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
    call.decide("deny", objection.reason)
    call.log_injected(call.reason, "a refusal", [objection.lesson.id])
