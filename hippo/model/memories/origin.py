"""Where a memory came from, and the files that it is about."""

from __future__ import annotations

from hippo.words.text import iso

MOST_CITATIONS = 20


class Origin:
    """Every field may be empty, which means that it is not known."""

    __slots__ = ("branch", "commit", "file", "head", "refs", "session", "time", "turns")

    def __init__(
        self,
        *,
        session: str = "",
        turns: tuple[str, ...] = (),
        refs: tuple[str, ...] = (),
        commit: str = "",
        file: str = "",
        time: float = 0.0,
        branch: str = "",
        head: str = "",
    ) -> None:
        self.session = session  # in which it was first said or saved
        self.turns = turns  # the ids of the turns that taught it, which are the same in every copy of a transcript
        self.refs = refs  # the history references that it cites
        self.commit = commit  # the hash of the commit that it was learned from
        self.file = file  # the file that it was imported from
        self.time = time  # when it was said, committed or written
        self.branch = branch
        self.head = head  # the commit that was checked out at the time

    def has_new_evidence(self, other: Origin) -> bool:
        """Whether the other cites a turn or a reference that this one does not."""
        return not (set(other.turns) <= set(self.turns) and set(other.refs) <= set(self.refs))

    def add_evidence(self, other: Origin) -> None:
        """Cite what the other cites too. When and where it was first said stay as they are."""
        self.turns = _joined(self.turns, other.turns)
        self.refs = _joined(self.refs, other.refs)

    def public(self) -> dict[str, object]:
        return {
            "session": self.session,
            "turns": list(self.turns),
            "refs": list(self.refs),
            "commit": self.commit,
            "file": self.file,
            "time": iso(self.time) if self.time else None,
            "branch": self.branch,
            "head": self.head,
        }


def _joined(known: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
    """The first citation and the latest ones, without repeats."""
    every = tuple(dict.fromkeys((*known, *new)))
    return every[:1] + every[1:][1 - MOST_CITATIONS :]


class Anchor:
    """A file or a folder that a memory is about. Paths are from the checkout's root."""

    __slots__ = ("folder", "gone", "named", "path", "renamed_to")

    def __init__(
        self, path: str, renamed_to: str = "", gone: bool = False, named: bool = False, folder: bool = False
    ) -> None:
        self.path = path
        self.renamed_to = renamed_to
        self.gone = gone
        self.named = named  # it was found in the memory's text, and goes when the text no longer names it
        self.folder = folder

    def public(self) -> dict[str, object]:
        return {
            "path": self.path,
            "renamed_to": self.renamed_to,
            "gone": self.gone,
            "named": self.named,
            "folder": self.folder,
        }
