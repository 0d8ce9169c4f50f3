"""recall, context and why."""

from __future__ import annotations

from typing import Any

import click

from hippo.cli.common import command
from hippo.cli.recalling import recall_report
from hippo.cli.reports import Report, entry, styled, text_argument
from hippo.recall import why
from hippo.recall.answer import LIMIT, POLICIES, Query
from hippo.store.workspace import Workspace


@command("recall", quick=True)
@click.argument("query", nargs=-1)
@click.option(
    "--limit", type=click.IntRange(1, 10_000), default=LIMIT, show_default=True, help="Most memories, and turns."
)
@click.option("--budget", type=click.IntRange(1), help="Most characters; what does not fit whole is left out.")
@click.option("--why", is_flag=True, help="Explain each memory's rank.")
@click.option("--history", "history_only", is_flag=True, help="Search transcripts alone.")
@click.option("--since", metavar="DATE", help="Only from this day on.")
@click.option("--as-of", metavar="DATE", help="Answer as at the end of that day.")
@click.option("--session", default="", metavar="ID", help="Only this session's turns.")
@click.option("--file", default="", metavar="PATH", help="Only the work on this file; with no query, as `why`.")
@click.option("--all-projects", is_flag=True, help="Search the history of every known project.")
@click.option("--policy", type=click.Choice(POLICIES), default=POLICIES[0], show_default=True, help="The order.")
def recall_command(ws: Workspace, query: tuple[str, ...], budget: int | None, why: bool, **options: Any) -> Report:
    """Search memories, the journal, commit messages and past conversations.

    \b
    hippo recall why did we drop the retry queue --since 2026-03-01
    """
    return recall_report(ws, Query(text_argument(query), **options), budget or 0, why)


@command("context")
@click.argument("query", nargs=-1)
@click.option("--auto", is_flag=True, help="Use the branch and the changed files as the query.")
@click.option("--budget", type=click.IntRange(1), help="Most characters, beyond the pins.")
@click.option(
    "--session",
    is_flag=False,
    flag_value="",
    metavar="[ID]",
    help="Show what a session has been given: by default this shell's, or the latest.",
)
def context_command(
    ws: Workspace, query: tuple[str, ...], auto: bool, budget: int | None, session: str | None
) -> Report:
    """Print what an agent should know before a piece of work, or what a session has been given.

    \b
    hippo context --auto
    hippo context --session
    """
    from hippo.recall.brief import brief, given_to, work_in_progress

    if session is not None:
        if query or auto or budget:
            raise click.UsageError("--session goes alone.")
        name, given = given_to(ws, session)
        lines = [styled(f"Session {name[:8]} has been given{':' if given else ' nothing.'}", bold=True)]
        for part in given:
            lines += ["", styled(f"{part['time']}, at {part['hook']}: {part['why']}", dim=True), part["text"]]
        return Report({"session": name, "given": given}, lines)
    told = brief(ws, [text_argument(query), *(work_in_progress(ws) if auto else ())], budget or ws.settings["budget"])
    return Report({"text": told.text, "memories": [memory.public() for memory in told.offered]}, told.parts)


def why_lines(found: why.Reasons) -> list[str]:
    heading = styled(why.heading(found), bold=True)
    return [heading, *map(entry, why.entries(found)), *why.remarks(found)]


@command("why", quick=True)
@click.argument("target", metavar="PATH[:LINE]")
@click.option("--limit", type=click.IntRange(1, 200), default=5, show_default=True, help="Most commits.")
def why_command(ws: Workspace, target: str, limit: int) -> Report:
    """Show the commits, sessions and memories behind a file or a line.

    \b
    hippo why src/export.py:42
    """
    found = why.why(ws, target, limit)
    return Report(found.public(), why_lines(found))
