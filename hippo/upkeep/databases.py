"""Keeping a database sound and bounded: checks, pruning, erasing for good, copying, and merging a copy back."""

from __future__ import annotations

import os

from hippo.base import limits
from hippo.base.lean import dumps, loads, sqlite
from hippo.fixes import failures
from hippo.journal import journal_table, retired
from hippo.memories import memory_table, purges
from hippo.sessions import ledger_table
from hippo.store import Store, events, sessions_database
from hippo.store.copies import write_copy
from hippo.store.damage import is_damage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.memories import Memory


def _utilities(store: Store) -> Any:
    """sqlite-utils on the store's connection. Its 3.x series commits by itself, so it runs outside `store.write()`.

    The import is late because a hook that meets a damaged store comes to this module too.
    """
    from sqlite_utils import Database

    return Database(store.db, recursive_triggers=False, execute_plugins=False)


def index_is_sound(store: Store) -> bool:
    try:
        with store.write():
            store.db.execute("INSERT INTO memory_terms(memory_terms, rank) VALUES ('integrity-check', 1)")
    except sqlite.DatabaseError as error:
        if not is_damage(error):
            raise
        return False
    return True


def rebuild_index(store: Store) -> None:
    _utilities(store)["memory_terms"].rebuild_fts()


def merge_index(store: Store) -> None:
    """One segment answers a term with one lookup."""
    _utilities(store)["memory_terms"].optimize()
    store.set("merged_at", memory_table.last_row(store))


def prune(store: Store, now: float) -> None:
    """Hold events, failures and session state to their limits."""
    with store.write():
        run = store.db.execute
        run("DELETE FROM events WHERE n <= (SELECT max(n) FROM events) - ?", (limits.EVENTS,))
        events.drop_texts(store, keep=limits.INJECTED_TEXTS)
        run("DELETE FROM claims WHERE abs(time - ?) > 60", (now,))
        oldest = "SELECT fingerprint FROM failures ORDER BY last DESC LIMIT -1 OFFSET ?"
        run(f"DELETE FROM failures WHERE fingerprint IN ({oldest})", (limits.FAILURES,))
        for (name,) in store.rows(
            "SELECT id FROM sessions ORDER BY touched DESC LIMIT -1 OFFSET ?", (limits.SESSIONS,)
        ):
            _delete_session(store, name)


def _delete_session(store: Store, session_id: str) -> None:
    store.db.execute("DELETE FROM sessions WHERE id = ?", (session_id,))
    store.db.execute("DELETE FROM contexts WHERE session = ?", (session_id,))
    store.db.execute("DELETE FROM working WHERE session = ?", (session_id,))
    store.db.execute("DELETE FROM ledgers WHERE session = ?1 OR instr(session, ?1 || '/') = 1", (session_id,))


def erase_copies(store: Store, forks: list[str], forgotten: list[str]) -> None:
    """Erase what forks hold of forgotten sessions. Their ledgers and entries are made again, without the copies."""
    from hippo.sessions.ledger import blank_copy

    with store.write():
        inherited = {text for name in forgotten for text in purges.texts_in(ledger_table.working(store, name))}
        for name in forks:
            journal_table.delete(store, name)
            if stored := ledger_table.ledger(store, name):
                blank = blank_copy(stored)
                blank["reread"] = True
                ledger_table.save_ledger(store, name, blank)
            if working := ledger_table.working(store, name):
                own = purges.with_texts_changed(working, lambda text: purges.PURGED if text in inherited else text)
                store.db.execute("UPDATE working SET data = ? WHERE session = ?", (dumps(own), name))


def erase_sessions(store: Store, session_ids: list[str], keep_quotes: bool = False) -> None:
    """Erase what the database holds of these sessions' words. Memories that were learned from them stay."""
    with store.write():
        events.drop_texts(store)
        for name in session_ids:
            failures.forget_session(store, name)
            _delete_session(store, name)
            journal_table.delete(store, name)
            if not keep_quotes:
                store.db.execute("DELETE FROM quotes WHERE session = ?", (name,))
            store.db.execute("DELETE FROM events WHERE session = ? AND memory = ''", (name,))
    scrub(store)


def erase_memory(store: Store, purged: Memory, now: float = 0.0) -> None:
    """Erase a memory, and its words from the working state that may quote it."""
    quoted = dumps(purged.text)[1:-1]
    with store.write():
        if memory := memory_table.get(store, purged.id):
            memory_table.delete(store, memory)
        events.drop_texts(store)
        store.db.execute("DELETE FROM events WHERE memory = ?1 OR instr(detail, ?2)", (purged.id, quoted))
        store.refresh()
        store.set("purged", " ".join([*store.meta.get("purged", "").split()[-1000:], purged.id]))
        purges.note(store, purged.text, now)
        store.db.execute("DELETE FROM failures WHERE lesson = ?", (purged.id,))
        store.db.execute("DELETE FROM mirrors WHERE instr(path, ?)", (f"/{purged.id}.md",))
        if len(purged.text) >= purges.SHORTEST:
            _erase_quotations(store, purged.text)
            retired.erase_text(store, purged.text)
    rebuild_index(store)  # a deleted term lingers in the index until its segment is rewritten
    scrub(store)


def _erase_quotations(store: Store, text: str) -> None:
    def blank(quoting: str) -> str:
        return quoting.replace(text, purges.PURGED)

    for name in ledger_table.ledgers_holding(store, text):
        ledger = purges.with_texts_changed(ledger_table.ledger(store, name), blank)
        ledger["erased"].append(purges.trace_of(text))
        ledger_table.save_ledger(store, name, ledger)
    for name, data in store.rows("SELECT session, data FROM working WHERE instr(data, ?)", (dumps(text)[1:-1],)):
        blanked = dumps(purges.with_texts_changed(loads(data), blank))
        store.db.execute("UPDATE working SET data = ? WHERE session = ?", (blanked, name))


def scrub(store: Store) -> None:
    """Deleted bytes stay in free pages and in the write-ahead log until both are rewritten."""
    for schema in store.schemas():
        store.db.execute(f"VACUUM {schema}")
    store.rows("PRAGMA wal_checkpoint(TRUNCATE)")


def copy_to(store: Store, path: str) -> None:
    """A copy of the store in one file."""
    write_copy(path, lambda copy: sessions_database.copy_whole(store, copy))


def merge_records(store: Store, backup: Store) -> None:
    """Add a backup's links, sessions, failures, events and counters, where the store has none of its own."""
    with store.write():
        # Not sqlite-utils' insert_all: 4.4 asks a WITHOUT ROWID table for the rowid of a lone row that it ignored.
        for table in (
            "links",
            "sessions",
            "contexts",
            "working",
            "ledgers",
            "failures",
            "reflected",
            "quotes",
            "caught_up",
        ):
            if rows := backup.rows(f"SELECT * FROM {table}"):
                store.db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        first_row, first_time = store.rows("SELECT coalesce(min(n), 1), coalesce(min(time), 1e18) FROM events")[0]
        earlier = backup.rows("SELECT * FROM events WHERE time < ? ORDER BY n DESC", (first_time,))
        for back, row in enumerate(earlier, 1):
            store.db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", (first_row - back, *row[1:]))
        store.refresh()
        for key, value in backup.meta.items():
            if key == "day" or (key not in store.meta and key.startswith(("learned:", "purged"))):
                store.set(key, max(value, store.day) if key == "day" else value)


def set_aside_in(folder: str) -> list[str]:
    """The files of the damaged databases that were set aside here."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in sorted(names) if ".db.damaged-" in name]
