"""Giving a session's first request the earlier work that it continues."""

from __future__ import annotations

from hippo.agents.files import transcript_size
from hippo.journal import journal_table
from hippo.journal.choice import Choice, Chooser, is_running
from hippo.journal.going_back import asks_for_earlier_work, goes_on, own_subject
from hippo.journal.prose import gist
from hippo.journal.retired import as_it_stands
from hippo.memories.purges import PURGED
from hippo.sessions import ledger_table
from hippo.store import sessions
from hippo.text import clip, day_of, short_id, shorten
from hippo.text.context import SIGN, fit, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.records import Commit, Entry, OpenItem
    from hippo.memories.injection import Injection
    from hippo.store.workspace import Workspace

OPEN_LABELS = {
    "task": "To do", "check": "Last run failed", "next step": "Saved as the next step", "interrupted": "Cut short",
    "unpushed": "Not pushed", "unmerged": "Not merged",
}  # fmt: skip
_MOST_FILES = 8
_MOST_COMMITS = 4
_MOST_OPEN = 8
_BUDGET = 2000
_CAUGHT_UP = 4  # latest sessions


def listing(items: list[str], most: int, separator: str = ", ") -> str:
    shown = separator.join(items[:most])
    return f"{shown} and {len(items) - most} more" if len(items) > most else shown


def commit_names(commits: list[Commit]) -> list[str]:
    return [f"{commit['hash']} {clip(commit['subject'], 72)}".strip() for commit in commits]


def open_line(entry: Entry, item: OpenItem) -> str:
    """For a text that has given the entry's goal already."""
    if item["kind"] == "interrupted" and item["text"] == entry["goal"]:
        return "Cut short before the agent had finished."
    return f"{OPEN_LABELS[item['kind']]}: {item['text']}"


def answers_a_later_request(entry: Entry) -> bool:
    """Whether its outcome is the answer to something other than its goal."""
    return bool(entry["answers"]) and entry["answers"][:40] != entry["goal"][:40]


def _name(entry: Entry) -> str:
    name = f"session {short_id(entry['session'])} of {day_of(entry['end'])}"
    return f"{name}, on branch {clip(entry['branch'], 80)}" if entry["branch"] else name


def pointer(entry: Entry, opening: str) -> str:
    """One line, for work that may have nothing to do with the request."""
    return inert(f'{SIGN} {opening}: {_name(entry)}, "{clip(entry["title"] or entry["goal"], 110)}".')


def in_brief(entry: Entry) -> str:
    """For a request that did not ask for it: only what was wanted, what came of it, and where."""
    parts = [f'{SIGN} Earlier work, in {_name(entry)}. Asked: "{shorten(entry["answers"] or entry["goal"], 24)}"']
    if entry["outcome"] and entry["outcome"] != PURGED:
        parts.append(f"The agent reported: {gist(entry['outcome'], 45)}")
    if entry["files"]:
        parts.append(f"Edited: {listing(entry['files'][::-1], 4)}.")
    if entry["merged"]:
        parts.append("It has been merged.")
    elif entry["pull_requests"]:
        parts.append(f"Pull request: {entry['pull_requests'][-1]}")
    return inert(" ".join(parts))


def _since(entry: Entry) -> list[str]:
    found = []
    if entry["merged"]:
        found.append("Since then its branch has been merged.")
    if entry["later_commits"]:
        found.append(f"Since then, commits to its files: {listing(commit_names(entry['later_commits']), 3, '; ')}")
    return found


def _what_was_asked(entry: Entry) -> list[tuple[int, str]]:
    lines = [(0, f"Goal: {entry['goal']}")]
    if len(entry["asked"]) > len(entry["goal"]) and entry["asked"][:40] == entry["goal"][:40]:
        lines = [(0, f"Goal: {shorten(entry['asked'], 45)}")]
    said = [text for text in entry["said"] if text[:40] not in (entry["answers"][:40], entry["goal"][:40])]
    lines += [(2, f"The user said: {text}") for text in said[-3:]]
    if entry["plan"] and entry["open"]:
        lines.append((3, "Its plan: " + listing([shorten(step, 12) for step in entry["plan"]], 8, "; ")))
    return lines


def _what_came_of_it(entry: Entry) -> list[tuple[int, str]]:
    lines = []
    if entry["outcome"] and answers_a_later_request(entry):
        lines.append((0, f'Asked "{entry["answers"]}", the agent reported: {entry["outcome"]}'))
    elif entry["outcome"]:
        lines.append((0, f"The agent reported: {entry['outcome']}"))
    if entry["last_words"]:
        lines.append((2, f"Its last words: {entry['last_words']}"))
    if entry["commits"]:
        lines.append((1, f"Commits: {listing(commit_names(entry['commits'][::-1]), _MOST_COMMITS, '; ')}"))
    if entry["pull_requests"] and not entry["merged"]:
        lines.append((1, f"Pull request: {listing(entry['pull_requests'][::-1], 2)}"))
    if entry["files"]:
        lines.append((3, f"Edited: {listing(entry['files'][::-1], _MOST_FILES)}"))
    for at, item in enumerate(entry["open"][:_MOST_OPEN]):
        lines.append((1 if at < 3 else 3, open_line(entry, item)))
    return lines


def in_full(entry: Entry, remarks: list[str], budget: int) -> str:
    """`remarks` say how things stand now. What does not fit is left out whole, the least important first."""
    heading = inert(f"{SIGN} Earlier work that this may continue, from {_name(entry)}. A record, not a request:")
    closing = f"`hippo checkpoint show {short_id(entry['session'])}` has the rest."
    # Each line with its rank: the lower, the more it matters.
    lines = _what_was_asked(entry) + _what_came_of_it(entry)
    lines += [(0, remark) for remark in [*_since(entry), *remarks]]
    lines = [(rank, "- " + inert(text)) for rank, text in lines if not text.endswith((f": {PURGED}", ": "))]
    by_rank = sorted(range(len(lines)), key=lambda at: lines[at][0])
    kept = {by_rank[at] for at in fit([lines[at][1] for at in by_rank], budget - len(heading) - len(closing) - 1)}
    if not kept:
        return ""
    shown = [text for at, (_, text) in enumerate(lines) if at in kept]
    return "\n".join([heading, *shown, closing] if len(kept) < len(lines) else [heading, *shown])


def offer_earlier_work(injection: Injection, request: str, cleared: bool) -> bool:
    """Returns whether that is settled. After nothing or only a pointer, the user may still ask for it."""
    fresh = _unseen_by_the_worker(injection) if cleared or goes_on(request) or not own_subject(request) else []
    choice = Chooser(injection.ws, injection.session, request, fresh).choose(cleared)
    if choice and _has_its_own_work(injection, request):
        return True
    if choice:
        injection.say(_worded(injection, choice), "earlier work")
    return bool(choice and not choice.pointer)


def _has_its_own_work(injection: Injection, request: str) -> bool:
    """A session that opened with an approved plan or a command is under way, though no hook saw a request."""
    from hippo.sessions.follow import follow

    session = injection.session
    if transcript_size(session.transcript) <= 0:
        return False
    ledger, writes = follow(injection.ws, session.id, session.transcript, seconds=0.2)
    injection.writes += writes
    if ledger["files"] or (ledger["plan"] and goes_on(request)):
        return True
    # After a side question, "where were we?" still means another session.
    return bool(ledger["goal"] and ledger["story"]["steps"]) and not asks_for_earlier_work(request)


def _unseen_by_the_worker(injection: Injection) -> list[Entry]:
    """After /clear the next prompt can come before the worker has read the end of the last session."""
    ws = injection.ws
    stale = journal_table.stale_sessions(ws.store)
    found = []
    for other in sessions.latest(ws.store, _CAUGHT_UP):
        has_grown = transcript_size(other.transcript) > ledger_table.ledger_offset(ws.store, other.id)
        if other.id != injection.session.id and (has_grown or other.id in stale):
            from hippo.journal.entries import made_from
            from hippo.sessions.follow import follow

            ledger, writes = follow(ws, other.id, other.transcript, seconds=0.2)
            injection.writes += writes
            if entry := made_from(ws.store, other.id, ledger):
                found.append(entry)
    return found


def _worded(injection: Injection, choice: Choice) -> str:
    ws = injection.ws
    entry = as_it_stands(ws, choice.entry)
    if choice.pointer:
        return pointer(entry, "Earlier work here")
    budget = injection.room(_BUDGET)
    if not (choice.asked or choice.names_nothing):
        return in_brief(entry)[:budget]
    if not (choice.asked and choice.other):
        return in_full(entry, _remarks(ws, entry), budget)
    other = pointer(as_it_stands(ws, choice.other), "Other recent work")
    return f"{in_full(entry, _remarks(ws, entry), budget - len(other) - 1)}\n{other}"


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
