"""The daily run: learning from commits and sleeping in each known project."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hippo.base import HippoError
from hippo.project import Project, log, registry
from hippo.secrets import mask
from hippo.setup.init import Step
from hippo.store.workspace import Workspace
from hippo.upkeep.report import phrases
from hippo.upkeep.sleep import sleep

_TIMEOUT = 600  # seconds to wait for a worker that is already sleeping there


def daily() -> Iterator[Step]:
    """A step for each project, named by its root. One project's trouble never stops the next."""
    for root in sorted(registry.known_projects()):
        if not os.path.isdir(root):
            yield Step(root, "skipped", "the folder is gone")
            continue
        ws = Workspace(Project(root))
        try:
            if ws.settings["paused"]:
                yield Step(root, "skipped", "paused")
            else:
                yield Step(root, "done", _sleep(ws))
        except Exception as error:
            log.record("worker", root, error)  # nobody reads a scheduler's output, so `doctor` has to
            yield Step(root, "failed", mask(str(error) if isinstance(error, HippoError) else repr(error)))
        finally:
            ws.close()


def _sleep(ws: Workspace) -> str:
    try:
        done = sleep(ws, wait=_TIMEOUT)
    except Exception as error:
        if not ws.recover(error):
            raise
        done = sleep(ws, wait=_TIMEOUT)
    return ", ".join(phrases(done)) or "nothing new"
