"""What reaches a project from outside it: the working identity, and the projects that it is linked to."""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.base.files import read_object, write_text
from hippo.base.lean import dumps, sqlite
from hippo.history.lookup import linked_roots
from hippo.memories import Memory, memory_table
from hippo.project import DATABASE, Project, database_folder, locate, read_note
from hippo.project.settings import config_path
from hippo.store import Store
from hippo.text import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from hippo.memories.remember import Written
    from hippo.store.workspace import Workspace

    class LinkedProject(TypedDict):
        root: str
        memories: int  # the live ones
        problem: str  # what keeps it from being read


IDENTITY = "identity"


def identity(ws: Workspace) -> list[Memory]:
    """The rules and preferences that hold everywhere, most important first. A project's own files cannot add one."""
    held = [memory for store in ws.stores()[1:] for memory in memory_table.by_cue(store, IDENTITY)]
    usable = [memory for memory in held if memory.live and not (memory.untrusted or memory.marked_bad)]
    return sorted(usable, key=lambda memory: (-memory.importance, memory.n))


def add_identity(ws: Workspace, text: str, source: str = "user", importance: float = 0.8) -> Written:
    from hippo.memories.remember import remember

    return remember(ws, Memory(text, source, cue=IDENTITY, importance=importance), ws.global_store)


def _open(root: str, label: str = "") -> Store:
    folder = Project(root).folder
    if os.path.isdir(folder) and not read_note(Project(root)).in_git:
        from hippo.project.git_guard import keep_clear_of_tracked_databases

        keep_clear_of_tracked_databases(Project(root))
    if not os.path.isfile(os.path.join(database_folder(folder), DATABASE)):
        raise HippoError(f"{root} has no hippo store.", "Run `hippo sleep` in that project first.")
    try:
        return Store(folder, f"linked: {label or root}", timeout=1, read_only=True)
    except sqlite.DatabaseError as error:
        raise HippoError(f"The store of {root} cannot be read: {error}.", "Run `hippo doctor` there.") from None


class Readable:
    """`with Readable(ws) as stores:` gives the project's own stores, then the linked ones, which are read-only.

    A link that leads nowhere must not cost this project its answer. `hippo link` says what is wrong with it.
    """

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._linked: list[Store] = []

    def __enter__(self) -> list[Store]:
        roots = linked_roots(self._ws)
        names = [os.path.basename(root) for root in roots]
        for root, name in zip(roots, names):
            try:
                self._linked.append(_open(root, name if names.count(name) == 1 else root))
            except (HippoError, OSError):
                continue
        return [*self._ws.stores(), *self._linked]

    def __exit__(self, *_: object) -> None:
        for store in self._linked:
            store.close()


def describe_links(ws: Workspace) -> list[LinkedProject]:
    described: list[LinkedProject] = []
    for root in linked_roots(ws):
        try:
            store = _open(root)
        except (HippoError, OSError) as error:
            described.append({"root": root, "memories": 0, "problem": str(error)})
        else:
            described.append({"root": root, "memories": memory_table.counts(store).get("live", 0), "problem": ""})
            store.close()
    return described


def link_lines(described: list[LinkedProject]) -> list[str]:
    lines = [f"{d['root']}  {d['problem'] or count(d['memories'], 'memory', 'memories')}" for d in described]
    return lines or ["No project is linked. `hippo link PATH` lets recall read another project's memories."]


def link(ws: Workspace, path: str, remove: bool = False, base: str = "") -> str:
    """Link the project that holds `path`, or unlink it. Returns its root."""
    from hippo.project import packages
    from hippo.project.registry import editing

    if not path.strip() or "\0" in path:
        raise HippoError("That is not a path.", "Give the other project's folder.")
    given = os.path.realpath(os.path.join(base, os.path.expanduser(path)))
    root = given if given in linked_roots(ws) else locate(given).root
    if remove and root not in linked_roots(ws):
        raise HippoError(f"{given} is not linked.", "`hippo link` lists the links.")
    if not remove:
        if not os.path.isdir(given):
            raise HippoError(f"There is no folder {given}.", "Give the other project's folder.")
        if root == ws.project.root:
            raise HippoError("That is this project.", "Give another project's folder.")
        _open(root).close()
    if packages.available():
        with editing("config.json") as config:
            _set_link(ws, config, root, remove)
    else:  # without the packages there is no lock, but neither can any other command edit the file
        config = read_object(config_path())
        _set_link(ws, config, root, remove)
        os.makedirs(os.path.dirname(config_path()), 0o700, exist_ok=True)
        write_text(config_path(), dumps(config) + "\n")
    return root


def _set_link(ws: Workspace, section: dict[str, Any], root: str, remove: bool) -> None:
    for name in ("projects", ws.project.root):
        if not isinstance(section.setdefault(name, {}), dict):
            raise HippoError(f"{name!r} in config.json is not an object.", "Mend or remove it.")
        section = section[name]
    ws.settings.of_project = section
    roots = [other for other in linked_roots(ws) if other != root]
    if not remove:
        roots.append(root)
    section["links"] = roots
