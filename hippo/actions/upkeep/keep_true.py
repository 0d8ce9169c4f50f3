"""Sleep's checks of memories against git and against the global store."""

from __future__ import annotations

from hippo.actions.memories.rivalry import compare_changed, compare_with_global
from hippo.actions.upkeep.check_branches import check_branches
from hippo.actions.upkeep.check_paths import check_paths
from hippo.actions.workspace import Workspace
from hippo.git import NoAnswer


def keep_true(ws: Workspace) -> dict[str, int]:
    compare_changed(ws)
    compare_with_global(ws)
    stale = 0
    try:
        stale = check_paths(ws)
        check_branches(ws)
    except NoAnswer:
        pass  # nothing was concluded, and the next sleep asks again
    return {"stale": stale}
