"""failures."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo.actions.workspace import Workspace
from hippo.cli.common import command
from hippo.cli.reports import Report, styled, wrapped
from hippo.store import failures, memories, refusals
from hippo.words.text import clip, count, day_of, iso

if TYPE_CHECKING:
    from hippo.store.failures import Failure


def _entry(ws: Workspace, failure: Failure) -> str:
    facts = [
        day_of(failure["last"]),
        f"{count(failure['count'], 'time')} in {count(len(failure['sessions']), 'session')}",
    ]
    if failure["answered"]:
        facts.append(f"answered {failure['answered']}")
    lines = [
        styled(" · ".join(facts), dim=True),
        wrapped(f"$ {clip(failure['command'], 200)}" if failure["command"] else failure["tool"]),
    ]
    lines.append(wrapped(failure["line"]))
    if (lesson := memories.get(ws.store, failure["lesson"])) and lesson.live:
        if lesson.review:
            lines.append(styled(wrapped(f"to review, {lesson.id}: {lesson.text}"), fg="yellow"))
        else:
            lines.append(styled(wrapped(f"fix {lesson.id}: {lesson.text}"), fg="green"))
    return "\n".join(lines)


@command("failures")
@click.option("--limit", type=click.IntRange(1, 100_000), default=20, show_default=True, help="At most this many.")
@click.option("--repeats", is_flag=True, help="Only those that have happened more than once.")
def failures_command(ws: Workspace, limit: int, repeats: bool) -> Report:
    """Show the failures seen, what repeats and what was answered.

    \b
    hippo failures --repeats
    """
    found = failures.listed(ws.store, limit, 2 if repeats else 1)
    totals = failures.totals(ws.store)
    summary = "{seen:,} seen, {distinct:,} distinct, {repeating:,} repeating; {answered:,} answered with a fix."
    lines = [*(_entry(ws, failure) for failure in found), summary.format(**totals)]
    guarded = refusals.totals(ws.store)
    if guarded["refused"]:
        lines.append(
            f"The guard refused {count(guarded['refused'], 'command')}; {guarded['worked_anyway']:,} then worked."
        )
    listed = [failure | {"first": iso(failure["first"]), "last": iso(failure["last"])} for failure in found]
    return Report(
        {"failures": listed, "totals": totals, "guard": guarded},
        lines if totals["seen"] or guarded["refused"] else "No failures seen yet.",
    )
