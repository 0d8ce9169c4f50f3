"""The project and the user's machine: folders, git, settings, pauses, packages and the error log.

This file says where things are: the root, its store, the user's hippo folder, and the note that names a project.

In a repository the note is inside git's own folder. There it moves with the project and outlives `git clean`, and no
clone can bring one along. Elsewhere it is in the store, where a stranger could plant it, so what such a note says is
only ever a reason to record less.
"""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.base.files import read_bytes, read_object
from hippo.base.lean import digest

DATABASE = "hippo.db"
SESSIONS_DATABASE = "sessions.db"
OWNER = "owner"  # a file beside that one: the id of its project, and on a second line the root
APPLICATION_ID = 0x68697070  # "hipp"
REFTABLE_HEAD = "ref: refs/heads/.invalid"  # all that HEAD says where the refs are in binary tables
USUAL_TRUNKS = ("main", "master", "trunk", "develop", "development", "dev", "next", "staging")
# The commands that hippo-memory's hooks call, besides `context --pinned-only`.
LEFTOVER_HOOKS = (
    "session-end", "last-sleep", "pre-compact", "compact-resume", "post-compact", "capture-error", "session-rules",
    "daily-runner",
)  # fmt: skip
_LONGEST_NOTE = 5000  # bytes
# The record of pauses and its copy: losing it would let their words be caught up.
PAUSE_FILES = ("pauses.json", "pauses.copy.json")
# A server of 0.1.0 that outlives an update quotes the format in its refusal, and can be made to say nothing else.
FOR_OLDER_RELEASES = ", so restart this session if hippo was just updated"


def user_home() -> str:
    return os.path.expanduser("~")


def hippo_home() -> str:
    return os.path.abspath(os.environ.get("HIPPO_HOME") or os.path.join(user_home(), ".hippo"))


def runtime_folder() -> str:
    """The recorded Python, the private packages and the log. All of it can be deleted."""
    return os.path.join(hippo_home(), "runtime")


def global_folder() -> str:
    """The global store, config.json and the list of known projects."""
    return _beside_foreign(hippo_home())


def spool_folder(root: str) -> str:
    """The writes that a project's hooks had to put off."""
    return os.path.join(hippo_home(), "spool", digest(root))


def root_of(store_folder: str) -> str:
    """The root of the project that has this store. For a store in the user's own folders, that folder."""
    parent, name = os.path.split(store_folder)
    if name == "next":
        parent, name = os.path.split(parent)
    return parent if name == ".hippo" else store_folder


def sessions_folder(store_folder: str) -> str:
    """All that a project's store makes of conversations. Packagers and Docker take whatever lies in the project."""
    return os.path.join(hippo_home(), "sessions", digest(root_of(store_folder)))


def is_in_plugin_cache(folder: str) -> bool:
    """Whether it is plugins/cache/<marketplace>/<plugin>/<version>, which the next update takes away."""
    return folder.replace(os.sep, "/").split("/")[-5:-3] == ["plugins", "cache"]


def holds_foreign_store(folder: str) -> bool:
    """Is this hippo-memory's folder? It uses our folder and file names."""
    # Every store of ours has local/. Asking that first matters: closing the database file here would drop the
    # POSIX locks of a connection that this process has open.
    if os.path.isdir(os.path.join(folder, "local")):
        return False
    try:
        with open(os.path.join(folder, DATABASE), "rb") as file:
            header = file.read(72)
    except OSError:
        return any(os.path.isdir(os.path.join(folder, name)) for name in ("episodic", "semantic"))
    return header.startswith(b"SQLite format 3") and header[68:] != APPLICATION_ID.to_bytes(4, "big")


def _beside_foreign(folder: str) -> str:
    beside = os.path.join(folder, "next")
    return beside if os.path.isdir(os.path.join(beside, "local")) or holds_foreign_store(folder) else folder


def _first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096).strip())
    except OSError:
        return ""


def git_folder(checkout: str) -> str:
    """The git folder of this checkout or worktree; empty if it is neither."""
    marker = os.path.join(checkout, ".git")
    if os.path.isdir(marker):
        return marker
    line = _first_line(marker)
    return os.path.normpath(os.path.join(checkout, line[7:].strip())) if line.startswith("gitdir:") else ""


def _main_checkout(checkout: str, git: str) -> str:
    common = _first_line(os.path.join(git, "commondir"))
    if not common:
        return checkout
    shared = os.path.realpath(os.path.join(git, common))
    # A bare repository has no main checkout, so the store goes inside it.
    return os.path.dirname(shared) if os.path.basename(shared).startswith(".") else shared


class Project:
    """A project's places. Nothing is created here."""

    __slots__ = ("checkout", "folder", "root")

    def __init__(self, root: str, checkout: str = "") -> None:
        self.root = root
        self.checkout = checkout or root
        folder = os.path.join(root, ".hippo")
        self.folder = os.path.join(hippo_home(), "home-project") if _is_users(folder) else _beside_foreign(folder)

    @property
    def branch(self) -> str:
        git = git_folder(self.checkout)
        head = _first_line(os.path.join(git, "HEAD")) if git else ""
        if head == REFTABLE_HEAD:
            from hippo.project.reftable import from_reftable

            return from_reftable(self.checkout, git)[0]
        return head.partition("refs/heads/")[2]

    @property
    def git(self) -> str:
        """The git folder that all its checkouts share; empty outside git."""
        found = git_folder(self.root)
        if found:
            return found
        for bare in (self.root, os.path.join(self.root, ".bare")):
            if os.path.isfile(os.path.join(bare, "HEAD")) and os.path.isdir(os.path.join(bare, "objects")):
                return bare
        return ""

    @property
    def is_bare(self) -> bool:
        """Whether it has only worktrees, and no main checkout."""
        git = self.git
        return bool(git) and (git == self.root or os.path.dirname(git) == self.root) and os.path.basename(git) != ".git"

    @property
    def worktrees(self) -> list[str]:
        """The checkouts besides the main one."""
        listing = os.path.join(self.git, "worktrees")
        found = []
        for name in os.listdir(listing) if self.git and os.path.isdir(listing) else ():
            if marker := _first_line(os.path.join(listing, name, "gitdir")):  # it may be relative to its own folder
                found.append(os.path.dirname(os.path.normpath(os.path.join(listing, name, marker))))
        return found

    @property
    def foreign_store(self) -> str:
        """The folder of a hippo-memory store that lies where ours would; empty if there is none."""
        parent, name = os.path.split(self.folder)
        return parent if name == "next" and holds_foreign_store(parent) else ""


def _is_users(folder: str) -> bool:
    """Is this the user's own hippo folder, which is never a project's store?"""
    parent, name = os.path.split(folder)
    for own in {hippo_home(), os.path.join(user_home(), ".hippo")}:
        own_parent, own_name = os.path.split(own)
        if name == own_name and _same(parent, own_parent):
            return True
    return False


def _same(one: str, other: str) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return False


def _project_around_submodule(folder: str, git: str) -> Project | None:
    """A shell that has gone into a submodule still works for the project around it, unless hippo was used in there."""
    if "modules" not in git.split(os.sep) or os.path.isdir(os.path.join(folder, ".hippo")):
        return None
    outer = locate(os.path.dirname(folder))
    return outer if outer.git and git.startswith(outer.git + os.sep) and os.path.isdir(outer.folder) else None


def locate(start: str, launched_here: bool = False) -> Project:
    """The project that holds `start`.

    Outside git it is the launch folder; a command, which may have been run further down, takes the nearest store.
    """
    folder = start = os.path.realpath(start)
    nearest = ""
    while True:
        git = git_folder(folder)
        # A dotfiles repository in the home folder must not swallow every project below it.
        if git and not launched_here and (outer := _project_around_submodule(folder, git)):
            return outer
        if git and (folder == start or not _same(folder, user_home())):
            return Project(_main_checkout(folder, git), folder)
        if not (nearest or launched_here):
            store = os.path.join(folder, ".hippo")
            nearest = folder if os.path.isdir(store) and not _is_users(store) else ""
        parent = os.path.dirname(folder)
        if parent == folder:
            return Project(nearest or start)
        folder = parent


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


def note_in_store(project: Project) -> str:
    return os.path.join(project.folder, "local", ".project")


def _read_note_at(path: str, in_git: bool) -> Note | None:
    try:
        if not (in_git or os.path.isfile(path)):  # opening a pipe would wait for ever
            return None
        project_id, _, root = os.fsdecode(read_bytes(path, _LONGEST_NOTE)).partition("\n")
    except (OSError, HippoError):
        return None
    return Note(project_id, root, in_git) if is_project_id(project_id) and "\0" not in root else None


def read_note(project: Project) -> Note:
    """An empty note if there is none."""
    folder = private_folder(project)
    found = _read_note_at(os.path.join(folder, "project"), in_git=True) if folder else None
    return found or _read_note_at(note_in_store(project), in_git=False) or Note()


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
    note = read_note(Project(root)) if root else Note()
    moved_from = [note.root, without_path(note.id)] if note.root not in ("", root) else []
    return moved_from + absorbed_roots(root)


def database_folder(store_folder: str) -> str:
    """Where a store's hippo.db is: in its folder, unless `git_guard` found that the repository has files there."""
    git = git_folder(root_of(store_folder))
    if git and os.path.isdir(apart := os.path.join(git, "hippo", "databases")):
        return apart
    return store_folder
