"""Reading git's own files, and asking git for the head of a reftable repository, which only it can read."""

from __future__ import annotations

import os

from hippo.base.files import write_text
from hippo.base.lean import digest

_READ_AT_MOST = 4 << 20


def lines_in(*path: str) -> list[str]:
    try:
        with open(os.path.join(*path), "rb") as file:
            return os.fsdecode(file.read(_READ_AT_MOST)).splitlines()
    except (OSError, ValueError):
        return []


def shared_folder(git: str) -> str:
    """A worktree has a HEAD of its own, and the main checkout's branches."""
    return os.path.join(git, "".join(lines_in(git, "commondir")))


def from_reftable(checkout: str, folder: str) -> tuple[str, str]:
    """The branch and the commit, given the checkout's git folder. git's answer is kept until the tables change."""
    lists = [lines_in(place, "reftable", "tables.list") for place in (folder, shared_folder(folder))]
    stamp = digest(repr(lists))
    kept = lines_in(folder, "hippo-head")
    if len(kept) == 4 and kept[0] == stamp:
        return kept[1], kept[2]
    from hippo.project.git import NoAnswer, ask

    try:
        branch = ask(checkout, "symbolic-ref", "--quiet", "HEAD").strip().removeprefix("refs/heads/")
        commit = ask(checkout, "rev-parse", "--quiet", "--verify", "HEAD").strip()
    except NoAnswer:
        return "", ""
    try:
        write_text(os.path.join(folder, "hippo-head"), f"{stamp}\n{branch}\n{commit}\nend\n")
    except OSError:
        pass
    return branch, commit
