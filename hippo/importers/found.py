"""What every importer returns, and the marks around text that none may take."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from hippo.memories import Memory

OWN_BLOCK = ("<!-- hippo:begin -->", "<!-- hippo:finish -->")
HIPPO_MEMORY_BLOCK = ("<!-- hippo:start -->", "<!-- hippo:end -->")


class Link(NamedTuple):
    """A link between two memories, by the ids that they have in the source."""

    origin: str
    target: str
    relation: str
    weight: float


@dataclass
class Found:
    """The contents of one source. A place says where in it, as in "line 7"."""

    path: str
    format: str
    drafts: list[tuple[str, Memory]] = field(default_factory=list)  # (place, draft)
    unheaded: dict[str, str] = field(default_factory=dict)  # place: its text without the heading put before it
    # place: the texts that 0.1.0 may have stored for it, worked out only on demand
    earlier_wordings: dict[str, Callable[[], list[str]]] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)  # (place, what is wrong there)
    remarks: list[str] = field(default_factory=list)
