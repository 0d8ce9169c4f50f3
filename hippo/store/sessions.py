"""Sessions: their rows, their ledgers and their working memory. Each is read by session id and by nothing else."""

from __future__ import annotations

from hippo.runtime.lean import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.store.database import Store

_COLUMNS = ("id", "transcript", "host", "started", "touched", "ended", "prompts", "context")


class Session:
    """`host` is the process id of its Claude Code. `context` is what hippo has put into its context window."""

    def __init__(self, row: list[Any]) -> None:
        self.id: str = row[0]
        self.transcript: str = row[1]
        self.host: str = row[2]
        self.started: float = row[3]
        self.touched: float = row[4]
        self.ended: float = row[5]
        self.prompts: int = row[6]
        self.context: dict[str, Any] = loads(row[7])

    def row(self) -> list[Any]:
        return [*(getattr(self, name) for name in _COLUMNS[:-1]), dumps(self.context)]


def new(session_id: str, now: float) -> Session:
    return Session([session_id, "", "", now, now, 0.0, 0, "{}"])


def _select(store: Store, clause: str, *given: Any) -> list[Session]:
    return [Session(row) for row in store.rows(f"SELECT {', '.join(_COLUMNS)} FROM sessions {clause}", given)]


def get(store: Store, session_id: str) -> Session | None:
    return next(iter(_select(store, "WHERE id = ?", session_id)), None)


def latest(store: Store, limit: int) -> list[Session]:
    return _select(store, "ORDER BY touched DESC LIMIT ?", limit)


def of_host(store: Store, host: str) -> Session | None:
    """The session that this Claude Code process is running now."""
    return next(iter(_select(store, "WHERE host = ? AND NOT ended ORDER BY touched DESC LIMIT 1", host)), None)


def save(store: Store, row: list[Any]) -> None:
    store.db.execute("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def add(store: Store, row: list[Any]) -> None:
    """Save a session unless a hook has got there first."""
    store.db.execute("INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def transcripts(store: Store) -> dict[str, str]:
    return dict(store.rows("SELECT id, transcript FROM sessions WHERE transcript != '' ORDER BY touched"))


def claim(store: Store, key: str, route: str, now: float) -> bool:
    """With the plugin and the settings both wired, each event comes twice. True for the route that got it first."""
    with store.write():
        held = store.value("SELECT route FROM claims WHERE key = ? AND abs(time - ?) < 20", (key, now))
        if held in (None, route):
            store.db.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, ?)", (key, route, now))
    return held in (None, route)


def ledger(store: Store, session_id: str) -> dict[str, Any] | None:
    data = store.value("SELECT data FROM ledgers WHERE session = ?", (session_id,))
    return loads(data) if data else None


def ledger_offsets(store: Store) -> dict[str, int]:
    return dict(store.rows("SELECT session, offset FROM ledgers"))


def ledger_offset(store: Store, session_id: str) -> int:
    return int(store.value("SELECT offset FROM ledgers WHERE session = ?", (session_id,)) or 0)


def ledgers_holding(store: Store, text: str) -> list[str]:
    """The sessions whose ledger has this text in it."""
    return [name for (name,) in store.rows("SELECT session FROM ledgers WHERE instr(data, ?)", (dumps(text)[1:-1],))]


def save_ledger(store: Store, session_id: str, data: dict[str, Any]) -> None:
    row = (session_id, data["offset"], data["mined"] != data["count"], dumps(data))
    store.db.execute("INSERT OR REPLACE INTO ledgers VALUES (?, ?, ?, ?)", row)


def with_unmined_words(store: Store) -> list[str]:
    return [name for (name,) in store.rows("SELECT session FROM ledgers WHERE unmined ORDER BY rowid")]


def working(store: Store, session_id: str) -> dict[str, Any] | None:
    data = store.value("SELECT data FROM working WHERE session = ?", (session_id,))
    return loads(data) if data else None


def all_working(store: Store) -> dict[str, dict[str, Any]]:
    """Most recently saved first."""
    return {name: loads(data) for name, data in store.rows("SELECT session, data FROM working ORDER BY rowid DESC")}


def save_working(store: Store, session_id: str, data: dict[str, Any], most_sessions: int) -> None:
    store.db.execute("INSERT OR REPLACE INTO working VALUES (?, ?, ?)", (session_id, data["saved"], dumps(data)))
    sql = "DELETE FROM working WHERE rowid IN (SELECT rowid FROM working ORDER BY rowid DESC LIMIT -1 OFFSET ?)"
    store.db.execute(sql, (max(1, most_sessions),))


def delete_working(store: Store, session_id: str) -> None:
    store.db.execute("DELETE FROM working WHERE session = ?", (session_id,))
