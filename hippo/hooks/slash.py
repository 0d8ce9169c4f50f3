"""UserPromptExpansion: /recall, /remember and /hippo:doctor. Their arguments arrive as data and meet no shell."""

from __future__ import annotations

from hippo.errors import HippoError
from hippo.model.context import SIGN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def _recall(call: Call, query: str) -> str:
    from hippo.actions.answer import answer

    found = answer(call.ws, query, budget=call.room(call.ws.settings["recall_budget"]))
    call.note_shown([hit.memory for hit in found.memories])
    return found.text


def _remember(call: Call, arguments: str) -> str:
    from hippo.actions.remember import remember
    from hippo.model.memory import Memory

    flags, text = set(), arguments
    while (first := text.partition(" ")[0]) in ("--pin", "--global", "--error"):
        flags.add(first)
        text = text.partition(" ")[2].lstrip()
    draft = Memory(text, pinned="--pin" in flags, kind="lesson" if "--error" in flags else "note")
    written = remember(call.ws, draft, call.ws.global_store if "--global" in flags else None)
    call.note_shown([written.memory])
    return f"{SIGN} {written.sentence()}"


def _doctor(call: Call, _: str) -> str:
    from hippo.actions.doctor import examine, worded

    call.wants_worker = True  # it builds the packages, if they are missing
    return "\n".join([f"{SIGN} Doctor:", *worded(examine(call.ws))])[: call.room(9000)]


_COMMANDS = {"hippo:recall": _recall, "hippo:remember": _remember, "hippo:doctor": _doctor}


def handle(call: Call) -> None:
    name = call.field("command_name")
    if name in _COMMANDS:
        call.ws.store.wait_at_most(5)  # the user asked for this, and would rather wait than lose it
        try:
            text = _COMMANDS[name](call, call.field("command_args").strip())
        except HippoError as error:
            text = f"{SIGN} {error}"
        call.say(text, f"/{name}")
