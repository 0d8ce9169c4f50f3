"""Anchoring the memories that the write path could not: older ones, and those whose file came later."""

from __future__ import annotations

from hippo.base import limits
from hippo.memories import Anchor, Memory, is_project_path, memory_table, possible_paths
from hippo.memories.anchoring import PathEndings, ProjectFiles, anchors_of, is_named_by, settle_switch
from hippo.project.git import git
from hippo.project.git_heads import head_of
from hippo.store.workspace import Workspace

_HEAD = "anchored:head"  # the commit that was checked out at the last pass
_ROW = "anchored:row"  # the last memory that a pass has seen
_BATCH = 250


def anchor_memories(ws: Workspace, edited: bool = False) -> dict[str, int]:
    """After a commit, a checkout or an edit every memory is looked at, and otherwise only the new ones."""
    store = ws.store
    head = head_of(ws.project.checkout)
    seen = store.meta.get(_ROW, 0)
    last = memory_table.last_row(store)
    after = seen if head == store.meta.get(_HEAD) and not edited else 0
    rows = [n for n, text, anchored in memory_table.live_texts(store, after) if anchored or possible_paths(text)]
    naming = memory_table.by_rows(store, rows)
    files = ProjectFiles(ws.project)
    deleted = _deletions(ws, [memory for memory in naming if memory.n > seen and _unmatched_names(memory)])
    endings = PathEndings(deleted)

    def wanted(memory: Memory) -> tuple[Anchor, ...]:
        memory.anchors = anchors_of(memory, files)
        paths = dict.fromkeys(endings.only(name) for name in _unmatched_names(memory))
        lost = [Anchor(path, named=True) for path in paths if path and deleted[path] > memory.created]
        return (*memory.anchors, *lost)[: limits.FILES]

    changed = [memory.id for memory in naming if _paths(memory.anchors) != _paths(wanted(memory))]
    for start in range(0, len(changed), _BATCH):
        with store.write():
            for memory in memory_table.by_ids(store, changed[start : start + _BATCH]):  # read again, under the lock
                memory.anchors = wanted(memory)
                memory_table.update(store, memory, mirror=False)
    with store.write():
        store.set(_HEAD, head)
        store.set(_ROW, last)
    settle_switch(store)
    return {}


def _paths(anchors: tuple[Anchor, ...]) -> list[str]:
    return [anchor.path for anchor in anchors]


def _unmatched_names(memory: Memory) -> list[str]:
    names = possible_paths(memory.text) if memory.source != "failure" else []
    return [name for name in names if not any(is_named_by(anchor, name) for anchor in memory.anchors)]


def _deletions(ws: Workspace, newcomers: list[Memory]) -> dict[str, float]:
    """When each path was last deleted or renamed, since the oldest of these memories.

    An old memory may name a file that went before hippo looked, and that is the memory most in need of a check.
    """
    if not newcomers:
        return {}
    since = f"--max-age={int(min(memory.created for memory in newcomers))}"
    log = git(ws.project.checkout, "log", since, "--diff-filter=D", "--no-renames", "--name-only", "--format=/%ct")
    deleted: dict[str, float] = {}
    moment = 0.0
    for line in log.splitlines():
        if line.startswith("/"):  # no path does
            moment = float(line[1:] or 0)
        elif is_project_path(line):
            deleted.setdefault(line, moment)
    return deleted
