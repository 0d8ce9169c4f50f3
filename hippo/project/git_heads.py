"""Which commit a checkout or a branch was at. It reads git's files, because a hook has no time to run git."""

from __future__ import annotations

from hippo.project import REFTABLE_HEAD, git_folder
from hippo.project.reftable import from_reftable, lines_in, shared_folder


def is_hash(text: str) -> bool:
    return 7 <= len(text) <= 64 and not text.strip("0123456789abcdef")


def head_of(checkout: str) -> str:
    """The commit that is checked out; empty outside git, and before the first commit."""
    git = git_folder(checkout)
    head = "".join(lines_in(git, "HEAD")) if git else ""
    if head == REFTABLE_HEAD:
        return from_reftable(checkout, git)[1]
    if head.startswith("ref: "):
        ref = head.removeprefix("ref: ")
        shared = shared_folder(git)
        head = "".join(lines_in(shared, ref))
        if not head:
            packed = (line for line in lines_in(shared, "packed-refs") if line.endswith(f" {ref}"))
            head = next(packed, "").partition(" ")[0]
    return head if is_hash(head) else ""


def _reflog(checkout: str, branch: str) -> list[str]:
    git = git_folder(checkout)
    if not (git and branch) or ".." in branch:
        return []
    return lines_in(shared_folder(git), f"logs/refs/heads/{branch}")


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
