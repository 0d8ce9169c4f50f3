"""journal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import click

from hippo.cli.common import command
from hippo.cli.reports import Report, styled, wrapped
from hippo.history.gone import hint
from hippo.history.lookup import first_indexing
from hippo.journal import notes, questions
from hippo.journal.offer import listing
from hippo.journal.reading import listed
from hippo.store.workspace import Workspace
from hippo.text import count, short_id
from hippo.text.periods import moment_named

if TYPE_CHECKING:
    from hippo.journal.records import Entry

_SHOWN_UNFILTERED = 10


def _lines(entries: list[Entry], only_open: bool) -> Iterator[str]:
    for number, (day, same_day) in enumerate(groupby(entries, notes.day_name)):
        if number:
            yield ""
        yield styled(day, bold=True)
        folded = []
        for entry in same_day:
            if entry["scripted"] and not only_open:
                folded.append(short_id(entry["session"]))
                continue
            yield styled("-" + wrapped(notes.title(entry))[1:], fg="cyan")
            if not entry["aside"] or entry["open"]:
                yield from (wrapped(line, "    ") for line in notes.details(entry, questions.OPEN if only_open else ""))
        if folded:
            yield styled(
                f"- {count(len(folded), 'session')} of scripts or other agents: {listing(folded, 5)}", dim=True
            )


@command("journal", quick=True)
@click.option("--since", default="", metavar="DATE", help='From this day on: 2026-03-31, "yesterday", "last week".')
@click.option("--until", default="", metavar="DATE", help="Up to the end of this day.")
@click.option("--branch", default="", metavar="NAME", help="Only the sessions on this branch.")
@click.option("--file", default="", metavar="PATH", help="Only those that edited this file or folder.")
@click.option("--open", "only_open", is_flag=True, help="Only what is unfinished.")
@click.option("--limit", type=click.IntRange(1), help="Most sessions. Unfiltered, ten are printed.")
def journal_command(
    ws: Workspace, since: str, until: str, branch: str, file: str, only_open: bool, limit: int | None
) -> Report:
    """Show what was done, by day, and what is still open.

    \b
    hippo journal --since "last week"
    """
    entries = listed(ws, since, until, branch, file, only_open)
    is_filtered = bool(since or until or branch or file or only_open)
    shown = entries[: limit or (None if is_filtered else _SHOWN_UNFILTERED)]
    days = shown if only_open else notes.by_day(shown, moment_named(since, ws.now), moment_named(until, ws.now, True))
    lines = list(_lines(days, only_open))
    if len(shown) < len(entries):
        lines.append(f"\n{count(len(entries) - len(shown), 'earlier session')}: give --since or --limit.")
    lines += hint(ws, (entry["session"] for entry in shown))
    if indexing := first_indexing(ws):
        lines.append(indexing)
    nothing = "Nothing is open." if only_open else "The journal has no such session."
    if not is_filtered:
        nothing = "The journal is empty. It gets an entry for each session in this project."
    return Report({"sessions": [notes.public(entry) for entry in entries[:limit]]}, lines or nothing)
