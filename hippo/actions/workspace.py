"""The workspace: the project, its stores, the settings and the session. Every action takes one."""

from __future__ import annotations

import os
import time

from hippo.errors import HippoError
from hippo.project import DATABASE, Project, global_folder
from hippo.settings import Settings
from hippo.store import memories
from hippo.store.database import Store, is_damage
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.memories.memory import Memory


class Workspace:
    """Stores open on first use. With `create` off, a project that has no store gets an empty one in memory."""

    def __init__(self, project: Project, session: str = "", create: bool = True, timeout: float = 30.0) -> None:
        self.project = project
        self.session = session
        self.create = create
        self.timeout = timeout  # seconds to wait for another writer
        self.settings = Settings(project.root)
        self._open: dict[str, Store] = {}

    @property
    def now(self) -> float:
        return time.time()

    @property
    def store(self) -> Store:
        if "project" not in self._open:
            wanted = self.create or os.path.isdir(self.project.folder) or self.project.foreign_store
            self._open["project"] = Store(self.project.folder if wanted else "", timeout=self.timeout)
            self._open["project"].project = self.project
        return self._open["project"]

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
        has_global = "global" in self._open or os.path.exists(os.path.join(global_folder(), DATABASE))
        return [self.store, self.global_store] if has_global else [self.store]

    def store_of(self, memory: Memory) -> Store:
        return self.global_store if memory.scope == "global" else self.store

    def find(self, given: str) -> Memory:
        """The memory with this id, or the only one whose id starts so."""
        wanted = clip(given, 80).lower()
        found = [m for store in self.stores() for m in memories.starting_with(store, wanted)] if wanted else []
        exact = [memory for memory in found if memory.id == wanted]
        if exact or len(wanted) < 4:
            found = exact[:1]
        if len(found) > 1:
            raise HippoError(f"{wanted!r} could be {' or '.join(m.id for m in found)}.", "Give more of the id.")
        if not found:
            raise HippoError(
                f"There is no memory {wanted!r}.", "`hippo list` shows ids. Linked memories are read-only."
            )
        return found[0]

    def require_unpaused(self) -> None:
        if self.settings["paused"]:
            raise HippoError("Nothing was saved: this project is paused.", "`hippo resume` ends the pause.")

    def recover(self, error: BaseException) -> bool:
        """If the error came of a damaged store, set that store aside. True if there was one."""
        if not is_damage(error):
            return False
        from hippo.store.upkeep import integrity_problems

        damaged = [s for s in self._open.values() if s.folder and not s.read_only and integrity_problems(s)]
        for store in damaged:
            store.set_aside()
        return bool(damaged)

    def opened(self) -> list[Store]:
        return list(self._open.values())

    def close(self) -> None:
        for store in self._open.values():
            store.close()
        self._open.clear()
