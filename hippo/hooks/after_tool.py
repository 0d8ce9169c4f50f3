"""PostToolUse on a read or an edit, also by way of the shell: the memories about that file."""

from __future__ import annotations

import os

from hippo.recall.about_file import offer_for_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

_MOST_FILES = 5  # that one call shows
_SHOWING = ("cat", "head", "tail", "sed", "nl")  # hooks/gate.sh has the same


def _files_of(call: Call) -> list[object]:
    given = call.tool_input
    tool = call.field("tool_name")
    if tool == "apply_patch":
        from hippo.checks.calls import steps_of_edit

        return [step.path for step in steps_of_edit(tool, given)]
    if tool == "Bash" and isinstance(given.get("command"), str):
        from hippo.shell.runs import runs_in

        showing = [run for run in runs_in(given["command"]) if run.program in _SHOWING]
        # The shell may have stayed where the command's `cd` took it.
        paths = [path for run in showing for word in run.words[1:] for path in {os.path.join(run.folder, word), word}]
        return [path for path in paths if os.path.isfile(os.path.join(call.field("cwd"), path))]
    listed = given.get("file_paths")
    return listed if isinstance(listed, list) else [given.get("file_path")]


def handle(call: Call) -> None:
    for path in _files_of(call)[:_MOST_FILES]:
        if isinstance(path, str) and len(path) <= 4096 and path.isprintable():
            offer_for_file(call, path, call.field("cwd"))
