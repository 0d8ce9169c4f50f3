"""Empty files by which hooks/gate.sh knows, without starting Python, that a hook has something to do in a project."""

from __future__ import annotations

import os

from hippo.files import remove, write_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.database import Store

FILES = "files"  # some memory is about a file
GUARD = "guard"  # the guard has a command to refuse


def turn(store: Store, switch: str, on: bool) -> None:
    folder = os.path.join(store.folder, "local")
    path = os.path.join(folder, f".{switch}")
    if not store.folder or store.read_only or os.path.islink(folder) or os.path.lexists(path) == on:
        return
    if on:
        write_text(path, "")
    else:
        remove(path)
