"""Sleep's work on the memories themselves: link what is new, merge repeats, and let the weak go dormant."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from hippo.base import limits
from hippo.memories import DELIBERATE, DORMANT, LIVE, MERGED, Memory, lifecycle, memory_table, mirrors
from hippo.memories.fade import evict, fade
from hippo.memories.likeness import contains
from hippo.memories.neighbours import Neighbours, link
from hippo.memories.prepare import prepare
from hippo.memories.status import set_status
from hippo.memories.sync import known_to_git
from hippo.project.git import NoAnswer
from hippo.store import Store
from hippo.store.workspace import Workspace

_BATCH = 250
_MOST = 20_000  # a larger import is worked off over several sleeps
_OPENING = 12  # characters of the terms; a repeat opens as its twin does, and this is quick to compare


class _Compared(NamedTuple):
    memory: Memory
    near: list[tuple[Memory, float]]


def _compare(finder: Neighbours, memory: Memory) -> _Compared:
    """With earlier memories only, as it would have been had they been written one by one."""
    near = [(other, likeness) for other, likeness in finder.of(memory) if other.n < memory.n]
    return _Compared(memory, near)


def consolidate(ws: Workspace, store: Store, dry_run: bool = False) -> dict[str, int]:
    """Safe to repeat and to kill: the place reached is committed with each batch."""
    store.refresh()
    merged: set[str] = set()
    finder = Neighbours(store)
    last = memory_table.last_row(store)
    new = islice(memory_table.every(store, LIVE, min(last, int(store.meta.get("linked_row", 0)))), _MOST)
    while batch := list(islice(new, _BATCH)):
        compared = [_compare(finder, memory) for memory in batch]
        repeats = [pair for one in compared for other, _ in one.near if (pair := _repeat(one.memory, other))]
        repeats = _outside_git(store, repeats)
        if dry_run:
            for kept, repeat in repeats:
                if kept.id not in merged:
                    merged.add(repeat.id)
            continue
        with store.write():
            for memory, near in compared:
                link(store, memory, near)
                if near and memory.novelty == 1:  # it came in bulk, unmeasured
                    memory_table.set_novelty(store, memory, round(max(0.0, 1 - near[0][1]), 2))
            for kept, repeat in repeats:
                if _merge(ws, store, kept.id, repeat.id):
                    merged.add(repeat.id)
            store.set("linked_row", batch[-1].n)
    if merged and not dry_run:
        mirrors.flush(store)
    faded = fade(ws, store, dry_run)
    evicted = evict(ws, store, leaving=faded + len(merged) if dry_run else 0, dry_run=dry_run)
    return {"merged": len(merged), "faded": faded, "evicted": evicted}


def _outside_git(store: Store, repeats: list[tuple[Memory, Memory]]) -> list[tuple[Memory, Memory]]:
    """A merge rewrites both mirrors, and a changed file that nobody edited would stand in the way of `git pull`."""
    try:
        tracked = known_to_git(store) if repeats else set()
    except NoAnswer:
        return [(kept, repeat) for kept, repeat in repeats if not kept.shared]
    return [pair for pair in repeats if tracked.isdisjoint(map(mirrors.name_of, pair))]


def _absorbs(kept: Memory, repeat: Memory) -> bool:
    """Would nothing be lost, in words or in standing, if `kept` alone stayed live?"""
    return (
        kept.terms[:_OPENING] == repeat.terms[:_OPENING]
        and kept.live
        and repeat.live
        and not (kept.pinned or kept.marked_bad or kept.untrusted or repeat.marked_bad)
        and not (lifecycle.is_protected(repeat) or repeat.cue or repeat.data or kept.cue)
        and kept.shared == repeat.shared  # a committed mirror must not point to one that a clone lacks, nor quote it
        and (kept.source in DELIBERATE or repeat.source not in DELIBERATE)
        and contains(kept.text, repeat.text)
    )


def _repeat(one: Memory, other: Memory) -> tuple[Memory, Memory] | None:
    """(the one to keep, its repeat). Of equals the older stays, so that every clone decides alike."""
    if one.terms[:_OPENING] != other.terms[:_OPENING]:
        return None
    older, newer = sorted((one, other), key=lambda memory: (int(memory.created), memory.id))
    return next((pair for pair in ((older, newer), (newer, older)) if _absorbs(*pair)), None)


def _merge(ws: Workspace, store: Store, kept_id: str, repeat_id: str) -> bool:
    kept, repeat = memory_table.get(store, kept_id), memory_table.get(store, repeat_id)
    if not (kept and repeat and _absorbs(kept, repeat)):
        return False
    kept.absorb(repeat, limits.TAGS)
    if kept.kind == "note":
        kept.kind = repeat.kind
    kept.day = max(kept.day, repeat.day)
    kept.uses += repeat.uses + 1
    kept.good += repeat.good
    memory_table.update(store, prepare(kept))
    why = f"merged into {kept.id}, which says all that it does"
    set_status(ws, store, repeat, DORMANT, reason=MERGED, successor=kept.id, why=why)
    return True
