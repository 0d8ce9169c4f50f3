"""The calls that were refused, for a learned fix or for a rule. Each is kept as a digest, with none of its words."""

from __future__ import annotations

from hippo.base.lean import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory
    from hippo.store import Store


def key_of(command: str) -> str:
    """For a masked command. The space around it makes no difference."""
    return digest(command[:1500].strip())


def add(store: Store, session: str, key: str, memory: Memory, now: float, of_rule: bool) -> bool:
    """False if this session has been refused the call with this key before."""
    sql = "INSERT OR IGNORE INTO refusals(session, command, lesson, of_rule, time) VALUES (?, ?, ?, ?, ?)"
    store.note_change("refusals", session, key)
    return store.db.execute(sql, (session, key, memory.id, of_rule, now)).rowcount == 1


def for_rule(store: Store, rule_id: str) -> list[tuple[str, float]]:
    """The session and the time of each, newest first."""
    return store.rows("SELECT session, time FROM refusals WHERE of_rule AND lesson = ? ORDER BY time DESC", (rule_id,))


def standing(store: Store, session: str) -> dict[str, str]:
    """The lesson behind each refused command that has not been seen to work, by the command's key."""
    return dict(
        store.rows("SELECT command, lesson FROM refusals WHERE session = ? AND NOT (worked OR of_rule)", (session,))
    )


def note_worked(store: Store, session: str, command: str) -> None:
    store.db.execute("UPDATE refusals SET worked = 1 WHERE session = ? AND command = ?", (session, key_of(command)))


def totals(store: Store) -> dict[str, int]:
    refused, worked = store.rows("SELECT count(*), total(worked) FROM refusals WHERE NOT of_rule")[0]
    return {"refused": refused, "worked_anyway": int(worked)}
