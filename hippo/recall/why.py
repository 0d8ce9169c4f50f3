"""Why a file or a line is as it is: its commits, the sessions behind them, and the memories about it.

/recall and the MCP tools use it, so it is standard library only.
"""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.history import lookup
from hippo.history.commits import commit_line
from hippo.history.hits import quoted
from hippo.memories import memory_lines, memory_table
from hippo.memories.citations import mark_retired
from hippo.project import git_folder, git_history
from hippo.project.commit_messages import SHORT_HASH
from hippo.project.git import NoAnswer
from hippo.project.git_history import Change
from hippo.recall import provenance, why_sessions
from hippo.recall.why_sessions import Finder
from hippo.recall.why_target import target_of
from hippo.text import clip, context, short_id
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.history_db import History
    from hippo.memories import Memory
    from hippo.recall.why_sessions import Work
    from hippo.recall.why_target import Target
    from hippo.store.workspace import Workspace

_END_OF_TIME = 1e12
_MOST_TERMS = 24
_MOST_MEMORIES = 5
_LINKS = {
    why_sessions.BY_HASH: "made this commit",
    why_sessions.BY_SUBJECT: "committed this work, under the same subject",
    why_sessions.BY_PULL_REQUEST: "edited the file and had this pull request",
    why_sessions.BY_EDIT: "edited the file shortly before, so it may be behind this commit",
}
_REQUEST_LENGTH = 240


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
        lookup.ask(ws, ws.project.folder, find, False, wait)
        indexing = lookup.first_indexing(ws)
    except lookup.BeingIndexed as error:
        indexing = str(error)
    if indexing:
        found.notes.append(indexing)
    mark_retired(ws, [hit for work in found.every_session() for hit in (work.asked, work.said) if hit])


def _memories(ws: Workspace, found: Reasons) -> list[Memory]:
    """Those anchored to the file under any of its names, those that name it, and those learned from its commits."""
    paths = list(dict.fromkeys([found.target.path, *(step.change.path for step in found.steps)]))
    tied = [memory for path in paths for memory in memory_table.about_path(ws.store, path)]
    tied += provenance.memories_naming(ws.store, paths, [step.change.commit.hash[:SHORT_HASH] for step in found.steps])
    shown = {memory.id: memory for memory in tied if not memory.marked_bad}
    return list(shown.values())[:_MOST_MEMORIES]


def _session_lines(work: Work, part: str, told: set[str]) -> list[str]:
    """`told` has the references of what is quoted already: one request often leads to several commits."""
    turn = work.turn
    branch = f" on {clip(turn['branch'], 60)}" if turn["branch"] else ""
    lines = [context.inert(f"Session {short_id(turn['session'])} ({turn['day']}{branch}) {part}.")]
    if work.asked and work.asked["ref"] not in told:
        lines.append(f"Asked {quoted(work.asked, for_reason=True, length=_REQUEST_LENGTH)}")
    if work.said and work.said["ref"] not in told:
        lines.append(f"Said {quoted(work.said, for_reason=True)}")
    told.update(hit["ref"] for hit in (work.asked, work.said) if hit)
    return lines


def entries(found: Reasons) -> list[str]:
    """An entry may have further lines, which are indented."""
    told: set[str] = set()
    listed = [memory_lines.line(memory) for memory in found.memories]
    for work in found.sessions:
        part = "edited it after its last commit here" if found.steps else "edited it"
        listed.append("- " + "\n  ".join(_session_lines(work, part, told)))
    for step in found.steps:
        lines = [commit_line(step.change.commit, found.wanted)]
        if step.change.path != found.target.path:
            lines.append(context.inert(f"It was in {clip(step.change.path, 200)} then."))
        for work in step.sessions:
            lines += _session_lines(work, _LINKS[work.link], told)
        listed.append("\n  ".join(lines))
    return listed


def heading(found: Reasons) -> str:
    name = context.inert(clip(str(found.target), 300))
    if found.is_empty:
        return f"No commit, session or memory tells why {name} is as it is."
    return f"Why {name} is as it is, newest first:"


def remarks(found: Reasons) -> list[str]:
    said = []
    if found.is_uncommitted:
        said.append("Some of it is not committed yet." if found.steps else "It is not committed yet.")
    if found.has_older:
        said.append("There are older commits: raise the limit.")
    return said + found.notes


def for_model(found: Reasons, budget: int) -> str:
    closing = remarks(found)
    room = budget - sum(len(line) + 1 for line in closing)
    text, _ = context.block(heading(found), entries(found), room, "raise the budget")
    if not text:
        text = f"{context.SIGN} {heading(found) if found.is_empty else 'What was found does not fit the budget.'}"
    return "\n".join([text, *closing])
