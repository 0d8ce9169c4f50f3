"""Keeping our databases out of git, and a repository's databases out of hippo. Hooks come here once a project."""

from __future__ import annotations

import os

from hippo.base.files import remove, write_bytes
from hippo.project import DATABASE, Project, database_folder, git_folder, note_in_store, private_folder

DATABASES = [name + end for name in (DATABASE, "history.db") for end in ("", "-wal", "-shm", "-journal")]
_BEGIN, _END = "# hippo's private files", "# end of hippo's"
_PRIVATE = ("*.db*", "*.lock", "*.wanted", "local/")


def exclude_private_files(project: Project) -> None:
    """Once somebody commits .hippo/.gitignore, checking out an older branch removes it and exposes the databases."""
    path = os.path.join(project.git, "info", "exclude")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a+b") as file:
        file.seek(0)
        before = file.read()
        if _BEGIN.encode() not in before:
            lines = [_BEGIN, *(f"/.hippo/**/{name}" for name in _PRIVATE), _END, ""]
            if before and not before.endswith(b"\n"):
                lines.insert(0, "")
            file.write("\n".join(lines).encode())


def tracked_databases(project: Project) -> list[str]:
    """The files of git's that lie where our databases would, from the root. Raises NoAnswer."""
    from hippo.project.git import ask

    store = os.path.relpath(project.folder, project.root).replace(os.sep, "/")
    if store.startswith("..") or not git_folder(project.root) or project.is_bare:
        return []
    return ask(project.root, "ls-files", "--", *(f":(icase,literal){store}/{name}" for name in DATABASES)).splitlines()


def _index_may_name_a_database(git: str) -> bool:
    """A quick no, which needs no git. An index of version 4 shortens its paths, and a split one is in several files."""
    try:
        with open(os.path.join(git, "index"), "rb") as file:
            index = file.read().lower()
    except FileNotFoundError:
        return False
    except OSError:
        return True
    is_plain = index[4:8] in (b"\0\0\0\2", b"\0\0\0\3") and not any("sharedindex" in name for name in os.listdir(git))
    return not is_plain or b"/hippo.db" in index or b"/history.db" in index


def is_left_out_by_sparse_checkout(store_folder: str) -> bool:
    """Whether git tracks files of this store, and may keep them off the disk."""
    git = git_folder(os.path.dirname(store_folder))
    if not (git and os.path.exists(os.path.join(git, "info", "sparse-checkout"))):
        return False
    try:
        with open(os.path.join(git, "index"), "rb") as file:
            return b".hippo/" in file.read()
    except OSError:
        return False


def _came_with_the_repository(project: Project) -> bool:
    if not any(os.path.lexists(os.path.join(project.folder, name)) for name in DATABASES):
        return False
    if os.path.lexists(os.path.join(project.root, ".hippo", ".git")):  # a submodule
        return True
    if not _index_may_name_a_database(project.git):
        return False
    from hippo.project.git import NoAnswer

    try:
        return bool(tracked_databases(project))
    except NoAnswer:
        return True


def keep_clear_of_tracked_databases(project: Project) -> None:
    """If the repository brought a database, ours live in git's own folder from now on, and that one is never opened."""
    is_in_checkout = os.path.basename(project.folder) != "home-project" and git_folder(project.root)
    if is_in_checkout and database_folder(project.folder) == project.folder and _came_with_the_repository(project):
        os.makedirs(private_folder(project), 0o700, exist_ok=True)
        os.makedirs(os.path.join(private_folder(project), "databases"), 0o700, exist_ok=True)


def write_note(project: Project, project_id: str, root: str) -> None:
    """Without the note hippo only has more to check, so a folder that cannot be written is no error."""
    content = os.fsencode(f"{project_id}\n{root}")
    in_store = note_in_store(project)
    is_planted = os.path.islink(project.folder) or os.path.islink(os.path.dirname(in_store))
    try:
        if folder := private_folder(project):
            exclude_private_files(project)
            os.makedirs(folder, 0o700, exist_ok=True)
            write_bytes(os.path.join(folder, "project"), content)
            if not is_planted and os.path.isfile(in_store):
                remove(in_store)
        elif not is_planted:
            write_bytes(in_store, content)
    except OSError:
        pass
