"""identity and link."""

from __future__ import annotations

import click

from hippo.base import HippoError
from hippo.cli.common import command
from hippo.cli.reports import Report, memory_entry, text_argument
from hippo.memories import scopes
from hippo.memories.memory_lines import line
from hippo.store.workspace import Workspace


@command("identity", quick=True)
@click.argument("text", nargs=-1)
@click.option("--importance", type=click.FloatRange(0, 1), default=0.8, help="The most important are given first.")
def identity_command(ws: Workspace, text: tuple[str, ...], importance: float) -> Report:
    """Add to, or list, the few lines about you that every project is given.

    For how to work, use `remember --rule`, with `--global` for every project.

    \b
    hippo identity "Answer briefly, and show the command before running it"
    """
    if text:
        written = scopes.add_identity(ws, text_argument(text), importance=importance)
        return Report(written.public(), written.sentence())
    held, budget = scopes.identity(ws), ws.settings["identity_budget"]
    lines = [memory_entry(memory) for memory in held]
    if sum(len(line(memory)) + 1 for memory in held) > budget - 80:
        lines.append(f"The last may not fit a session's {budget:,} characters; `identity_budget` is the setting.")
    return Report({"memories": [m.public() for m in held]}, lines or 'There is none yet. Try: hippo identity "…"')


@command("link", quick=True)
@click.argument("path", required=False)
@click.option("--remove", is_flag=True, help="Unlink it.")
def link_command(ws: Workspace, path: str | None, remove: bool) -> Report:
    """Let recall read another project's memories, or list the links.

    \b
    hippo link ../billing-service
    """
    if path is None and remove:
        raise HippoError("There is no path to unlink.", "`hippo link` lists the links.")
    done = [] if path is None else [f"{'Unlinked' if remove else 'Linked'} {scopes.link(ws, path, remove)}."]
    described = scopes.describe_links(ws)
    return Report({"links": described}, done or scopes.link_lines(described))
