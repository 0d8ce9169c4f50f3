"""Which commit a checkout or a branch was at. It reads git's files, because a hook has no time to run git."""

from __future__ import annotations

import os

from hippo.base.files import write_text
from hippo.base.lean import digest
from hippo.project.folders import REFTABLE_HEAD, git_folder

_READ_AT_MOST = 4 << 20


def is_hash(text: str) -> bool:
    return 7 <= len(text) <= 64 and not text.strip("0123456789abcdef")


def _lines(*path: str) -> list[str]:
    try:
        with open(os.path.join(*path), "rb") as file:
            return os.fsdecode(file.read(_READ_AT_MOST)).splitlines()
    except (OSError, ValueError):
        return []


def _shared_folder(git: str) -> str:
    """A worktree has a HEAD of its own, and the main checkout's branches."""
    return os.path.join(git, "".join(_lines(git, "commondir")))


def from_reftable(checkout: str) -> tuple[str, str]:
    """The branch and the commit. Only git can read those tables, so its answer is kept until they change."""
    folder = git_folder(checkout)
    lists = [_lines(place, "reftable", "tables.list") for place in (folder, _shared_folder(folder))]
    stamp = digest(repr(lists))
    kept = _lines(folder, "hippo-head")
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


def head_of(checkout: str) -> str:
    """The commit that is checked out; empty outside git, and before the first commit."""
    git = git_folder(checkout)
    head = "".join(_lines(git, "HEAD")) if git else ""
    if head == REFTABLE_HEAD:
        return from_reftable(checkout)[1]
    if head.startswith("ref: "):
        ref = head.removeprefix("ref: ")
        shared = _shared_folder(git)
        head = "".join(_lines(shared, ref))
        if not head:
            packed = (line for line in _lines(shared, "packed-refs") if line.endswith(f" {ref}"))
            head = next(packed, "").partition(" ")[0]
    return head if is_hash(head) else ""


def _reflog(checkout: str, branch: str) -> list[str]:
    git = git_folder(checkout)
    if not (git and branch) or ".." in branch:
        return []
    return _lines(_shared_folder(git), f"logs/refs/heads/{branch}")


def former_names(checkout: str, branch: str) -> list[str]:
    """What the branch was called before each `git branch -m`."""
    renames = (line.partition("\tBranch: renamed refs/heads/")[2] for line in _reflog(checkout, branch))
    return [rename.partition(" ")[0] for rename in renames if rename]


def head_at(checkout: str, branch: str, moment: float) -> str:
    """Where a branch was at that moment, by its reflog; empty if the reflog does not reach back so far."""
    for line in reversed(_reflog(checkout, branch)):
        fields = line.partition("\t")[0].split()  # old commit, new commit, who, time, time zone
        if len(fields) >= 4 and fields[-2].isdecimal() and float(fields[-2]) <= moment:
            return fields[1] if is_hash(fields[1]) else ""
    return ""
