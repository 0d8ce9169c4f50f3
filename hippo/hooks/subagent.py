"""SubagentStart: a subagent starts with none of its parent's context, so it is told what holds for every agent."""

from __future__ import annotations

from hippo.recall import brief_subagent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    if call.agent:
        brief_subagent(call)
