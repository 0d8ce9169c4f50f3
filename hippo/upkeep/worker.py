"""The detached worker: builds the packages if they are missing, sleeps once, and exits."""

from __future__ import annotations

import gc
import os
import sys
import time

from hippo.base import Busy
from hippo.memories.sync import sync
from hippo.project import Project, log, packages
from hippo.project.background import WANTED
from hippo.store.workspace import Workspace

_REST = 3.0  # seconds from the start of one sleep to the next


def _is_still_wanted(ws: Workspace) -> bool:
    """Hooks ask in bursts, as at /clear. Waiting lets one sleep serve them all, and leaves them the processor."""
    marker = os.path.join(ws.project.folder, WANTED)
    while os.path.lexists(marker) and 0 <= ws.now - ws.store.meta.get("sleep_began", 0) < _REST:
        time.sleep(0.1)
    return os.path.lexists(marker)


def _sleep(ws: Workspace) -> None:
    if not packages.available():
        sync(ws, ws.store)  # a clone's memories need no package, so they do not wait for the build, or fail with it
        packages.require()
    if not _is_still_wanted(ws):
        return
    from hippo.upkeep.sleep import sleep_if_wanted

    gc.freeze()  # the modules stay for good, so no collection need look at them
    gc.enable()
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
