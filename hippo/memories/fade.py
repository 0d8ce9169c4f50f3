"""Letting memories go dormant, by age or under the cap. It stays on this machine: no mirror changes."""

from __future__ import annotations

from collections.abc import Collection

from hippo.memories import DORMANT, EVICTED, FADED, LIVE, Memory, lifecycle, memory_table
from hippo.memories.status import set_status
from hippo.store import Store
from hippo.store.workspace import Workspace

_BATCH = 250


def fade(ws: Workspace, store: Store, dry_run: bool = False) -> int:
    """Strength changes only with the day and the setting, so the store is looked through once for each."""
    setting = ws.settings["half_life"]
    clock = f"{store.day} {setting}"
    if store.meta.get("faded_at") == clock:
        return 0
    aged = memory_table.unprotected(store, lifecycle.PROTECTED_IMPORTANCE, store.day - 1)
    weak = [memory for memory in aged if lifecycle.should_fade(memory, store.day, setting)]
    if dry_run:
        return len(weak)
    done = _make_dormant(ws, store, weak, FADED)
    with store.write():
        store.set("faded_at", clock)
    return done


def evict(ws: Workspace, store: Store, spared: Collection[str] = (), leaving: int = 0, dry_run: bool = False) -> int:
    """Hold the live memories to `max_memories`. `leaving` are those that a dry run has already counted out."""
    cap = ws.settings["max_memories"]
    if not cap:
        return 0
    excess = memory_table.counts(store).get(LIVE, 0) - leaving - cap
    if excess <= 0:
        return 0
    unprotected = memory_table.unprotected(store, lifecycle.PROTECTED_IMPORTANCE, store.day)
    candidates = [memory for memory in unprotected if memory.id not in spared]
    order = sorted(candidates, key=lambda m: (not m.marked_bad, lifecycle.retention(m), m.day, m.n))
    if dry_run:
        return max(0, min(excess, len(order) - leaving))
    return _make_dormant(ws, store, order[:excess], EVICTED)


def _make_dormant(ws: Workspace, store: Store, chosen: list[Memory], reason: str) -> int:
    done = 0
    for start in range(0, len(chosen), _BATCH):
        with store.write():
            for seen in chosen[start : start + _BATCH]:
                memory = memory_table.get(store, seen.id)  # it may have been pinned, used or retired since
                if memory and memory.live and not lifecycle.is_protected(memory) and memory.day == seen.day:
                    why = f"dormant: {reason}, with retention {lifecycle.retention(memory):.2f}"
                    set_status(ws, store, memory, DORMANT, reason=reason, why=why)
                    done += 1
    return done
