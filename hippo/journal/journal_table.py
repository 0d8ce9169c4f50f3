"""Reading and writing the journal's entries. Every list is newest first."""

from __future__ import annotations

from hippo.base.lean import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.journal.records import Entry
    from hippo.memories.purges import Erased
    from hippo.store import Store

_PURGED = "purged:words"  # a row of `meta`
_LATEST_OF_A_TERM = 50  # entries; a term that more have says little
_SCRIPTED = dumps({"scripted": True})[1:-1]
_INDEXES = ("journal_terms", "journal_files")


def _current(entry: Any) -> Any:
    """An entry of format 2 is made again if its ledger or transcript is still there. Until then it is read as it is."""
    if "passes" not in entry:
        entry |= {"scripted": False, "title": "", "answers": "", "days": []}
        entry["passes"] = dict.fromkeys(entry.pop("passed"), entry["end"])
        for name in ("open", "closed"):
            traced = [item for item in entry[name] if item["kind"] in ("task", "check", "interrupted")]
            entry[name] = [{"time": entry["end"], **item} for item in traced]
    return entry


def _select(store: Store, condition: str, *given: object, limit: int = -1) -> list[Entry]:
    sql = f"SELECT data FROM journal WHERE {condition} ORDER BY end DESC, n DESC LIMIT {limit:d}"
    return [_current(loads(data)) for (data,) in store.rows(sql, given)]


def get(store: Store, session: str) -> Entry | None:
    return next(iter(_select(store, "session = ?", session)), None)


def latest(store: Store, limit: int) -> list[Entry]:
    return _select(store, "1", limit=limit)


def on_branch(store: Store, branch: str, limit: int) -> list[Entry]:
    """People's sessions."""
    return _select(store, "branch = ? AND NOT instr(data, ?)", branch, _SCRIPTED, limit=limit)


def latest_of_people(store: Store, limit: int) -> list[Entry]:
    return _select(store, "NOT instr(data, ?)", _SCRIPTED, limit=limit)


def branches(store: Store) -> list[str]:
    return [name for (name,) in store.rows("SELECT DISTINCT branch FROM journal WHERE branch != ''")]


def unfinished(store: Store, limit: int) -> list[Entry]:
    return _select(store, "open", limit=limit)


def matching(
    store: Store, since: float = 0.0, until: float = 0.0, branch: str = "", path: str = "", only_open: bool = False
) -> list[Entry]:
    """`path` is a file or a folder from the root of the checkout, or the end of a file's path."""
    conditions = ["end >= ?1", "(NOT ?2 OR start <= ?2)", "?3 IN ('', branch)"]
    touched = "path = ?4 OR instr(path, ?4 || '/') = 1 OR substr(path, -length(?4) - 1) = '/' || ?4"
    conditions.append(f"(?4 = '' OR n IN (SELECT entry FROM journal_files WHERE {touched}))")
    if only_open:
        conditions.append("open")
    found = _select(store, " AND ".join(conditions), since, until, branch, path)
    if since or until:  # a long session may have rested in that time
        last = until or float("inf")
        found = [e for e in found if not e["days"] or any(d["end"] >= since and d["start"] <= last for d in e["days"])]
    return [entry for entry in found if entry["open"] or not only_open]


def most_alike(store: Store, wanted: dict[str, float], limit: int) -> list[tuple[int, float]]:
    """The numbers of the entries that share most of these weighted terms, with their likeness."""
    scores: dict[int, float] = {}
    sql = f"SELECT entry, weight FROM journal_terms WHERE term = ? ORDER BY entry DESC LIMIT {_LATEST_OF_A_TERM}"
    for term, weight in wanted.items():
        for number, held in store.rows(sql, (term,)):
            scores[number] = scores.get(number, 0.0) + weight * held
    return sorted(scores.items(), key=lambda item: -item[1])[:limit]


def weights(store: Store, session: str) -> dict[str, float]:
    sql = "SELECT term, weight FROM journal_terms WHERE entry = (SELECT n FROM journal WHERE session = ?)"
    return dict(store.rows(sql, (session,)))


def by_number(store: Store, number: int) -> Entry:
    return _select(store, "n = ?", number)[0]


def last_number(store: Store) -> int:
    """It grows whenever an entry is made, or made again."""
    return int(store.value("SELECT max(n) FROM journal") or 0)


def save(store: Store, entry: Entry, weights: dict[str, float]) -> None:
    """Add or replace an entry, with the weights of its terms. Call it in a transaction."""
    delete(store, entry["session"])
    row = [entry[name] for name in ("session", "start", "end", "branch", "first_turn")]
    sql = "INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
    n = store.db.execute(sql, (*row, len(entry["open"]), dumps(entry))).lastrowid
    add = store.db.executemany
    add("INSERT INTO journal_terms VALUES (?, ?, ?)", [(term, n, weight) for term, weight in weights.items()])
    add("INSERT OR IGNORE INTO journal_files VALUES (?, ?)", [(n, path) for path in entry["files"]])


def save_settled(store: Store, entry: Entry) -> None:
    """Save an entry of which only the fields on what came later have changed."""
    sql = "UPDATE journal SET open = ?, data = ? WHERE session = ?"
    store.db.execute(sql, (len(entry["open"]), dumps(entry), entry["session"]))


def delete(store: Store, session: str) -> None:
    n = store.value("SELECT n FROM journal WHERE session = ?", (session,))
    if n is not None:
        store.db.execute("DELETE FROM journal WHERE n = ?", (n,))
        for table in _INDEXES:
            store.db.execute(f"DELETE FROM {table} WHERE entry = ?", (n,))


def stale_sessions(store: Store) -> list[str]:
    """Those whose ledger or working memory is newer than their entry."""
    return list(dict.fromkeys(name.partition("/")[0] for (name,) in store.rows("SELECT name FROM journal_stale")))


def mark_fresh(store: Store, session: str) -> None:
    """The entry is now the ledger's, so it has to be compared with the archive again."""
    store.db.execute("DELETE FROM journal_stale WHERE name = ?1 OR name BETWEEN ?1 || '/' AND ?1 || '0'", (session,))
    store.db.execute("DELETE FROM journal_sources WHERE session = ?", (session,))


def subagent_ledgers(store: Store, session: str) -> list[str]:
    sql = "SELECT session FROM ledgers WHERE session > ?1 || '/' AND session < ?1 || '0' ORDER BY session"
    return [name for (name,) in store.rows(sql, (session,))]


def sources(store: Store) -> dict[str, str]:
    return dict(store.rows("SELECT session, digest FROM journal_sources"))


def note_source(store: Store, session: str, digest: str) -> None:
    store.db.execute("INSERT OR REPLACE INTO journal_sources VALUES (?, ?)", (session, digest))


def retired_texts(store: Store, limit: int) -> list[str]:
    """The texts of the latest rejected and superseded memories, but for those that a live memory states again."""
    sql = """SELECT text FROM memories m WHERE status IN ('rejected', 'superseded')
    AND NOT EXISTS (SELECT 1 FROM memories live WHERE live.key = m.key AND live.status = 'live')
    ORDER BY n DESC LIMIT ?"""
    return [text for (text,) in store.rows(sql, (limit,))]


def purged_words(store: Store) -> list[Erased]:
    traces: list[Erased] = loads(store.value("SELECT value FROM meta WHERE key = ?", (_PURGED,)) or "[]")
    return traces
