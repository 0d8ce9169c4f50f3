"""Closing an entry's open items when a later session or git shows them done."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from hippo.journal.loose_ends import passed_since
from hippo.sessions.story import subject_of
from hippo.text import bare_words, short_id
from hippo.text.terms import terms

if TYPE_CHECKING:
    from hippo.journal.records import Commit, Entry, OpenItem

_MOST_LATER_COMMITS = 20
OF_GIT = ("unpushed", "unmerged")


class Logged(NamedTuple):
    """A commit of the project's. `hash` has seven characters."""

    hash: str
    time: float
    subject: str
    files: frozenset[str]
    on_trunk: bool


def _name(entry: Entry) -> str:
    return f"session {short_id(entry['session'])}"


class Later:
    """What is known of the time after some entries: the sessions and the commits, each newest first."""

    def __init__(self, entries: list[Entry], commits: list[Logged]) -> None:
        self._entries = entries
        self._commits = commits
        self._trunk = [commit for commit in commits if commit.on_trunk]

    def settle(self, entry: Entry, on_feature_branch: bool) -> Entry:
        """The entry with what came later. What was closed stays closed."""
        settled = entry.copy()
        settled["merged"] = entry["merged"] or (on_feature_branch and self._is_merged(entry))
        settled["later_commits"] = self._commits_to_its_files(entry)
        settled["open"] = []
        settled["closed"] = list(entry["closed"])
        others = [
            other for other in reversed(self._entries if entry["open"] else []) if other["session"] != entry["session"]
        ]
        for item in entry["open"]:
            if item["kind"] in OF_GIT:
                continue  # git is asked afresh
            if by := self._closed_by(item, settled, others, on_feature_branch):
                settled["closed"].append({**item, "command": "", "by": by})
            else:
                settled["open"].append(item)
        return settled

    def _closed_by(self, item: OpenItem, entry: Entry, others: list[Entry], on_feature_branch: bool) -> str:
        later = [other for other in others if other["end"] >= entry["end"] and other["start"] >= entry["start"]]
        if item["kind"] == "check":
            for other in others:
                if passed_since(other["passes"], item["command"], item["time"]):
                    return _name(other)
        elif by := self._done_by(item, entry, later):
            return by
        if by := self._taken_over(item, later):
            return by
        if entry["merged"]:
            return "the merge of its branch"
        # Once the work has gone on, nothing says that the item still stands.
        if entry["later_commits"]:
            return f"commit {entry['later_commits'][-1]['hash']}, which went on with the work"
        going_on = (other for other in later if _goes_on(other, entry, on_feature_branch))
        if item["kind"] == "check":
            going_on = (other for other in going_on if other["commits"] or other["passes"])
        return next((f"{_name(other)}, which went on with the work" for other in going_on), "")

    def _done_by(self, item: OpenItem, entry: Entry, later: list[Entry]) -> str:
        """A task that was ticked off, or a commit, in the very same words."""
        words = terms(item["text"])
        if not words:
            return ""
        for other in later:
            if words in map(terms, other["done"]):
                return _name(other)
        made = (commit for commit in self._commits if commit.time >= int(entry["start"]))
        return next((f"commit {commit.hash}" for commit in made if terms(commit.subject) == words), "")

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
        """Not its own, nor their squash."""
        own = tuple(commit["subject"] for commit in entry["commits"] if commit["subject"])
        hashes = {commit["hash"] for commit in entry["commits"]}
        squashes = tuple(f"(#{url.rpartition('/')[2]})" for url in entry["pull_requests"])
        found: dict[str, Commit] = {}  # by subject, because a rebased commit may be on two branches
        for commit in self._commits if entry["files"] else ():
            is_later = commit.time >= int(entry["end"]) and commit.hash not in hashes
            is_later = is_later and not (commit.subject.startswith(own) or commit.subject.endswith(squashes))
            if is_later and not commit.files.isdisjoint(entry["files"]):
                found.setdefault(commit.subject, {"hash": commit.hash, "subject": commit.subject})
        return list(found.values())[:_MOST_LATER_COMMITS] or entry["later_commits"]


def _goes_on(later: Entry, entry: Entry, on_feature_branch: bool) -> bool:
    if later["aside"] or later["scripted"]:
        return False
    if not set(later["files"]).isdisjoint(entry["files"]):
        return True
    if later["branch"] != entry["branch"]:
        return False
    return on_feature_branch or (not entry["files"] and bool(subject_of(later["goal"]) & subject_of(entry["goal"])))
