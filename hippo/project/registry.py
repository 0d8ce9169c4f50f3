"""The user's own files: changing config.json, the list of known projects, and each project's data folder."""

from __future__ import annotations

import glob
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

from hippo.base import HippoError
from hippo.base.files import read_object, remove, write_text
from hippo.project import global_folder, hippo_home, is_project_id

PROJECTS = "projects.json"
_OWNER = "project.json"


class Owner(TypedDict, total=False):
    """What a data folder says of its project. From these the list of projects can be made again."""

    root: str
    inode: int  # of the root, by which a folder outside git is known again
    in_git: bool  # its note is in git's folder
    origin: str  # a digest of the repository's first remote
    adopted: bool  # a new clone took this folder over, and the project that made it may yet turn up
    path_reused: bool  # another project had this path before, and its transcripts are filed under that
    reused_at: float


@contextmanager
def editing(name: str) -> Iterator[dict[str, Any]]:
    """Change a JSON file of the user's hippo folder under a lock. One that cannot be parsed is never overwritten."""
    from filelock import FileLock

    os.makedirs(global_folder(), 0o700, exist_ok=True)
    path = os.path.join(global_folder(), name)
    with FileLock(path + ".lock", timeout=30):
        if name == PROJECTS and _listed() is None:
            remove(path)  # it holds nothing that the data folders do not
        content = read_object(path)
        before = json.dumps(content)
        yield content
        if json.dumps(content) != before:
            write_text(path, json.dumps(content, indent=2) + "\n")


def _listed() -> dict[str, str] | None:
    """None if the list is lost or broken."""
    try:
        listed = read_object(os.path.join(global_folder(), PROJECTS))
    except HippoError:
        return None
    return {root: name for root, name in listed.items() if is_project_id(name)} or None


def known_projects() -> dict[str, str]:
    """The id of each project that hippo has worked in, by its root."""
    listed = _listed()
    if listed is not None:
        return listed
    try:
        records = glob.glob(os.path.join(glob.escape(data_root()), "*", _OWNER))
    except ImportError:  # with no packages there has been no data folder
        return {}
    names = [os.path.basename(os.path.dirname(path)) for path in sorted(records, key=os.path.getmtime)]
    roots = {owner_of(name).get("root", ""): name for name in names}
    return {root: name for root, name in roots.items() if os.path.isabs(root)}


def is_listed(root: str, project_id: str) -> bool:
    return (_listed() or {}).get(root) == project_id


def owner_of(project_id: str) -> Owner:
    try:
        owner: Any = read_object(os.path.join(data_root(), project_id, _OWNER))
    except HippoError:
        return {}
    return owner if isinstance(owner.get("root"), str) else {}


def set_owner(project_id: str, owner: Owner) -> None:
    os.makedirs(data_root(), 0o700, exist_ok=True)
    os.makedirs(os.path.join(data_root(), project_id), 0o700, exist_ok=True)
    write_text(os.path.join(data_root(), project_id, _OWNER), json.dumps(owner, indent=2) + "\n")


def data_root() -> str:
    """Archives and backups: outside every project, and outside the plugin's folders, which an uninstall deletes."""
    if os.environ.get("HIPPO_HOME"):
        return os.path.join(hippo_home(), "data")
    from platformdirs import user_data_dir

    return user_data_dir("hippo", appauthor=False)
