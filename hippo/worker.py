"""The detached worker: builds the packages if they are missing, sleeps once, and exits."""

from __future__ import annotations

import os
import sys

from hippo import log
from hippo.actions.memories.sync import sync
from hippo.actions.workspace import Workspace
from hippo.errors import Busy
from hippo.project import Project
from hippo.runtime import packages


def _sleep(ws: Workspace) -> None:
    if not packages.available():
        sync(ws, ws.store)  # a clone's memories need no package, so they do not wait for the build, or fail with it
        packages.require()
    from hippo.actions.upkeep.sleep import sleep_if_wanted

    sleep_if_wanted(ws)


def work(root: str) -> None:
    project = Project(root)
    try:
        if sys.platform != "win32":
            os.nice(10)  # the user's next prompt comes first
        os.chdir(os.path.abspath(os.sep))  # the session's worktree may be deleted next
        if os.path.isdir(project.folder):
            ws = Workspace(project)
            try:
                _sleep(ws)
            finally:
                ws.close()
    except Busy:
        pass  # the work is still pending, and the next worker finds it
    except Exception as error:
        if os.path.isdir(project.folder):
            log.record("worker", root, error)
