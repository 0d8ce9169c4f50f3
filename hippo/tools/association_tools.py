"""The tools that follow and make links between memories."""

from __future__ import annotations

from hippo.memories.dream import decide, dream
from hippo.memories.injection import note_in_context
from hippo.memories.memory_lines import line
from hippo.memories.muse import muse
from hippo.recall.assist import assist
from hippo.store.workspace import Workspace
from hippo.text.context import SIGN
from hippo.tools.tool import CHANGES, LIMIT, READS, TEXT, Tool, argument, listing, signed


def _muse(ws: Workspace, query: str, limit: int = 10, waking: bool = True) -> str:
    lines = [f"{line(one.memory)} ({one.route()})" for one in muse(ws, query, limit, waking)]
    return listing(ws, "Associations:", lines, "Nothing matches that to start from.")


def _muse_without_waking(ws: Workspace, query: str, limit: int = 10) -> str:
    return _muse(ws, query, limit, waking=False)


def _dream(ws: Workspace, limit: int = 5) -> str:
    pairs = [f"Both linked to {b.through.id}:\n{line(b.one)}\n{line(b.other)}" for b in dream(ws, limit)]
    return listing(ws, "Possible bridges; decide each with bridge:", pairs, "There is no bridge to propose.")


def _bridge(ws: Workspace, verdict: str, a: str, b: str) -> str:
    return f"{SIGN} {decide(ws, a, b, verdict == 'accept')}"


def _assist(ws: Workspace, message: str) -> str:
    advice = assist(ws, message)
    note_in_context(ws, advice.memories)
    return signed(advice.lines())


_MUSE = "Wander from a query along links, when stuck."
_MUSE_ARGUMENTS = {"query": TEXT, "limit": LIMIT}
TOOLS = [
    Tool(
        "assist",
        "What the user's message calls for. It reads, and only suggests writes.",
        READS,
        _assist,
        {"message": TEXT},
        required=("message",),
    ),
    Tool(
        "muse",
        f"{_MUSE} It may wake faded memories.",
        CHANGES,
        _muse,
        _MUSE_ARGUMENTS,
        required=("query",),
        reading_form=Tool("muse", _MUSE, READS, _muse_without_waking, _MUSE_ARGUMENTS, required=("query",)),
    ),
    Tool("dream", "Propose bridges between memories that share a neighbour.", READS, _dream, {"limit": LIMIT}),
    Tool(
        "bridge",
        "Decide on a bridge between the memories with ids a and b.",
        CHANGES,
        _bridge,
        {"verdict": argument("string", enum=["accept", "reject"]), "a": TEXT, "b": TEXT},
        required=("verdict", "a", "b"),
    ),
]
