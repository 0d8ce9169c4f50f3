"""From a commit to the sessions behind it, and to what was asked and said there. Standard library only."""

from __future__ import annotations

from hippo.agents.turn import EDIT
from hippo.history import exchanges
from hippo.history.hits import hit_of
from hippo.project.commit_messages import SHORT_HASH
from hippo.project.git_history import LONGEST_UNCOMMITTED
from hippo.recall import provenance
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.history.history_db import History
    from hippo.history.hits import TurnHit
    from hippo.history.rows import Row
    from hippo.project.git_history import Change

# How a session is known to be behind a change, surest first.
BY_HASH = "hash"
BY_SUBJECT = "subject"
BY_PULL_REQUEST = "pull request"
BY_EDIT = "edit"

_DAY = 86_400
_CLOCKS_DIFFER = 120  # seconds between a commit's time and the record of its command
_LONGEST_BRANCH = 90 * _DAY  # from a commit to its squash
_MOST_SESSIONS = 2  # for one change


class Work:
    """A session's part in a change."""

    def __init__(self, turn: Row, link: str) -> None:
        self.turn = hit_of(turn)  # its last edit of the file, or else its commit
        self.link = link
        self.asked: TurnHit | None = None
        self.said: TurnHit | None = None

    def public(self) -> dict[str, object]:
        fields: dict[str, object] = {
            "session": self.turn["session"],
            "time": self.turn["time"],
            "ref": self.turn["ref"],
        }
        return fields | {"branch": self.turn["branch"], "link": self.link, "asked": self.asked, "said": self.said}


class Finder:
    """`wanted` are the terms of the lines in question, which the agent's words about them are likely to hold."""

    def __init__(self, index: History, wanted: Sequence[str]) -> None:
        self._index = index
        self._wanted = wanted
        self._edits_by_path: dict[str, list[Row]] = {}

    def _edits(self, path: str) -> list[Row]:
        """Oldest first."""
        if path not in self._edits_by_path:
            rows = self._index.touches(path.rpartition("/")[2].lower(), EDIT)
            edits = [row for row in rows if row.path.lower() == path.lower()]
            self._edits_by_path[path] = sorted(edits, key=lambda row: (row.time, row.n))
        return self._edits_by_path[path]

    def behind(self, change: Change, previous: float) -> list[Work]:
        """`previous` is the time of the file's commit before this one."""
        commit = change.commit
        until = commit.time + _CLOCKS_DIFFER
        edits = [row for row in self._edits(change.path) if commit.time - _LONGEST_BRANCH <= row.time <= until]
        link, turns = self._commands_behind(change, {row.session for row in edits})
        own = self._edits(change.path) if link == BY_HASH else edits
        found: list[Work] = []
        for turn in sorted(turns, key=lambda row: (row.time, row.n), reverse=True):
            stretch = self._edits_before(turn, own, link)
            if stretch and len(found) < _MOST_SESSIONS and not _has(found, turn.session):
                found.append(self._work(stretch, turn, link, change))
        if found:
            return found
        # A session may only have committed what another wrote, or the user may have committed by hand.
        found = self.editing(change.path, max(previous, commit.time - LONGEST_UNCOMMITTED), commit.time + 1, change)
        if turns and not _has(found, turns[-1].session):
            found.append(self._work([], turns[-1], link, change))
        return found

    def _commands_behind(self, change: Change, editors: set[str]) -> tuple[str, list[Row]]:
        commit = change.commit
        if turns := provenance.committing(self._index, [commit.hash[:SHORT_HASH], *commit.former_hashes()]):
            return BY_HASH, turns
        # Many commits are called "Fix tests", so a subject alone proves nothing.
        turns = [
            turn
            for turn in provenance.committing_as(self._index, commit.former_subjects())
            if abs(turn.time - commit.time) <= _CLOCKS_DIFFER or (turn.session in editors and turn.time <= commit.time)
        ]
        if turns:
            same_moment = [turn for turn in turns if abs(turn.time - commit.time) <= _CLOCKS_DIFFER]
            is_squash = len(commit.former_subjects()) > 1
            return BY_SUBJECT, turns if is_squash else same_moment or [max(turns, key=lambda row: row.time)]
        if number := commit.pull_request():
            turns = provenance.opening_pull_request(self._index, number)
        return BY_PULL_REQUEST, [turn for turn in turns if turn.session in editors]

    def _edits_before(self, turn: Row, edits: list[Row], link: str) -> list[Row]:
        """The session's edits of the file that led up to its commit or pull request."""
        own = [row for row in edits if row.session == turn.session]
        if link == BY_PULL_REQUEST:
            return own
        earlier = [
            row for row in own if (row.n < turn.n if row.transcript == turn.transcript else row.time <= turn.time)
        ]
        start = self._index.by_numbers([provenance.previous_commit(self._index, turn)]).values()
        since_last_commit = [row for row in earlier if all((row.time, row.n) > (at.time, at.n) for at in start)]
        return since_last_commit or earlier[-1:]

    def editing(self, path: str, since: float, until: float, change: Change | None = None, most: int = 0) -> list[Work]:
        """The sessions that edited a file in a period, the latest first."""
        by_session: dict[str, list[Row]] = {}
        for row in self._edits(path):
            if since < row.time <= until:
                by_session.setdefault(row.session, []).append(row)
        stretches = sorted(by_session.values(), key=lambda rows: (rows[-1].time, rows[-1].n), reverse=True)
        return [self._work(rows, rows[-1], BY_EDIT, change) for rows in stretches[: most or _MOST_SESSIONS]]

    def _in_main(self, row: Row) -> int:
        """A subagent's work was asked for, and reported, in the main transcript."""
        return row.n if row.transcript == "main" else provenance.main_turn_at(self._index, row.session, row.time) + 1

    def _work(self, edits: list[Row], end: Row, link: str, change: Change | None) -> Work:
        work = Work(edits[-1] if edits else end, link)
        first = self._in_main(edits[0] if edits else end)
        last = max(first, self._in_main(end))
        wanted = list(self._wanted)
        if change:
            wanted += [term for term in terms(change.commit.subject) if term not in wanted]
        request = exchanges.request_before(self._index, first)
        replies = exchanges.replies_after(self._index, request.n if request else first, last)
        if reply := exchanges.best_reply(replies, wanted, for_reason=True):
            work.said = hit_of(reply, matched=wanted)
            # Of several rounds of edits, the one that the reply is about.
            rounds = [n for n in map(self._in_main, edits[-50:]) if n < reply.n]
            request = exchanges.request_before(self._index, max(rounds, default=first)) or request
        if request:
            work.asked = hit_of(request, matched=wanted)
        return work


def _has(found: list[Work], session: str) -> bool:
    return any(work.turn["session"] == session for work in found)
