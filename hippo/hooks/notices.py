"""What the user has to be told once a session."""

from __future__ import annotations

import os

from hippo.project import runtime_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def warn_of_missing_packages(call: Call) -> None:
    """The build runs in the background, so its failure may first be seen at a prompt."""
    if call.window.notes.get("warned") or not os.path.exists(os.path.join(runtime_folder(), "core.failed")):
        return
    from hippo.runtime.packages import last_failure

    if failure := last_failure():
        call.notices.append(failure)
        call.window.note({"warned": True})


def pass_on_invitation(call: Call) -> None:
    """Sleep's line about /hippo:reflect. The first backfill ends in mid-session, so a prompt may be first to see it."""
    if invitation := call.ws.store.meta.get("invitation"):
        call.notices.append(invitation)
        call.set_meta("invitation", None)
