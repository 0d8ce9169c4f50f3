"""The view of the journal: a page of sessions by day, as the last sleep left them."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from hippo.dashboard.views.memories import Paging, paged
from hippo.dashboard.views.viewer import Viewer
from hippo.journal import journal_table
from hippo.text import day_of
from hippo.text.dates import parse_moment

if TYPE_CHECKING:
    from hippo.journal.records import Entry


class Journal(NamedTuple):
    days: dict[str, list[Entry]]
    paging: Paging
    sessions: int
    with_open: int
    branches: dict[str, int]  # the latest first, each with its sessions


def by_day(ws: Viewer, branch: str, only_open: bool, since: str, until: str, page: int) -> Journal:
    """`since` and `until` are days, both included. An empty one sets no limit."""
    first = parse_moment(since) if since else 0.0
    last = parse_moment(until, end_of_day=True) if until else 0.0
    every = journal_table.matching(ws.store, first, last)
    counts = Counter(entry["branch"] for entry in every if entry["branch"])
    listed = [branch, *counts] if branch else list(counts)
    on_branch = [entry for entry in every if branch in ("", entry["branch"])]
    with_open = [entry for entry in on_branch if entry["open"]]
    shown, paging = paged(with_open if only_open else on_branch, page)
    days: dict[str, list[Entry]] = {}
    for entry in shown:
        days.setdefault(day_of(entry["end"]), []).append(entry)
    return Journal(days, paging, len(on_branch), len(with_open), {name: counts[name] for name in listed})
