"""UserPromptSubmit: what this context lacks, what matches the prompt, and with a first request what came before."""

from __future__ import annotations

from hippo.agents.typed import typed
from hippo.hooks.notices import pass_on_invitation, warn_of_missing_packages
from hippo.memories.injection import for_prompt, matches_for
from hippo.rules import offer_rules
from hippo.store import switches
from hippo.text import day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

_MOST_MENTIONS = 5
_ERROR_SIGNS = (
    "error:", "error[", "error [", "fatal:", "panic:", "exception:", "failed:", ": command not found", "unknown flag:",
    ": no such", ": cannot ", ": invalid ", ": unrecognized ", ": permission denied",
)  # fmt: skip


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
    if ":" in prompt and (pasted := _error_lines(prompt)):
        from hippo.hooks.failure import answer_pasted_error

        answer_pasted_error(call, pasted)
    for_prompt(call, matches_for(call, prompt), ws.settings["budget"])
    if call.window.notes.get("opening"):
        from hippo.journal.first_request import resume

        resume(call, prompt)
    if call.window.notes.get("catch_up") and call.field("permission_mode") != "plan":  # nothing can be saved there
        from hippo.rules.catch_up import offer_page

        call.window.note({"catch_up": False})
        offer_page(call)


def _offer_for_mentioned_files(call: Call, prompt: str) -> None:
    mentions = [word[1:].rstrip(".,;:!?)").partition("#")[0] for word in prompt[:10_000].split() if word[0] == "@"]
    if mentions and switches.is_on(call.ws.project.folder, switches.FILES):
        from hippo.recall.about_file import offer_for_file

        for path in mentions[:_MOST_MENTIONS]:
            if path.isprintable():
                offer_for_file(call, path, call.field("cwd"))


def _error_lines(prompt: str) -> list[str]:
    """Lines in the usual form of a program's complaint. Only an error that history has is answered."""
    lines = [line.strip(" \t`>") for line in f"{prompt[:4000]}\n{prompt[4000:][-2000:]}".split("\n")]
    return [line for line in lines if any(sign in line[:200].lower() for sign in _ERROR_SIGNS)][:3]
