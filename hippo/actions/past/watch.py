"""Capturing from folders that the user names, for agents that have no hooks."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hippo.actions.past.archives import Progress, archive_of
from hippo.actions.past.capture import Captured, capture, changed
from hippo.actions.workspace import Workspace
from hippo.errors import HippoError
from hippo.project import Project


def transcripts_under(folder: str) -> list[str]:
    found = (os.path.join(at, name) for at, _, names in os.walk(os.path.abspath(folder)) for name in names)
    return sorted(path for path in found if path.endswith((".jsonl", ".jsonl.gz")))


def roots(ws: Workspace, given: Sequence[str]) -> list[str]:
    """There is no default: a folder of transcripts may hold other projects' too."""
    folders = given or [os.path.expanduser(root) for root in ws.settings["watch_roots"].split(os.pathsep) if root]
    if not folders:
        raise HippoError("There is no folder to watch.", "Name one, or set it: `hippo config watch_roots FOLDER`.")
    for folder in folders:
        if not os.path.isdir(folder):
            raise HippoError(f"{folder} is not a folder.", "Mend the setting `watch_roots`.")
    return [os.path.abspath(folder) for folder in folders]


def look(project: Project, folders: Sequence[str], progress: Progress = None) -> Captured:
    """One pass. Each has a workspace of its own, so that a pause is heeded while the watcher runs."""
    ws = Workspace(project)
    try:
        if ws.settings["paused"]:
            return Captured()
        paths = changed(archive_of(ws), [path for folder in folders for path in transcripts_under(folder)])
        return capture(ws, paths, progress) if paths else Captured()
    finally:
        ws.close()
