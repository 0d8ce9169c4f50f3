"""PostToolUse on Read: the memories about that file."""

from __future__ import annotations

from hippo.actions.context.about_file import offer_for_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

_MOST_FILES = 5  # that one command shows


def handle(call: Call) -> None:
    given = call.payload.get("tool_input")
    if not isinstance(given, dict):
        return
    for path in given.get("file_paths", [given.get("file_path")])[:_MOST_FILES]:
        if isinstance(path, str) and len(path) <= 4096 and path.isprintable():
            offer_for_file(call, path, call.field("cwd"))
