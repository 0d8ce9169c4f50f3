"""why."""

from __future__ import annotations

import click

from hippo.actions.past import why_text
from hippo.actions.past.why import Reasons, why
from hippo.actions.workspace import Workspace
from hippo.cli.common import command
from hippo.cli.reports import Report, entry, styled


def why_lines(found: Reasons) -> list[str]:
    heading = styled(why_text.heading(found), bold=True)
    return [heading, *map(entry, why_text.entries(found)), *why_text.remarks(found)]


@command("why", quick=True)
@click.argument("target", metavar="PATH[:LINE]")
@click.option("--limit", type=click.IntRange(1, 200), default=5, show_default=True, help="Most commits.")
def why_command(ws: Workspace, target: str, limit: int) -> Report:
    """Show the commits, sessions and memories behind a file or a line.

    \b
    hippo why src/export.py:42
    """
    found = why(ws, target, limit)
    return Report(found.public(), why_lines(found))
