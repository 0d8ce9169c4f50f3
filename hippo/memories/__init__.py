"""Memories: the record, the one write path, the one read path, verdicts, links and mirrors.

This file has the memory record, with where it came from, the files that it is about and what stands against it.
"""

from __future__ import annotations

from hippo.text import iso

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from typing import Any

    from hippo.checks.check import Check

LONGEST_PATH = 1000
_SEPARATORS = str.maketrans(dict.fromkeys("`\"'“”‘’«»<>{}|,;=*!?", " "))
_BRACKETS = str.maketrans(dict.fromkeys("()[]", " "))
MOST_CITATIONS = 20
NO_BRANCH = ("", "HEAD")  # a transcript gives the second for a detached head
LIVE, DORMANT, SUPERSEDED, REJECTED = STATUSES = ("live", "dormant", "superseded", "rejected")
# Why a memory is dormant.
FADED = "faded"
EVICTED = "evicted"
FORGOTTEN = "forgotten"
MERGED = "merged"
DELETED = "mirror deleted"
DOUBTFUL = "doubtful import"
UNREVIEWED = "unreviewed"  # nobody has said that it holds, so it waits in review
ENDED = "ended"  # its last day has passed
DECLINED = "declined"  # it was proposed, and the user did not want it
AGED = (FADED, EVICTED)  # these two stay on this machine, and `muse` may undo them
UNJUDGED = (DELETED, ENDED)  # each clone sees these for itself, so no mirror carries them
GOOD, BAD = "good", "bad"
# kind: its half-life, as a multiple of the setting
KINDS = {"note": 1.0, "lesson": 2.0, "fact": 2.0}
# source: (importance, reliability) that its memories start with
SOURCES = {
    "user": (0.5, 0.9),  # the CLI and /remember
    "agent": (0.5, 0.8),  # the MCP tools
    "import": (0.5, 0.7),
    "notes": (0.5, 0.7),  # Claude Code's own notes
    "transcript": (0.5, 0.6),  # sentences of the user's, which releases before 0.3.0 took by pattern
    "failure": (0.5, 0.5),  # a fix seen to work
    "git": (0.3, 0.6),
    "summary": (0.3, 0.3),  # a lesson that a compaction summary listed
}
DELIBERATE = ("user", "agent")
EDITABLE = ("text", "kind", "tags", "importance", "pinned", "rule", "checks", "until", "shared", "mark", "review")
LEARNED = ("transcript", "failure", "git", "summary")
ID_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789_-")
RULE_FILES = "rule_files"  # a row of `meta`: the files in which `hippo rules --write` keeps a block


def is_project_path(path: str) -> bool:
    """Whether it has the form of a path from the checkout's root, and stays inside."""
    if not (0 < len(path) <= LONGEST_PATH and path.isprintable()) or path[0] == "~" or path[1:2] == ":":
        return False
    parts = path.split("/")
    return parts[0] not in (".git", ".hippo") and not any(part in ("", ".", "..") for part in parts)


def _could_be_a_path(word: str) -> bool:
    """A plain word is not taken for a file, even where a script is called `build` or `test`."""
    if "/" in word:
        return True
    _, dot, extension = word.rpartition(".")
    if dot:
        return extension[:1].isalpha()
    return len(word) > 5 and word.endswith("file")  # Makefile, Dockerfile, justfile


def _trimmed(word: str) -> str:
    """Without the punctuation around it, and without a place inside the file, as in `app.py:12` or `app.py#L12`."""
    word = word.replace("\\", "/").lstrip("@")
    word = word[:2] + word[2:].partition(":")[0].partition("#")[0]  # a drive letter keeps its colon
    return word.rstrip(".:").removeprefix("./")


def _words(text: str) -> list[str]:
    spaced = text.translate(_SEPARATORS)
    words = spaced.translate(_BRACKETS).split()
    words += [word.strip("()") for word in spaced.split() if "/" in word]  # as in app/[id]/page.tsx
    for quote in '`"':
        words += [quoted for quoted in text.split(quote)[1::2] if " " in quoted]
    if not text.isascii():  # Chinese and Japanese put no space beside a path
        words += "".join(letter if letter.isascii() else " " for letter in spaced.translate(_BRACKETS)).split()
    return words


def possible_paths(text: str) -> list[str]:
    """Each once, with forward slashes. A path may be absolute, or only the end of one."""
    if "." not in text.rstrip(".") and "/" not in text and "\\" not in text and "file" not in text:
        return []
    trimmed = (_trimmed(word) for word in _words(text) if "://" not in word and len(word) <= LONGEST_PATH)
    return list(dict.fromkeys(word.rstrip("/") or word for word in trimmed if _could_be_a_path(word)))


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


def stamp_of(status: os.stat_result) -> str:
    """What tells that a mirror has changed."""
    return f"{status.st_mtime_ns}:{status.st_size}"


def is_id(text: str) -> bool:
    """An id names a file, so it is held to characters that cannot lead anywhere else."""
    return 3 <= len(text) <= 64 and ID_CHARACTERS.issuperset(text) and text[0] != "-"


class Memory:
    """Every annotated field is a column of the store, in this order."""

    n: int = 0  # the row; 0 until stored
    id: str = ""
    kind: str = "note"
    text: str = ""
    summary: str = ""
    tags: tuple[str, ...] = ()
    source: str = "user"
    importance: float = 0.5
    reliability: float = 0.9
    novelty: float = 1.0
    pinned: bool = False
    shared: bool = False  # its mirror is in memories/, not local/
    untrusted: bool = False  # it reads like an injected instruction
    status: str = LIVE
    reason: str = ""  # why it is dormant or rejected
    successor: str = ""  # the id that superseded it, or that it was merged into
    revision: int = 0  # grows with each verdict, so that an old branch's mirror cannot undo one
    created: float = 0.0
    valid_from: float = 0.0
    valid_to: float = 0.0  # 0 while it holds
    day: int = 0  # the store's count of days with a prompt, when it was last written or used
    uses: int = 0
    good: int = 0
    bad: int = 0
    session: str = ""  # the session that wrote it
    key: str = ""  # text.key_of(text)
    cue: str = ""  # what looks it up exactly: "fix:<program>", "fact:<subject>"
    terms: str = ""
    mark: str = ""  # GOOD or BAD: the last mark that a person or the agent gave it
    rule: bool = False  # it holds for every session, whatever the task
    taught: int = 1  # how often it was said
    review: str = ""  # why it awaits a person's review; empty if it does not
    origin: Origin
    anchors: tuple[Anchor, ...] = ()
    unknown_fields: str = ""  # the lines of its mirror's front matter that this version does not know
    checks: Check  # what a call that breaks this rule looks like; empty if no check can say
    until: str = ""  # its last day, as 2026-03-31
    refused: int = 0  # the calls that its check has refused
    from_repository: bool = False  # it came in a file of the project, and the user has not made it their own
    own_version: str = ""  # if so, a digest of what it said when it was last the user's
    edited: str = ""  # JSON: when each of EDITABLE was last changed, by which two machines merge
    data: dict[str, Any]  # what its kind adds: a lesson's fix, a fact's roles

    scope = "project"  # not stored: "project", "global" or a linked project's name
    cautions = Cautions()  # not stored: a memory that is read from a store gets its own

    def __init__(self, text: str = "", source: str = "user", **fields: Any) -> None:
        self.text = text
        self.source = source
        self.origin = Origin()
        self.checks = {}
        self.data = {}
        self.importance, self.reliability = SOURCES[source]
        self.shared = source in DELIBERATE
        for name, value in fields.items():
            if name not in FIELDS:
                raise TypeError(f"a memory has no field {name!r}")
            setattr(self, name, value)

    @property
    def live(self) -> bool:
        return self.status == LIVE

    @property
    def retired(self) -> bool:
        """Out of use by somebody's verdict, not by age."""
        return not self.live and not (self.status == DORMANT and self.reason in AGED)

    @property
    def awaits_review(self) -> bool:
        """Whether it is given to no session until somebody keeps it."""
        return self.status == DORMANT and self.reason == UNREVIEWED

    @property
    def marked_bad(self) -> bool:
        """Whether it is withheld for its marks. One may be a slip, so that silences only what hippo learned unasked."""
        needed = 1 if self.source in LEARNED else 2
        return self.bad - self.good >= needed and not (self.pinned or self.rule)

    @property
    def replaced(self) -> bool:
        """Whether its successor now speaks for it."""
        return self.status == SUPERSEDED or (self.status == DORMANT and self.reason == MERGED)

    @property
    def vouched_for(self) -> bool:
        """Whether somebody chose to keep it, as opposed to hippo learning it unasked."""
        return self.source in DELIBERATE or self.pinned or self.shared or self.mark == GOOD

    @property
    def is_commit_lesson(self) -> bool:
        """Most of these only tell what a commit did. One that somebody has kept is a memory like any other."""
        return self.source == "git" and not self.vouched_for

    def lift_bad_mark(self) -> None:
        self.bad = min(self.bad, self.good)
        if self.mark == BAD:
            self.mark = ""

    def absorb(self, repeat: Memory, most_tags: int) -> None:
        """Take over the tags, standing, evidence and files of a memory that says the same."""
        self.tags = tuple(dict.fromkeys((*self.tags, *repeat.tags)))[:most_tags]
        self.importance = max(self.importance, repeat.importance)
        self.rule = self.rule or repeat.rule
        self.from_repository = self.from_repository and repeat.source != "user"
        self.checks = repeat.checks or self.checks
        self.taught += repeat.taught
        self.origin.add_evidence(repeat.origin)
        anchors = {anchor.path: anchor for anchor in self.anchors}
        for anchor in repeat.anchors:
            if anchor.path not in anchors or (anchors[anchor.path].named and not anchor.named):
                anchors[anchor.path] = anchor
        self.anchors = tuple(anchors.values())

    def held_at(self, moment: float) -> bool:
        return self.status != REJECTED and self.valid_from <= moment < (self.valid_to or float("inf"))

    def public(self) -> dict[str, Any]:
        """As `--json`, `export` and the MCP tools give it."""
        return {
            "id": self.id,
            "kind": self.kind,
            "text": self.text,
            "summary": self.summary,
            "tags": list(self.tags),
            "source": self.source,
            "importance": self.importance,
            "reliability": self.reliability,
            "novelty": self.novelty,
            "pinned": self.pinned,
            "shared": self.shared,
            "untrusted": self.untrusted,
            "status": self.status,
            "reason": self.reason,
            "successor": self.successor,
            "created": _date(self.created),
            "valid_from": _date(self.valid_from),
            "valid_to": _date(self.valid_to),
            "uses": self.uses,
            "good": self.good,
            "bad": self.bad,
            "data": self.data,
            "scope": self.scope,
            "rule": self.rule,
            "taught": self.taught,
            "check": self.checks or None,
            "refused": self.refused,
            "until": self.until or None,
            "from_repository": self.from_repository,
            "review": self.review,
            "origin": self.origin.public(),
            "anchors": [anchor.public() for anchor in self.anchors],
        }

    def __repr__(self) -> str:
        return f"Memory({self.id!r}, {self.status}, {self.text[:60]!r})"


def rule_order(memory: Memory) -> tuple[int, bool, float]:
    """The most often taught first, then what was saved on purpose, then the newest."""
    return -memory.taught, memory.source not in DELIBERATE, -memory.created


def _date(moment: float) -> str | None:
    return iso(moment) if moment else None


FIELDS = tuple(Memory.__annotations__)


def has_verdict(memory: Memory) -> bool:
    """Is its status one that a mirror carries to other clones?"""
    return memory.retired and not (memory.status == DORMANT and memory.reason in UNJUDGED)
