"""The `semantic` extra: making the vectors that turns and memories lack. With it off or absent, this does nothing."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.base.lean import sqlite
from hippo.history import history_db
from hippo.history.history_db import History
from hippo.memories import memory_table
from hippo.semantic import choice as models

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hippo.store.workspace import Workspace

_BLOCK = 1_000


def catch_up(ws: Workspace, progress: Callable[[str], object] | None = None) -> int:
    """Make the vectors that are missing, and return how many. With none missing, no model is loaded."""
    if not ws.settings["semantic"] or not ws.store.folder:
        return 0
    from hippo.history import indexing, vectors
    from hippo.memories.meaning import embed_memories
    from hippo.project import log, packages
    from hippo.semantic import sentence_files

    try:
        packages.require(models.GROUP)
        if any(map(memory_table.last_row, ws.stores())):
            sentence_files.require()
    except HippoError as error:  # the search must go on with what there is
        log.record("semantic", ws.project.root, error)
    if not (model := models.for_history()):
        return 0
    if not history_db.exists(ws.store.folder):
        indexing.create(ws.store.folder)
    with History(ws.store.folder) as index:
        vectors.use_model(index, vectors.TURNS, model.NAME)
        made = _embed_turns(index, model, progress)
    for store in ws.stores():
        try:
            made += embed_memories(store, progress)
        except (FileExistsError, sqlite.DatabaseError) as error:  # every project's worker writes the global store's
            if isinstance(error, sqlite.DatabaseError) and history_db.needs_rebuilding(error):
                history_db.retire(store.folder)
            log.record("semantic", ws.project.root, error)
    return made


def _embed_turns(index: History, model: Any, progress: Callable[[str], object] | None) -> int:
    from array import array

    from hippo.history import vectors

    if index.meta.get("embedded") == index.meta.get("turns", 0):
        return 0
    made = 0
    for batch in vectors.turns_without(index, _BLOCK):
        rows, texts = zip(*batch)
        vectors.add_block(index, rows[0], rows[-1], array("q", rows).tobytes(), model.embed(texts))
        made += len(rows)
        if progress and made > _BLOCK:
            progress(f"Making vectors: {made:,} turns")
    vectors.mark_embedded(index)
    return made
