"""What stands against a memory at the moment, and in the checkout, where it is read."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.memories.origin import Anchor


NO_BRANCH = ("", "HEAD")  # a transcript gives the second for a detached head


class Cautions:
    """Having none means that nothing is known against the memory, not that it was verified."""

    __slots__ = ("branch", "moved", "newer_rivals", "not_checked_out", "older_rivals")

    def __init__(self) -> None:
        self.newer_rivals: list[str] = []  # the ids of the memories in use that contradict it
        self.older_rivals: list[str] = []
        self.branch = ""  # the branch that it came from, unless that is known to be merged here
        self.not_checked_out = False  # it is a rule or pin of the repository's, and this checkout lacks its file
        self.moved: list[Anchor] = []  # its files that git has renamed or deleted

    @property
    def rivals(self) -> list[str]:
        return [*self.newer_rivals, *self.older_rivals]
