"""Moving over from hippo-memory: its store is imported and kept, and ours takes the folder."""

from __future__ import annotations

import os

from hippo.agents.claude import claude_folder
from hippo.base import HippoError
from hippo.importers.found import HIPPO_MEMORY_BLOCK
from hippo.project import Project, foreign_files, holds_foreign_store
from hippo.setup import wiring
from hippo.setup.init import Step, attempt, guides
from hippo.text import count

KEPT = "hippo-memory"  # the original's folder inside ours, which git ignores
_OURS_IN_HOME = ("runtime", "data", "bin", "spool", "sessions", "home-project")


def has_foreign_store(folder: str) -> bool:
    return os.path.isdir(folder) and holds_foreign_store(folder)


def aside_of(folder: str) -> str:
    """Where both stores are for the moment that a swap takes."""
    return os.path.realpath(folder) + ".moving"


def swap(folder: str, is_global: bool) -> str:
    """Put our store, folder/next, in the folder's place. Returns where the original now is.

    Whole folders are renamed, so each store's files always stay together.
    """
    if os.path.lexists(os.path.join(folder, "next", KEPT)):
        raise HippoError(f"{os.path.join(folder, 'next', KEPT)} is in the way.", "Move it and run this again.")
    os.rename(os.path.realpath(folder), aside_of(folder))
    finish_swap(folder, is_global)
    return os.path.join(folder, KEPT)


def finish_swap(folder: str, is_global: bool) -> None:
    """The rest of a swap. It also completes one that was killed, and does nothing if none was begun."""
    real = os.path.realpath(folder)
    aside = aside_of(folder)
    if not os.path.isdir(aside) or os.path.islink(aside):
        return
    if os.path.isdir(ours := os.path.join(aside, "next")):
        if os.path.lexists(real):
            remedy = f"Export anything new in {real}, move that folder away, and run this again."
            raise HippoError(f"A move was cut short, and both stores are in {aside}.", remedy)
        os.rename(ours, real)
    for name in _OURS_IN_HOME if is_global else ():
        if os.path.isdir(os.path.join(aside, name)) and not os.path.lexists(os.path.join(real, name)):
            os.rename(os.path.join(aside, name), os.path.join(real, name))
    os.rename(aside, os.path.join(real, KEPT))


def leftovers(project: Project, is_global: bool) -> tuple[list[str], list[str]]:
    """The settings files that still call hippo-memory, and the CLAUDE.md files with its block."""
    settings = []
    for path in wiring.settings_paths(project):
        inside = path == wiring.settings_path() or os.path.realpath(path) == path  # a clone's link leads anywhere
        try:
            if inside and wiring.hooks_in(foreign_files.read_json(path), wiring.is_leftover):
                settings.append(path)
        except (HippoError, OSError):
            continue
    candidates = [os.path.join(claude_folder(), "CLAUDE.md")] if is_global else guides(project)
    return settings, [path for path in candidates if foreign_files.has_block(path, HIPPO_MEMORY_BLOCK)]


def remove_leftovers(project: Project, is_global: bool, dry_run: bool) -> list[Step]:
    def unhook(path: str) -> Step:
        def work() -> tuple[str, str]:
            removed = wiring.remove_hooks(path, wiring.is_leftover)
            return "done", f"Removed {count(removed, 'hook')} of hippo-memory's from {path}."

        return Step("hooks", "skipped", f"Would remove its hooks from {path}.") if dry_run else attempt("hooks", work)

    def cut(path: str) -> Step:
        def work() -> tuple[str, str]:
            foreign_files.cut_block(path, HIPPO_MEMORY_BLOCK)
            return "done", f"Removed hippo-memory's block from {path}."

        return Step("guide", "skipped", f"Would remove its block from {path}.") if dry_run else attempt("guide", work)

    settings, with_block = leftovers(project, is_global)
    return [*map(unhook, settings), *map(cut, with_block)]
