"""Looking at a store without touching it: the stores that there are to look at, and a workspace that cannot write."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple, TypeVar

from hippo.base import HippoError
from hippo.base.files import size_of
from hippo.base.lean import digest, sqlite
from hippo.dashboard.views import survey
from hippo.memories import Memory, memory_table
from hippo.project import DATABASE, Project, database_folder, global_folder, registry
from hippo.store import Store
from hippo.store.workspace import Workspace

T = TypeVar("T")
GLOBAL = "global"


class Place(NamedTuple):
    """`key` stands for it in an address, so that no request ever names a path."""

    key: str
    name: str
    project: Project


def places(current: Project) -> list[Place]:
    """The current project, the other known ones whose folders are still there, and the global store."""
    try:
        known = [root for root in registry.known_projects() if root != current.root and os.path.isdir(root)]
    except (HippoError, OSError):  # `hippo doctor` reports a list that cannot be read
        known = []
    projects = [current, *map(Project, sorted(known, key=lambda root: (os.path.basename(root).lower(), root)))]
    namesakes = Counter(os.path.basename(project.root) for project in projects)
    found = []
    for project in projects:
        parent, name = os.path.split(project.root)
        name = f"{os.path.basename(parent)}/{name}" if namesakes[name] > 1 else name
        found.append(Place(digest(project.root, 5), name or project.root, project))
    return [*found, Place(GLOBAL, "Global store", current)]


def _read_only(folder: str, scope: str) -> Store:
    """A store that does not exist is an empty one in memory."""
    if size_of(os.path.join(folder if scope == "global" else database_folder(folder), DATABASE)) <= 0:
        return Store("", scope)
    store = Store(folder, scope, timeout=3, read_only=True)
    survey.hold_still(store)
    return store


class Viewer(Workspace):
    """A workspace of one store, which SQLite itself keeps from being written."""

    def __init__(self, place: Place) -> None:
        super().__init__(place.project, create=False)
        self.place = place
        self.is_global = place.key == GLOBAL

    @property
    def store(self) -> Store:
        if self.is_global:
            return self.global_store
        if "project" not in self._open:
            self.check_databases_are_ours()
            self._open["project"] = _read_only(self.project.folder, "project")
            self._open["project"].project = self.project
        return self._open["project"]

    @property
    def global_store(self) -> Store:
        if GLOBAL not in self._open:
            self._open[GLOBAL] = _read_only(global_folder(), GLOBAL)
        return self._open[GLOBAL]

    def stores(self) -> list[Store]:
        return [self.store]

    def named(self, memory_id: str) -> Memory | None:
        """The memory that an event or a failure names. It may be a global one, or purged since."""
        if found := memory_table.get(self.store, memory_id):
            return found
        try:
            return memory_table.get(self.global_store, memory_id)
        except (HippoError, sqlite.DatabaseError):  # the global store's own pages say what is wrong with it
            return None

    @property
    def has_unread_mirrors(self) -> bool:
        """As in a fresh clone, where the files are there and no command has read them yet."""
        folder = os.path.join(global_folder() if self.is_global else self.project.folder, "memories")
        return not self.store.folder and os.path.isdir(folder) and any(n.endswith(".md") for n in os.listdir(folder))


class WithGlobal(Viewer):
    """A project together with the global store, as its sessions have it."""

    def stores(self) -> list[Store]:
        return [self.store] if self.is_global else [self.store, self.global_store]


def from_each_project(ws: Viewer, read: Callable[[Viewer], list[T]]) -> list[T]:
    """What a project's logs hold. For the global store, whose memories are used in projects, what all of theirs do."""
    found = read(ws)
    for place in places(ws.project)[:-1] if ws.is_global else ():
        # That project's own pages say what is wrong with it.
        with closing(Viewer(place)) as viewer, suppress(HippoError, sqlite.DatabaseError):
            found += read(viewer)
    return found


class UnreadableIndex(HippoError):
    """A history index would have to be built again."""


class HistoryViewer(Workspace):
    """A history search asks for the store only to rebuild an index that it cannot read, so this one has none."""

    def __init__(self, place: Place) -> None:
        super().__init__(place.project, create=False)

    @property
    def store(self) -> Store:
        raise UnreadableIndex(
            "The history index is damaged, or was made by another version of hippo.",
            "Run `hippo index` in that project, which builds it again from the archive.",
        )
