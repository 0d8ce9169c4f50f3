"""What `why` is asked about: PATH, PATH:LINE or PATH:FIRST-LAST, checked against the checkout."""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.project import git_history
from hippo.project.checkouts import Checkouts
from hippo.text import clip, count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.project import Project

_MOST_LINES = 500
_LARGEST_FILE = 20_000_000  # bytes, for a question about a line


class Target:
    """`path` is from the checkout's root. `first` is 0 for the whole file."""

    def __init__(self, path: str, first: int = 0, last: int = 0) -> None:
        self.path = path
        self.first = first
        self.last = last
        self.text = ""  # of those lines, as the file has them

    def __str__(self) -> str:
        if not self.first:
            return self.path
        return f"{self.path}:{self.first}" + (f"-{self.last}" if self.last > self.first else "")


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 12


def _split(given: str) -> tuple[str, str]:
    """The path and its lines. A compiler's column, as in `a.py:12:5`, is dropped."""
    path, colon, lines = given.rstrip(":").rpartition(":")
    if not colon or not all(map(_is_number, lines.split("-", 1))):
        return given, ""
    shorter, colon, line = path.rpartition(":")
    return (shorter, line) if colon and _is_number(line) else (path, lines)


def without_lines(given: str) -> str:
    return _split(given)[0]


def _path_in(project: Project, given: str) -> str:
    """A relative path starts at the working folder, or else at the checkout's root."""
    given = os.path.expanduser(given)
    places = [os.path.join(start, given) for start in (os.getcwd(), project.checkout)]
    checkouts = Checkouts(project.root)
    inside = []
    for place in places:
        folder, name = os.path.split(os.path.abspath(place))  # the file itself may be a link that git tracks
        path = checkouts.relative(os.path.join(os.path.realpath(folder), name))
        if not os.path.isabs(path):
            inside.append(path or ".")
    if not inside:
        raise HippoError(f"{clip(given, 200)} is outside this project.", f"Give a path inside {project.checkout}.")
    return next((path for path in inside if os.path.lexists(os.path.join(project.checkout, path))), inside[0])


def _by_its_end(project: Project, given: str) -> str:
    """The one tracked file whose path ends so; empty if there is none."""
    end = "/" + given.replace("\\", "/").removeprefix("./")
    found = [path for path in git_history.tracked_files(project.checkout) if path.endswith(end)]
    if len(found) > 1:
        listed = ", ".join(clip(path, 100) for path in found[:5])
        raise HippoError(
            f"{count(len(found), 'file')} are called {clip(given, 200)}: {listed}.", "Give more of the path."
        )
    return found[0] if found else ""


def target_of(project: Project, given: str, has_commits: bool) -> Target:
    """The path need not exist any more, unless lines of it are asked for."""
    given = given.strip().encode("utf-8", "replace").decode()
    if not given or "\0" in given or len(given) > 4096:
        raise HippoError("That is not a path.", "Give a file and perhaps a line, as in `hippo why src/app.py:12`.")
    name, lines = (given, "") if os.path.lexists(given) else _split(given)
    target = Target(_path_in(project, name))
    if has_commits and not os.path.lexists(os.path.join(project.checkout, target.path)):
        was_here = bool(git_history.file_changes(project.checkout, target.path, 1))
        target.path = target.path if was_here else _by_its_end(project, name) or target.path
    if lines:
        first, _, last = lines.partition("-")
        target.first = int(first)
        target.last = int(last or first)
        target.text = _read_lines(os.path.join(project.checkout, target.path), target)
    return target


def _read_lines(file: str, target: Target) -> str:
    name = clip(target.path, 200)
    whole = f"`hippo why {name}` answers for all of it."
    if not 1 <= target.first <= target.last < target.first + _MOST_LINES:
        raise HippoError(
            "Those are not lines to ask about.", f"They count from 1; give at most {_MOST_LINES}, in order."
        )
    if not os.path.lexists(file):
        raise HippoError(f"There is no file {name}.", "Check the path. For a deleted file, leave the line out.")
    if os.path.islink(file) or not os.path.isfile(file):
        raise HippoError(f"{name} is not a plain file, so it has no lines.", whole)
    if os.path.getsize(file) > _LARGEST_FILE:
        raise HippoError(f"{name} is over {_LARGEST_FILE // 1_000_000} MB, too large to trace a line of.", whole)
    with open(file, "rb") as opened:
        lines = opened.readlines()  # git too counts lines by their line feeds, whatever the encoding
    if target.last > len(lines):
        raise HippoError(f"{name} has {count(len(lines), 'line')}, so there is no line {target.last}.", whole)
    return b"".join(lines[target.first - 1 : target.last]).decode("utf-8", "replace")
