"""The tools that tell of past work: the journal, and why a file is as it is."""

from __future__ import annotations

from hippo.store.workspace import Workspace
from hippo.tools.tool import LIMIT, READS, SWITCH, TEXT, Tool


def _journal(
    ws: Workspace, since: str = "", until: str = "", branch: str = "", file: str = "", open: bool = False
) -> str:
    from hippo.journal.reading import report

    return report(ws, ws.settings["recall_budget"], since, until, branch, file, open)


def _why(ws: Workspace, path: str, limit: int = 5) -> str:
    from hippo.recall.why import for_model, why

    return for_model(why(ws, path, limit, wait=False), ws.settings["recall_budget"])


TOOLS = [
    Tool(
        "journal",
        'Each session\'s goal, outcome, commits and open items. Dates are as 2026-03-31 or "last week".',
        READS,
        _journal,
        {"since": TEXT, "until": TEXT, "branch": TEXT, "file": TEXT, "open": SWITCH},
    ),
    Tool(
        "why",
        "The commits, sessions and memories behind PATH or PATH:LINE.",
        READS,
        _why,
        {"path": TEXT, "limit": LIMIT},
        required=("path",),
    ),
]
