"""What the user has to be told once a session."""

from __future__ import annotations

import os

from hippo.model.context import SIGN
from hippo.project import runtime_folder
from hippo.store import memories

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


def report_sleep(call: Call) -> None:
    """The agent hears the counts. The user also sees some of what was learned, and so can object to it."""
    store = call.ws.store
    report = store.meta.get("sleep_report")
    if not report:
        return
    from hippo.model.sleep_report import learned_lines, sentence

    if said := sentence(report):
        learned = learned_lines(memories.learned_after(store, store.meta.get("reported_row", 0), 50))
        ending = ["/hippo:review lets you keep, reword or reject what was learned."] if learned else []
        call.notices.append("\n".join([f"hippo: {said}", *learned, *ending]))
        call.say(f"{SIGN} {said}", "sleep report")
    call.set_meta("sleep_report", None)
    call.set_meta("reported_row", memories.last_row(store))
