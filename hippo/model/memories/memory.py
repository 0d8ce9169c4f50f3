"""The memory record, and the one table of what differs between its kinds and sources."""

from __future__ import annotations

from hippo.model.memories.cautions import Cautions
from hippo.model.memories.origin import Anchor, Origin
from hippo.words.text import iso

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.model.rules.check import Check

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
