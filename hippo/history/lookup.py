"""Putting a question to a project's index, which may be missing, damaged or of another format."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.base.lean import sqlite
from hippo.history import history_db
from hippo.history.history_db import History
from hippo.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from hippo.store.workspace import Workspace

    T = TypeVar("T")


class BeingIndexed(HippoError):
    """There is history, but it cannot be searched until the worker has built its index."""


def folders(ws: Workspace, all_projects: bool, only_linked: bool = False) -> dict[str, str]:
    """The folder of each store to search, by its project's root."""
    own = {ws.project.root: ws.project.folder}
    if not all_projects:
        return own
    from hippo.project.registry import known_projects

    return {root: Project(root).folder for root in (linked_roots(ws) if only_linked else known_projects())} | own


def _has_archive(ws: Workspace) -> bool:
    return any(store.meta.get("learned:archive") for store in ws.opened())


def _try(folder: str, question: Callable[[History], T]) -> T | None:
    """None if the index is missing or cannot be used."""
    if not history_db.exists(folder):
        return None
    try:
        with History(folder) as index:
            return question(index)
    except sqlite.DatabaseError as error:
        if not history_db.needs_rebuilding(error):
            raise
        return None


def ask(ws: Workspace, folder: str, question: Callable[[History], T], nothing: T, wait: bool = True) -> T:
    """Only this project's index is ever rebuilt: here if the caller can `wait`, and otherwise by the worker."""
    if folder == ws.project.folder and not wait:
        return _ask_at_once(ws, question, nothing)
    found = _try(folder, question)
    if found is None and folder == ws.project.folder and (history_db.exists(folder) or _has_archive(ws)):
        from hippo.project import packages

        if packages.available():
            from hippo.history.index import rebuild

            rebuild(ws)
            found = _try(folder, question)
    return nothing if found is None else found


def _ask_at_once(ws: Workspace, question: Callable[[History], T], nothing: T) -> T:
    folder = ws.project.folder
    found = _try(folder, question)
    if found:
        return found
    if found is None and history_db.exists(folder):
        history_db.mark_damaged(folder)
    elif not ws.store.meta.get("learned:archive") or _try(folder, lambda index: "head" in index.meta):
        return nothing
    from hippo.project.background import start_worker

    start_worker(ws.project, ws.settings)
    raise BeingIndexed("History is being indexed.", "Ask again in a moment, or run `hippo index`.")


def look_up(ws: Workspace, question: Callable[[History], T]) -> T | None:
    """None if the project has no usable index. It builds nothing."""
    return _try(ws.project.folder, question)


def turn_counts(ws: Workspace) -> dict[str, int] | None:
    """How many turns each archived session yielded; None if there is no usable index. It builds nothing."""
    return _try(ws.project.folder, History.turn_counts)


def first_indexing(ws: Workspace) -> str:
    """A sentence that says so, if sessions are waiting for the project's first index; otherwise empty."""
    if not ws.store.folder or ws.store.meta.get("slept_at") or not ws.settings["archive"] or ws.settings["paused"]:
        return ""
    is_whole = _try(ws.project.folder, lambda index: "head" in index.meta)
    if is_whole is None and ws.settings["backfill"]:
        from hippo.store.places import hosts_transcripts

        is_whole = all(ws.session and ws.session in path for path in hosts_transcripts(ws.project))
    if is_whole is False:
        return "Earlier sessions are still being indexed. Ask again in a moment; `hippo sleep` waits until it is done."
    return ""


def linked_roots(ws: Workspace) -> list[str]:
    listed = ws.settings.of_project.get("links")
    return [root for root in listed if isinstance(root, str) and "\0" not in root] if isinstance(listed, list) else []
