"""Reading mirrors back: hand edits, deletions, and what a pull or another branch brought."""

from __future__ import annotations

import os

from hippo.base import Refused
from hippo.base.lean import digest
from hippo.memories import DELETED, DORMANT, Memory, links, memory_table, mirrors
from hippo.memories.mirror_format import Mirrored
from hippo.memories.status import set_status
from hippo.memories.taking_in import take
from hippo.project.git import ask
from hippo.store import Store, events
from hippo.store.workspace import Workspace
from hippo.text import clip

_BATCH = 250
_MOST_IN_MEMORY = 2000  # each hook has to read them all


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


def sync(ws: Workspace, store: Store, most: int = 0) -> int:
    """Take in what changed on disk, then write what changed in the database. Returns how many memories changed."""
    changed = 0
    for folder in (mirrors.SHARED, mirrors.LOCAL):
        newer, gone = mirrors.differences(store, folder, most)
        names = sorted(newer)
        for start in range(0, len(names), _BATCH):
            with store.write():
                changed += sum(take_in(ws, store, name) for name in names[start : start + _BATCH])
        if gone and (not most or any(stamp != mirrors.AWAY for stamp in gone.values())):
            changed += _note_missing(ws, store, folder, gone)
    if store.scope == "project":
        changed += sum(_take_in_worktree(ws, store, checkout) for checkout in ws.project.worktrees)
        if changed:
            from hippo.memories.anchors import anchor_memories

            anchor_memories(ws, edited=True)
    mirrors.flush(store)
    return changed


def fill_stand_in(ws: Workspace) -> None:
    """Give a store that stands in for the project's the memories of its mirrors, to be read and no more."""
    store = ws.store
    if memory_table.last_row(store):
        return
    folders = [os.path.join(ws.project.folder, name) for name in (mirrors.SHARED, mirrors.LOCAL)]
    paths = [os.path.join(folder, name) for folder in folders for name in sorted(mirrors.stamps_in(folder))]
    failure = store.unwritable
    store.unwritable = None
    try:
        with store.write():
            for path in paths[:_MOST_IN_MEMORY]:
                if found := _read(path)[0]:
                    take(ws, store, found, path)
    finally:
        store.unwritable = failure


def take_in(ws: Workspace, store: Store, name: str) -> bool:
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
    from hippo.memories.prepare import prepare

    try:
        found = mirrors.read(path)
        prepare(found)
        return found, ""
    except (ValueError, Refused) as error:
        return None, error.message.rstrip(".") if isinstance(error, Refused) else str(error)


def _take_in_worktree(ws: Workspace, store: Store, checkout: str) -> int:
    """A pull in another worktree brings new memories and new verdicts.

    Edits and deletions count in the main checkout. A bare repository has none, so there the latest edit counts.
    """
    folder = os.path.join(checkout, os.path.relpath(store.folder, ws.project.root), mirrors.SHARED)
    stamps = mirrors.stamps_in(folder)
    key = f"worktree:{digest(checkout)}"
    mark = digest(str(sorted(stamps.items())))
    last_mark, _, last_look = str(store.meta.get(key, "")).partition(" ")
    if not stamps or last_mark == mark:
        return 0
    try:
        read = {name: _read(os.path.join(folder, name))[0] for name in stamps}
    except ImportError:  # as in `take_in`
        return 0
    written = {name: int(stamp.partition(":")[0]) for name, stamp in stamps.items()}
    takes_edits = bool(last_look) and ws.project.is_bare
    changed = 0
    with store.write():
        for file_name, found in read.items():
            if not found:
                continue
            known = memory_table.get(store, found.id)
            name = mirrors.name_of(found)
            is_edit = takes_edits and written[file_name] > int(last_look)
            if (not known or found.revision > known.revision or is_edit) and take(
                ws, store, found, f"a worktree's {name}"
            ):
                changed += 1
                if not mirrors.stamp_on_disk(store, name):
                    mirrors.record(store, name, mirrors.AWAY)
        store.set(key, f"{mark} {max(written.values())}")
    return changed


def _note_missing(ws: Workspace, store: Store, folder: str, gone: dict[str, str]) -> int:
    """A deleted mirror makes its memory dormant until the file is back. A branch that never had it changes nothing."""
    from hippo.project.git import NoAnswer

    on_this_branch: set[str] = set()
    on_any_branch: set[str] = set()
    may_be_cleaned = False
    try:
        if folder == mirrors.SHARED:
            on_this_branch = ever_committed(store, "HEAD") - left_out_by_sparse_checkout(store)
            on_any_branch = ever_committed(store, "--all", "--reflog")
            may_be_cleaned = is_open_to_git(store)
    except NoAnswer:  # it may only be on another branch, so it is looked at again next time
        return 0
    changed = 0
    with store.write():
        for name in gone:
            if mirrors.stamp_on_disk(store, name):
                continue
            memory = memory_table.get(store, os.path.basename(name)[: -len(".md")])
            # A mirror that only another branch had is not deleted by deleting that branch.
            away = name not in on_this_branch and (name in on_any_branch or gone[name] == mirrors.AWAY)
            mirrors.record(store, name, mirrors.AWAY if memory and away else "")
            if memory and not away and not memory.retired and name == mirrors.name_of(memory):
                if folder == mirrors.SHARED and name not in on_any_branch and _is_still_the_successor(store, memory):
                    memory_table.update(store, memory)  # `git clean` took an uncommitted correction: write it again
                    continue
                if may_be_cleaned and name not in on_any_branch and not memory.from_repository:
                    _keep_as_local(ws, store, memory)
                    continue
                set_status(ws, store, memory, DORMANT, reason=DELETED, why=f"dormant: {name} was deleted")
                changed += 1 + _bring_back_predecessors(ws, store, memory)
    return changed


def _keep_as_local(ws: Workspace, store: Store, memory: Memory) -> None:
    """`git clean` takes a mirror that was never committed, and nobody means a verdict by that."""
    memory.shared = False
    memory_table.update(store, memory)
    events.add(store, ws.now, "stored", memory=memory.id, why="kept in local/, as its uncommitted mirror was deleted")
    store.tell_user(
        f'the uncommitted file of "{clip(memory.text, 60)}" was deleted. The memory still holds on this machine: '
        f"`hippo share {memory.id}` brings the file back, and `hippo forget {memory.id}` retires it."
    )


def _is_still_the_successor(store: Store, memory: Memory) -> bool:
    """Whether another mirror says that this memory replaced it, so that without it neither would be live."""
    for earlier in memory_table.by_ids(store, [name for name, _, _ in links.around(store, memory.id)]):
        found = _read(mirrors.path_of(store, mirrors.name_of(earlier)))[0]
        if found and found.replaced and found.successor == memory.id:
            return True
    return False


def _bring_back_predecessors(ws: Workspace, store: Store, deleted: Memory) -> int:
    """Reverting a supersession deletes the new mirror and makes the old one live again. Returns how many came back."""
    seen = {deleted.id}
    waiting = [deleted]
    revived = 0
    while waiting:
        successor = waiting.pop()
        for earlier in memory_table.by_ids(store, [name for name, _, _ in links.around(store, successor.id)]):
            if earlier.id in seen or not (earlier.replaced and earlier.successor == successor.id):
                continue
            seen.add(earlier.id)
            found = _read(mirrors.path_of(store, mirrors.name_of(earlier)))[0]
            if not found:
                waiting.append(earlier)  # several corrections were reverted at once
            elif found.live:
                earlier.revision = found.revision  # so that the file no longer predates the verdict
                memory_table.update(store, earlier, mirror=False)
                revived += take(ws, store, found, mirrors.name_of(earlier))
    return revived
