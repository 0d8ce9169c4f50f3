"""Taking an importer's drafts into a store, and writing a store out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from hippo.actions.memories.remember import FOLDED, STORED, prepare, reject_value, rejection_of, remember_all
from hippo.actions.workspace import Workspace
from hippo.errors import Refused
from hippo.importers import jsonl
from hippo.importers.found import Found, Link
from hippo.model.memories.memory import LIVE, REJECTED, SUPERSEDED, Memory
from hippo.model.memories.mirror import LEGACY_KEY
from hippo.store import events, links, memories, mirrors
from hippo.store.database import Store
from hippo.store.transfer import all_links, rehearsal
from hippo.words.text import same_text

_RELATIONS = (links.RELATED, links.SUPERSEDES, links.SUMMARISES, links.CONFLICTS, links.BRIDGE)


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
    for place, draft in found.drafts:
        own = memories.get(store, draft.id) if draft.id else None
        if own and abs(own.created - draft.created) < 1:  # the same memory, even if its text was edited since
            ids[own.id] = own.id
            result.known += 1
            _take_verdict(ws, store, own.id, draft)
        elif place in found.unheaded and (retired := retired_twin(store, found.unheaded[place])):
            result.barred.append((place, f"That is {retired.id}, which is {retired.status}."))
        else:
            draft.tags = (*draft.tags, *tags)
            fresh.append((place, draft.id, draft))
    for written, (place, given, draft) in zip(remember_all(ws, (draft for *_, draft in fresh), store), fresh):
        if written.refusal:  # a draft is given its key once it has passed every check of its form
            (result.barred if draft.key else result.problems).append((place, str(written.refusal)))
            continue
        ids[given] = written.memory.id
        result.known += written.outcome == FOLDED
        result.stored += [written.memory] * (written.outcome == STORED)
    _link(store, found.links, result.stored, ids)
    if any(memory.key.startswith(LEGACY_KEY) for memory in result.stored):
        _reject_by_digest(ws, store)
    mirrors.flush(store)
    return result


def retired_twin(store: Store, text: str) -> Memory | None:
    """A heading put in front of a retired text must not smuggle it back in."""
    try:
        bare = prepare(Memory(text, "import"))
    except Refused:
        return None
    twins = [other for other in memories.by_key(store, bare.key) if same_text(other.text, bare.text)]
    return rejection_of(store, bare) or (twins[0] if twins and all(twin.retired for twin in twins) else None)


def _reject_by_digest(ws: Workspace, store: Store) -> None:
    """hippo-memory's rejections have no text, so what they bar can only be found by trying each memory."""
    with store.write():
        for memory in memories.every(store, LIVE):
            if barring := rejection_of(store, memory):
                memory.status, memory.reason, memory.valid_to = REJECTED, barring.reason, ws.now
                memory.revision += 1
                memories.update(store, memory)


def _take_verdict(ws: Workspace, store: Store, memory_id: str, draft: Memory) -> None:
    """A memory that was retired at the source since the last import is retired here too. None is ever revived."""
    if not draft.retired:
        return
    with store.write():
        own = memories.get(store, memory_id)
        if own and not own.retired and draft.revision > own.revision:
            own.status, own.reason, own.successor = draft.status, draft.reason[:500], draft.successor
            own.revision, own.valid_to = draft.revision, draft.valid_to or ws.now
            memories.update(store, prepare(own))
            if own.status == REJECTED:
                reject_value(ws, store, own)
            events.add(store, ws.now, "judged", ws.session, own.id, why=f"{own.status} in an import")


def _link(store: Store, given: list[Link], stored: list[Memory], ids: dict[str, str]) -> None:
    with store.write():
        for a, b, relation, weight in given:
            if a in ids and b in ids and ids[a] != ids[b] and relation in _RELATIONS and abs(weight) < 1e9:
                links.add(store, ids[a], ids[b], relation, weight)
        for memory in stored:
            if not memory.successor or not (successor := ids.get(memory.successor)):
                continue
            if successor != memory.successor and (own := memories.get(store, memory.id)):
                own.successor = memory.successor = successor
                memories.update(store, own)
            if memory.status == SUPERSEDED and successor != memory.id:
                links.add(store, successor, memory.id, links.SUPERSEDES)


def export(store: Store) -> Iterator[dict[str, Any]]:
    """Every memory, oldest first, the retired ones too: their verdicts are what keeps them from coming back."""
    outgoing: dict[str, list[Link]] = defaultdict(list)
    for link in all_links(store):
        outgoing[link[0]].append(link)
    for memory in memories.every(store):
        yield jsonl.record_of(memory, outgoing.get(memory.id, []))
