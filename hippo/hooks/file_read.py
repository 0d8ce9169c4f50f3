"""PostToolUse on Read: the memories about that file."""

from __future__ import annotations

from hippo.actions.context.about_file import offer_for_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    given = call.payload.get("tool_input")
    path = given.get("file_path") if isinstance(given, dict) else None
    if isinstance(path, str) and len(path) <= 4096 and path.isprintable():
        offer_for_file(call, path, call.field("cwd"))
