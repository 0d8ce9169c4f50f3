"""Sleep's checks of memories against git and against the global store."""

from __future__ import annotations

from hippo.actions.memories.conflicts import link_conflicts
from hippo.actions.upkeep.check_branches import check_branches
from hippo.actions.upkeep.check_paths import check_paths
from hippo.actions.workspace import Workspace
from hippo.git import NoAnswer


def keep_true(ws: Workspace) -> dict[str, int]:
    conflicts = link_conflicts(ws)
    stale = 0
    try:
        stale = check_paths(ws)
        check_branches(ws)
    except NoAnswer:
        pass  # nothing was concluded, and the next sleep asks again
    return {"stale": stale, "conflicts": conflicts}
