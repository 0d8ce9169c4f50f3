"""Sleep's work on the memories themselves: link what is new, merge repeats, and let the weak go dormant."""

from __future__ import annotations

from itertools import islice

from hippo import limits
from hippo.actions.memories.fade import evict, fade
from hippo.actions.memories.neighbours import Neighbours, link, rivals
from hippo.actions.memories.remember import prepare
from hippo.actions.workspace import Workspace
from hippo.model.memories import lifecycle
from hippo.model.memories.likeness import contains
from hippo.model.memories.memory import DELIBERATE, DORMANT, LIVE, MERGED, Memory
from hippo.store import events, links, memories, mirrors
from hippo.store.database import Store

_BATCH = 250
_MOST = 20_000  # a larger import is worked off over several sleeps


def consolidate(ws: Workspace, store: Store, dry_run: bool = False) -> dict[str, int]:
    """Safe to repeat and to kill: the place reached is committed with each batch."""
    store.refresh()
    merged: set[str] = set()
    opposed: set[frozenset[str]] = set()
    finder = Neighbours(store)
    last = memories.last_row(store)
    new = islice(memories.every(store, LIVE, min(last, int(store.meta.get("linked_row", 0)))), _MOST)
    while batch := list(islice(new, _BATCH)):
        # A pair is the business of its later memory, as it would have been had they been written one by one.
        before = ((memory, [pair for pair in finder.of(memory) if pair[0].n < memory.n]) for memory in batch)
        seen = [(memory, near, rivals(memory, near)) for memory, near in before]
        opposed |= {frozenset((memory.id, other.id)) for memory, _, against in seen for other, _ in against}
        repeats = [pair for memory, near, _ in seen for other, _ in near if (pair := _repeat(memory, other))]
        if dry_run:
            for kept, repeat in repeats:
                merged |= {repeat.id} if kept.id not in merged else set()
            continue
        with store.write():
            for memory, near, against in seen:
                link(store, memory, near, against)
                if near and memory.novelty == 1:  # it came in bulk, unmeasured
                    memories.set_novelty(store, memory, round(max(0.0, 1 - near[0][1]), 2))
            merged |= {repeat.id for kept, repeat in repeats if _merge(ws, store, kept.id, repeat.id)}
            store.set("linked_row", batch[-1].n)
    if merged and not dry_run:
        mirrors.flush(store)
    faded = fade(ws, store, dry_run)
    evicted = evict(ws, store, leaving=(faded + len(merged)) * dry_run, dry_run=dry_run)
    return {"merged": len(merged), "faded": faded, "evicted": evicted, "conflicts": len(opposed)}


def _absorbs(kept: Memory, repeat: Memory) -> bool:
    """Would nothing be lost, in words or in standing, if `kept` alone stayed live?"""
    return (
        kept.terms[:12] == repeat.terms[:12]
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
    if one.terms[:12] != other.terms[:12]:
        return None
    older, newer = sorted((one, other), key=lambda memory: (int(memory.created), memory.id))
    return next((pair for pair in ((older, newer), (newer, older)) if _absorbs(*pair)), None)


def _merge(ws: Workspace, store: Store, kept_id: str, repeat_id: str) -> bool:
    kept, repeat = memories.get(store, kept_id), memories.get(store, repeat_id)
    if not (kept and repeat and _absorbs(kept, repeat)):
        return False
    kept.kind = repeat.kind if kept.kind == "note" else kept.kind
    kept.tags = tuple(dict.fromkeys((*kept.tags, *repeat.tags)))[: limits.TAGS]
    kept.importance, kept.day = max(kept.importance, repeat.importance), max(kept.day, repeat.day)
    kept.uses, kept.good = kept.uses + repeat.uses + 1, kept.good + repeat.good
    repeat.status, repeat.reason, repeat.successor = DORMANT, MERGED, kept.id
    repeat.valid_to, repeat.revision = ws.now, repeat.revision + 1
    memories.update(store, prepare(kept))
    memories.update(store, repeat)
    links.remove(store, kept.id, repeat.id, links.RELATED)
    links.add(store, kept.id, repeat.id, links.SUMMARISES)
    events.add(store, ws.now, "judged", memory=repeat.id, why=f"merged into {kept.id}, which says all that it does")
    return True
