"""Tying memories to the files that they name, or that they were saved with."""

from __future__ import annotations

import os

from hippo.base import HippoError, limits
from hippo.checks.globs import is_glob
from hippo.memories import Anchor, is_project_path, memory_table, possible_paths
from hippo.project import git_folder
from hippo.project.checkouts import Checkouts
from hippo.store import switches
from hippo.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hippo.memories import Memory
    from hippo.project import Project
    from hippo.store import Store


class PathEndings:
    """Paths, found by their last parts."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = {}
        for path in dict.fromkeys(paths):
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def only(self, ending: str) -> str:
        """The path that ends so. Empty if there is none, or several: `index.ts` names no file in most projects."""
        found = [path for path in self._by_name.get(ending.rpartition("/")[2], ()) if ends_with(path, ending)]
        if ending in found:
            return ending
        return found[0] if len(found) == 1 else ""


def ends_with(path: str, ending: str) -> bool:
    return f"/{path}".endswith(f"/{ending}")


class ProjectFiles:
    """The files of a checkout. Git is asked at most once, and only for a name that is no path from the root."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._tracked: PathEndings | None = None

    def relative(self, path: str) -> str:
        is_absolute = path.startswith("/") or path[1:2] == ":"
        return Checkouts(self._project.root).relative(path) if is_absolute else path

    def is_folder(self, path: str) -> bool:
        return is_project_path(path) and os.path.isdir(os.path.join(self._project.checkout, path))

    def find(self, name: str, ask_git: bool) -> str:
        """The path from the checkout's root; empty if the name is not that of one file or folder."""
        name = self.relative(name)
        if not is_project_path(name):
            return ""
        if os.path.exists(os.path.join(self._project.checkout, name)):
            return name
        if not (ask_git and git_folder(self._project.checkout)):
            return ""
        if self._tracked is None:
            from hippo.project.git import git

            self._tracked = PathEndings(git(self._project.checkout, "ls-files", "-z").split("\0"))
        path = self._tracked.only(name)
        return path if is_project_path(path) else ""


def is_named_by(anchor: Anchor, name: str) -> bool:
    return ends_with(anchor.path, name) or ends_with(anchor.renamed_to, name)


def anchors_of(memory: Memory, files: ProjectFiles, ask_git: bool = True) -> tuple[Anchor, ...]:
    """The files that it was saved with, and those that its text names. What is known of a file's fate is kept."""
    if memory.source == "failure":
        return memory.anchors  # a fix comes with its failure, and the files in its command are only examples
    names = [files.relative(name) for name in possible_paths(memory.text)]
    anchors = [old for old in memory.anchors if not old.named or any(is_named_by(old, name) for name in names)]
    for name in names:
        if len(anchors) < limits.FILES and not any(is_named_by(anchor, name) for anchor in anchors):
            path = files.find(name, ask_git)
            if path and all(anchor.path != path for anchor in anchors):
                anchors.append(Anchor(path, named=True, folder=files.is_folder(path)))
    return tuple(anchors)


def glob_from_root(project: Project, glob: str) -> str:
    """A glob that begins with the checkout's own path begins with a slash instead. Any other stays as it is."""
    for root in (project.checkout, project.root):
        start = root.replace("\\", "/") + "/"
        if glob.replace("\\", "/").startswith(start):
            return glob[len(start) - 1 :]
    return glob


def anchor_to(project: Project, given: str) -> Anchor:
    """For a path that somebody gave: from the working folder, or else as a text would name it."""
    shown = clip(given, 200)
    files = ProjectFiles(project)
    if is_glob(given) and not files.find(given, ask_git=False):
        glob = glob_from_root(project, given).replace("\\", "/").removeprefix("./").strip("/")
        if not is_project_path(glob):
            raise HippoError(f"The glob {shown!r} names no files of this project.", 'Write it as "src/**/*.ts".')
        return Anchor(glob)
    if given.isprintable():
        for start in (os.getcwd(), project.checkout):
            whole = os.path.realpath(os.path.join(start, os.path.expanduser(given)))
            if path := files.find(whole.replace(os.sep, "/"), ask_git=False):
                return Anchor(path, folder=files.is_folder(path))
    if path := files.find(given.replace("\\", "/"), ask_git=True):
        return Anchor(path)
    raise HippoError(f"There is no file {shown!r} in this project.", f"Give its path from {project.checkout}.")


def settle_switch(store: Store) -> None:
    """Make the hook on Read start Python only while some live memory is about a file.

    It takes the write lock, so that it cannot undo the switch of a writer that has yet to commit.
    """
    with store.write():
        switches.turn(store, switches.FILES, memory_table.any_about_a_file(store))
