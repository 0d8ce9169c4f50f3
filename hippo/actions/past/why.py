"""Why a file or a line is as it is: its commits, the sessions behind them, and the memories about it.

/recall and the MCP tools use it, so it is standard library only.
"""

from __future__ import annotations

import os

from hippo.actions.past import git_history, indexes
from hippo.actions.past.git_history import Change
from hippo.actions.past.hits import mark_retired
from hippo.actions.past.why_sessions import Finder
from hippo.actions.past.why_target import target_of
from hippo.errors import HippoError
from hippo.git import NoAnswer
from hippo.model.history.commit_messages import SHORT_HASH
from hippo.project import git_folder
from hippo.store import memories, provenance
from hippo.words.terms import terms
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.past.why_sessions import Work
    from hippo.actions.past.why_target import Target
    from hippo.actions.workspace import Workspace
    from hippo.model.memories.memory import Memory
    from hippo.store.history import History

_END_OF_TIME = 1e12
_MOST_TERMS = 24
_MOST_MEMORIES = 5


class Step:
    """A commit, with the sessions behind it."""

    def __init__(self, change: Change, previous: float) -> None:
        self.change = change
        self.previous = previous  # when the file's commit before it was made; 0 if there is none
        self.sessions: list[Work] = []

    def public(self) -> dict[str, object]:
        sessions = [work.public() for work in self.sessions]
        return self.change.commit.public() | {"path": self.change.path, "sessions": sessions}


class Reasons:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.wanted = list(dict.fromkeys(terms(target.text[:2000])))[:_MOST_TERMS]
        self.wanted += terms(os.path.splitext(os.path.basename(target.path))[0])
        self.steps: list[Step] = []  # newest first
        self.has_older = False
        self.is_uncommitted = False  # the lines, or the file, are in no commit
        self.sessions: list[Work] = []  # those whose edits are in none of the commits
        self.memories: list[Memory] = []
        self.notes: list[str] = []  # what limits this answer

    @property
    def is_empty(self) -> bool:
        return not (self.steps or self.sessions or self.memories)

    def every_session(self) -> list[Work]:
        return self.sessions + [work for step in self.steps for work in step.sessions]

    def public(self) -> dict[str, object]:
        return {
            "path": self.target.path,
            "lines": [self.target.first, self.target.last] if self.target.first else [],
            "commits": [step.public() for step in self.steps],
            "sessions": [work.public() for work in self.sessions],
            "memories": [memory.public() for memory in self.memories],
            "notes": self.notes,
        }


def why(
    ws: Workspace, given: str, limit: int = 5, since: float = 0.0, until: float = 0.0, wait: bool = True
) -> Reasons:
    """`given` is PATH, PATH:LINE or PATH:FIRST-LAST, and `limit` the most commits."""
    checkout = ws.project.checkout
    notes = []
    try:
        has_commits = bool(git_history.head(checkout))
    except NoAnswer as error:
        has_commits = False
        notes.append(f"Commits are left out. {error}")
    if not git_folder(checkout):
        notes.append("This project is not in git, so only sessions and memories can tell.")
    found = Reasons(target_of(ws.project, given, has_commits))
    found.notes = notes
    if has_commits:
        _add_commits(found, checkout, limit, since, until)
    _add_sessions(found, ws, limit, since, until or _END_OF_TIME, wait)
    found.memories = [memory for memory in _memories(ws, found) if since <= memory.created <= (until or _END_OF_TIME)]
    if found.is_empty and not (since or until) and not os.path.lexists(os.path.join(checkout, found.target.path)):
        message = f"There is no {clip(found.target.path, 200)}, and no commit or session that hippo can read names it."
        raise HippoError(message, " ".join(["Check the path.", *found.notes]))
    return found


def _add_commits(found: Reasons, checkout: str, limit: int, since: float, until: float) -> None:
    target = found.target
    if not target.first:
        changes = git_history.file_changes(checkout, target.path, limit + 1, until=until)
        times = [change.commit.time for change in changes[1:]] + [0.0]
        steps = [Step(change, previous) for change, previous in zip(changes, times)]
        found.is_uncommitted = not (changes or until)
    elif git_history.is_committed(checkout, target.path):
        try:
            steps = _steps_of_lines(found, checkout, limit + 1)
        except NoAnswer:
            steps = [Step(change, 0.0) for change in git_history.file_changes(checkout, target.path, limit + 1)]
            found.notes.append(
                "Git could not follow the lines, as in a partial clone, so these are the file's commits."
            )
    else:
        steps = []
        found.is_uncommitted = True
    steps = [step for step in steps if since <= step.change.commit.time <= (until or _END_OF_TIME)]
    found.steps = steps[:limit]
    found.has_older = len(steps) > limit
    if not found.has_older and git_history.is_shallow(checkout):
        found.notes.append(
            "This clone is shallow, so its oldest commit stands for all before it. `git fetch --unshallow` gets them."
        )


def _steps_of_lines(found: Reasons, checkout: str, most: int) -> list[Step]:
    """For one line, each commit that changed it. For several, the last commit of each."""
    target = found.target
    blamed = git_history.blame(checkout, target.path, target.first, target.last)
    found.is_uncommitted = any(not line.hash for line in blamed)
    blamed = [line for line in blamed if line.hash]
    if blamed and target.first == target.last:
        changes = git_history.line_changes(checkout, blamed[0], most)
    else:
        commits = git_history.commits_named(checkout, [line.hash for line in blamed])
        changes = [Change(commit, line.path) for commit, line in zip(commits, blamed)]
        changes.sort(key=lambda change: -change.commit.time)
    return [Step(change, git_history.changed_before(checkout, change)) for change in changes[:most]]


def _add_sessions(found: Reasons, ws: Workspace, limit: int, since: float, until: float, wait: bool) -> None:
    def find(index: History) -> bool:
        finder = Finder(index, found.wanted)
        for step in found.steps:
            step.sessions = finder.behind(step.change, step.previous)
        if found.steps and found.target.first and not found.is_uncommitted:
            return True  # later edits were of other lines
        last_commit = max((step.change.commit.time + 1 for step in found.steps), default=0.0)
        told = {work.turn["ref"] for step in found.steps for work in step.sessions}
        later = finder.editing(found.target.path, max(since, last_commit), until, most=0 if found.steps else limit)
        found.sessions = [work for work in later if work.turn["ref"] not in told]
        return True

    try:
        indexes.ask(ws, ws.project.folder, find, False, wait)
        indexing = indexes.first_indexing(ws)
    except indexes.BeingIndexed as error:
        indexing = str(error)
    if indexing:
        found.notes.append(indexing)
    mark_retired(ws, [hit for work in found.every_session() for hit in (work.asked, work.said) if hit])


def _memories(ws: Workspace, found: Reasons) -> list[Memory]:
    """Those anchored to the file under any of its names, those that name it, and those learned from its commits."""
    paths = list(dict.fromkeys([found.target.path, *(step.change.path for step in found.steps)]))
    tied = [memory for path in paths for memory in memories.about_path(ws.store, path)]
    tied += provenance.memories_naming(ws.store, paths, [step.change.commit.hash[:SHORT_HASH] for step in found.steps])
    shown = {memory.id: memory for memory in tied if not memory.marked_bad}
    return list(shown.values())[:_MOST_MEMORIES]
