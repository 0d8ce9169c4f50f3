"""Search by meaning, the `semantic` extra. With the setting off or the extra absent, all of it does nothing."""

from __future__ import annotations

from hippo.lean import digest, sqlite
from hippo.model.history_ranking import idf
from hippo.store import history, memories
from hippo.store.history import History
from hippo.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hippo.actions.workspace import Workspace
    from hippo.model.memory import Memory
    from hippo.store.database import Store

GROUP = "semantic"
MODEL = "wordllama l2_supercat 256"
_BLOCK = 1_000
_MOST_COMPARED = 200_000  # turns, the last indexed; older ones are found by their words
_NEAREST = 100
_UNRELATED = 0.2
_DATE_WORD = 0.3


def model() -> Any:
    """The module that makes and compares vectors; None if the extra is not installed."""
    if not model_is_installed():
        return None
    from hippo import embedding

    return embedding


def catch_up(ws: Workspace, progress: Callable[[str], object] | None = None) -> int:
    """Make the vectors that are missing, and return how many. With none missing, the model is not loaded."""
    if not ws.settings["semantic"] or not ws.store.folder:
        return 0
    from hippo import log, packages
    from hippo.errors import HippoError
    from hippo.store import indexing, vectors

    try:
        if not model_is_installed():
            packages.require(GROUP)
    except HippoError as error:  # the search by words must go on
        log.record("semantic", ws.project.root, error)
        return 0
    if not history.exists(ws.store.folder):
        indexing.create(ws.store.folder)
    with History(ws.store.folder) as index:
        vectors.use_model(index, MODEL)
        return _embed_turns(index, progress) + _embed_memories(index, ws.store)


def model_is_installed() -> bool:
    from hippo import packages

    return packages.available(GROUP)


def _embed_turns(index: History, progress: Callable[[str], object] | None) -> int:
    from array import array

    from hippo.store import vectors

    if index.meta.get("embedded") == index.meta.get("turns", 0):
        return 0
    made = 0
    for batch in vectors.turns_without(index, _BLOCK):
        rows, texts = zip(*batch)
        vectors.add_block(index, rows[0], rows[-1], array("q", rows).tobytes(), model().embed(texts))
        made += len(rows)
        if progress and made > _BLOCK:
            progress(f"Making vectors: {made:,} turns")
    vectors.mark_embedded(index)
    return made


def _vectors_of(texts: dict[str, str]) -> dict[str, bytes]:
    data = model().embed(list(texts.values())) if texts else b""
    size = len(data) // max(1, len(texts))
    return {name: data[at * size : (at + 1) * size] for at, name in enumerate(texts)}


def _texts(store: Store) -> dict[int, str]:
    return {memory.n: memory.text for memory in memories.every(store)}


def _embed_memories(index: History, store: Store) -> int:
    """Only the project's own are kept: a global memory's vector would be left behind when another project purged it."""
    from hippo.store import vectors

    texts, kept = {digest(text): text for text in _texts(store).values()}, vectors.memory_digests(index)
    if texts.keys() != kept:
        added = _vectors_of({name: text for name, text in texts.items() if name not in kept})
        vectors.change_memories(index, added, kept - texts.keys())
    return len(texts.keys() - kept)


def _telling_words(index: History, query: str, dates: set[str]) -> dict[str, float]:
    """The query's words, each with its rarity in this history. A name that is in every turn says nothing."""
    words = {word: terms(word) for word in "".join(c if c.isalnum() else " " for c in query[:2000]).split()}
    counts, total = index.counts([term for found in words.values() for term in found]), index.meta.get("turns", 0)
    return {
        word: max(idf(counts.get(term, 0), total) for term in found) * (_DATE_WORD if word.lower() in dates else 1)
        for word, found in words.items()
        if found
    }


def closeness(
    index: History, query: str, dates: set[str], rows: list[int], within: list[int] | None
) -> tuple[dict[int, float], dict[int, float]]:
    """For these turns and the nearest of all: the cosine, and by how many standard deviations it is above the mean."""
    if index.meta.get("model") != MODEL or not (maker := model()):
        return {}, {}
    from array import array

    from hippo.store import vectors

    wanted, numbers, cosines = maker.embed_weighted(_telling_words(index, query, dates)), array("q"), []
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


def similar_memories(ws: Workspace, store: Store, query: str, limit: int) -> dict[int, float]:
    """The cosine with the query of the nearest memories of any status, by row; empty unless `semantic` is ready.

    It is for deliberate recall only. It does NOT fit the prompt hook: loading the model takes about 300 ms.
    """
    if not ws.settings["semantic"] or limit <= 0 or not (texts := _texts(store)) or not (maker := model()):
        return {}
    from hippo.store import vectors

    kept: dict[str, bytes] = {}
    try:
        if store.folder and history.exists(store.folder):
            with History(store.folder) as index:
                kept = vectors.of_memories(index) if index.meta.get("model") == MODEL else {}
    except sqlite.DatabaseError:
        pass  # the next sleep rebuilds it
    names = {n: digest(text) for n, text in texts.items()}
    kept |= _vectors_of({name: texts[n] for n, name in names.items() if name not in kept})
    cosines = dict(zip(names, maker.cosines(maker.embed([query]), b"".join(kept[name] for name in names.values()))))
    return {n: cosines[n] for n in sorted(cosines, key=cosines.__getitem__, reverse=True)[:limit]}


def drop_memory(ws: Workspace, store: Store, memory: Memory) -> None:
    """Erase a purged memory's vector, whether or not `semantic` is still on."""
    if store.scope != "project" or not history.exists(ws.project.folder):
        return
    from hippo.store import vectors

    try:
        with History(ws.project.folder) as index:
            vectors.change_memories(index, {}, {digest(memory.text)})
    except sqlite.DatabaseError as error:
        if not history.needs_rebuilding(error):
            raise
        history.discard(ws.project.folder)
