"""Empty files by which hooks/gate.sh knows, without starting Python, that a hook has something to do in a project."""

from __future__ import annotations

import os

from hippo.files import remove, write_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.database import Store

FILES = "files"  # some memory is about a file
GUARD = "guard"  # the guard has a command to refuse
# The events that fire on every read or command: (the tools that they are for, their switch)
GATED = {"PostToolUse": ("Read", FILES), "PreToolUse": ("Bash|PowerShell", GUARD)}


def is_on(store_folder: str, switch: str) -> bool:
    return os.path.exists(os.path.join(store_folder, "local", f".{switch}"))


def turn(store: Store, switch: str, on: bool) -> None:
    folder = os.path.join(store.folder, "local")
    path = os.path.join(folder, f".{switch}")
    if not store.folder or store.read_only or os.path.islink(folder) or os.path.lexists(path) == on:
        return
    if on:
        write_text(path, "")
    else:
        remove(path)
