"""What every importer returns."""

from __future__ import annotations

from dataclasses import dataclass, field

from hippo.model.memories.memory import Memory

Link = tuple[str, str, str, float]  # a, b, relation, weight; the ids are the source's


@dataclass
class Found:
    """The contents of one source. A place says where in it, as in "line 7"."""

    path: str
    format: str
    drafts: list[tuple[str, Memory]] = field(default_factory=list)  # (place, draft)
    unheaded: dict[str, str] = field(default_factory=dict)  # place: its text without the heading put before it
    links: list[Link] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)  # (place, what is wrong there)
    remarks: list[str] = field(default_factory=list)
