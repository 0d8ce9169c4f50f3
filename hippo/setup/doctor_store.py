"""The doctor's checks of a store: integrity, permissions, mirrors, and what git sees of it."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from functools import partial

from hippo.base import Busy, HippoError
from hippo.base.files import size_of
from hippo.base.lean import sqlite
from hippo.history import history_db
from hippo.memories import memory_table, mirrors
from hippo.memories.sync import sync
from hippo.project import (
    DATABASE,
    SESSIONS_DATABASE,
    absorbed_roots,
    database_folder,
    global_folder,
    packages,
    sessions_folder,
)
from hippo.store import Store
from hippo.store.damage import faults_in, is_damage, set_damaged_aside
from hippo.store.workspace import Workspace
from hippo.text import count
from hippo.text.finding import NOTE, OK, PROBLEM, Finding
from hippo.upkeep import databases, health
from hippo.upkeep.refresh import refresh

_MOST_NAMED = 20
_DATABASES = [name + end for name in (DATABASE, SESSIONS_DATABASE, history_db.FILE) for end in ("", "-wal")]


def project_store(ws: Workspace) -> Iterator[Finding]:
    folder = ws.project.folder
    for former in absorbed_roots(ws.project.root):
        said = f"{former} was a project of its own. Its pause and `archive false` hold here, but its store is not read."
        remedy = f"To keep its memories, copy the files of its .hippo/memories into {folder}/memories."
        yield Finding("store", NOTE, said, remedy)
    if not os.path.lexists(folder):
        yield Finding("store", NOTE, f"There is none yet. The first memory or session makes {folder}.")
        return
    if not os.path.isdir(folder):
        raise HippoError(f"{folder} is not a folder, so the store has nowhere to go.", "Move it away.")
    ws.check_databases_are_ours()
    yield from health.git_findings(ws)
    yield from _store(ws, "store", folder)


def global_store(ws: Workspace) -> Iterator[Finding]:
    if os.path.exists(os.path.join(global_folder(), DATABASE)):
        yield from _store(ws, "global store", global_folder())


def _store(ws: Workspace, check: str, folder: str) -> Iterator[Finding]:
    def opened() -> Store:
        return ws.store if check == "store" else ws.global_store

    def rebuild() -> None:
        store = opened()  # which itself sets aside a file that is damaged from its first page on
        set_damaged_aside(store)
        _bring_up_to_date(ws, store)

    blocked = list(_unwritable(check, folder))
    yield from blocked
    yield from _exposed(check, folder)
    if damage := _damage(folder, "project" if check == "store" else "global"):
        remedy = "`hippo doctor --fix` sets it aside, and rebuilds it from the backup and the mirrors."
        yield Finding(check, PROBLEM, damage, remedy, rebuild)
        return
    if blocked:
        return
    store = opened()
    try:
        if not databases.index_is_sound(store):
            repair = partial(databases.rebuild_index, store)
            yield Finding(check, PROBLEM, "Its search index does not match its memories.", repair=repair)
            return
        _bring_up_to_date(ws, store)
    except Busy:
        yield Finding(check, NOTE, "Another process is writing to it, so its mirrors were not read.")
    live = count(memory_table.counts(store).get("live", 0), "live memory", "live memories")
    yield Finding(check, OK, f"{store.path} is sound, with {live}")
    kept = [
        path for path in databases.set_aside_in(store.sessions_folder or folder) if not path.endswith(("-wal", "-shm"))
    ]
    for path in kept[-_MOST_NAMED:]:
        said = f"A damaged database was set aside as {path}, and the store rebuilt from the backup and the mirrors."
        yield Finding(check, NOTE, said, "Delete it once you miss nothing.")
    yield from _mirrors(store)


def _damage(folder: str, scope: str) -> str:
    """What is wrong with the database. It is opened read-only, as opening it to write sets a damaged one aside."""
    path = os.path.join(database_folder(folder) if scope == "project" else folder, DATABASE)
    if size_of(path) <= 0:
        return ""
    try:
        store = Store(folder, scope, read_only=True, timeout=5)
        try:
            paths = {"main": path, "private": store.sessions_path}
            return " ".join(f"{paths[name]} is damaged: {why}" for name, why in faults_in(store).items())
        finally:
            store.close()
    except HippoError:  # half made, older or newer: the usual opening finishes the work, or says why it cannot
        return ""
    except sqlite.DatabaseError as error:
        return f"{path} is damaged: {error}" if is_damage(error) else ""


def _bring_up_to_date(ws: Workspace, store: Store) -> None:
    """What any command does first. It finishes whatever a kill cut short, which is therefore no finding."""
    try:
        if packages.available():
            refresh(ws)
    except (HippoError, OSError, sqlite.Error):  # it takes both stores, and the other one has its own check
        pass
    if not store.meta.get("fresh"):
        sync(ws, store)


def _modes(folder: str, *names: str) -> Iterator[tuple[str, int]]:
    for name in names:
        try:
            yield (path := os.path.normpath(os.path.join(folder, name))), os.lstat(path).st_mode
        except FileNotFoundError:  # a write-ahead log comes and goes
            continue


def _unwritable(check: str, folder: str) -> Iterator[Finding]:
    for path, mode in _modes(folder, os.curdir, mirrors.SHARED, mirrors.LOCAL, *_DATABASES):
        if stat.S_ISLNK(mode):
            if path != folder or check == "store":  # the user's own folder may be linked to wherever they like
                remedy = "Remove the link: hippo does not write through one."
                yield Finding(check, PROBLEM, f"{path} is a symbolic link.", remedy)
        elif not os.access(path, os.R_OK | os.W_OK) and os.path.exists(path):
            remedy = "`hippo doctor --fix` mends its mode; if it is another user's, take it over with chown."
            repair = partial(os.chmod, path, mode | (0o700 if stat.S_ISDIR(mode) else 0o600))
            yield Finding(check, PROBLEM, f"{path} cannot be written.", remedy, repair)


def _exposed(check: str, folder: str) -> Iterator[Finding]:
    found = [*_modes(database_folder(folder), *_DATABASES), *_modes(sessions_folder(folder), *_DATABASES)]
    for path, mode in found if os.name != "nt" else ():
        # 777 is what a file system without modes shows, such as a Windows drive under WSL.
        if mode & 0o077 and mode & 0o777 != 0o777:
            yield Finding(check, PROBLEM, f"Other users can read {path}.", repair=partial(os.chmod, path, 0o600))


def _mirrors(store: Store) -> Iterator[Finding]:
    problems = mirrors.problems(store)
    for name, problem in problems[:_MOST_NAMED]:
        said = f"{mirrors.path_of(store, name)} is left alone, because {problem}."
        yield Finding("mirrors", PROBLEM, said, "Mend the file, or delete it; the next command reads it again.")
    if len(problems) > _MOST_NAMED:
        yield Finding("mirrors", PROBLEM, f"So are {len(problems) - _MOST_NAMED:,} more.", "Mend those first.")
    if not problems and store.scope == "project":
        yield Finding("mirrors", OK, "every file can be read")
