"""Bringing the stores up to date with all that happened behind their backs, before a command or a sleep."""

from __future__ import annotations

import os

from hippo.actions import deferred
from hippo.actions.memories.rivalry import compare_changed
from hippo.actions.memories.sync import sync
from hippo.actions.workspace import Workspace
from hippo.errors import HippoError
from hippo.runtime.lean import sqlite

# Looking at this many mirrors takes about as long as the rest of `remember` or `recall`.
QUICK_SCAN = 2000


def refresh(ws: Workspace, quick: bool = False) -> dict[str, int]:
    """Refill a lost store from its backup, apply what hooks had to put off, and read changed mirrors."""
    if not (ws.create or os.path.isdir(ws.project.folder)):
        from hippo.registry import known_projects

        ws.create = ws.project.root in known_projects()  # `git clean` took the store, and the backup may have it
        if any(os.path.isdir(os.path.join(checkout, ".hippo")) for checkout in ws.project.worktrees):
            ws.create = True
    done: dict[str, int] = {}
    for store in ws.stores():
        if not store.folder:
            continue
        if store.meta.get("fresh"):
            from hippo.actions.upkeep.backup import refill

            done["restored"] = done.get("restored", 0) + refill(ws, store)
        try:
            if store is ws.store:
                deferred.apply_spooled(ws)
            done["synced"] = done.get("synced", 0) + sync(ws, store, QUICK_SCAN if quick else 0)
            compare_changed(ws)
        except (OSError, HippoError, sqlite.OperationalError):
            if ws.create:  # a command that only reads still answers from a folder that cannot be written
                raise
    return done
