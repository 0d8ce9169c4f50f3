"""The commands that the guard has refused: each at most once a session."""

from __future__ import annotations

from hippo.runtime.lean import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.database import Store


def key_of(command: str) -> str:
    """For a masked command. The space around it makes no difference."""
    return digest(command[:1500].strip())


def add(store: Store, session: str, command: str, lesson: str) -> bool:
    """False if this session has been refused this command before."""
    sql = "INSERT OR IGNORE INTO refusals(session, command, lesson) VALUES (?, ?, ?)"
    return store.db.execute(sql, (session, key_of(command), lesson)).rowcount == 1


def standing(store: Store, session: str) -> dict[str, str]:
    """The lesson behind each refused command that has not been seen to work, by the command's key."""
    return dict(store.rows("SELECT command, lesson FROM refusals WHERE session = ? AND NOT worked", (session,)))


def note_worked(store: Store, session: str, command: str) -> None:
    store.db.execute("UPDATE refusals SET worked = 1 WHERE session = ? AND command = ?", (session, key_of(command)))


def totals(store: Store) -> dict[str, int]:
    refused, worked = store.rows("SELECT count(*), total(worked) FROM refusals")[0]
    return {"refused": refused, "worked_anyway": int(worked)}
