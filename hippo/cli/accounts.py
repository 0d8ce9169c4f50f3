"""status and log."""

from __future__ import annotations

import click

from hippo.actions.views import accounts
from hippo.actions.workspace import Workspace
from hippo.cli.common import command
from hippo.cli.reports import Report
from hippo.words.text import clean, iso


@command("status", quick=True)
def status_command(ws: Workspace) -> Report:
    """Show what hippo holds here, and what it costs in context.

    \b
    hippo status
    """
    from hippo.mcp.tools import announced_characters

    found = accounts.status(ws, announced_characters())
    return Report(found, accounts.status_lines(found))


@command("log", quick=True)
@click.argument("memory", default="", metavar="[ID]")
@click.option("--kind", type=click.Choice(accounts.KINDS), help="Only events of this kind.")
@click.option("--session", default="", metavar="ID", help="Only this session's.")
@click.option("--limit", type=click.IntRange(1, 100_000), default=30, show_default=True, help="At most this many.")
def log_command(ws: Workspace, memory: str, kind: str | None, session: str, limit: int) -> Report:
    """Show why things were stored, refused, injected or withheld.

    \b
    hippo log --kind withheld
    """
    found = accounts.log(ws, limit, kind or "", memory, clean(session))
    return Report({"events": [e | {"time": iso(e["time"])} for e in found]}, map(clean, accounts.log_lines(ws, found)))
