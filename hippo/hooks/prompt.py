"""UserPromptSubmit: pinned and recent memories that this context has not been given, and those that match."""

from __future__ import annotations

from hippo.actions.context.inject import for_prompt, matches_for
from hippo.actions.context.remind import remind
from hippo.hooks.notices import pass_on_invitation, warn_of_missing_packages
from hippo.transcripts.typed import typed
from hippo.words.text import day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    ws = call.ws
    prompt = typed(call.field("prompt"))
    warn_of_missing_packages(call)
    if not prompt:
        return  # nobody asked anything: a task finished, or the command is the host's or hippo's own
    call.prompted = True
    pass_on_invitation(call)
    if ws.store.meta.get("today") != (today := day_of(ws.now)):
        call.writes.append({"kind": "day", "date": today})
    for_prompt(call, matches_for(call, prompt), ws.settings["budget"])
    if call.window.notes.get("opening"):
        from hippo.actions.journal.resume import resume

        resume(call, prompt)
    remind(call, prompt)
