"""Taking an importer's drafts into a store, and writing a store out."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from hippo.base import Refused
from hippo.importers import jsonl
from hippo.importers.found import Found, Link
from hippo.importers.rewording import reword, stored_as
from hippo.memories import LIVE, REJECTED, SUPERSEDED, Memory, is_id, is_project_path, links, memory_table, mirrors
from hippo.memories.mirror_format import LEGACY_KEY
from hippo.memories.prepare import prepare
from hippo.memories.remember import FOLDED, STORED, rejection_of, remember_all
from hippo.memories.status import reject_value, set_status
from hippo.project.checkouts import Checkouts
from hippo.secrets import mask
from hippo.store import Store
from hippo.store.sessions_database import copy_whole
from hippo.store.workspace import Workspace
from hippo.text import one_line

_RELATIONS = (links.RELATED, links.SUPERSEDES, links.SUMMARISES, links.CONFLICTS, links.BRIDGE)
_WHOLE_SINCE = "imports:whole-since"  # Markdown that was imported before this time was cut as 0.1.0 cut it


def all_links(store: Store) -> list[tuple[str, str, str, float]]:
    return store.rows("SELECT a, b, relation, weight FROM links ORDER BY a, b, relation")


def rehearsal(store: Store) -> Store:
    """A copy in memory, with no mirrors. A dry run writes to it, and so reports just what a real one would do."""
    copy = Store("", store.scope)
    copy_whole(store, copy.db)
    copy.refresh()
    return copy


@dataclass
class Imported:
    """What became of one source. `barred` holds what the store has retired, and `problems` what is malformed."""

    found: Found
    stored: list[Memory] = field(default_factory=list)
    known: int = 0
    barred: list[tuple[str, str]] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)


@contextmanager
def target(store: Store, dry_run: bool) -> Iterator[Store]:
    """The store itself, or for a dry run a copy that is thrown away."""
    chosen = rehearsal(store) if dry_run else store
    try:
        yield chosen
    finally:
        if dry_run:
            chosen.close()


def take_in(ws: Workspace, store: Store, found: Found, tags: Sequence[str] = ()) -> Imported:
    ws.require_unpaused()
    result = Imported(found, problems=list(found.problems))
    ids: dict[str, str] = {}  # the source's id: ours
    fresh: list[tuple[str, str, Memory]] = []
    cut_differently = _cut_differently(ws, store, found)
    source_file = _portable_path(ws, found.path)
    for place, draft in found.drafts:
        own = memory_table.get(store, draft.id) if draft.id else None
        if own and abs(own.created - draft.created) < 1:  # the same memory, even if its text was edited since
            ids[own.id] = own.id
            result.known += 1
            _take_verdict(ws, store, own.id, draft)
        elif earlier := _still_stored(store, cut_differently.get(place, [])):
            if retired := next((memory for memory in earlier if memory.retired), None):
                result.barred.append((place, f"That holds {retired.id}, which is {retired.status}."))
            else:
                reword(ws, store, earlier, draft.text)
                result.known += 1
        elif place in found.unheaded and (retired := retired_twin(store, found.unheaded[place])):
            result.barred.append((place, f"That is {retired.id}, which is {retired.status}."))
        else:
            draft.tags = (*draft.tags, *tags)
            if not draft.origin.time:  # an export of ours says itself where each memory came from
                draft.origin.file = source_file
            fresh.append((place, draft.id, draft))
    for written, (place, given, draft) in zip(remember_all(ws, (draft for *_, draft in fresh), store), fresh):
        if written.refusal:  # a draft is given its key once it has passed every check of its form
            (result.barred if draft.key else result.problems).append((place, str(written.refusal)))
            continue
        ids[given] = written.memory.id
        if written.outcome == FOLDED:
            result.known += 1
        elif written.outcome == STORED:
            result.stored.append(written.memory)
    _link(store, found.links, result.stored, ids)
    if any(memory.key.startswith(LEGACY_KEY) for memory in result.stored):
        _reject_by_digest(ws, store)
    mirrors.flush(store)
    return result


def _portable_path(ws: Workspace, path: str) -> str:
    """From the checkout's root, or else the bare name: a memory names no folder of this machine."""
    inside = Checkouts(ws.project.root).relative(os.path.realpath(path))
    return inside if is_project_path(inside) else os.path.basename(path)


def _cut_differently(ws: Workspace, store: Store, found: Found) -> dict[str, list[Memory]]:
    """The memories that 0.1.0 made of each passage that the store does not have in today's words."""
    if not found.earlier_wordings:
        return {}
    if _WHOLE_SINCE not in store.meta:
        with store.write():
            store.set(_WHOLE_SINCE, ws.now if memory_table.last_row(store) else 0)
    since = store.meta[_WHOLE_SINCE]
    if not since:
        return {}
    current = {draft.text for _, draft in found.drafts}
    earlier = {}
    for place, draft in found.drafts:
        if not stored_as(store, draft.text):
            wordings = [text for text in found.earlier_wordings[place]() if text not in current]
            twins = {twin.id: twin for text in wordings for twin in stored_as(store, text)}
            earlier[place] = [twin for twin in twins.values() if twin.source == "import" and twin.created < since]
    return earlier


def _still_stored(store: Store, earlier: list[Memory]) -> list[Memory]:
    """Those that no passage before this one has taken over. 0.1.0 folded equal lines of two entries into one memory."""
    now = {memory.id: memory for memory in memory_table.by_ids(store, (memory.id for memory in earlier))}
    return [
        old for old in earlier if old.id in now and (now[old.id].text, now[old.id].status) == (old.text, old.status)
    ]


def retired_twin(store: Store, text: str) -> Memory | None:
    """A heading put in front of a retired text must not bring it back."""
    try:
        bare = prepare(Memory(text, "import"))
    except Refused:
        return None
    twins = memory_table.with_text(store, bare)
    return rejection_of(store, bare) or (twins[0] if twins and all(twin.retired for twin in twins) else None)


def _reject_by_digest(ws: Workspace, store: Store) -> None:
    """hippo-memory's rejections have no text, so what they bar can only be found by trying each memory."""
    with store.write():
        for memory in memory_table.every(store, LIVE):
            if barring := rejection_of(store, memory):
                set_status(ws, store, memory, REJECTED, reason=barring.reason, why="rejected in an import")


def _take_verdict(ws: Workspace, store: Store, memory_id: str, draft: Memory) -> None:
    """A memory that was retired at the source since the last import is retired here too. None is ever revived."""
    if not draft.retired:
        return
    with store.write():
        own = memory_table.get(store, memory_id)
        if own and not own.retired and draft.revision > own.revision:
            set_status(
                ws,
                store,
                own,
                draft.status,
                reason=one_line(mask(draft.reason))[:500],
                successor=draft.successor if is_id(draft.successor) else "",
                valid_to=draft.valid_to,
                revision=draft.revision,
                why=f"{draft.status} in an import",
            )
            if own.status == REJECTED:
                reject_value(ws, store, own)


def _link(store: Store, given: list[Link], stored: list[Memory], ids: dict[str, str]) -> None:
    with store.write():
        for a, b, relation, weight in given:
            if a in ids and b in ids and ids[a] != ids[b] and relation in _RELATIONS and abs(weight) < 1e9:
                links.add(store, ids[a], ids[b], relation, weight)
        for memory in stored:
            if not memory.successor or not (successor := ids.get(memory.successor)):
                continue
            if successor != memory.successor and (own := memory_table.get(store, memory.id)):
                own.successor = memory.successor = successor
                memory_table.update(store, own)
            if memory.status == SUPERSEDED and successor != memory.id:
                links.add(store, successor, memory.id, links.SUPERSEDES)


def export(store: Store) -> Iterator[dict[str, Any]]:
    """Every memory, oldest first, the retired ones too: their verdicts are what keeps them from coming back."""
    outgoing: dict[str, list[Link]] = defaultdict(list)
    for link in map(Link._make, all_links(store)):
        outgoing[link.origin].append(link)
    for memory in memory_table.every(store):
        yield jsonl.record_of(memory, outgoing.get(memory.id, []))
