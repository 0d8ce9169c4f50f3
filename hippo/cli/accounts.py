"""status, log and failures."""

from __future__ import annotations

import click

from hippo.cli.common import command
from hippo.cli.reports import Report, styled, wrapped
from hippo.fixes import failures, refusals
from hippo.memories import memory_table
from hippo.setup import accounts
from hippo.store.workspace import Workspace
from hippo.text import clean, clip, count, day_of, iso

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.fixes.failures import Failure


@command("status", quick=True)
def status_command(ws: Workspace) -> Report:
    """Show what hippo holds here, and what it costs in context.

    \b
    hippo status
    """
    from hippo.tools.announced import announced_characters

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
    if (lesson := memory_table.get(ws.store, failure["lesson"])) and lesson.live:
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
