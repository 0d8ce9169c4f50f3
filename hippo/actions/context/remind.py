"""The reminder to save what a prompt may teach. The agent judges; most such prompts teach nothing lasting."""

from __future__ import annotations

from hippo.model.context import SIGN
from hippo.model.language.teaching import seems_to_teach

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.context.inject import Injection

REMINDER = (
    f"{SIGN} If this message teaches something that will hold beyond this task, it is worth remembering: save it in "
    "one sentence with hippo's remember tool. If not, ignore this."
)


def remind(injection: Injection, prompt: str) -> None:
    if not (injection.ws.settings["remind"] and seems_to_teach(prompt)):
        return
    from hippo.secrets import has_private

    if not has_private(prompt) and injection.room(len(REMINDER)) == len(REMINDER):
        injection.say(REMINDER, "reminder")
