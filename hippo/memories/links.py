"""Links between memories. `a` supersedes or summarises `b`; the other relations have no direction."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store import Store

RELATED, SUPERSEDES, SUMMARISES, CONFLICTS, BRIDGE = "related", "supersedes", "summarises", "conflicts", "bridge"
DECLINED = "declined"  # a bridge or a conflict that a person rejected, kept so that it is not proposed again


def add(store: Store, a: str, b: str, relation: str, weight: float = 1.0) -> None:
    if relation not in (SUPERSEDES, SUMMARISES):
        a, b = sorted((a, b))
    store.db.execute("INSERT OR REPLACE INTO links VALUES (?, ?, ?, ?)", (a, b, relation, weight))
    if relation in (BRIDGE, DECLINED):  # the others follow from the memories
        store.note_change("links", a, b)


def remove(store: Store, a: str, b: str, relation: str) -> None:
    store.db.execute("DELETE FROM links WHERE a IN (?1, ?2) AND b IN (?1, ?2) AND relation = ?3", (a, b, relation))


def has(store: Store, a: str, b: str, relation: str) -> bool:
    sql = "SELECT 1 FROM links WHERE a IN (?1, ?2) AND b IN (?1, ?2) AND relation = ?3"
    return bool(store.value(sql, (a, b, relation)))


def around(store: Store, memory_id: str) -> list[tuple[str, str, float]]:
    """(the other memory's id, relation, weight) of each link of a memory."""
    sql = "SELECT CASE a WHEN ?1 THEN b ELSE a END, relation, weight FROM links WHERE a = ?1 OR b = ?1"
    return store.rows(sql, (memory_id,))


def between_live(store: Store, relation: str) -> list[tuple[str, str, float]]:
    """(a, b, weight) of each link of this relation whose two memories are live."""
    return store.rows(
        "SELECT a, b, weight FROM links JOIN memories x ON x.id = a JOIN memories y ON y.id = b "
        "WHERE relation = ? AND x.status = 'live' AND y.status = 'live' ORDER BY weight DESC, a, b",
        (relation,),
    )


def pairs(store: Store) -> set[tuple[str, str]]:
    """Each two ids that have a link of any relation, the smaller first."""
    return set(store.rows("SELECT min(a, b), max(a, b) FROM links"))


def conflicting_pairs(store: Store) -> set[tuple[str, str]]:
    return set(store.rows("SELECT a, b FROM links INDEXED BY conflicts WHERE relation = 'conflicts'"))
