"""The registry of the tools behind the gateways. It is loaded when one of them is first asked for."""

from __future__ import annotations

from importlib import import_module

from hippo.tools.tool import Tool

# Modules of this package, each with a list `TOOLS`.
SUBJECTS = (
    "search_tools",
    "past_tools",
    "memory_tools",
    "teaching_tools",
    "working_tools",
    "association_tools",
    "fact_tools",
    "scope_tools",
    "account_tools",
    "upkeep_tools",
)
TOOLS: list[Tool] = [tool for subject in SUBJECTS for tool in import_module(f"hippo.tools.{subject}").TOOLS]
