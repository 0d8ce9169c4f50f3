"""Sleep's checks of memories against git and against the global store."""

from __future__ import annotations

from hippo.memories.conflicts import link_conflicts
from hippo.project.git import NoAnswer
from hippo.store.workspace import Workspace
from hippo.upkeep.check_branches import check_branches
from hippo.upkeep.check_paths import check_paths


def keep_true(ws: Workspace) -> dict[str, int]:
    conflicts = link_conflicts(ws)
    stale = 0
    try:
        stale = check_paths(ws)
        check_branches(ws)
    except NoAnswer:
        pass  # nothing was concluded, and the next sleep asks again
    return {"stale": stale, "conflicts": conflicts}
