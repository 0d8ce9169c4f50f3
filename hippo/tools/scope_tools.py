"""The tools for where memory applies: this project, linked projects, and every project."""

from __future__ import annotations

from hippo.memories import scopes
from hippo.memories.injection import note_in_context
from hippo.memories.memory_lines import memory_block
from hippo.store.workspace import Workspace
from hippo.text.context import SIGN, inert
from hippo.tools.tool import ADDS, CHANGES, IMPORTANCE, READS, SWITCH, TEXT, Tool, signed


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
    return signed(scopes.link_lines(scopes.describe_links(ws)))


def _project(ws: Workspace, path: str = "") -> str:
    """By now the server has moved to `path`, since only it knows whether it may: see `Calls`."""
    return signed([f"The project is {ws.project.root}."])


_IDENTITY = "List the rules and preferences that start every session of every project"
TOOLS = [
    Tool(
        "identity",
        f"{_IDENTITY}; or add one that the user stated.",
        ADDS,
        _identity,
        {"text": TEXT, "importance": IMPORTANCE},
        reading_form=Tool("identity", f"{_IDENTITY}.", READS, _identity),
    ),
    Tool(
        "link",
        "List linked projects; or, when the user asks, let recall read the project at path.",
        CHANGES,
        _link,
        {"path": TEXT, "remove": SWITCH},
        reading_form=Tool("link", "List linked projects.", READS, _link),
    ),
    Tool(
        "project",
        "Say which project this is. A server that was started in none takes the folder at path, an absolute one.",
        READS,
        _project,
        {"path": TEXT},
    ),
]
