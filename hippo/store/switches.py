"""Files by which hooks/gate.sh knows, without starting Python, that a hook has something to do in a project."""

from __future__ import annotations

import os

from hippo.base.files import remove, write_text
from hippo.project import global_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store import Store

FILES = "files"  # some memory is about a file
GUARD = "guard"  # the guard has a command to refuse
CHECKS = "checks"  # not empty: it has a shell pattern a line, one of which the input must match for a check to hold
OWN_TOOLS = "mcp__(plugin_hippo_memory|hippo)__.*"
# The events that fire on every tool call: the tools that each of their hooks is for, and what it asks the gate
GATED = {
    "PostToolUse": {"Read|Edit|Write|MultiEdit": FILES, "Bash": "shown"},
    "PreToolUse": {"Bash|PowerShell": GUARD, "Edit|Write|MultiEdit|NotebookEdit": "edit", OWN_TOOLS: ""},
}


def is_on(store_folder: str, switch: str) -> bool:
    return os.path.exists(os.path.join(store_folder, "local", f".{switch}"))


def has_work(store_folder: str, event: str, tool: str) -> bool:
    """What gate.sh asks, for the routes that do not pass it."""
    if event == "PostToolUse":
        return is_on(store_folder, FILES)
    if event != "PreToolUse" or tool.startswith("mcp__"):
        return True
    return is_on(store_folder, GUARD) or is_on(store_folder, CHECKS) or is_on(global_folder(), CHECKS)


def path_of(store: Store, switch: str) -> str:
    """Empty if the store cannot have it."""
    folder = os.path.join(store.folder, "local")
    if not store.folder or store.read_only or store.scope == "backup" or os.path.islink(folder):
        return ""
    return os.path.join(folder, f".{switch}")


def turn(store: Store, switch: str, on: bool) -> None:
    path = path_of(store, switch)
    if not path or os.path.lexists(path) == on:
        return
    if on:
        write_text(path, "")
    else:
        remove(path)
