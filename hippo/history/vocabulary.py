"""The terms that memories and turns hold, looked up by how they start."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.history_db import History
    from hippo.store import Store

_MOST = 500


def of_memories(store: Store, start: str) -> list[str]:
    """The terms with this start, in the newest memories that have one."""
    newest = "SELECT rowid FROM memory_terms(?) ORDER BY rowid DESC LIMIT ?"
    rows = store.rows(f"SELECT terms FROM memories WHERE n IN ({newest})", (f'"{start}"*', _MOST))
    return sorted({term for (held,) in rows for term in held.split() if term.startswith(start)})


def of_turns(index: History, start: str) -> list[str]:
    """The commonest terms with this start."""
    sql = "SELECT term FROM words WHERE term >= ? AND term < ? ORDER BY turns DESC LIMIT ?"
    return [term for (term,) in index.rows(sql, (start, start + "\U0010ffff", _MOST))]
