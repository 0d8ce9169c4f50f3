"""What the hooks before and after a shell command share."""

from __future__ import annotations

from hippo.actions import deferred
from hippo.store import sessions
from hippo.transcripts.endings import SHELLS
from hippo.transcripts.files import transcript_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def command_of(call: Call) -> str:
    """Not masked. Empty if the tool is no shell."""
    given = call.payload.get("tool_input")
    command = given.get("command") if isinstance(given, dict) and call.field("tool_name") in SHELLS else ""
    return command if isinstance(command, str) else ""


def learn_from_this_session(call: Call) -> None:
    """What a command showed may be a minute old, and be nowhere yet but in the transcript."""
    followed = [(call.session.id, call.session.transcript)]
    if call.agent:
        followed.append((f"{call.session.id}/{call.agent}", call.field("agent_transcript_path")))
    for name, transcript in followed:
        if transcript_size(transcript) > sessions.ledger_offset(call.ws.store, name):
            from hippo.actions.learning.follow import follow

            _, writes = follow(call.ws, name, transcript, seconds=0.3)
            if any(write["kind"] == "ledger" and write["findings"] for write in writes):
                deferred.commit(call.ws, writes)
            else:
                call.writes += writes
