"""The gateway's tools for associations, facts, scopes and accounts."""

from __future__ import annotations

from collections.abc import Iterable

from hippo.actions.context.inject import note_in_context
from hippo.actions.memories import facts, scopes
from hippo.actions.memories.assist import assist
from hippo.actions.memories.dream import decide, dream
from hippo.actions.memories.muse import muse
from hippo.actions.views import accounts
from hippo.actions.workspace import Workspace
from hippo.mcp.tool import Tool, argument
from hippo.model.context import SIGN, block, inert, line, memory_block
from hippo.model.memories.facts import ROLES
from hippo.words.dates import parse_moment


def _listing(ws: Workspace, heading: str, lines: list[str], nothing: str) -> str:
    return block(heading, lines, ws.settings["recall_budget"], "ask for less")[0] or f"{SIGN} {nothing}"


def _plain(lines: Iterable[str]) -> str:
    return "\n".join([SIGN, *map(inert, lines)])


def _muse(ws: Workspace, query: str, limit: int = 10) -> str:
    lines = [f"{line(one.memory)} ({one.route()})" for one in muse(ws, query, limit)]
    return _listing(ws, "Associations:", lines, "Nothing matches that to start from.")


def _dream(ws: Workspace, limit: int = 5) -> str:
    pairs = [f"Both linked to {b.through.id}:\n{line(b.one)}\n{line(b.other)}" for b in dream(ws, limit)]
    return _listing(ws, "Possible bridges; decide each with bridge:", pairs, "There is no bridge to propose.")


def _bridge(ws: Workspace, verdict: str, a: str, b: str) -> str:
    return f"{SIGN} {decide(ws, a, b, verdict == 'accept')}"


def _assist(ws: Workspace, message: str) -> str:
    advice = assist(ws, message)
    note_in_context(ws, advice.memories)
    return _plain(advice.lines())


def _fact(ws: Workspace, time: str = "", many: bool = False, scope: str = "project", **roles: str) -> str:
    recorded = facts.record(ws, roles, parse_moment(time) if time else 0.0, many, "agent", scope == "global")
    note_in_context(ws, [recorded.written.memory])
    return f"{SIGN} {inert(recorded.sentence())}"


def _ask(ws: Workspace, role: str = "", as_of: str = "", past: bool = False, **known: str) -> str:
    role = role or facts.missing_role(known)
    found = facts.ask(ws, role, known, parse_moment(as_of, end_of_day=True) if as_of else 0.0, past)
    return _listing(ws, f"The {role}:", [f"- {facts.answer_line(fact, role)}" for fact in found], facts.UNKNOWN)


def _identity(ws: Workspace, text: str | None = None, importance: float = 0.8) -> str:
    if text is None:
        listed = memory_block("Working identity:", scopes.identity(ws), ws.settings["recall_budget"])[0]
        return listed or f"{SIGN} There is no working identity yet."
    written = scopes.add_identity(ws, text, "agent", importance)
    note_in_context(ws, [written.memory])
    return f"{SIGN} {inert(written.sentence())}"


def _link(ws: Workspace, path: str | None = None, remove: bool = False) -> str:
    if path is not None:
        scopes.link(ws, path, remove, ws.project.checkout)
    return _plain(scopes.link_lines(scopes.describe_links(ws)))


def _log(ws: Workspace, limit: int = 30, kind: str = "", id: str = "") -> str:
    return _plain(accounts.log_lines(ws, accounts.log(ws, limit, kind, id)))


def _status(ws: Workspace) -> str:
    from hippo.mcp.tools import announced_characters

    return _plain(accounts.status_lines(accounts.status(ws, announced_characters())))


_TEXT, _SWITCH, _LIMIT = argument("string"), argument("boolean"), argument("integer", minimum=1, maximum=200)
TOOLS = [
    Tool(
        "assist",
        "What the user's message calls for. It reads, and only suggests writes.",
        _assist,
        ("message",),
        message=_TEXT,
    ),
    Tool(
        "muse",
        "Wander from a query along links, when stuck. It may wake faded memories.",
        _muse,
        ("query",),
        query=_TEXT,
        limit=_LIMIT,
    ),
    Tool("dream", "Propose bridges between memories that share a neighbour.", _dream, limit=_LIMIT),
    Tool(
        "bridge",
        "Decide on a bridge between the memories with ids a and b.",
        _bridge,
        ("verdict", "a", "b"),
        verdict=argument("string", enum=["accept", "reject"]),
        a=_TEXT,
        b=_TEXT,
    ),
    Tool(
        "fact",
        "Record a fact; time is the day it began. A new value closes the old, unless the predicate holds many.",
        _fact,
        ROLES[:3],
        True,
        **dict.fromkeys(ROLES, _TEXT),
        many=_SWITCH,
        scope=argument("string", enum=["project", "global"]),
    ),
    Tool(
        "ask",
        "One role of the facts that have the given others. past includes closed values.",
        _ask,
        (),
        False,
        role=argument("string", enum=list(ROLES)),
        **dict.fromkeys(ROLES, _TEXT),
        as_of=_TEXT,
        past=_SWITCH,
    ),
    Tool(
        "identity",
        "List the rules and preferences that start every session of every project; or add one that the user stated.",
        _identity,
        text=_TEXT,
        importance=argument("number", minimum=0, maximum=1),
    ),
    Tool(
        "link",
        "List linked projects; or, when the user asks, let recall read the project at path.",
        _link,
        path=_TEXT,
        remove=_SWITCH,
    ),
    Tool(
        "log",
        "Why things were stored, refused, injected or withheld.",
        _log,
        kind=argument("string", enum=list(accounts.KINDS)),
        id=_TEXT,
        limit=_LIMIT,
    ),
    Tool("status", "The stores, and what hippo costs in context.", _status),
]
