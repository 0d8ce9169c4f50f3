"""Giving a session's first request the earlier work that it continues."""

from __future__ import annotations

from hippo.actions.journal.choice import Choice, Chooser, is_running
from hippo.actions.journal.standing import as_it_stands
from hippo.model.journal import offer
from hippo.model.journal.going_back import goes_on, own_subject
from hippo.store import journal, sessions
from hippo.transcripts.files import transcript_size
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.context.inject import Injection
    from hippo.actions.workspace import Workspace
    from hippo.model.journal.records import Entry

_BUDGET = 2000
_CAUGHT_UP = 4  # latest sessions


def offer_earlier_work(injection: Injection, request: str, cleared: bool) -> bool:
    """Returns whether the work itself was given, and not only a pointer."""
    fresh = _unseen_by_the_worker(injection) if cleared or goes_on(request) or not own_subject(request) else []
    choice = Chooser(injection.ws, injection.session, request, fresh).choose(cleared)
    if choice:
        injection.say(_worded(injection, choice), "earlier work")
    return bool(choice and not choice.pointer)


def _unseen_by_the_worker(injection: Injection) -> list[Entry]:
    """After /clear the next prompt can come before the worker has read the end of the last session."""
    ws = injection.ws
    stale = journal.stale_sessions(ws.store)
    found = []
    for other in sessions.latest(ws.store, _CAUGHT_UP):
        has_grown = transcript_size(other.transcript) > sessions.ledger_offset(ws.store, other.id)
        if other.id != injection.session.id and (has_grown or other.id in stale):
            from hippo.actions.journal.entries import made_from
            from hippo.actions.learning.follow import follow

            ledger, writes = follow(ws, other.id, other.transcript, seconds=0.2)
            injection.writes += writes
            if entry := made_from(ws.store, other.id, ledger):
                found.append(entry)
    return found


def _worded(injection: Injection, choice: Choice) -> str:
    ws = injection.ws
    entry = as_it_stands(ws, choice.entry)
    if choice.pointer:
        return offer.pointer(entry, "Earlier work here")
    budget = injection.room(_BUDGET)
    if not (choice.asked or choice.names_nothing):
        return offer.in_brief(entry)[:budget]
    if not (choice.asked and choice.other):
        return offer.in_full(entry, _remarks(ws, entry), budget)
    other = offer.pointer(as_it_stands(ws, choice.other), "Other recent work")
    return f"{offer.in_full(entry, _remarks(ws, entry), budget - len(other) - 1)}\n{other}"


def _remarks(ws: Workspace, entry: Entry) -> list[str]:
    """How things stand now, as far as that can be told without running git."""
    found = []
    session = sessions.get(ws.store, entry["session"])
    if session and is_running(session):
        found.append("That session may still be open in another window.")
    branch = ws.project.branch
    if entry["branch"] and branch and branch != entry["branch"] and not entry["merged"]:
        found.append(f"This checkout is on {clip(branch, 80)}.")
    return found
