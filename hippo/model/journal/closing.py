"""Closing an entry's open items when a later session or git shows them done."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from hippo.model.commands.coverage import runs_again
from hippo.model.journal.subjects import is_routine, subject_of
from hippo.words.rarity import rarity
from hippo.words.terms import terms
from hippo.words.text import bare_words, is_negated, short_id

if TYPE_CHECKING:
    from hippo.model.journal.records import Commit, Entry, OpenItem

_NOT_FINISHING = frozenset(("wip", "todo", "revert", "prepare", "start", "begin", "plan", "postpone", "defer", "stub"))
_PUTTING_OFF = frozenset(terms("later tomorrow afterwards leave follow up separate session another time week yet day"))
_COMMON = 4.0  # a term of this rarity or less may be left out by one who says the same thing
_MOST_LATER_COMMITS = 20


class Logged(NamedTuple):
    """A commit of the project's. `hash` has seven characters."""

    hash: str
    time: float
    subject: str
    files: frozenset[str]
    on_trunk: bool


class _Deed(NamedTuple):
    """Something that was done, and who says so."""

    text: str
    terms: frozenset[str]
    by: str
    time: float


def _deed(text: str, by: str, time: float) -> _Deed:
    return _Deed(text, frozenset(terms(text)), by, time)


def _name(entry: Entry) -> str:
    return f"session {short_id(entry['session'])}"


def _says_done(deed: _Deed, text: str) -> bool:
    """Whether a deed with the words of a text finishes it, and does not begin, undo or deny it."""
    words = bare_words(text)
    if not _NOT_FINISHING.isdisjoint(set(bare_words(deed.text)) - set(words)):
        return False
    return is_negated(deed.text) == is_negated(text)


def _covers(deed: _Deed, wanted: set[str]) -> bool:
    """Only a common word may be missing: the April invoices are not the March invoices."""
    missing = wanted - deed.terms
    return len(missing) <= len(wanted) // 4 and all(rarity(t) <= _COMMON and not t.isdigit() for t in missing)


class Later:
    """What is known of the time after some entries: the sessions and the commits, each newest first."""

    def __init__(self, entries: list[Entry], commits: list[Logged]) -> None:
        self._entries = entries
        self._commits = commits
        self._trunk = [commit for commit in commits if commit.on_trunk]
        self._deeds = [_deed(commit.subject, f"commit {commit.hash}", commit.time) for commit in commits]
        for entry in entries:
            texts = [*entry["done"], *(commit["subject"] for commit in entry["commits"])]
            if entry["files"] and not entry["open"]:
                texts.append(entry["goal"])
            self._deeds += [_deed(text, _name(entry), entry["end"]) for text in texts]
        self._deeds.sort(key=lambda deed: deed.time)

    def settle(self, entry: Entry, on_feature_branch: bool) -> Entry:
        """The entry with what came later. What was closed stays closed."""
        settled = entry.copy()
        settled["merged"] = entry["merged"] or (on_feature_branch and self._is_merged(entry))
        settled["later_commits"] = self._commits_to_its_files(entry)
        settled["open"] = []
        settled["closed"] = list(entry["closed"])
        sessions = [
            other
            for other in reversed(self._entries if entry["open"] else [])
            if other["end"] >= entry["end"]
            and other["start"] >= entry["start"]
            and other["session"] != entry["session"]
        ]
        for item in entry["open"]:
            if by := self._closed_by(item, settled, sessions, on_feature_branch):
                settled["closed"].append({"kind": item["kind"], "text": item["text"], "command": "", "by": by})
            else:
                settled["open"].append(item)
        return settled

    def _closed_by(self, item: OpenItem, entry: Entry, sessions: list[Entry], on_feature_branch: bool) -> str:
        merged = "the merge of its branch" if entry["merged"] else ""
        if item["kind"] == "check":
            for other in sessions:
                same_code = other["branch"] == entry["branch"] or not on_feature_branch
                if same_code and any(runs_again(passed, item["command"]) for passed in other["passed"]):
                    return _name(other)
            return self._taken_over(item, sessions) or merged
        if by := self._done_by(item, entry) or self._taken_over(item, sessions):
            return by
        if item["kind"] in ("task", "put off") and subject_of(item["text"]):
            return ""  # it may well outlive its branch
        # A question, an interruption or a chore such as "Run the tests" is over once the work has gone on.
        if merged:
            return merged
        if entry["later_commits"]:
            return f"commit {entry['later_commits'][-1]['hash']}"
        return next((_name(other) for other in sessions if _goes_on(other, entry, on_feature_branch)), "")

    def _done_by(self, item: OpenItem, entry: Entry) -> str:
        wanted = {term for term in terms(item["text"]) if not is_routine(term)}
        if item["kind"] == "put off":
            wanted -= _PUTTING_OFF
        if not wanted:
            return ""
        if len(wanted) == 1:  # "Test the exporter" is not "Fix the exporter"
            wanted = set(terms(item["text"])) - _PUTTING_OFF
        since = entry["start"] if item["kind"] == "task" else entry["end"]  # an agent may forget to tick a task off
        own = {_name(entry), *(f"commit {commit['hash']}" for commit in entry["commits"])}
        for deed in self._deeds:
            if deed.time < int(since) or wanted.isdisjoint(deed.terms) or (item["kind"] != "task" and deed.by in own):
                continue
            if _covers(deed, wanted) and _says_done(deed, item["text"]):
                return deed.by
        return ""

    def _taken_over(self, item: OpenItem, sessions: list[Entry]) -> str:
        """A later session has the same item open, so it is listed there."""
        if not (item["command"] or subject_of(item["text"])):
            return ""
        for other in sessions:
            for later in other["open"]:
                if later["text"] == item["text"] or (item["command"] and later["command"] == item["command"]):
                    return f"{_name(other)}, which took it over"
        return ""

    def _is_merged(self, entry: Entry) -> bool:
        """The main branch has its last commit, or a commit that names its pull request or merges its branch."""
        last = entry["commits"][-1] if entry["commits"] else None
        numbers = {"#" + url.rpartition("/")[2] for url in entry["pull_requests"]}
        branch = entry["branch"].lower()
        for commit in self._trunk:
            if commit.time < int(entry["start"]):
                continue
            if last and (commit.hash == last["hash"] or commit.subject == last["subject"]):
                return True
            if commit.subject.startswith("Merge "):
                source = bare_words(commit.subject.partition(" into ")[0])
                if any(word in numbers or branch in (word, word.partition("/")[2]) for word in source):
                    return commit.time >= int(entry["end"]) or not numbers.isdisjoint(source)
            elif any(commit.subject.endswith(f"({number})") for number in numbers):
                return True
        return False

    def _commits_to_its_files(self, entry: Entry) -> list[Commit]:
        own = {commit["subject"] for commit in entry["commits"]}
        found: dict[str, Commit] = {}  # by subject, because a rebased commit may be on two branches
        for commit in self._commits if entry["files"] else ():
            is_later = commit.time >= int(entry["end"]) and commit.subject not in own
            if is_later and not commit.files.isdisjoint(entry["files"]):
                found.setdefault(commit.subject, {"hash": commit.hash, "subject": commit.subject})
        return list(found.values())[:_MOST_LATER_COMMITS] or entry["later_commits"]


def _goes_on(later: Entry, entry: Entry, on_feature_branch: bool) -> bool:
    if later["aside"]:
        return False
    if not set(later["files"]).isdisjoint(entry["files"]):
        return True
    if later["branch"] != entry["branch"]:
        return False
    return on_feature_branch or len(subject_of(later["goal"]) & subject_of(entry["goal"])) > 1
