"""What the hooks before and after a shell command share."""

from __future__ import annotations

import os

from hippo.agents.files import open_transcript, transcript_size
from hippo.agents.turn import SHELLS
from hippo.sessions import ledger_table, spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call
    from hippo.shell.outcome import Outcome

_MOST_SEARCHED = 4 << 20  # bytes


def command_of(call: Call) -> str:
    """Not masked. Empty if the tool is no shell."""
    command = call.tool_input.get("command") if call.field("tool_name") in SHELLS else ""
    return command if isinstance(command, str) else ""


def _may_teach(call: Call, name: str, transcript: str, signs: list[str]) -> bool:
    """A quick look, since reading a transcript takes a hook half as long again. The worker reads all of it later."""
    offset = ledger_table.ledger_offset(call.ws.store, name)
    unread = transcript_size(transcript) - offset
    if unread <= 0 or not os.path.isfile(transcript):
        return False
    if not signs or unread > _MOST_SEARCHED or ledger_table.awaits_a_fix(call.ws.store, name):
        return True
    with open_transcript(transcript) as file:
        file.seek(offset)
        text = file.read(unread)
    return any(sign.encode() in text for sign in signs)


def _longest_phrase(text: str) -> str:
    """Of plain words, which JSON writes as they are."""
    kept = "".join(letter if letter == " " or (letter.isascii() and letter.isalpha()) else "|" for letter in text)
    return max((phrase.strip() for phrase in kept.split("|")), key=len)[:30]


def learn_from_this_session(call: Call, failure: Outcome | None = None) -> None:
    """What a command showed may be a minute old, and be nowhere yet but in the transcript.

    With a `failure`, only if the same error or the same command may have come before.
    """
    signs = [_longest_phrase(failure.line), _longest_phrase(failure.command[:200])] if failure else []
    followed = [(call.session.id, call.session.transcript)]
    if call.agent:
        followed.append((f"{call.session.id}/{call.agent}", call.field("agent_transcript_path")))
    for name, transcript in followed:
        if _may_teach(call, name, transcript, signs):
            from hippo.sessions.follow import follow

            _, writes = follow(call.ws, name, transcript, seconds=0.3)
            if any(write["kind"] == "ledger" and write["findings"] for write in writes):
                spool.commit(call.ws, writes)
            else:
                call.writes += writes
