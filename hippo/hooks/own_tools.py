"""PreToolUse on hippo's own MCP tools: reading this project's memory, and a save on the user's words, ask nothing.

Any other call gets no answer, and so is left to the host. The user's own ask and deny rules win over an answer.
"""

from __future__ import annotations

from hippo.base import HippoError
from hippo.memories.memory_table import find_memory
from hippo.text import clip
from hippo.tools import running
from hippo.tools.tool import READS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call
    from hippo.tools.tool import JsonObject

_PLUGIN = "mcp__plugin_hippo_memory__"
_RESIDENT = "mcp__hippo__"
_WORDS_TO_UNDO = 8


def _own_name(call: Call) -> str:
    """Empty if the tool is another server's. hippo-memory's server has the same name as our resident one."""
    name = call.field("tool_name")
    if name.startswith(_RESIDENT):
        from hippo.setup.wiring import server_is_registered

        return name[len(_RESIDENT) :] if server_is_registered() else ""
    return name[len(_PLUGIN) :] if name.startswith(_PLUGIN) else ""


def allow_if_harmless(call: Call) -> None:
    name = _own_name(call)
    try:
        tool, given = running.resolve(name, call.tool_input)
    except HippoError:
        return
    if tool.effect == READS and tool.name != "project" and not given.get("all_projects"):
        call.decide("allow", "It only reads this project's memory.")
    elif name == "remember" and "quote" in given and given.get("scope") != "global":
        _allow_if_quoted(call, given)


def _allow_if_quoted(call: Call, given: JsonObject) -> None:
    from hippo.rules.saving import examine
    from hippo.tools.memory_tools import request_of

    if call.field("permission_mode") == "plan":  # the host refuses every write there
        return
    request = request_of(**given)
    try:
        quote = examine(call.ws, request, wait=False, transcript=call.session.transcript)
        old = find_memory(call.ws, request.replaces) if request.replaces else None
    except HippoError:
        return
    draft = request.draft
    if not quote or draft.untrusted or (old and old.scope != "project"):
        return
    call.decide("allow", "It saves a lesson for this project, on words that the user typed.")
    said = f'hippo is saving "{clip(draft.text, 400)}"'
    if old:
        said += f' in place of "{clip(old.text, 120)}"'
    if draft.checks:
        from hippo.checks.check import described

        said += f", which refuses {clip(described(draft.checks), 200)}"
    opening = " ".join(draft.text.split()[:_WORDS_TO_UNDO])
    call.notices.append(f'{said}, as you said "{clip(quote.text, 200)}". To undo: /hippo:forget {opening}')
