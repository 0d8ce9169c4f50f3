"""The gateway's tools for associations, facts, scopes and accounts."""

from __future__ import annotations

from hippo.mcp.tool import Tool

TOOLS: list[Tool] = []
