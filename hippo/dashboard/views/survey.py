"""Reading a whole store at a glance, for the dashboard. Nothing here writes."""

from __future__ import annotations

from hippo.memories import FIELDS, Memory
from hippo.memories.links import DECLINED
from hippo.store import Store

_NOT_IN_OUTLINE = ("text", "summary", "terms", "data", "key", "origin", "anchors", "unknown_fields")


def hold_still(store: Store) -> None:
    """Read from one snapshot until the store is closed, whatever others write."""
    store.db.execute("PRAGMA trusted_schema = OFF")
    store.db.execute("BEGIN")
    store.refresh()


def outlines(store: Store) -> list[Memory]:
    """Every memory without its words, newest first."""
    names = [name for name in FIELDS if name not in _NOT_IN_OUTLINE]
    found = []
    for row in store.rows(f"SELECT {', '.join(names)} FROM memories ORDER BY created DESC, n DESC"):
        memory = Memory.__new__(Memory)
        memory.__dict__.update(zip(names, row))
        memory.tags = tuple(memory.__dict__["tags"].split("\n")) if memory.tags else ()
        found.append(memory)
    return found


def live_terms(store: Store) -> list[tuple[str, str, str]]:
    """(id, kind, opening terms) of each live memory, oldest first."""
    return store.rows("SELECT id, kind, substr(terms, 1, 400) FROM memories WHERE status = 'live' ORDER BY n")


def all_links(store: Store) -> list[tuple[str, str, str]]:
    """(a, b, relation), strongest first. A bridge that was declined is no link."""
    return store.rows("SELECT a, b, relation FROM links WHERE relation != ? ORDER BY weight DESC", (DECLINED,))
