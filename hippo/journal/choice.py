"""Which earlier session a first request continues: by host process, worktree and branch, and only then by its words."""

from __future__ import annotations

import os

from hippo.journal import journal_table, likeness
from hippo.journal.going_back import goes_on, own_subject
from hippo.project import USUAL_TRUNKS, git_folder
from hippo.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.records import Entry
    from hippo.store.workspace import Workspace

_LOOKED_AT = 8  # entries of a branch or a checkout
_RELATED = 0.08  # a likeness that is enough beside another sign
_CLEARLY_ALIKE = 0.3  # and one that is enough by itself
_NEW_SUBJECT = 3  # terms, none of which the earlier work has
_DAY = 86_400
_RECENT = 14 * _DAY
_LONGEST_CLEAR = 120  # seconds from the end of a session to the start of the next


def trunks(root: str) -> list[str]:
    """The usual names, and the remote's default branch."""
    try:
        with open(os.path.join(git_folder(root) or root, "refs", "remotes", "origin", "HEAD"), "rb") as file:
            default = os.fsdecode(file.readline(4096)).strip().partition("refs/remotes/origin/")[2]
    except OSError:
        default = ""
    return [*USUAL_TRUNKS, default] if default else list(USUAL_TRUNKS)


class Choice:
    """`asked` says that the user went back to the work. With `pointer`, it is only to be named."""

    def __init__(self, entry: Entry, asked: bool = False, pointer: bool = False) -> None:
        self.entry = entry
        self.asked = asked
        self.pointer = pointer
        self.names_nothing = False  # the request, such as "commit it", means nothing without the work
        self.other: Entry | None = None  # the next best, if it may be what the user means


def is_running(session: sessions.Session) -> bool:
    if session.ended or not session.host.isdigit() or os.name == "nt":  # on Windows, signal 0 is not harmless
        return False
    try:
        os.kill(int(session.host), 0)
    except (OSError, OverflowError):
        return False
    return True


def _has_work(entry: Entry) -> bool:
    return bool(entry["files"] or entry["commits"] or entry["plan"] or _is_unfinished(entry))


def _is_quick_question(entry: Entry) -> bool:
    return not entry["said"] and entry["asked"].endswith(("?", "？")) and len(entry["outcome"]) < 200


def _is_unfinished(entry: Entry) -> bool:
    return any(item["kind"] not in ("unpushed", "unmerged") for item in entry["open"])


class Chooser:
    """`fresh` has the entries of sessions that the worker has not reached yet, newest first."""

    def __init__(self, ws: Workspace, session: sessions.Session, request: str, fresh: list[Entry]) -> None:
        self._ws = ws
        self._session = session
        self._request = request
        self._fresh = fresh
        self._branch = ws.project.branch
        self._trunks = trunks(ws.project.root)
        self._on_feature_branch = self._branch not in ("", *self._trunks)
        self._wanted: dict[str, float] = {}

    def choose(self, cleared: bool) -> Choice | None:
        asked = goes_on(self._request)
        subject = own_subject(self._request)
        before_clear = self._before_clear() if cleared else []
        if not subject:
            if asked:
                return Choice(before_clear[0], asked) if before_clear else self._latest_here()
            choice = self._latest_work(before_clear or self._on_branch(), asked=False)
            if choice and before_clear:
                choice.names_nothing = True
            return choice
        self._wanted = likeness.of_request(self._request)
        on_branch = self._on_branch()
        for near in (before_clear, on_branch):
            best = self._best_of(near)
            if best and self._likeness(best) >= _RELATED:
                return Choice(best, asked)
        # "Fix the failing lint" is like many sessions, and continues none.
        is_specific = asked or len(subject) >= _NEW_SUBJECT
        if is_specific and (alike := self._most_alike(_RELATED * 2 if asked else _CLEARLY_ALIKE)):
            return Choice(alike, asked)
        if asked and (before_clear or on_branch or len(subject) < _NEW_SUBJECT):
            return self._latest_work(before_clear) or self._latest_here()
        worked = [entry for entry in on_branch if entry["files"] and not entry["merged"]]
        return Choice(worked[0], pointer=len(subject) >= _NEW_SUBJECT) if worked else None

    def _with_fresh(self, stored: list[Entry]) -> list[Entry]:
        names = {self._session.id, *(entry["session"] for entry in self._fresh)}
        entries = self._fresh + [entry for entry in stored if entry["session"] not in names]
        return sorted((entry for entry in entries if not entry["scripted"]), key=lambda entry: -entry["end"])

    def _before_clear(self) -> list[Entry]:
        """What this process of the agent ran before. A process id comes round again, so the times must join up."""
        store = self._ws.store
        found = []
        moment = self._session.started
        for other in sessions.latest(store, 20) if self._session.host else ():
            joins = other.host == self._session.host and abs(moment - other.touched) < _LONGEST_CLEAR
            if joins and other.id != self._session.id:
                moment = other.started
                fresh = next((entry for entry in self._fresh if entry["session"] == other.id), None)
                if entry := fresh or journal_table.get(store, other.id):
                    found.append(entry)
        return [entry for entry in found[:3] if not (entry["aside"] and _is_quick_question(entry))]

    def _on_branch(self) -> list[Entry]:
        if not self._on_feature_branch:
            return []
        entries = self._with_fresh(journal_table.on_branch(self._ws.store, self._branch, _LOOKED_AT))
        return [entry for entry in entries if entry["branch"] == self._branch and not entry["aside"]]

    def _latest_here(self) -> Choice | None:
        """A side question or a running session is better than nothing. Another feature's work is only named."""
        entries = self._here()
        choice = self._latest_work(entries)
        if not choice:
            return Choice(entries[0], asked=True, pointer=self._is_busy(entries[0])) if entries else None
        if self._on_feature_branch and choice.entry["branch"] not in ("", self._branch, *self._trunks):
            from hippo.project.git_heads import former_names

            choice.pointer = choice.entry["branch"] not in former_names(self._ws.project.checkout, self._branch)
        return choice

    def _here(self) -> list[Entry]:
        """The work on this branch, or else in this checkout. Another worktree's is never taken unasked."""
        store = self._ws.store
        if on_branch := self._on_branch():
            return on_branch
        same_branch = journal_table.on_branch(store, self._branch, _LOOKED_AT)
        stored = {
            entry["session"]: entry for entry in journal_table.latest_of_people(store, 3 * _LOOKED_AT) + same_branch
        }
        here = [entry for entry in self._with_fresh(list(stored.values())) if not self._is_elsewhere(entry)]
        # After a merge the user is on the trunk again, and the latest work is still what "continue" means.
        # If that work is not merged, the user has left its branch on purpose.
        near = [entry for entry in here if entry["branch"] in ("", self._branch) or entry["merged"]]
        return near if any(entry["open"] and self._ws.now - entry["end"] < _RECENT for entry in near[:2]) else here

    def _is_elsewhere(self, entry: Entry) -> bool:
        project = self._ws.project
        folder = os.path.normcase(os.path.realpath(entry["folder"])) + os.sep if entry["folder"] else ""
        checkouts = [os.path.normcase(os.path.realpath(path)) + os.sep for path in (project.root, *project.worktrees)]
        own = max((checkout for checkout in checkouts if folder.startswith(checkout)), key=len, default="")
        return bool(own) and own != os.path.normcase(project.checkout) + os.sep

    def _is_busy(self, entry: Entry) -> bool:
        """Whether it goes on in another window of the same agent. One who changes agent often leaves the first open."""
        other = sessions.get(self._ws.store, entry["session"])
        if not other or other.host == self._session.host:
            return False
        return is_running(other) and os.path.dirname(other.transcript) == os.path.dirname(self._session.transcript)

    def _latest_work(self, entries: list[Entry], asked: bool = True) -> Choice | None:
        free = [entry for entry in entries if not entry["aside"] and not self._is_busy(entry)][:_LOOKED_AT]
        if not free:
            return None
        latest = free[0]
        recent = [entry for entry in free[1:] if latest["end"] - entry["end"] < _RECENT]
        unfinished = next(filter(_is_unfinished, recent), None)
        if not _has_work(latest) and (work := unfinished or next(filter(_has_work, recent[:2]), None)):
            choice = Choice(work, asked)
            choice.other = latest
            return choice
        choice = Choice(latest, asked)
        choice.other = None if _is_unfinished(latest) else unfinished
        return choice

    def _likeness(self, entry: Entry) -> float:
        weights = journal_table.weights(self._ws.store, entry["session"])
        if entry in self._fresh:
            weights = likeness.of_entry(entry)
        return sum(weight * weights.get(term, 0.0) for term, weight in self._wanted.items())

    def _best_of(self, entries: list[Entry]) -> Entry | None:
        """The latest, unless an earlier one is much more alike."""
        worth = {
            entry["session"]: (self._likeness(entry) + _RELATED) * 0.85**at * (1.0 if entry["files"] else 0.5)
            for at, entry in enumerate(entries)
        }
        return max(entries, key=lambda entry: worth[entry["session"]], default=None)

    def _most_alike(self, bar: float) -> Entry | None:
        store = self._ws.store
        last = journal_table.last_number(store)
        best = None
        for number, score in journal_table.most_alike(store, self._wanted, 5):
            if score * 1.3 < bar:
                break
            entry = journal_table.by_number(store, number)
            if last - number < 5 and self._ws.now - entry["end"] < _RECENT:
                score *= 1.3
            if entry["scripted"]:
                continue
            if not entry["files"]:
                score *= 0.7
            if score >= bar and entry["session"] != self._session.id and likeness.answers(entry, self._wanted):
                best = entry
                bar = score
        return best
