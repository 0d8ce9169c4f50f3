"""The SQL for masking a database again: the texts outside `memories`, and the bytes that a change leaves behind."""

from __future__ import annotations

from hippo.runtime.lean import dumps, loads
from hippo.secrets import mask
from hippo.store import upkeep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hippo.store.database import Store

# (table, the column that finds a row, a column of text, whether that is JSON)
_TEXTS = (
    ("ledgers", "session", "data", True),
    ("working", "session", "data", True),
    ("failures", "fingerprint", "command", False),
    ("failures", "fingerprint", "line", False),
    ("failures", "fingerprint", "fix", True),
    ("quotes", "ref", "text", False),
    ("events", "n", "detail", True),
)


def _masked_strings(value: object) -> object:
    """Not `mask_data`: the keys here are paths and commands, and say nothing of the numbers under them."""
    if isinstance(value, dict):
        return {mask(name): _masked_strings(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked_strings(item) for item in value]
    return mask(value) if isinstance(value, str) else value


def _masked_json(text: str) -> str:
    value = loads(text)
    masked = _masked_strings(value)
    return text if masked == value else dumps(masked)


def _changes(store: Store) -> Iterator[tuple[str, tuple[str, object, str]]]:
    """A statement and its arguments for each text that has a secret."""
    for table, key, column, is_json in _TEXTS:
        for row, text in store.rows(f"SELECT {key}, {column} FROM {table} WHERE {column} > ''"):
            masked = _masked_json(text) if is_json else mask(text)
            if masked != text:
                yield f"UPDATE {table} SET {column} = ? WHERE {key} = ? AND {column} = ?", (masked, row, text)


def records_hold_secret(store: Store) -> bool:
    return any(_changes(store))


def mask_records(store: Store) -> None:
    """Mask the ledgers, working memory, failures and events."""
    with store.write():
        for statement, given in list(_changes(store)):
            store.db.execute(statement, given)


def scrub(store: Store) -> None:
    """Old words stay in the search index, in free pages and in the write-ahead log until each is rewritten."""
    with store.write():
        store.db.execute("INSERT INTO memory_terms(memory_terms) VALUES ('rebuild')")
    upkeep.scrub(store)
