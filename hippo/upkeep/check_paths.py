"""Sleep's check of the files that memories are about. A file that is in its place verifies nothing."""

from __future__ import annotations

from hippo.base.lean import digest
from hippo.checks.globs import is_glob
from hippo.memories import Memory, branch_notes, memory_table
from hippo.project import git_folder
from hippo.project.moves import Move, Moves
from hippo.store import events
from hippo.store.workspace import Workspace

FILE_GONE = "its file is gone"
_CHECKED = "checked:paths"  # a digest of what the last check went by


def check_paths(ws: Workspace) -> int:
    """Note which files git has renamed or deleted. Returns how many memories newly await review. Raises NoAnswer."""
    store = ws.store
    anchored = branch_notes.anchored(store)
    if not anchored or not git_folder(ws.project.checkout):
        return 0
    moves = Moves(ws.project.checkout)
    paths = {anchor.path for memory in anchored for anchor in memory.anchors}
    missing = sorted(path for path in paths if not (is_glob(path) or moves.has(path)))
    fates = [(memory.id, _fates(memory)) for memory in anchored]
    state = digest(f"{moves.head} {moves.staged() if missing else ''} {missing} {fates}")
    if store.meta.get(_CHECKED) == state:
        return 0
    found = moves.of(missing)
    stale = 0
    with store.write():
        changed = [memory.id for memory in anchored if _note_moves(memory, moves, found)]
        for memory in memory_table.by_ids(store, changed):  # read again, under the lock
            gone_before = _gone(memory)
            _note_moves(memory, moves, found)
            if _gone(memory) - gone_before:
                memory.review = FILE_GONE
                events.add(store, ws.now, "judged", memory=memory.id, why=FILE_GONE)
                stale += 1
            elif not _gone(memory) and memory.review == FILE_GONE:
                memory.review = ""
            memory_table.update(store, memory, mirror=False)
        store.set(_CHECKED, state)
    return stale


def _fates(memory: Memory) -> list[tuple[str, str, bool]]:
    return [(anchor.path, anchor.renamed_to, anchor.gone) for anchor in memory.anchors]


def _gone(memory: Memory) -> set[str]:
    return {anchor.path for anchor in memory.anchors if anchor.gone}


def _note_moves(memory: Memory, moves: Moves, found: dict[str, Move]) -> bool:
    """Whether that changed anything. A missing file of which this branch knows nothing stays as it was."""
    before = _fates(memory)
    for anchor in memory.anchors:
        if anchor.path in found:
            anchor.renamed_to = found[anchor.path].to
            anchor.gone = not anchor.renamed_to
        elif moves.has(anchor.path):
            anchor.renamed_to = ""
            anchor.gone = False
    return _fates(memory) != before
