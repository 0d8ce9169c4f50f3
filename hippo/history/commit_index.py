"""Keeping the index's commit messages level with the history of the project's checkouts."""

from __future__ import annotations

import os
import sqlite3

from hippo.agents.withheld import Withheld
from hippo.archive.opening import archive_of, locked
from hippo.history import commits, history_db
from hippo.history import index as index_of_turns
from hippo.history.history_db import History
from hippo.project import git_history
from hippo.project.git import NoAnswer
from hippo.store.workspace import Workspace

MOST_COMMITS = 50_000


def _heads(ws: Workspace) -> list[str]:
    checkouts = [folder for folder in (ws.project.root, *ws.project.worktrees) if os.path.isdir(folder)]
    return sorted(set(map(git_history.head, checkouts)) - {""})


def _mark(ws: Workspace, heads: list[str]) -> str:
    """Changes when the history does: by a new commit, or when a shallow clone is deepened."""
    shallow = os.path.join(ws.project.root, ".git", "shallow")
    depth = [str(os.stat(shallow).st_mtime_ns)] if os.path.exists(shallow) else []
    return " ".join(heads + depth)


def _is_current(ws: Workspace) -> bool:
    """True also if git cannot answer: what the index has then stays."""
    if ws.settings.in_doubt:
        return True
    try:
        mark = _mark(ws, _heads(ws))
    except NoAnswer:
        return True
    if not history_db.exists(ws.store.folder):
        return not mark
    try:
        with History(ws.store.folder) as index:
            return bool(index.meta.get(commits.HEADS, "") == mark)
    except sqlite3.DatabaseError:
        return False


def _update(ws: Workspace, index: History) -> None:
    """Add the new commits, and drop those that a rebase or a switch of branch left behind."""
    known = commits.hashes(index)
    try:
        heads = _heads(ws)
        mark = _mark(ws, heads)
        if index.meta.get(commits.HEADS, "") == mark:
            return
        wanted = git_history.reachable(ws.project.root, heads, MOST_COMMITS) if heads else []
        new = git_history.commits_named(ws.project.root, [name for name in wanted if name not in known])
    except NoAnswer:
        return
    paused = Withheld(ws.project.root, "")
    added = [commit for commit in new if not paused.hides_second(commit.time)]
    commits.change(index, added, known.difference(wanted), mark)


def catch_up(ws: Workspace) -> dict[str, int]:
    """A step of sleep, after the transcripts are indexed. It has nothing to report."""
    if not ws.store.folder or _is_current(ws):
        return {}
    archive = archive_of(ws)
    with locked(archive):
        if not index_of_turns.is_current(ws, archive) or not history_db.exists(ws.store.folder):
            index_of_turns.update(ws, archive)
        with History(ws.store.folder) as index:
            _update(ws, index)
    return {}
