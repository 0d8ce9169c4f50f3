"""The one form of a file's path: from the root of its checkout, with forward slashes."""

from __future__ import annotations

import os

from hippo.project import Project


def _parts(path: str) -> list[str]:
    """The path may be of another system than this one."""
    parts: list[str] = []
    for part in path.replace("\\", "/").split("/"):
        if part == ".." and len(parts) > 1:
            parts.pop()
        elif part != "." and (part or not parts):
            parts.append(part)
    return parts


def _is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\", "~")) or path[1:2] == ":"


def _is_inside(path: list[str], folder: list[str]) -> bool:
    start = path[: len(folder)]
    if folder and folder[0].endswith(":"):  # Windows ignores case
        return [part.lower() for part in start] == [part.lower() for part in folder]
    return bool(folder) and start == folder


class Checkouts:
    """A project's main checkout and worktrees, and those that a transcript names but that have moved or gone."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._known = [_parts(folder) for folder in (root, *Project(root).worktrees)]
        self._of_launch: dict[str, list[str]] = {}

    def relative(self, path: str, cwd: str = "", launched_in: str = "") -> str:
        """`cwd` is where a relative path starts, and `launched_in` the session's first folder.

        A path outside every checkout stays whole.
        """
        if cwd and not _is_absolute(path):
            path = f"{cwd}/{path}"
        parts = _parts(path)
        candidates = [*self._known, self._checkout_of(launched_in)]
        depth = max((len(folder) for folder in candidates if _is_inside(parts, folder)), default=0)
        if not depth and cwd and launched_in:
            depth = len(self._checkout_moved_to(cwd, launched_in, parts))
        return "/".join(parts[depth:])

    def _checkout_moved_to(self, cwd: str, launched_in: str, path: list[str]) -> list[str]:
        """The checkout that holds `path`, if the session went on in one of another machine.

        A session may also work in another project. So the folder has to have this project's name, or else be unknown
        on this machine and hold a file that the project has.
        """
        checkout = self._checkout_of(cwd)
        if not _is_inside(path, checkout):
            return []
        if checkout[-1] == os.path.basename(self._root):
            return checkout
        went_away = not self._checkout_of(launched_in) and not os.path.isdir(cwd)
        return checkout if went_away and os.path.isfile(os.path.join(self._root, *path[len(checkout) :])) else []

    def _checkout_of(self, launched_in: str) -> list[str]:
        if launched_in and launched_in not in self._of_launch:
            self._of_launch[launched_in] = self._infer_checkout(launched_in)
        return self._of_launch.get(launched_in, [])

    def _infer_checkout(self, launched_in: str) -> list[str]:
        """If the launch folder ends in a folder of this project, the checkout was the part before that."""
        parts = _parts(launched_in)
        if any(_is_inside(parts, folder) for folder in self._known) and "worktrees" not in parts:
            return []
        if parts[-1:] == [os.path.basename(self._root)]:
            return parts
        for depth in range(2, len(parts)):
            rest = parts[depth:]
            if "worktrees" not in rest and os.path.isdir(os.path.join(self._root, *rest)):
                return parts[:depth]
        return parts
