"""UserPromptSubmit: the standing block where it is news, and the memories that match the prompt."""

from __future__ import annotations

from hippo.actions.context.inject import for_prompt, matches_for
from hippo.hooks.notices import warn_of_missing_packages
from hippo.transcripts.typed import typed
from hippo.words.text import day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    ws, prompt = call.ws, typed(call.field("prompt"))
    warn_of_missing_packages(call)
    if not prompt:
        return  # nobody asked anything: a task finished, or the command is the host's or hippo's own
    call.session.prompts += 1
    if ws.store.meta.get("today") != (today := day_of(ws.now)):
        call.writes.append(["day", today])
    for_prompt(call, matches_for(call, prompt), ws.settings["budget"])
