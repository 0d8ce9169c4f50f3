"""Rolling backups of a store, kept outside the project, and bringing one back."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable

from hippo.actions.memories.remember import rejection_of
from hippo.actions.memories.status import set_status
from hippo.actions.places import data_folder
from hippo.actions.workspace import Workspace
from hippo.errors import HippoError
from hippo.files import remove
from hippo.model.memories.memory import REJECTED, Memory
from hippo.model.memories.mirror import has_verdict
from hippo.runtime.lean import sqlite
from hippo.store import events, memories, mirrors, upkeep
from hippo.store.database import Store
from hippo.words.text import day_of


def backups(ws: Workspace, store: Store) -> list[str]:
    """Newest first. The number orders them, since the clock may have jumped."""
    return sorted(glob.glob(os.path.join(glob.escape(data_folder(ws, store)), "backups", "*.db")), reverse=True)


def back_up(ws: Workspace, store: Store, even_if_unchanged: bool = False) -> str:
    """Copy the store. A day has one backup, so a busy afternoon does not roll the week away."""
    kept = backups(ws, store)
    last_event = events.last_row(store)
    unchanged = bool(kept) and store.meta.get("backed_up") == last_event
    if not even_if_unchanged and (unchanged or not ws.settings["backups"]):
        return ""
    folder = os.path.join(data_folder(ws, store), "backups")
    os.makedirs(folder, 0o700, exist_ok=True)
    newest = os.path.basename(kept[0]) if kept else ""
    number = int(newest[:6]) if newest[:6].isdigit() else 0
    ending = f"-{day_of(ws.now)}.db"
    if not newest.endswith(ending):
        number += 1
    path = os.path.join(folder, f"{number:06}{ending}")
    upkeep.copy_to(store, path)
    with store.write():
        store.set("backed_up", last_event)
    for old in backups(ws, store)[max(1, ws.settings["backups"]) :]:
        remove(old)
    return path


def _open(path: str) -> Store:
    """A backup as a store, migrated if it is of an older format."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        raise HippoError(f"There is no backup at {path}.", "`hippo backup --list` shows them.")
    try:
        backup = Store(os.path.dirname(os.path.abspath(path)), "backup", name=os.path.basename(path))
    except sqlite.DatabaseError as error:
        raise HippoError(f"{path} is not a sound backup: {error}.", "`hippo backup --list` shows others.") from None
    if problems := upkeep.integrity_problems(backup):
        backup.close()
        raise HippoError(f"{path} is not a sound backup: {problems[0]}.", "`hippo backup --list` shows others.")
    return backup


def restore(ws: Workspace, store: Store, path: str) -> int:
    """Add what the backup has and the store lacks; returns how many memories. Nothing newer is lost or undone."""
    backup = _open(path)
    added = 0
    try:
        upkeep.merge_records(store, backup)
        with store.write():
            for memory in memories.every(backup):
                if not memories.get(store, memory.id):
                    _restore_memory(ws, store, backup, memory)
                    added += 1
            if added:
                events.add(store, ws.now, "stored", why=f"{added} restored from a backup")
    finally:
        backup.close()
    return added


def _restore_memory(ws: Workspace, store: Store, backup: Store, memory: Memory) -> None:
    name = mirrors.name_of(memory)
    on_another_branch = mirrors.recorded_stamp(backup, name) == mirrors.AWAY
    deleted = memory.retired and not has_verdict(memory)
    # A mirror that is there may be newer than the backup: it is read, not written.
    write_mirror = not (on_another_branch or deleted or mirrors.stamp_on_disk(store, name))
    memories.insert(store, memory, mirror=write_mirror)
    mirrors.record(store, name, mirrors.AWAY if on_another_branch else "")
    if memory.live and (barring := rejection_of(store, memory)):
        why = f"rejected with {barring.id}"
        set_status(ws, store, memory, REJECTED, reason=barring.reason, why=why, mirror=write_mirror)


def refill(ws: Workspace, store: Store) -> int:
    """Fill a newly made database from the newest sound backup, if its predecessor left one."""
    added = 0
    try:
        kept = backups(ws, store)
    except OSError:  # a home that cannot be written has no backups
        kept = []
    for path in kept:
        try:
            added = restore(ws, store, path)
            break
        except HippoError:
            continue
    with store.write():
        store.set("fresh", None)
    return added


def erase_everywhere(ws: Workspace, store: Store, erase: Callable[[Store], None]) -> None:
    """Apply an erasure to the store and each of its backups. A backup too damaged to edit is deleted."""
    erase(store)
    for path in backups(ws, store):
        try:
            backup = _open(path)
        except HippoError:
            remove(path)
            continue
        try:
            erase(backup)
        finally:
            backup.close()
