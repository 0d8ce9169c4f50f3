"""A deliberate recall of memories. Unlike an injection, it strengthens what it returns."""

from __future__ import annotations

from hippo import limits
from hippo.actions.search import search
from hippo.errors import Busy, HippoError
from hippo.store import events, memories

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.model.ranking import Hit


def check_query(query: str) -> None:
    if not query.strip():
        raise HippoError("The query is empty.", "Say what to look for.")
    if len(query) > limits.QUERY_CHARACTERS:
        raise HippoError(f"A query holds at most {limits.QUERY_CHARACTERS:,} characters.", "Give a few telling words.")


def recall(ws: Workspace, query: str, limit: int = 10, as_of: float = 0.0) -> tuple[list[Hit], list[Hit]]:
    """The memories that answer the query, best first, and those withheld because they are marked bad."""
    check_query(query)
    hits = [hit for hit in search(ws, query) if (hit.memory.held_at(as_of) if as_of else hit.memory.live)]
    hits = [hit for hit in hits if hit.relevance >= 0.4 * hits[0].relevance]
    withheld = [hit for hit in hits[:limit] if hit.memory.marked_bad]
    return [hit for hit in hits if not hit.memory.marked_bad][:limit], withheld


def note_recalled(ws: Workspace, hits: list[Hit]) -> None:
    """Strengthen what was really shown, and log it for `outcome`. An answer is never lost to a busy store."""
    if ws.settings["paused"]:
        return
    try:
        for store in ws.stores():
            with store.write():
                for hit in hits:
                    if hit.memory.scope == store.scope and hit.memory.live:
                        memories.reinforce(store, hit.memory.id, uses=1)
                if store is ws.store:
                    events.add(store, ws.now, "recalled", ws.session, ids=[hit.memory.id for hit in hits])
    except Busy:
        pass
