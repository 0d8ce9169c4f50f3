"""The context for a piece of work, on request: for scripts, and for agents that have no hooks."""

from __future__ import annotations

import os

from hippo.base import HippoError, limits
from hippo.memories import memory_table
from hippo.memories.injection import Injection, for_prompt
from hippo.memories.memory_lines import line
from hippo.memories.recall import recall
from hippo.project.git import git
from hippo.recall import brief_subagent, standing_knowledge
from hippo.rules import offer_rules
from hippo.store import events, sessions
from hippo.store.sessions import Window
from hippo.store.workspace import Workspace
from hippo.text import clip, iso

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.events import Event


_MOST_FILES = 20


def work_in_progress(ws: Workspace) -> list[str]:
    """A query for the branch, and one for each changed file."""
    changed = git(ws.project.checkout, "status", "--porcelain", "--no-renames", "--untracked-files=all").splitlines()
    paths = [os.path.splitext(line[3:].strip('"'))[0] for line in changed if ".hippo/" not in line]
    branch = ws.project.branch.rpartition("/")[2]
    queries = ["/".join(path.split("/")[-2:]) for path in paths[:_MOST_FILES]]
    return queries if branch in ("", "main", "master") else [branch, *queries]


def brief(ws: Workspace, queries: list[str], budget: int) -> Injection:
    """What a new session is told, with the memories that answer the queries. It strengthens nothing."""
    injection = Injection(ws, sessions.new("", ws.now), Window(), "context")
    hits = [hit for query in queries if query.strip() for hit in recall(ws, query, 5)[0]]
    matches = {hit.memory.id: hit.memory for hit in sorted(hits, key=lambda hit: -hit.score) if not hit.memory.pinned}
    for_prompt(injection, list(matches.values()), budget)
    offer_rules(injection)
    standing_knowledge(injection, budget)
    return injection


def standing(ws: Workspace) -> str:
    """The pins, rules and confirmed lessons, but for those that hooks have put into this session's context."""
    session = sessions.get(ws.store, ws.session)
    window = sessions.window(ws.store, ws.session) if session and session.transcript else Window()
    injection = Injection(ws, sessions.new("", ws.now), window, "context")
    brief_subagent(injection)
    return injection.text


def given_to(ws: Workspace, given: str) -> tuple[str, list[dict[str, str]]]:
    """A session's whole id, and what hooks have put into its context, oldest first. Its subagents' is left out."""
    name = sessions.whole_id(ws.store, given or ws.session)
    session = sessions.get(ws.store, name) if name else next(iter(sessions.latest(ws.store, 1)), None)
    if not session:
        which = f"the session {clip(name, 40)!r}" if name else "any session here"
        raise HippoError(f"No hook has run in {which}.", "`hippo journal` lists the sessions.")
    injected = events.latest(ws.store, limits.EVENTS, "injected", session.id)
    return session.id, [
        {"time": iso(event["time"]), "hook": event["hook"], "why": event["why"], "text": _text_of(ws, event)}
        for event in reversed(injected)
        if not event.get("agent")
    ]


def _text_of(ws: Workspace, event: Event) -> str:
    if text := event.get("text"):
        return text
    lines = [line(memory) for store in ws.stores() for memory in memory_table.by_ids(store, event["ids"])]
    return "\n".join(
        ["(The words were not kept. These memories were in it, as they read now.)", *lines]
        if lines
        else ["(The words were not kept.)"]
    )
