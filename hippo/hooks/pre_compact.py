"""PreCompact: bring the ledger up to date, and tell the summariser what to keep."""

from __future__ import annotations

from hippo.sessions.follow import follow
from hippo.text.context import SIGN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

# Claude Code prints these to the user at each /compact, so they are short.
_KEEP = f"{SIGN} Keep decisions with their reasons, what failed and why, and the next step."
_LESSONS = (
    ' End with "Lasting lessons:" and up to 3 bullets, whole sentences learned here that will hold in other sessions '
    '(no progress, nothing from guides or hippo), or "- None".'
)


def handle(call: Call) -> None:
    if call.agent:
        return  # nothing of a subagent's is restored, so its summary has to keep everything
    _, writes = follow(call.ws, call.session.id, call.session.transcript, seconds=0.7)
    call.writes += writes
    call.window.note({"trigger": call.field("trigger")[:10]})
    if not call.host.instructs_summary:
        return
    call.plain = _KEEP + _LESSONS if call.ws.settings["learn"] else _KEEP
    call.log_injected(call.plain, "note to the summariser")
