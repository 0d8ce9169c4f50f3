"""The view of one memory: where it came from, how it stands, and what use has been made of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from hippo.agents.turn import REPLY
from hippo.base import HippoError
from hippo.dashboard.views import moments
from hippo.dashboard.views.ageing import Card
from hippo.dashboard.views.memories import PAGE, Paging, paged
from hippo.dashboard.views.viewer import HistoryViewer, Place, Viewer, from_each_project
from hippo.history import search
from hippo.memories import Memory, is_project_path, lifecycle, links, memory_table
from hippo.memories.remember import rejection_of
from hippo.project.git import git
from hippo.rules.quotations import quotations, said_before
from hippo.secrets import masked_start
from hippo.store import events

if TYPE_CHECKING:
    from hippo.history.hits import TurnHit
    from hippo.store.events import Event

_MOST_REPLIES = 500
_LONGEST_SOURCE = 100_000


class Logged(NamedTuple):
    event: Event
    place: Place


class Use(NamedTuple):
    injected: int
    recalled: int
    replies: list[TurnHit] | None  # those that name its id; None if the history cannot be read


class Detail(NamedTuple):
    card: Card
    utility: float
    retention: float
    successor: Memory | None
    latest: Memory  # the last of those that replaced it, or itself
    barring: Memory | None  # a rejected memory with the same value
    failure: TurnHit | None  # the one that it is the fix for
    linked: list[tuple[Memory, str]]  # each with what it is to this one
    links: int
    quotes: list[TurnHit]
    said_before: TurnHit | None
    use: Use
    log: Sequence[Logged]
    paging: Paging


class Source(NamedTuple):
    """A commit or a file that memories came from."""

    title: str
    text: str


def _log(ws: Viewer, memory: Memory) -> list[Logged]:
    """Newest first. A global memory is injected in projects, so their logs have that."""

    def logged_in(viewer: Viewer) -> list[Logged]:
        return [Logged(event, viewer.place) for event in events.latest(viewer.store, -1, memory=memory.id)]

    found = from_each_project(ws, logged_in)
    return sorted(found, key=lambda logged: -logged.event["time"])


def _replies_naming(ws: Viewer, memory: Memory) -> list[TurnHit]:
    hits = search.search(HistoryViewer(ws.place), memory.id, _MOST_REPLIES, all_projects=ws.is_global)
    return [hit for hit in hits if hit["kind"] == REPLY and memory.id in hit["text"]]


def _relation(memory: Memory, other: Memory, relation: str) -> str:
    is_successor = memory.successor == other.id
    if relation == links.SUPERSEDES:
        return "replaced this one" if is_successor else "replaced by this one"
    if relation == links.SUMMARISES:
        return "this one was merged into it" if is_successor else "merged into this one"
    return relation


def one(ws: Viewer, memory_id: str, page: int = 1) -> Detail | None:
    if not (memory := memory_table.get(ws.store, memory_id)):
        return None
    near = sorted(links.around(ws.store, memory.id), key=lambda link: (link[1] == links.RELATED, -link[2]))
    near = [link for link in near if link[1] != links.DECLINED]
    others = ((ws.named(name), relation) for name, relation, _ in near[:PAGE])
    log = _log(ws, memory)
    kinds = [logged.event["kind"] for logged in log]
    try:
        replies = _replies_naming(ws, memory)
        quotes = quotations(ws, memory)
        before = said_before(ws, memory)
    except HippoError:  # the History page says what is wrong with the index
        replies = None
        quotes = []
        before = None
    shown, paging = paged(log, page)
    return Detail(
        card=Card(ws, memory),
        utility=lifecycle.utility(memory),
        retention=lifecycle.retention(memory),
        successor=memory_table.get(ws.store, memory.successor),
        latest=memory_table.current(ws.store, memory),
        barring=rejection_of(ws.store, memory),
        failure=moments.failure_behind(ws, memory),
        linked=[(other, _relation(memory, other, relation)) for other, relation in others if other],
        links=len(near),
        quotes=quotes,
        said_before=before,
        use=Use(kinds.count("injected"), kinds.count("recalled"), replies),
        log=shown,
        paging=paging,
    )


def source(ws: Viewer, memory_id: str) -> Source | None:
    """The commit or the file that a memory came from, masked. Only git is asked, so no other file can be reached."""
    memory = memory_table.get(ws.store, memory_id)
    if not memory:
        return None
    origin = memory.origin
    if origin.commit.isalnum():
        text = git(ws.project.root, "log", "-1", "--name-status", "--format=%h, %as, %an%n%n%B", origin.commit, "--")
        return Source(f"Commit {origin.commit[:7]}", masked_start(text, _LONGEST_SOURCE))
    if origin.file:
        text = git(ws.project.root, "cat-file", "blob", f"HEAD:{origin.file}") if is_project_path(origin.file) else ""
        return Source(origin.file, masked_start(text, _LONGEST_SOURCE))
    return None
