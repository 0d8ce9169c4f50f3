"""Telling a branch that holds one piece of work from one that all work goes to."""

from __future__ import annotations

import os

from hippo.project import USUAL_TRUNKS, git_folder


def trunks(root: str) -> list[str]:
    """The usual names, and the remote's default branch."""
    try:
        with open(os.path.join(git_folder(root) or root, "refs", "remotes", "origin", "HEAD"), "rb") as file:
            default = os.fsdecode(file.readline(4096)).strip().partition("refs/remotes/origin/")[2]
    except OSError:
        default = ""
    return [*USUAL_TRUNKS, default] if default else list(USUAL_TRUNKS)
