"""The user's words behind memories, and which of their other messages a session has been shown."""

from __future__ import annotations

from hippo.model.rules.quotes import Quote
from hippo.runtime.lean import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hippo.store.database import Store


def add(store: Store, memory_id: str, quote: Quote) -> None:
    row = (memory_id, quote.ref, quote.session, quote.time, quote.text)
    store.db.execute("INSERT OR REPLACE INTO quotes VALUES (?, ?, ?, ?, ?)", row)
    store.note_change("quotes", memory_id)


def of(store: Store, memory_id: str) -> list[Quote]:
    """Oldest first."""
    sql = "SELECT text, ref, session, time FROM quotes WHERE memory = ? AND text != '' ORDER BY time"
    return [Quote(*row) for row in store.rows(sql, (memory_id,))]


def without_words(store: Store) -> list[str]:
    """The references of those that were saved from a sandbox."""
    return [ref for (ref,) in store.rows("SELECT DISTINCT ref FROM quotes WHERE text = ''")]


def give_words(store: Store, ref: str, text: str) -> None:
    store.db.execute("UPDATE quotes SET text = ? WHERE ref = ? AND text = ''", (text, ref))


def cited_refs(store: Store) -> set[str]:
    """The references of the turns that some memory rests on, whatever has become of it."""
    origins = store.rows("""SELECT origin FROM memories WHERE instr(origin, '"refs":')""")
    return {ref for (origin,) in origins for ref in loads(origin).get("refs", ())}


def was_shown(store: Store, digest: str, key: int) -> bool:
    """Whether a catch-up page has had a message with this digest, or `reflect` the one with this key."""
    sql = "SELECT 1 FROM caught_up WHERE digest = ? UNION ALL SELECT 1 FROM reflected WHERE key = ?"
    return bool(store.value(sql, (digest, key)))


def mark_shown(store: Store, digests: Iterable[str]) -> None:
    for digest in digests:
        store.db.execute("INSERT OR IGNORE INTO caught_up VALUES (?)", (digest,))
        store.note_change("caught_up", digest)


def any_from(store: Store, sessions: list[str]) -> bool:
    return any(store.value("SELECT 1 FROM quotes WHERE session = ?", (name,)) for name in sessions)


def all_shown(store: Store) -> list[str]:
    return [digest for (digest,) in store.rows("SELECT digest FROM caught_up")]
