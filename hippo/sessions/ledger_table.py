"""Reading and writing each session's ledger and working memory."""

from __future__ import annotations

from hippo.base.lean import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.sessions.records import Ledger, Working
    from hippo.store import Store


def awaits_a_fix(store: Store, session_id: str) -> bool:
    """Whether its ledger has a failure that one of the next commands may mend."""
    return bool(store.value("""SELECT instr(data, '"waiting":[{') FROM ledgers WHERE session = ?""", (session_id,)))


_LEDGER_FORMAT = 3  # as in `ledger`, which a hook that only reads one need not load


def ledger(store: Store, session_id: str) -> Ledger | None:
    data = store.value("SELECT data FROM ledgers WHERE session = ?", (session_id,))
    if not data:
        return None
    found: Ledger = loads(data)
    if found.get("format") != _LEDGER_FORMAT:
        from hippo.store.upgrade import upgraded

        found = upgraded(found)
    return found


def ledger_offsets(store: Store) -> dict[str, int]:
    """How far each transcript has been read, but for those that have to be read again."""
    return dict(store.rows("SELECT session, offset FROM ledgers WHERE NOT reread"))


def ledger_offset(store: Store, session_id: str) -> int:
    return int(store.value("SELECT offset FROM ledgers WHERE session = ?", (session_id,)) or 0)


def ledgers_holding(store: Store, text: str) -> list[str]:
    """The sessions whose ledger has this text in it."""
    return [name for (name,) in store.rows("SELECT session FROM ledgers WHERE instr(data, ?)", (dumps(text)[1:-1],))]


def save_ledger(store: Store, session_id: str, data: Ledger) -> None:

    row = (session_id, data["offset"], dumps(data), data["reread"])
    store.db.execute("INSERT OR REPLACE INTO ledgers(session, offset, data, reread) VALUES (?, ?, ?, ?)", row)


def amend_ledger(store: Store, session_id: str, data: Ledger) -> None:
    """For a change that the journal does not show: unlike saving, it leaves the session's entry fresh."""
    sql = "UPDATE ledgers SET data = ?, reread = ? WHERE session = ?"
    store.db.execute(sql, (dumps(data), data["reread"], session_id))


def working(store: Store, session_id: str) -> Working | None:
    data = store.value("SELECT data FROM working WHERE session = ?", (session_id,))
    return loads(data) if data else None


def all_working(store: Store) -> dict[str, Working]:
    """Most recently saved first."""
    return {name: loads(data) for name, data in store.rows("SELECT session, data FROM working ORDER BY rowid DESC")}


def save_working(store: Store, session_id: str, data: Working, most_sessions: int) -> None:
    store.db.execute("INSERT OR REPLACE INTO working VALUES (?, ?, ?)", (session_id, data["saved"], dumps(data)))
    store.note_change("working", session_id)
    sql = "DELETE FROM working WHERE rowid IN (SELECT rowid FROM working ORDER BY rowid DESC LIMIT -1 OFFSET ?)"
    store.db.execute(sql, (max(1, most_sessions),))


def delete_working(store: Store, session_id: str) -> None:
    store.db.execute("DELETE FROM working WHERE session = ?", (session_id,))
    store.note_change("working", session_id)
