"""The user's own files: changing config.json, the list of known projects, and each project's data folder."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hippo.files import read_object, write_text
from hippo.project import DATABASE, Project, global_folder, hippo_home


@contextmanager
def editing(name: str) -> Iterator[dict[str, Any]]:
    """Change a JSON file of the user's hippo folder under a lock. One that cannot be parsed is never overwritten."""
    from filelock import FileLock

    os.makedirs(global_folder(), 0o700, exist_ok=True)
    path = os.path.join(global_folder(), name)
    with FileLock(path + ".lock", timeout=30):
        content = read_object(path)
        before = json.dumps(content)
        yield content
        if json.dumps(content) != before:
            write_text(path, json.dumps(content, indent=2) + "\n")


def known_projects() -> dict[str, str]:
    """The id of each project that hippo has worked in, by its root."""
    listed = read_object(os.path.join(global_folder(), "projects.json"))
    return {root: name for root, name in listed.items() if isinstance(name, str) and name.isalnum()}


def register(project: Project, store_id: str) -> str:
    """The project's id. It is kept by path, so it outlives `git clean`, and by the store, so it follows a move."""
    known = known_projects()
    moved_from = [
        root
        for root, name in known.items()
        if name == store_id
        and root != project.root
        and not os.path.exists(os.path.join(Project(root).folder, DATABASE))
    ]
    if project.root in known and not moved_from:
        return known[project.root]
    with editing("projects.json") as listed:
        for root in moved_from:
            listed.pop(root, None)
            listed[project.root] = store_id
        name = str(listed.setdefault(project.root, os.urandom(8).hex()))
    if moved_from:
        with editing("config.json") as config:
            sections = config.get("projects", {})
            if moved_from[0] in sections:
                sections[project.root] = sections.pop(moved_from[0])
    return name


def data_root() -> str:
    """Archives and backups: outside every project, and outside the plugin's folders, which an uninstall deletes."""
    if os.environ.get("HIPPO_HOME"):
        return os.path.join(hippo_home(), "data")
    from platformdirs import user_data_dir

    return user_data_dir("hippo", appauthor=False)
