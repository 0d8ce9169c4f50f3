"""Finding a program on PATH alone. Left to itself Windows looks in the current folder first, where a clone's git.exe
may lie, and so does any system whose PATH has an empty or relative entry."""

from __future__ import annotations

import errno
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import cache


def on_path(name: str) -> Iterator[str]:
    endings = [""]
    if sys.platform == "win32":
        endings = os.environ.get("PATHEXT", ".EXE;.CMD").lower().split(";")
    for folder in os.get_exec_path():
        folder = folder.strip('"')
        for ending in endings if os.path.isabs(folder) else ():
            path = os.path.join(folder, name + ending)
            if os.path.isfile(path) and os.access(path, os.X_OK) and not _opens_an_installer(path):
                yield path


def find(name: str) -> str:
    """Empty if there is none."""
    return next(on_path(name), "")


def require(name: str) -> str:
    """Raises what starting a missing program would."""
    if path := find(name):
        return path
    raise FileNotFoundError(errno.ENOENT, f"there is no {name} on PATH", name)


def _opens_an_installer(path: str) -> bool:
    return sys.platform == "darwin" and path == "/usr/bin/git" and not _has_developer_tools()


@cache
def _has_developer_tools() -> bool:
    try:
        return subprocess.run(["/usr/bin/xcode-select", "-p"], capture_output=True).returncode == 0
    except OSError:
        return False
