"""The tools that say what hippo holds, and why it did what it did."""

from __future__ import annotations

from hippo.setup import accounts
from hippo.store.workspace import Workspace
from hippo.tools.announced import announced_characters
from hippo.tools.tool import LIMIT, READS, TEXT, Tool, argument, signed


def _log(ws: Workspace, limit: int = 30, kind: str = "", id: str = "") -> str:
    return signed(accounts.log_lines(ws, accounts.log(ws, limit, kind, id)))


def _status(ws: Workspace) -> str:
    return signed(accounts.status_lines(accounts.status(ws, announced_characters())))


TOOLS = [
    Tool(
        "log",
        "Why things were stored, refused, injected or withheld.",
        READS,
        _log,
        {"kind": argument("string", enum=list(accounts.KINDS)), "id": TEXT, "limit": LIMIT},
    ),
    Tool("status", "The stores, and what hippo costs in context.", READS, _status),
]
