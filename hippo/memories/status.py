"""The one place where a stored memory's status changes."""

from __future__ import annotations

from hippo.base import Busy
from hippo.memories import DORMANT, ENDED, LIVE, MERGED, REJECTED, SUPERSEDED, Memory, has_verdict, links, memory_table
from hippo.store import events
from hippo.text import day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store import Store
    from hippo.store.workspace import Workspace


def set_status(
    ws: Workspace,
    store: Store,
    memory: Memory,
    status: str,
    *,
    why: str,
    reason: str = "",
    successor: str = "",
    valid_to: float = 0.0,
    revision: int | None = None,
    mirror: bool = True,
) -> None:
    """Change a memory's status and all that follows from it, and save its other fields with it.

    Call it in the transaction that read the memory, and `mirrors.flush` after that. Giving or lifting a verdict raises
    the revision and rewrites the mirror. Ageing and a deleted mirror do neither, as they stay on this machine.

    `why` is the line for the log; if it is empty, the caller logs the change. A verdict that was made elsewhere brings
    its own `revision` and `valid_to`, and one that was read from a mirror passes `mirror=False`.
    """
    was_retired = memory.retired
    memory.status = status
    memory.reason = reason
    if memory.retired:
        memory.successor = successor or memory.successor
        memory.valid_to = valid_to or memory.valid_to or ws.now
    else:
        memory.successor = ""
        memory.valid_to = 0.0

    is_verdict = was_retired or has_verdict(memory)
    if revision is not None:
        memory.revision = revision
    elif is_verdict:
        memory.revision += 1
    memory_table.update(store, memory, mirror=mirror and is_verdict)
    link_to_successor(store, memory)
    if why:
        events.add(store, ws.now, "judged", ws.session, memory.id, why=why)


def link_to_successor(store: Store, memory: Memory) -> None:
    if memory.successor in ("", memory.id):
        return
    if memory.status == SUPERSEDED:
        links.add(store, memory.successor, memory.id, links.SUPERSEDES)
    elif memory.reason == MERGED:
        links.remove(store, memory.successor, memory.id, links.RELATED)
        links.add(store, memory.successor, memory.id, links.SUMMARISES)


def begin_superseding(ws: Workspace, store: Store, memory: Memory) -> None:
    """Retire a memory before its successor is written, so that the new text is not taken for a repeat or a conflict.

    Finish with `set_status` in the same transaction, once the successor has an id.
    """
    set_status(ws, store, memory, SUPERSEDED, why="", revision=memory.revision, mirror=False)


def wake(ws: Workspace, store: Store, memory: Memory, why: str = "") -> None:
    """Undo ageing, never a verdict, and restore the memory's strength."""
    if not memory.retired:
        memory.day = store.day
        set_status(ws, store, memory, LIVE, why=why)


def reject_value(ws: Workspace, store: Store, rejected: Memory, mirror: bool = True) -> None:
    """A rejection holds for every spelling of its value that the store already has."""
    for other in memory_table.with_value(store, rejected):
        if other.status != REJECTED:
            why = f"rejected with {rejected.id}"
            set_status(ws, store, other, REJECTED, reason=rejected.reason, why=why, mirror=mirror)


def end_expired(ws: Workspace) -> None:
    """Put to rest the memories whose last day has passed. If a store is busy, the next caller does it."""
    today = day_of(ws.now)
    for store in ws.stores():
        if not memory_table.ended_before(store, today):
            continue
        from hippo.text.dates import parse_moment

        try:
            with store.write():
                for memory in memory_table.ended_before(store, today):
                    end = parse_moment(memory.until, end_of_day=True)
                    set_status(ws, store, memory, DORMANT, reason=ENDED, valid_to=end, why=f"ended on {memory.until}")
        except Busy:
            continue
