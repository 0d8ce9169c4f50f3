"""Any hook while hippo is paused: nothing is read, saved or injected."""

from __future__ import annotations

import os

from hippo.agents import withheld
from hippo.agents.withheld import is_off_the_record, keep_off_the_record
from hippo.base import HippoError
from hippo.base.files import size_of
from hippo.base.lean import dumps
from hippo.project import pauses
from hippo.text.context import SIGN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.records import Record
    from hippo.store.workspace import Workspace


def handle_paused(ws: Workspace, event: str, payload: Record, transcript: str) -> str:
    by_environment = ws.settings.origins["paused"] == "environment"
    try:
        scopes = pauses.open_scopes(ws.project.root)
    except HippoError:
        scopes = set()
    if by_environment or not scopes:
        # What a paused fork copied from its parent was said before, and stays the parent's.
        is_new_fork = event == "SessionStart" and payload.get("source") == "fork"
        if not is_off_the_record(transcript):
            withheld.watch(transcript, max(0, size_of(transcript)) if is_new_fork else 0)
        keep_off_the_record(transcript)
        keep_off_the_record(f"{ws.session}.jsonl")  # by which a fork knows, even when the file has gone
    for scope in scopes:
        pauses.note_transcript(scope, transcript)
    if not by_environment and os.path.isdir(ws.project.folder) and not ws.note.id:
        ws.write_note()  # a pause that 0.1.0 began has to outlast a rename too
    said = f"hippo is paused. {'Unset HIPPO_PAUSED to turn' if by_environment else '`hippo resume` turns'} it back on."
    said = " ".join([said, *map(str, ws.settings.problems)])
    if event == "UserPromptExpansion" and str(payload.get("command_name")).startswith("hippo:"):
        return dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": f"{SIGN} {said}"}})
    return dumps({"systemMessage": said}) if event == "SessionStart" and payload.get("source") != "compact" else ""
