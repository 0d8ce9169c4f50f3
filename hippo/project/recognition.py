"""Deciding which project a store is: a known one, a moved one, a copy, or a new one at another's former path."""

from __future__ import annotations

import os
import shutil
import time
from contextlib import closing

from hippo.base.files import file_uri
from hippo.base.lean import digest, sqlite
from hippo.project import DATABASE, Project, is_project_id, moving, read_note, registry, without_path
from hippo.project.registry import Owner

_MOST_NEIGHBOURS = 500


def register(project: Project, store_id: str) -> str:
    """The project's id. It is its store's, unless that store is a copy, or was made anew after it was lost."""
    if not is_project_id(store_id):
        store_id = os.urandom(8).hex()
    owner = registry.owner_of(store_id)
    if registry.is_listed(project.root, store_id):
        if owner != _described(project, owner):
            registry.set_owner(store_id, _described(project, owner))
        return store_id
    with registry.editing(registry.PROJECTS) as listed:
        listed.update(registry.known_projects())
        name = _recognise(project, store_id, listed)
        owner = _described(project, registry.owner_of(name))
        if listed.get(project.root, name) != name:
            owner["path_reused"] = True
            owner["reused_at"] = time.time()
        registry.set_owner(name, owner)
        listed[project.root] = name
    return name


def _described(project: Project, owner: Owner) -> Owner:
    described = owner.copy()
    described["root"] = project.root
    described["inode"] = os.stat(project.root).st_ino
    described["in_git"] = read_note(project).in_git
    described["origin"] = _origin(project)
    return described


def _origin(project: Project) -> str:
    try:
        with open(os.path.join(project.git or project.folder, "config"), "rb") as file:
            settings = [line.partition(b"=") for line in file]
    except OSError:
        return ""
    return next((digest(value.strip()) for name, _, value in settings if name.strip() == b"url"), "")


def id_at(root: str) -> str:
    """The id of the project that is at this path now; empty if there is none. A store of 0.1.0 has no note."""
    if not (os.path.isabs(root) and os.path.isdir(root)):
        return ""
    project = Project(root)
    if noted := read_note(project).id:
        return noted
    path = os.path.join(project.folder, DATABASE)
    if not os.path.isfile(path):
        return ""
    try:
        with closing(sqlite.connect(file_uri(path, "immutable=1"), uri=True)) as db:
            return str(db.execute("SELECT max(value) FROM meta WHERE key = 'id'").fetchone()[0])
    except sqlite.DatabaseError:
        return ""


def _renamed_to(root: str, project_id: str) -> str:
    """Where the project is, if it was renamed within its parent folder."""
    parent = os.path.dirname(root)
    try:
        neighbours = [os.path.join(parent, name) for name in sorted(os.listdir(parent))[:_MOST_NEIGHBOURS]]
    except OSError:
        return ""
    return next((folder for folder in neighbours if folder != root and id_at(folder) == project_id), "")


def _recognise(project: Project, store_id: str, listed: dict[str, str]) -> str:
    """The id to use. Whatever has moved is filed under its new path."""
    root = project.root
    owner = registry.owner_of(store_id)
    former = next((path for path, name in listed.items() if name == store_id), owner.get("root", ""))
    occupant = listed.get(root, store_id)
    if occupant != store_id:
        renamed_to = _renamed_to(root, occupant)
        if not (former or renamed_to) and _continues(project, occupant):
            return occupant
        new_root = renamed_to or without_path(occupant)
        # If it cannot be found, this may be the same work in a new folder, so its private choices hold here too.
        moving.refile(root, new_root, leave_private=not renamed_to)
        registry.set_owner(occupant, {**registry.owner_of(occupant), "root": new_root})
        if renamed_to:
            listed.setdefault(renamed_to, occupant)
    if former in ("", root):
        return store_id
    if id_at(former) != store_id:
        moving.refile(former, root)
        if listed.get(former) == store_id:
            del listed[former]
        return store_id
    name = os.urandom(8).hex()
    if owner.get("adopted"):  # it is the first holder of that archive, not a copy
        shutil.copytree(os.path.join(registry.data_root(), store_id), os.path.join(registry.data_root(), name))
    return name


def _continues(project: Project, earlier_id: str) -> bool:
    """Whether a new store belongs to the project that had this path: its store was deleted, or it was cloned again."""
    earlier = registry.owner_of(earlier_id)
    if "inode" not in earlier:  # 0.1.0 knew a project only by its path
        return True
    if not earlier.get("in_git"):
        return earlier["inode"] == os.stat(project.root).st_ino and not project.git
    if earlier.get("origin") and earlier["origin"] == _origin(project):
        registry.set_owner(earlier_id, {**earlier, "adopted": True})
        return True
    return False
