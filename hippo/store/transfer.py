"""What import and export need of a store beyond single memories: all its links, and a copy to rehearse on."""

from __future__ import annotations

from hippo.store.database import Store
from hippo.store.sessions_database import copy_whole


def all_links(store: Store) -> list[tuple[str, str, str, float]]:
    return store.rows("SELECT a, b, relation, weight FROM links ORDER BY a, b, relation")


def rehearsal(store: Store) -> Store:
    """A copy in memory, with no mirrors. A dry run writes to it, and so reports just what a real one would do."""
    copy = Store("", store.scope)
    copy_whole(store, copy.db)
    copy.refresh()
    return copy
