"""What `push` sends besides transcripts, and how `pull` merges it: memories, verdicts, and what has been read.

Each machine sends all that it has. A merge only adds, takes the higher revision of a verdict, and takes the later edit
of each field, so machines end equal in whatever order they pull.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from hippo.base import HippoError, Refused
from hippo.base.lean import digest, dumps, loads
from hippo.importers import jsonl
from hippo.importers.found import Link
from hippo.importers.import_export import all_links
from hippo.memories import (
    DORMANT,
    EDITABLE,
    LIVE,
    REJECTED,
    UNREVIEWED,
    Memory,
    has_verdict,
    is_id,
    links,
    memory_table,
    mirrors,
    quotes,
)
from hippo.memories.prepare import prepare
from hippo.memories.quotes import LONGEST_QUOTE, Quote
from hippo.memories.remember import rejection_of
from hippo.memories.status import link_to_successor, reject_value, set_status
from hippo.memories.taking_in import break_ring
from hippo.rules import reflection
from hippo.secrets import mask
from hippo.store import Store, events
from hippo.store.workspace import Workspace

PROJECT, GLOBAL, READ = "store/project.jsonl", "store/global.jsonl", "store/read.json"
_WITH_THE_TEXT = ("summary", "cue", "data", "key", "terms", "untrusted")


def _records(store: Store) -> bytes:
    outgoing: dict[str, list[Link]] = defaultdict(list)
    for link in map(Link._make, all_links(store)):
        outgoing[link.origin].append(link)
    lines = []
    for memory in memory_table.every(store):
        record = jsonl.record_of(memory, outgoing.get(memory.id, []))
        record["edited"] = loads(memory.edited or "{}")
        record["quotes"] = [[quote.text, quote.ref, quote.session, quote.time] for quote in quotes.of(store, memory.id)]
        lines.append(dumps(record) + "\n")
    return "".join(lines).encode()


def to_send(ws: Workspace) -> dict[str, bytes]:
    """By path. All of it was masked when it was stored."""
    read = {"reflected": sorted(reflection.read_keys(ws.store)), "shown": quotes.all_shown(ws.store)}
    files = {GLOBAL if store.scope == "global" else PROJECT: _records(store) for store in ws.stores()}
    files[READ] = dumps(read).encode() if any(read.values()) else b""
    return {path: content for path, content in files.items() if content}


def merge(ws: Workspace, path: str, content: bytes, forgotten: set[str]) -> int:
    """Take in one of another machine's files. Returns how many memories are new or have changed."""
    try:
        if path == READ:
            _merge_read(ws.store, loads(content.decode()))
            return 0
        records = [loads(line) for line in content.decode().split("\n") if line]
        return _merge_memories(ws, ws.global_store if path == GLOBAL else ws.store, records, forgotten)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, Refused) as error:
        raise HippoError(f"{path} is not as hippo writes it ({str(error)[:100]}).") from None


def _merge_read(store: Store, read: Any) -> None:
    with store.write():
        reflection.mark_read(store, [int(key) for key in read["reflected"]])
        quotes.mark_shown(store, [str(mark)[:64] for mark in read["shown"]])


def _merge_memories(ws: Workspace, store: Store, records: list[Any], forgotten: set[str]) -> int:
    found = jsonl.read_records("", records)
    if found.problems:
        raise ValueError(found.problems[0][1])
    purged = set(store.meta.get("purged", "").split())
    changed = []
    with store.write():
        for record, (_, theirs) in zip(records, found.drafts):
            if not is_id(theirs.id) or theirs.id in purged:
                continue
            prepare(theirs)
            theirs.from_repository = record["from_repository"] is True
            theirs.edited = dumps({name: float(time) for name, time in record["edited"].items() if name in EDITABLE})
            if _merge_one(ws, store, theirs):
                changed.append(theirs.id)
            for text, ref, session, time in record["quotes"]:
                if session not in forgotten:
                    quotes.add(store, theirs.id, Quote(mask(text)[:LONGEST_QUOTE], str(ref), str(session), float(time)))
        for a, b, relation, weight in found.links:
            if a not in purged and b not in purged and memory_table.get(store, a) and memory_table.get(store, b):
                links.add(store, a, b, relation[:20], weight)
        for memory in memory_table.by_ids(store, changed):
            _settle(ws, store, memory)
    mirrors.flush(store)
    return len(changed)


def _merge_one(ws: Workspace, store: Store, theirs: Memory) -> bool:
    own = memory_table.get(store, theirs.id)
    if not own:
        _add(store, theirs)
        return True
    before = own.public()
    _merge_edits(ws, store, own, theirs)
    for name in ("uses", "good", "bad", "taught", "refused"):
        setattr(own, name, max(getattr(own, name), getattr(theirs, name)))
    if own.text == theirs.text:
        own.from_repository = own.from_repository and theirs.from_repository
    if own.public() != before:
        memory_table.update(store, own, is_edit=False)
    if _standing(theirs) > _standing(own):
        set_status(
            ws,
            store,
            own,
            theirs.status if has_verdict(theirs) else LIVE,
            why="",
            reason=theirs.reason if has_verdict(theirs) else "",
            successor=theirs.successor,
            valid_to=theirs.valid_to,
            revision=theirs.revision,
        )
    return own.public() != before


def _add(store: Store, draft: Memory) -> None:
    draft.day = store.day
    if not (draft.live or has_verdict(draft)):  # fading and a deleted file are each machine's own
        draft.status = LIVE
        draft.reason = ""
    # A shared one's file is git's to bring: one written here would stand in the way of that pull.
    leaves_it_to_git = draft.shared and store.scope == "project"
    memory_table.insert(store, draft, mirror=not leaves_it_to_git)
    if leaves_it_to_git:
        mirrors.record(store, mirrors.name_of(draft), mirrors.AWAY)


def _standing(memory: Memory) -> tuple[int, bool, bool, str]:
    """Of two verdicts with one revision, both machines choose the same."""
    verdict = f"{memory.status} {memory.successor} {memory.reason}" if has_verdict(memory) else ""
    return memory.revision, bool(verdict), memory.status == REJECTED, verdict


def _merge_edits(ws: Workspace, store: Store, own: Memory, theirs: Memory) -> None:
    own_times = loads(own.edited or "{}")
    their_times = loads(theirs.edited)
    if own.text != theirs.text and "text" in own_times and "text" in their_times:
        _keep_for_review(ws, store, own if own_times["text"] < their_times["text"] else theirs)
    for name, time in their_times.items():
        if time > own_times.get(name, 0):
            own_times[name] = time
            for field in (name, *_WITH_THE_TEXT) if name == "text" else (name,):
                setattr(own, field, getattr(theirs, field))
    own.edited = dumps(own_times) if own_times else ""


def _keep_for_review(ws: Workspace, store: Store, earlier: Memory) -> None:
    """The text was edited on both machines, so the wording that gives way is not lost."""
    name = f"m{digest(earlier.id + earlier.text, 4)}"
    if memory_table.get(store, name) or name in store.meta.get("purged", "").split():
        return
    draft = prepare(Memory(earlier.text, earlier.source, id=name, status=DORMANT, reason=UNREVIEWED, shared=False))
    draft.created = draft.valid_from = earlier.created
    draft.review = f"it was {earlier.id} on one machine, and another has a later edit"
    memory_table.insert(store, draft)


def _settle(ws: Workspace, store: Store, memory: Memory) -> None:
    link_to_successor(store, memory)
    if memory.status == REJECTED:
        reject_value(ws, store, memory)
    elif memory.live and (barring := rejection_of(store, memory)):
        set_status(ws, store, memory, REJECTED, reason=barring.reason, why=f"rejected with {barring.id}")
    elif memory.replaced:
        break_ring(ws, store, memory)
    events.add(store, ws.now, "stored", memory=memory.id, why="pulled from another machine")
