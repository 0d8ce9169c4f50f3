"""Reading mirrors back: hand edits, deletions, and what a pull or another branch brought."""

from __future__ import annotations

import os

from hippo.actions.memories.status import set_status
from hippo.actions.memories.taking_in import take
from hippo.actions.workspace import Workspace
from hippo.errors import Refused
from hippo.model.memories.memory import DELETED, DORMANT
from hippo.model.memories.mirror import Mirrored
from hippo.runtime.lean import digest
from hippo.store import memories, mirrors
from hippo.store.database import Store

_BATCH = 250


def sync(ws: Workspace, store: Store, most: int = 0) -> int:
    """Take in what changed on disk, then write what changed in the database. Returns how many memories changed."""
    changed = 0
    for folder in (mirrors.SHARED, mirrors.LOCAL):
        newer, gone = mirrors.differences(store, folder, most)
        names = sorted(newer)
        for start in range(0, len(names), _BATCH):
            with store.write():
                changed += sum(_take_in(ws, store, name) for name in names[start : start + _BATCH])
        if gone and (not most or any(stamp != mirrors.AWAY for stamp in gone.values())):
            changed += _note_missing(ws, store, folder, gone)
    if store.scope == "project":
        changed += sum(_take_in_worktree(ws, store, checkout) for checkout in ws.project.worktrees)
        if changed:
            from hippo.actions.upkeep.anchors import anchor_memories

            anchor_memories(ws, edited=True)
    mirrors.flush(store)
    return changed


def _take_in(ws: Workspace, store: Store, name: str) -> bool:
    stamp = mirrors.stamp_on_disk(store, name)  # taken again under the lock, in case a writer got there first
    if stamp in ("", mirrors.recorded_stamp(store, name)):
        return False
    try:
        found, problem = _read(mirrors.path_of(store, name))
    except ImportError:  # it is not UTF-8, and stays unread until a command or the worker has the packages
        return False
    mirrors.record(store, name, stamp, problem)
    return bool(found and take(ws, store, found, name))


def _read(path: str) -> tuple[Mirrored | None, str]:
    from hippo.actions.memories.prepare import prepare

    try:
        found = mirrors.read(path)
        prepare(found)
        return found, ""
    except (ValueError, Refused) as error:
        return None, error.message.rstrip(".") if isinstance(error, Refused) else str(error)


def _take_in_worktree(ws: Workspace, store: Store, checkout: str) -> int:
    """A pull in another worktree brings new memories and new verdicts. Edits and deletions count in the main one."""
    folder = os.path.join(checkout, os.path.relpath(store.folder, ws.project.root), mirrors.SHARED)
    stamps = mirrors.stamps_in(folder)
    key = f"worktree:{digest(checkout)}"
    mark = digest(str(sorted(stamps.items())))
    if not stamps or store.meta.get(key) == mark:
        return 0
    try:
        read = [_read(os.path.join(folder, name))[0] for name in stamps]
    except ImportError:  # as in `_take_in`
        return 0
    changed = 0
    with store.write():
        for found in filter(None, read):
            known = memories.get(store, found.id)
            name = mirrors.name_of(found)
            if (not known or found.revision > known.revision) and take(ws, store, found, f"a worktree's {name}"):
                changed += 1
                if not mirrors.stamp_on_disk(store, name):
                    mirrors.record(store, name, mirrors.AWAY)
        store.set(key, mark)
    return changed


def _on_other_branches_only(store: Store) -> set[str]:
    """The mirrors that some commit has, but none in the history of this branch."""
    from hippo.git import git

    def ever_in(commits: str) -> set[str]:
        listing = git(
            store.folder,
            "log",
            commits,
            "--full-history",
            "--format=",
            "--name-only",
            "--no-renames",
            "--",
            mirrors.SHARED,
        )
        return {f"{mirrors.SHARED}/{os.path.basename(path)}" for path in listing.splitlines()}

    return ever_in("--all") - ever_in("HEAD")


def _note_missing(ws: Workspace, store: Store, folder: str, gone: dict[str, str]) -> int:
    """A deleted mirror makes its memory dormant until the file is back. A branch that never had it changes nothing."""
    elsewhere = _on_other_branches_only(store) if folder == mirrors.SHARED else set()
    changed = 0
    with store.write():
        for name in gone:
            if mirrors.stamp_on_disk(store, name):
                continue
            memory = memories.get(store, os.path.basename(name)[: -len(".md")])
            # A mirror that only another branch had is not deleted by deleting that branch.
            away = name in elsewhere or (gone[name] == mirrors.AWAY and not _deleted_here(store, name))
            mirrors.record(store, name, mirrors.AWAY if memory and away else "")
            if memory and not away and not memory.retired and name == mirrors.name_of(memory):
                set_status(ws, store, memory, DORMANT, reason=DELETED, why=f"dormant: {name} was deleted")
                changed += 1
    return changed


def _deleted_here(store: Store, name: str) -> bool:
    from hippo.git import git

    return bool(git(store.folder, "log", "-1", "--format=%h", "HEAD", "--", name))
