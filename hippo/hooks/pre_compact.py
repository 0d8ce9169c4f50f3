"""PreCompact: bring the ledger up to date, and tell the summariser what to keep."""

from __future__ import annotations

from hippo.actions.learning.follow import follow
from hippo.model.context import SIGN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

_KEEP = (
    f"{SIGN} The user's messages, the commits, the edited files and the last test command are restored after this "
    "summary. Keep what cannot be read from those: decisions and their reasons, approaches that failed and why, and "
    "the exact next step."
)
_LESSONS = (
    ' End the summary with the heading "Lasting lessons:" and at most three bullets, each a whole sentence that will '
    "still hold in other sessions on this project and that was learned in this conversation. Leave out progress, "
    f'anything from the project\'s own guides and anything marked {SIGN}. If there is none, write "- None".'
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
