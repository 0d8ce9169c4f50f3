"""Rolling backups of a store, kept outside the project, and bringing one back."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable
from contextlib import closing, suppress

from hippo.base import HippoError
from hippo.base.files import remove, size_of
from hippo.base.lean import sqlite
from hippo.importers import import_export
from hippo.memories import REJECTED, Memory, has_verdict, memory_table, mirrors
from hippo.memories.remember import rejection_of
from hippo.memories.status import link_to_successor, reject_value, set_status
from hippo.memories.sync import ever_committed, known_to_git
from hippo.project.git import NoAnswer
from hippo.project.registry import data_root
from hippo.store import Store, damage, events, write_log
from hippo.store.places import data_folder
from hippo.store.workspace import Workspace
from hippo.text import day_of
from hippo.upkeep import databases, remask
from hippo.upkeep.databases import set_aside_in


def backups(ws: Workspace, store: Store) -> list[str]:
    """Newest first. The number orders them, since the clock may have jumped. Last are copies of older formats."""
    found = []
    for folder in (data_folder(ws, store), store.sessions_folder or store.folder):
        if folder:
            found += sorted(glob.glob(os.path.join(glob.escape(folder), "backups", "*.db")), reverse=True)
    return found


def back_up(ws: Workspace, store: Store, even_if_unchanged: bool = False) -> str:
    """Copy the store. A day has one backup, so a busy afternoon does not roll the week away."""
    kept = backups(ws, store)
    if kept and store.meta.get("fresh") and "backed_up" not in store.meta:
        return ""  # it has yet to be filled from the backup that this would replace
    logged = write_log.length(store)
    last_event = events.last_row(store)
    unchanged = bool(kept) and store.meta.get("backed_up") == last_event and not logged
    if not even_if_unchanged and (unchanged or not ws.settings["backups"]):
        write_log.drop_start(store, logged)
        return ""
    folder = os.path.join(data_folder(ws, store), "backups")
    os.makedirs(folder, 0o700, exist_ok=True)
    newest = os.path.basename(kept[0]) if kept else ""
    number = int(newest[:6]) if newest[:6].isdigit() else 0
    ending = f"-{day_of(ws.now)}.db"
    if not newest.endswith(ending):
        number += 1
    path = os.path.join(folder, f"{number:06}{ending}")
    databases.copy_to(store, path)
    with store.write():
        store.set("backed_up", last_event)
    write_log.drop_start(store, logged)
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
    if problem := damage.faults_in(backup).get("main"):
        backup.close()
        raise HippoError(f"{path} is not a sound backup: {problem}.", "`hippo backup --list` shows others.")
    return backup


def restore(ws: Workspace, store: Store, path: str) -> int:
    """Add what the backup has and the store lacks; returns how many memories. Nothing newer is lost or undone."""
    with closing(_open(path)) as backup:
        return _take_from(ws, store, backup)


def _take_from(ws: Workspace, store: Store, backup: Store) -> int:
    remask.expect_records_of(store, backup)
    databases.merge_records(store, backup)
    try:
        committed = ever_committed(store, "--all") | known_to_git(store) if memory_table.last_row(backup) else set()
    except NoAnswer:
        committed = set()
    added = 0
    with store.write():
        for memory in memory_table.every(backup):
            if not memory_table.get(store, memory.id):
                _restore_memory(ws, store, backup, memory, mirrors.name_of(memory) in committed)
                added += 1
        if added:
            events.add(store, ws.now, "stored", why=f"{added} restored from a backup")
    remask.remask(store)
    return added


def _restore_memory(ws: Workspace, store: Store, backup: Store, memory: Memory, is_committed: bool) -> None:
    name = mirrors.name_of(memory)
    on_disk = mirrors.stamp_on_disk(store, name)
    on_another_branch = mirrors.recorded_stamp(backup, name) == mirrors.AWAY
    deleted = memory.retired and not has_verdict(memory)
    # A mirror that is there may be newer than the backup: it is read, not written. One that git has is git's to bring.
    left_to_git = on_another_branch or (is_committed and not on_disk)
    write_mirror = not (left_to_git or deleted or on_disk)
    memory_table.insert(store, memory, mirror=write_mirror)
    link_to_successor(store, memory)
    mirrors.record(store, name, mirrors.AWAY if left_to_git else "")
    if memory.status == REJECTED:
        reject_value(ws, store, memory, mirror=False)
    elif memory.live and (barring := rejection_of(store, memory)):
        why = f"rejected with {barring.id}"
        set_status(ws, store, memory, REJECTED, reason=barring.reason, why=why, mirror=write_mirror)


def _last_known_state(ws: Workspace, store: Store) -> Store:
    """In memory: the newest sound backup, with the writes that were logged since."""
    try:
        kept = backups(ws, store)
    except OSError:  # a home that cannot be written has no backups
        kept = []
    state = Store("")
    for path in kept:
        with suppress(HippoError), closing(_open(path)) as backup:
            state = import_export.rehearsal(backup)
            break
    if size_of(store.write_log) > 0:
        write_log.replay(store.write_log, state)
    return state


def refill(ws: Workspace, store: Store) -> int:
    """Fill a newly made database with what its predecessor left, if it had one."""
    with closing(_last_known_state(ws, store)) as state:
        added = _take_from(ws, store, state)
    with store.write():
        store.set("fresh", None)
        store.set("lost", None)
    return added


def refill_global(ws: Workspace) -> dict[str, int]:
    """Bring the global store back even if nothing is left of the user's hippo folder."""
    if len(ws.stores()) > 1 or not glob.glob(os.path.join(glob.escape(data_root()), "global", "backups", "*.db")):
        return {}
    return {"restored": refill(ws, ws.global_store)}


def erase_everywhere(ws: Workspace, store: Store, erase: Callable[[Store], None]) -> None:
    """Apply an erasure to the store, its backups and its write log. The caller holds the sleep lock.

    A backup too damaged to edit is deleted.
    """
    erase(store)
    for path in backups(ws, store):
        try:
            backup = _open(path)
        except HippoError:
            remove(path)
            continue
        with closing(backup):
            erase(backup)
    for unfinished in glob.glob(os.path.join(glob.escape(data_folder(ws, store)), "backups", "*.tmp")):
        remove(unfinished)
    back_up(ws, store, even_if_unchanged=bool(ws.settings["backups"]))  # which empties the write log


def damaged_copies(store: Store) -> list[str]:
    """The files of databases that were set aside. No erasure reaches into them."""
    return [path for path in set_aside_in(store.sessions_folder or store.folder) if not path.endswith("-shm")]
