"""The tools that search memories and history, and open what they find."""

from __future__ import annotations

from hippo.base.lean import dumps
from hippo.memories.injection import note_in_context
from hippo.store.workspace import Workspace
from hippo.text import clip
from hippo.text.context import SIGN, inert
from hippo.tools.tool import LIMIT, READS, SWITCH, TEXT, Tool, argument, signed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _recall(
    ws: Workspace, query: str = "", history: bool = False, why: bool = False, only_linked: bool = False, **filters: Any
) -> str:
    from hippo.recall.answer import Query, answer

    asked = Query(query, history_only=history, **filters)
    asked.only_linked = only_linked
    found = answer(ws, asked, ws.settings["recall_budget"], wait=False)
    note_in_context(ws, [hit.memory for hit in found.memories])
    return "\n".join([found.text, *(f"{hit.memory.id}: {dumps(hit.why())}" for hit in found.memories if why)])


def _recall_linked(ws: Workspace, **given: Any) -> str:
    """For `read`, which the user may have allowed for good. It reaches only the projects that they have linked."""
    return _recall(ws, only_linked=True, **given)


def _show(ws: Workspace, reference: str) -> str:
    from hippo.rules.show import show

    return signed(show(ws, reference, wait=False, only_linked=True)[1])


def _failures(ws: Workspace, limit: int = 15) -> str:
    from hippo.fixes import failures

    lines = [
        f"- ×{f['count']} `{clip(f['command'] or f['tool'], 100)}`: {f['line']} {f['lesson']}".rstrip()
        for f in failures.listed(ws.store, limit)
    ]
    return "\n".join([f"{SIGN} {'Failures, newest first:' if lines else 'No failures seen.'}", *map(inert, lines)])


RECALL = Tool(
    "recall",
    "Search memories and past conversations; history leaves memories out.",
    READS,
    _recall,
    {"query": TEXT, "limit": LIMIT, "history": SWITCH},
    required=("query",),
)
RECALL.always_loaded = True
_SEARCH = {
    "query": TEXT,
    "limit": LIMIT,
    "history": SWITCH,
    "since": TEXT,
    "as_of": TEXT,
    "session": TEXT,
    "file": TEXT,
    "all_projects": SWITCH,
    "why": SWITCH,
    "policy": argument("string", enum=["relevance", "user-newest", "latest"]),
}
TOOLS = [
    Tool(
        "show",
        "A memory in full, a session's journal entry, or the conversation around a history reference.",
        READS,
        _show,
        {"reference": TEXT},
        required=("reference",),
    ),
    Tool(
        "search",
        "recall, with filters. Dates are as 2026-03-31.",
        READS,
        _recall,
        _SEARCH,
        reading_form=Tool(
            "search", "recall, with filters. all_projects adds the linked ones.", READS, _recall_linked, _SEARCH
        ),
    ),
    Tool(
        "failures", "Failed commands, how often, and the lesson that answers each.", READS, _failures, {"limit": LIMIT}
    ),
]
