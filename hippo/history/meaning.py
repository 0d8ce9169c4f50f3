"""The `semantic` extra: making vectors, and finding turns by them. With it off or absent, all of it does nothing."""

from __future__ import annotations

from hippo.base.errors import HippoError
from hippo.base.lean import sqlite
from hippo.history import history_db
from hippo.history.history_db import History
from hippo.history.ranking import idf
from hippo.memories import memory_table
from hippo.semantic import choice as models
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hippo.store.workspace import Workspace

_BLOCK = 1_000
_MOST_COMPARED = 200_000  # turns, the last indexed; older ones are found by their words
_NEAREST = 100
_UNRELATED = 0.2
_DATE_WORD = 0.3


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


def _telling_words(index: History, query: str, dates: set[str]) -> dict[str, float]:
    """The query's words, each with its rarity in this history. A name that is in every turn says nothing."""
    words = {word: terms(word) for word in "".join(c if c.isalnum() else " " for c in query[:2000]).split()}
    counts = index.counts([term for found in words.values() for term in found])
    total = index.meta.get("turns", 0)
    return {
        word: max(idf(counts.get(term, 0), total) for term in found) * (_DATE_WORD if word.lower() in dates else 1)
        for word, found in words.items()
        if found
    }


def closeness(
    index: History, query: str, dates: set[str], rows: list[int], within: list[int] | None
) -> tuple[dict[int, float], dict[int, float]]:
    """For these turns and the nearest of all: the cosine, and by how many standard deviations it is above the mean."""
    from array import array

    from hippo.history import vectors

    if not (maker := models.for_history()) or index.meta.get(vectors.TURNS) != maker.NAME:
        return {}, {}
    wanted = maker.embed_weighted(_telling_words(index, query, dates))
    numbers = array("q")
    cosines = []
    for some, data in vectors.blocks(index, within):
        numbers.frombytes(some)
        cosines += maker.cosines(wanted, data)
        if len(numbers) > _MOST_COMPARED:
            break
    mean = sum(cosines) / max(1, len(cosines))
    # A handful of turns says little about the spread, so the usual one is mixed in.
    deviation = ((sum([(cosine - mean) ** 2 for cosine in cosines]) + 10 * 0.1**2) / (len(cosines) + 10)) ** 0.5
    by_row = dict(zip(numbers, cosines))
    bar = max(_UNRELATED, min(sorted(cosines)[-_NEAREST:], default=0.0))
    nearest = [row for row, cosine in by_row.items() if cosine >= bar][: 2 * _NEAREST]
    found = {row: by_row[row] for row in [*rows, *nearest] if row in by_row}
    return found, {row: (cosine - mean) / deviation for row, cosine in found.items()}
