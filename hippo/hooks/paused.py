"""Any hook while hippo is paused: nothing is read, saved or injected."""

from __future__ import annotations

from hippo import pauses
from hippo.model.context import SIGN
from hippo.runtime.lean import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.transcripts.fields import Record


def handle_paused(ws: Workspace, event: str, payload: Record, transcript: str) -> str:
    by_environment = ws.settings.origins["paused"] == "environment"
    scopes = pauses.open_scopes(ws.project.root)
    if by_environment or not scopes:
        pauses.keep_off_the_record(transcript)
    for scope in scopes:
        pauses.note_transcript(scope, transcript)
    said = f"hippo is paused. {'Unset HIPPO_PAUSED to turn' if by_environment else '`hippo resume` turns'} it back on."
    if event == "UserPromptExpansion" and str(payload.get("command_name")).startswith("hippo:"):
        return dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": f"{SIGN} {said}"}})
    return dumps({"systemMessage": said}) if event == "SessionStart" and payload.get("source") != "compact" else ""
