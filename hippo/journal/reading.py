"""Reading the journal, by filters or by a question. /recall and the MCP tools use it: standard library only."""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.history.lookup import first_indexing
from hippo.journal import journal_table, likeness, notes, questions
from hippo.journal.upkeep import before_reading
from hippo.project.checkouts import Checkouts
from hippo.text import clip, context
from hippo.text.periods import moment_named
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.questions import WorkQuestion
    from hippo.journal.records import Entry
    from hippo.store.workspace import Workspace

_LATEST = 12  # entries, when nothing narrows them
_MOST_ALIKE = 3
_CANDIDATES = 30
_COVERED = 0.6  # of a subject's terms, in an entry that is about it
_BESIDE_THE_BEST = 0.6  # of the best likeness


def _path_in_project(ws: Workspace, given: str) -> str:
    """A relative path starts at the working folder if that has it, and else at the checkout's root."""
    if not given:
        return ""
    given = os.path.expanduser(given)
    leaves = os.path.isabs(given) or given.startswith("..")
    path = Checkouts(ws.project.root).relative(os.path.realpath(given) if leaves or os.path.lexists(given) else given)
    if os.path.isabs(path):
        raise HippoError(f"{clip(given, 200)} is outside this project.", f"Give a path inside {ws.project.checkout}.")
    return path


def listed(
    ws: Workspace, since: str = "", until: str = "", branch: str = "", file: str = "", only_open: bool = False
) -> list[Entry]:
    """Newest first."""
    start = moment_named(since, ws.now)
    end = moment_named(until, ws.now, end=True)
    path = _path_in_project(ws, file)
    before_reading(ws)
    return journal_table.matching(ws.store, start, end, branch, path, only_open)


def _has(entry: Entry, kind: str) -> bool:
    parts = {
        questions.OPEN: bool(entry["open"]),
        questions.PULL_REQUESTS: bool(entry["pull_requests"]),
        questions.FILES: bool(entry["files"]),
        questions.COMMITS: bool(entry["commits"]),
    }
    return parts.get(kind, True)


def answering(ws: Workspace, question: WorkQuestion, since: float, until: float) -> list[Entry]:
    """Newest first, or best first if the question names a subject that is no branch."""
    before_reading(ws)
    if question.period:
        since = max(since, question.period[0])
        until = min(until or question.period[1], question.period[1])
    named = [branch for branch in journal_table.branches(ws.store) if branch.lower() in question.subject.split()]
    if not question.subject or named:
        question.subject = " ".join(word for word in question.subject.split() if word != "".join(named[:1]).lower())
        found = journal_table.matching(
            ws.store, since, until, "".join(named[:1]), only_open=question.kind == questions.OPEN
        )
        return [entry for entry in found if _has(entry, question.kind)]
    wanted = set(terms(question.subject))
    scored = []
    for number, score in journal_table.most_alike(ws.store, likeness.of_request(question.subject), _CANDIDATES):
        entry = journal_table.by_number(ws.store, number)
        is_about = len(wanted & journal_table.weights(ws.store, entry["session"]).keys()) >= _COVERED * len(wanted)
        is_in_time = entry["end"] >= since and (not until or entry["start"] <= until)
        if is_about and is_in_time and _has(entry, question.kind):
            scored.append((score, entry))
    return [entry for score, entry in scored[:_MOST_ALIKE] if score >= _BESIDE_THE_BEST * scored[0][0]]


def items(entries: list[Entry], asked_for: str, budget: int) -> list[str]:
    """If they do not all fit with their details, the older ones go without: the list as a whole matters more."""
    lines = [notes.item(entry, asked_for) for entry in entries]
    excess = sum(len(line) + 1 for line in lines) + 200 - budget
    at = len(lines)
    while excess > 0 and at > _MOST_ALIKE and asked_for in ("", questions.WORK):
        at -= 1
        brief = notes.item(entries[at], brief=True)
        excess -= len(lines[at]) - len(brief)
        lines[at] = brief
    return lines


def report(
    ws: Workspace,
    budget: int,
    since: str = "",
    until: str = "",
    branch: str = "",
    file: str = "",
    only_open: bool = False,
) -> str:
    """The journal for a model."""
    entries = listed(ws, since, until, branch, file, only_open)
    if not (since or until or branch or file or only_open):
        entries = entries[:_LATEST]
    indexing = first_indexing(ws)
    if not entries:
        return f"{context.SIGN} {indexing or ('Nothing is open.' if only_open else 'The journal has no such session.')}"
    room = budget - len(indexing) - 1
    if not only_open:
        entries = notes.by_day(entries, moment_named(since, ws.now), moment_named(until, ws.now, end=True))
    lines = items(entries, questions.OPEN if only_open else "", room)
    text, _ = context.block("From the journal, newest first:", lines, room, "narrow it by date, branch or file")
    return f"{text}\n{indexing}".strip() or f"{context.SIGN} What matches does not fit the budget."
