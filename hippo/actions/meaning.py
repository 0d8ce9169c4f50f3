"""Search by meaning, the `semantic` extra. With the setting off or the extra absent, all of it does nothing."""

from __future__ import annotations

from hippo.lean import digest, sqlite
from hippo.store import history, memories
from hippo.store.history import History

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


def model() -> Any:
    """The module that makes and compares vectors; None if the extra is not installed."""
    from hippo import packages

    if not packages.available(GROUP):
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
        return _embed_turns(index, progress) + sum(_embed_memories(index, store) for store in ws.stores())


def model_is_installed() -> bool:
    from hippo import packages

    return packages.available(GROUP)


def _embed_turns(index: History, progress: Callable[[str], object] | None) -> int:
    from array import array

    from hippo.store import vectors

    if index.meta.get("embedded") == index.meta.get("turns", 0):
        return 0
    made = 0
    index.db.execute("PRAGMA synchronous = NORMAL")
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

    if store.scope != "project":
        return 0
    texts, kept = {digest(text): text for text in _texts(store).values()}, vectors.memory_digests(index, store.scope)
    if texts.keys() != kept:
        added = _vectors_of({name: text for name, text in texts.items() if name not in kept})
        vectors.change_memories(index, store.scope, added, kept - texts.keys())
    return len(texts.keys() - kept)


def closeness(index: History, query: str, rows: list[int], within: list[int] | None) -> dict[int, float]:
    """How near the query these turns and the nearest of all are, in standard deviations above the mean cosine."""
    if index.meta.get("model") != MODEL or not (maker := model()):
        return {}
    from array import array

    from hippo.store import vectors

    wanted, numbers, cosines = maker.embed([query]), array("q"), []
    for some, data in vectors.blocks(index, within):
        numbers.frombytes(some)
        cosines += maker.cosines(wanted, data)
        if len(numbers) > _MOST_COMPARED:
            break
    if not cosines:
        return {}
    mean = sum(cosines) / len(cosines)
    # A handful of turns says little about the spread, so the usual one is mixed in.
    deviation = ((sum([(cosine - mean) ** 2 for cosine in cosines]) + 10 * 0.1**2) / (len(cosines) + 10)) ** 0.5
    by_row = dict(zip(numbers, cosines))
    nearest = [row for row in sorted(by_row, key=by_row.__getitem__)[-_NEAREST:] if by_row[row] > 0.2]
    return {row: (by_row[row] - mean) / deviation for row in [*rows, *nearest] if row in by_row}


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
                kept = vectors.of_memories(index, "project") if index.meta.get("model") == MODEL else {}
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
            vectors.change_memories(index, store.scope, {}, {digest(memory.text)})
    except sqlite.DatabaseError as error:
        if not history.needs_rebuilding(error):
            raise
        history.discard(ws.project.folder)
