"""What git knows of a store's mirrors. Each function raises NoAnswer if git cannot say."""

from __future__ import annotations

import os

from hippo.git import ask
from hippo.store import mirrors
from hippo.store.database import Store


def ever_committed(store: Store, *commits: str) -> set[str]:
    """The names of the shared mirrors that any of these commits has, or any of their ancestors."""
    options = ("--ignore-missing", "--full-history", "--format=", "--name-only", "--no-renames")
    listing = ask(store.folder, "log", *options, *commits, "--", mirrors.SHARED)
    return {f"{mirrors.SHARED}/{os.path.basename(path)}" for path in listing.splitlines()}


def left_out_by_sparse_checkout(store: Store) -> set[str]:
    listing = ask(store.folder, "ls-files", "-t", "--", mirrors.SHARED)
    return {line.removeprefix("S ") for line in listing.splitlines() if line.startswith("S ")}


def known_to_git(store: Store) -> set[str]:
    """The mirrors that are tracked here, or that another branch or worktree has. Writing one would dirty git."""
    if not store.folder:
        return set()
    tracked = ask(store.folder, "ls-files", "--", mirrors.SHARED, mirrors.LOCAL).splitlines()
    return {*tracked, *mirrors.away(store)}


def is_open_to_git(store: Store) -> bool:
    """Whether the store is in a repository that does not ignore new mirrors."""
    in_git = ask(store.folder, "rev-parse", "--is-inside-work-tree").strip() == "true"
    return in_git and not ask(store.folder, "check-ignore", f"{mirrors.SHARED}/new.md")
