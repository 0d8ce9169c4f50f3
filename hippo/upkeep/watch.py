"""Capturing from folders that the user names, for agents that have no hooks."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hippo.agents.formats import launch_folder_of
from hippo.archive.opening import Progress, archive_of
from hippo.base import HippoError
from hippo.project import Project, git_folder, locate, pauses, registry
from hippo.project.settings import Settings
from hippo.store.workspace import Workspace
from hippo.text import count
from hippo.upkeep.capture import capture, changed
from hippo.upkeep.intake import Captured

_launch_folders: dict[str, str] = {}  # by transcript


def transcripts_under(folder: str) -> list[str]:
    found = (os.path.join(at, name) for at, _, names in os.walk(os.path.abspath(folder)) for name in names)
    return sorted(path for path in found if path.endswith((".jsonl", ".jsonl.gz")))


def roots(ws: Workspace, given: Sequence[str]) -> list[str]:
    """There is no default: hippo reads only the folders that it was told to."""
    folders = given or [os.path.expanduser(root) for root in ws.settings["watch_roots"].split(os.pathsep) if root]
    if not folders:
        raise HippoError("There is no folder to watch.", "Name one, or set it: `hippo config watch_roots FOLDER`.")
    for folder in folders:
        if not os.path.isdir(folder):
            raise HippoError(f"{folder} is not a folder.", "Mend the setting `watch_roots`.")
    return [os.path.abspath(folder) for folder in folders]


def _project_at(folder: str) -> Project | None:
    """The project of a launch folder. One that is gone, as a worktree may be, counts only inside a checkout."""
    if not os.path.isabs(folder):
        return None
    project = locate(folder, launched_here=True)
    return project if os.path.isdir(folder) or git_folder(project.checkout) else None


def _may_be_own(own: Project, launch_folder: str, every: set[str]) -> bool:
    """Whether a session with no project here is this project's, as those of a folder copied from elsewhere are."""
    others = [_project_at(folder) for folder in every - {"", launch_folder}]
    if any(not other or other.root != own.root for other in others):
        return False
    known = {*registry.known_projects(), *pauses.recorded()["open"]} - pauses.scopes_of(own.root)
    return not any(f"{launch_folder}{os.sep}".startswith(root + os.sep) for root in known)  # it has moved


def _by_project(own: Project, folder: str, done: Captured) -> dict[str, list[str]]:
    """The transcripts under a watched folder, by their project's root."""
    launched: dict[str, list[str]] = {}
    for path in transcripts_under(folder):
        if not _launch_folders.get(path):
            _launch_folders[path] = launch_folder_of(path)
        launched.setdefault(_launch_folders[path], []).append(path)
    found: dict[str, list[str]] = {}
    for launch_folder, paths in launched.items():
        project = _project_at(launch_folder)
        if not project and _may_be_own(own, launch_folder, set(launched)):
            project = own
        if project:
            found.setdefault(project.root, []).extend(paths)
        else:
            where = f"{launch_folder}, which is not here" if launch_folder else "a folder that they do not name"
            done.problems.append(
                f"Passed over {count(len(paths), 'transcript')} begun in {where}, such as {paths[0]}. "
                "`hippo capture FILE` takes one into the project that you run it in."
            )
    return found


def look(project: Project, folders: Sequence[str], progress: Progress = None) -> Captured:
    """One pass, which files each session under the project that it was launched in."""
    done = Captured()
    for folder in folders:
        for root, paths in _by_project(project, folder, done).items():
            try:
                done.add(_capture(Project(root), paths, progress, is_own=root == project.root))
            except (HippoError, OSError) as error:
                if root == project.root:
                    raise
                done.problems.append(f"{root}: {error}")
    return done


def _capture(project: Project, paths: list[str], progress: Progress, is_own: bool) -> Captured:
    """Settings are read afresh, so that a pause is heeded while the watcher runs."""
    settings = Settings(project.root)
    if settings["paused"] or not (is_own or settings["archive"]):
        return Captured()
    ws = Workspace(project)
    try:
        paths = changed(archive_of(ws), paths)
        began = registry.owner_of(str(ws.store.meta.get("id"))).get("reused_at", 0)
        paths = [path for path in paths if os.path.getmtime(path) >= began]  # the rest are the path's last project's
        return capture(ws, paths, progress) if paths else Captured()
    finally:
        ws.close()
