"""The tools that record facts and ask about them."""

from __future__ import annotations

from hippo.memories import facts
from hippo.memories.hypervectors import ROLES
from hippo.memories.injection import note_in_context
from hippo.store.workspace import Workspace
from hippo.text.context import SIGN, inert
from hippo.text.periods import moment_named
from hippo.tools.tool import CHANGES, READS, SCOPE, SWITCH, TEXT, Tool, argument, listing


def _fact(ws: Workspace, time: str = "", many: bool = False, scope: str = "project", **roles: str) -> str:
    recorded = facts.record(ws, roles, moment_named(time, ws.now), many, "agent", scope == "global")
    note_in_context(ws, [recorded.written.memory])
    return f"{SIGN} {inert(recorded.sentence())}"


def _ask(ws: Workspace, role: str = "", as_of: str = "", past: bool = False, **known: str) -> str:
    role = role or facts.missing_role(known)
    found = facts.ask(ws, role, known, moment_named(as_of, ws.now, end=True), past)
    return listing(ws, f"The {role}:", [f"- {facts.answer_line(fact, role)}" for fact in found], facts.UNKNOWN)


_ROLES = dict.fromkeys(ROLES, TEXT)
TOOLS = [
    Tool(
        "fact",
        "Record a fact; time is the day it began. A new value closes the old, unless the predicate holds many.",
        CHANGES,
        _fact,
        {**_ROLES, "many": SWITCH, "scope": SCOPE},
        required=("subject", "predicate", "object"),
        makes_store=True,
    ),
    Tool(
        "ask",
        "One role of the facts that have the given others. past includes closed values.",
        READS,
        _ask,
        {"role": argument("string", enum=list(ROLES)), **_ROLES, "as_of": TEXT, "past": SWITCH},
    ),
]
