"""Where things are: the project's root, its store and the user's hippo folder."""

from __future__ import annotations

import os

from hippo.runtime.lean import digest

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
            from hippo.git_heads import from_reftable

            return from_reftable(self.checkout)[0]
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
