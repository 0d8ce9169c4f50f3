"""Finding memories by meaning. Their vectors are kept beside each store, by the digest of the text."""

from __future__ import annotations

from hippo.base.lean import digest, sqlite
from hippo.history import history_db
from hippo.history.history_db import History
from hippo.memories import memory_table
from hippo.semantic import choice as models

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hippo.memories import Memory
    from hippo.store import Store

_BATCH = 200
_UNRELATED = 0.1  # the median cosine of a query with English memories is under this
_MOST_ON_THE_SPOT = 50  # a recall embeds this many that the worker has not reached; the rest are found by words


def _texts(store: Store) -> dict[int, str]:
    return {memory.n: memory.text for memory in memory_table.every(store)}


def _vectors_of(model: Any, texts: dict[str, str]) -> dict[str, bytes]:
    data = model.embed(list(texts.values())) if texts else b""
    size = len(data) // max(1, len(texts))
    return {name: data[at * size : (at + 1) * size] for at, name in enumerate(texts)}


def embed_memories(store: Store, progress: Callable[[str], object] | None) -> int:
    """Make the vectors that are missing, drop those of texts that are gone, and return how many were made."""
    from hippo.history import indexing, vectors

    model = models.for_memories()
    if not history_db.exists(store.folder):
        indexing.create(store.folder)
    with History(store.folder) as index:
        vectors.use_model(index, vectors.MEMORIES, model.NAME)
        texts = {digest(text): text for text in _texts(store).values()}
        kept = vectors.memory_digests(index)
        missing = [(name, text) for name, text in texts.items() if name not in kept]
        for at in range(0, len(missing), _BATCH):
            if progress and at:
                progress(f"Making vectors: {at:,} of {len(missing):,} memories")
            vectors.change_memories(index, _vectors_of(model, dict(missing[at : at + _BATCH])), set())
        if gone := kept - texts.keys():
            vectors.change_memories(index, {}, gone)
    return len(missing)


def similar_memories(store: Store, query: str, limit: int) -> dict[int, float]:
    """The cosine with the query of the nearest memories of any status, by row; empty if no model is installed.

    It is for deliberate recall only: loading a model takes many times the prompt hook's whole run.
    """
    texts = _texts(store)
    model = models.for_memories() if texts else None
    if not model:
        return {}
    kept = _stored_vectors(store, model.NAME)
    names = {n: digest(text) for n, text in texts.items()}
    newest = sorted(n for n, name in names.items() if name not in kept)[-_MOST_ON_THE_SPOT:]
    kept |= _vectors_of(model, {names[n]: texts[n] for n in newest})
    rows = [n for n, name in names.items() if name in kept]
    cosines = dict(zip(rows, model.cosines(model.embed([query]), b"".join(kept[names[n]] for n in rows))))
    usual = _usual_cosine(list(cosines.values()))
    nearest = sorted(cosines, key=lambda n: -cosines[n])[:limit]
    return {n: cosines[n] - usual for n in nearest}


def _stored_vectors(store: Store, model_name: str) -> dict[str, bytes]:
    from hippo.history import vectors

    if not (store.folder and history_db.exists(store.folder)):
        return {}
    try:
        with History(store.folder) as index:
            return vectors.of_memories(index) if index.meta.get(vectors.MEMORIES) == model_name else {}
    except sqlite.DatabaseError as error:
        if history_db.needs_rebuilding(error) and not store.read_only:
            history_db.retire(store.folder)  # or a sleep, which reads only the digests, would never notice
        return {}


def _usual_cosine(cosines: list[float]) -> float:
    """In a language that the model hardly knows, every text is near every other. Only what exceeds this counts."""
    if len(cosines) <= 3:
        return 0.0
    median = sorted(cosines)[(len(cosines) - 1) // 2]
    return max(0.0, median - _UNRELATED)


def drop_memory(store: Store, memory: Memory) -> None:
    """Erase a purged memory's vector, and any of an earlier wording, whether or not `semantic` is still on."""
    if not history_db.exists(store.folder):
        return
    from hippo.history import vectors

    try:
        with History(store.folder) as index:
            if kept := vectors.memory_digests(index):
                others = {digest(text) for text in _texts(store).values() if text != memory.text}
                vectors.change_memories(index, {}, kept - others)
    except sqlite.DatabaseError as error:
        if not history_db.needs_rebuilding(error):
            raise
        history_db.retire(store.folder)
