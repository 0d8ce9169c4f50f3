"""The workspace: the project, its stores, the settings and the session. Every action takes one."""

from __future__ import annotations

import os
import time

from hippo.base import HippoError, Unwritable
from hippo.project import DATABASE, Project, global_folder, listed_root, locate, private_folder, read_note
from hippo.project.settings import Settings
from hippo.store import AnotherStore, Store


class Workspace:
    """Stores open on first use. With `create` off, a project that has no store gets an empty one in memory."""

    def __init__(self, project: Project, session: str = "", create: bool = True, timeout: float = 30.0) -> None:
        self.project = project
        self.session = session
        self.create = create
        self.timeout = timeout  # seconds to wait for another writer
        self.settings = Settings(project.root)
        self.note = read_note(project)
        self._global_folder = global_folder()
        self._open: dict[str, Store] = {}

    @property
    def now(self) -> float:
        return time.time()

    @property
    def store(self) -> Store:
        if "project" not in self._open:
            project = self.project
            wanted = self.create or self.note.id or os.path.isdir(project.folder) or project.foreign_store
            self._open["project"] = self._open_project_store() if wanted else Store("")
            self._open["project"].project = project
        return self._open["project"]

    def _open_project_store(self) -> Store:
        self.check_databases_are_ours()
        try:
            store = self._store_with_id(self.note.id if self.note.in_git else "")
        except (OSError, Unwritable) as error:  # there is no database, and none can be made
            from hippo.store.damage import in_users_terms

            if os.path.lexists(self.project.folder) and not os.path.isdir(self.project.folder):
                raise
            stand_in = Store("")
            stand_in.unwritable = in_users_terms(error)
            return stand_in
        if self.note.id != store.meta.get("id") or (self.project.git and not self.note.in_git):
            self.write_note(str(store.meta.get("id")))
        if self.note.in_git:
            store.write_log = os.path.join(private_folder(self.project), "writes.jsonl")
        return store

    def _store_with_id(self, project_id: str) -> Store:
        try:
            return Store(self.project.folder, timeout=self.timeout, project_id=project_id)
        except AnotherStore:  # a pull overwrites an ignored file without a word
            from hippo.project.git_guard import keep_clear_of_tracked_databases

            keep_clear_of_tracked_databases(self.project)
        try:
            return Store(self.project.folder, timeout=self.timeout, project_id=project_id)
        except AnotherStore:  # the user has put it there
            return Store(self.project.folder, timeout=self.timeout)

    def check_databases_are_ours(self) -> None:
        """Before any database of the project is opened. The note in git's folder says that this has been done."""
        if not self.note.in_git and self.project.git:
            from hippo.project.git_guard import keep_clear_of_tracked_databases

            keep_clear_of_tracked_databases(self.project)

    def work_in(self, folder: str) -> None:
        """A session can enter another worktree, while its launch folder stays as it was."""
        if not folder or folder == self.project.checkout:
            return
        there = locate(folder, launched_here=True)
        if there.root == self.project.root:
            self.project.checkout = there.checkout

    def write_note(self, project_id: str = "", root: str = "") -> None:
        """Note the id, by default the store's. The noted root stays until `places.data_folder` has followed a move."""
        from hippo.project.git_guard import write_note

        project_id = project_id or str(self.store.meta.get("id"))
        root = root or self.note.root or listed_root(project_id) or self.project.root
        write_note(self.project, project_id, root)
        self.note = read_note(self.project)
        self.settings = Settings(self.project.root)

    @property
    def global_store(self) -> Store:
        """Made by asking for it; `stores` has it only if it exists."""
        if "global" not in self._open:
            self._open["global"] = Store(global_folder(), "global", self.timeout)
        return self._open["global"]

    def make_store(self) -> None:
        """Before a write, from a workspace that began by only reading."""
        self.create = True
        if "project" in self._open and not self.store.folder:
            self._open.pop("project").close()

    def stores(self) -> list[Store]:
        """The stores that this project may write to: its own, and the global one if there is one."""
        if "global" in self._open or os.path.exists(os.path.join(self._global_folder, DATABASE)):
            return [self.store, self.global_store]
        has_lost_its_database = os.path.isdir(os.path.join(self._global_folder, "local"))
        if has_lost_its_database and os.access(self._global_folder, os.W_OK):
            return [self.store, self.global_store]
        return [self.store]

    def store_of(self, scope: str) -> Store:
        return self.global_store if scope == "global" else self.store

    def require_unpaused(self) -> None:
        if self.settings["paused"]:
            raise HippoError("Nothing was saved: this project is paused.", "`hippo resume` ends the pause.")

    def recover(self, error: BaseException) -> bool:
        """If the error came of a damaged store, set that store aside. True if there was one."""
        from hippo.store.damage import is_damage, set_damaged_aside

        if not is_damage(error):
            return False
        found = False
        for store in self._open.values():
            if store.folder and not (store.read_only or store.unwritable) and set_damaged_aside(store):
                found = True
        return found

    def has_stand_in(self) -> bool:
        """Whether the project's database cannot be made, as in a read-only clone, so that one in memory stands in."""
        return bool(self.store.unwritable) and not self.store.folder

    def needs_refilling(self) -> bool:
        """Whether a store in use is new, so that the worker has yet to fill it from its backup and mirrors."""
        return any(store.folder and store.meta.get("fresh") for store in self._open.values())

    def opened(self) -> list[Store]:
        return list(self._open.values())

    def close(self) -> None:
        for store in self._open.values():
            store.close()
        self._open.clear()
