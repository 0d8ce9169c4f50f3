"""The note by which a project is known: its id, and where it was when that was last settled.

In a repository the note is inside git's own folder. There it moves with the project and outlives `git clean`, and no
clone can bring one along. Elsewhere it is in the store, where a stranger could plant it, so what such a note says is
only ever a reason to record less.
"""

from __future__ import annotations

import os

from hippo.errors import HippoError
from hippo.files import read_bytes, read_object, remove, write_bytes
from hippo.project import Project, git_folder, global_folder, locate, root_of

_LONGEST = 5000  # bytes


class Note:
    __slots__ = ("id", "in_git", "root")

    def __init__(self, project_id: str = "", root: str = "", in_git: bool = False) -> None:
        self.id = project_id
        self.root = root
        self.in_git = in_git


def is_project_id(name: object) -> bool:
    """It names a folder, beside the global store's."""
    return isinstance(name, str) and name.isascii() and name.isalnum() and name != "global"


def private_folder(project: Project) -> str:
    """hippo's folder inside git's; empty outside git."""
    git = project.git
    return os.path.join(git, "hippo") if git else ""


def _path_in_store(project: Project) -> str:
    return os.path.join(project.folder, "local", ".project")


def _read(path: str, in_git: bool) -> Note | None:
    try:
        if not (in_git or os.path.isfile(path)):  # opening a pipe would wait for ever
            return None
        project_id, _, root = os.fsdecode(read_bytes(path, _LONGEST)).partition("\n")
    except (OSError, HippoError):
        return None
    return Note(project_id, root, in_git) if is_project_id(project_id) and "\0" not in root else None


def read(project: Project) -> Note:
    """An empty note if there is none."""
    folder = private_folder(project)
    found = _read(os.path.join(folder, "project"), in_git=True) if folder else None
    return found or _read(_path_in_store(project), in_git=False) or Note()


def write(project: Project, project_id: str, root: str) -> None:
    """Without the note hippo only has more to check, so a folder that cannot be written is no error."""
    content = os.fsencode(f"{project_id}\n{root}")
    in_store = _path_in_store(project)
    is_planted = os.path.islink(project.folder) or os.path.islink(os.path.dirname(in_store))
    try:
        if folder := private_folder(project):
            from hippo.git_guard import exclude_private_files

            exclude_private_files(project)
            os.makedirs(folder, 0o700, exist_ok=True)
            write_bytes(os.path.join(folder, "project"), content)
            if not is_planted and os.path.isfile(in_store):
                remove(in_store)
        elif not is_planted:
            write_bytes(in_store, content)
    except OSError:
        pass


def _listed() -> dict[str, object]:
    try:
        return read_object(os.path.join(global_folder(), "projects.json"))
    except (OSError, HippoError):
        return {}


def listed_root(project_id: str) -> str:
    """Where the list of projects has this one. For a store that 0.1.0 made, nothing else tells of a move."""
    return next((root for root, name in _listed().items() if name == project_id), "")


def absorbed_roots(root: str) -> list[str]:
    """The folders that were projects of their own, until a `git init` here made them part of this one."""
    if not (root and git_folder(root)):
        return []
    inside = [path for path in _listed() if path.startswith(root + os.sep)]
    return [path for path in inside if os.path.isdir(os.path.join(path, ".hippo")) and locate(path).root == root]


def without_path(project_id: str) -> str:
    """Stands for the root of a project that has left its path to another, until it is seen again."""
    return f"project:{project_id}"


def former_roots(root: str) -> list[str]:
    """Where settings and pauses may still be filed, after a move, a copy or a `git init` above a project."""
    note = read(Project(root)) if root else Note()
    moved_from = [note.root, without_path(note.id)] if note.root not in ("", root) else []
    return moved_from + absorbed_roots(root)


def database_folder(store_folder: str) -> str:
    """Where a store's hippo.db is: in its folder, unless `git_guard` found that the repository has files there."""
    git = git_folder(root_of(store_folder))
    if git and os.path.isdir(apart := os.path.join(git, "hippo", "databases")):
        return apart
    return store_folder
