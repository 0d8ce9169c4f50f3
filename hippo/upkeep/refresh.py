"""Bringing the stores up to date with all that happened behind their backs, before a command or a sleep."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress

from hippo.base import HippoError
from hippo.base.lean import sqlite
from hippo.memories.status import end_expired
from hippo.memories.sync import fill_stand_in, sync
from hippo.secrets import RULES_VERSION
from hippo.sessions import spool
from hippo.store import Store
from hippo.store.workspace import Workspace

# Looking at this many mirrors takes about as long as the rest of `remember` or `recall`.
QUICK_SCAN = 2000


def refresh(ws: Workspace, quick: bool = False) -> dict[str, int]:
    """Follow a move, refill a lost store, mask an older one, apply what hooks put off, and read changed mirrors."""
    only_reads = not ws.create
    if only_reads and not os.path.isdir(ws.project.folder):
        ws.create = _has_memories_elsewhere(ws)
    if ws.has_stand_in():
        fill_stand_in(ws)
    done: Counter[str] = Counter()
    for store in ws.stores():
        if not store.folder:
            continue
        try:
            done.update(_refresh(ws, store, quick))
        except (OSError, HippoError, sqlite.OperationalError):
            if not only_reads:  # a command that only reads still answers from a folder that cannot be written
                raise
    end_expired(ws)
    return dict(done)


def _has_memories_elsewhere(ws: Workspace) -> bool:
    """In the backup of a store that was deleted, or in a worktree's mirrors."""
    from hippo.project.registry import known_projects

    in_worktree = any(os.path.isdir(os.path.join(checkout, ".hippo")) for checkout in ws.project.worktrees)
    return in_worktree or ws.project.root in known_projects()


def _refresh(ws: Workspace, store: Store, quick: bool) -> dict[str, int]:
    done = {}
    if store is ws.store and ws.project.root != store.meta.get("root"):
        from hippo.store.places import project_id

        with suppress(OSError):  # a home that cannot be written
            project_id(ws)
    if store.meta.get("fresh"):
        from hippo.upkeep.backup import refill

        done["restored"] = refill(ws, store)
    if store is ws.store:
        spool.apply_spooled(ws)
    if store.meta.get("masked", 0) < RULES_VERSION:
        from hippo.upkeep.remask import remask

        remask(store)
    done["synced"] = sync(ws, store, QUICK_SCAN if quick else 0)
    if done["synced"]:
        from hippo.memories.conflicts import link_conflicts

        link_conflicts(ws)
    return done
