"""UserPromptSubmit: what this context lacks, what matches the prompt, and with a first request what came before."""

from __future__ import annotations

from hippo.actions.context.inject import for_prompt, matches_for
from hippo.actions.rules.delivery import offer_rules
from hippo.hooks.notices import pass_on_invitation, warn_of_missing_packages
from hippo.store import switches
from hippo.transcripts.typed import typed
from hippo.words.text import day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

_MOST_MENTIONS = 5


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
    offer_rules(call)
    if "@" in prompt:
        _offer_for_mentioned_files(call, prompt)
    for_prompt(call, matches_for(call, prompt), ws.settings["budget"])
    if call.window.notes.get("opening"):
        from hippo.actions.journal.resume import resume

        resume(call, prompt)
    if call.window.notes.get("catch_up") and call.field("permission_mode") != "plan":  # nothing can be saved there
        from hippo.actions.rules.catch_up import offer_page

        call.window.note({"catch_up": False})
        offer_page(call)


def _offer_for_mentioned_files(call: Call, prompt: str) -> None:
    mentions = [word[1:].rstrip(".,;:!?)").partition("#")[0] for word in prompt[:10_000].split() if word[0] == "@"]
    if mentions and switches.is_on(call.ws.project.folder, switches.FILES):
        from hippo.actions.context.about_file import offer_for_file

        for path in mentions[:_MOST_MENTIONS]:
            if path.isprintable():
                offer_for_file(call, path, call.field("cwd"))
