"""The event log: what was stored, refused, recalled, injected, withheld, judged, failed and slept, and why.

An event names memories by id. An injection also keeps its text for a while. That may quote anything, so every purge
erases all of it.
"""

from __future__ import annotations

from hippo.base.lean import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    from typing_extensions import Unpack

    from hippo.store import Store

    class Detail(TypedDict, total=False):
        why: str  # a phrase for the log
        hook: str  # of an injection, with its length and the memories in it
        characters: int
        ids: list[str]
        marks: list[str]  # of those memories as they were worded then
        text: str  # as it was sent
        agent: str  # the subagent that was told
        fingerprint: str  # of a failure
        source: str  # of a draft that was refused

    class Event(Detail):
        time: float
        kind: str
        session: str
        memory: str


def add(store: Store, time: float, kind: str, session: str = "", memory: str = "", **detail: Unpack[Detail]) -> None:
    store.db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", (time, kind, session, memory, dumps(detail)))
    if kind in ("stored", "recalled", "judged"):  # these name memories, and quote no conversation
        store.note_change("events", time, kind, memory)


def latest(store: Store, limit: int = 50, kind: str = "", session: str = "", memory: str = "") -> list[Event]:
    """Newest first, with the detail's fields beside time, kind, session and memory. An empty filter means any."""
    rows = store.rows(
        "SELECT time, kind, session, memory, detail FROM events WHERE ?1 IN ('', kind) AND ?2 IN ('', session) "
        "AND (?3 IN ('', memory) OR instr(detail, '\"' || ?3 || '\"')) ORDER BY n DESC LIMIT ?4",
        (kind, session, memory, limit),
    )
    found: list[Any] = [
        {"time": time, "kind": kind, "session": session, "memory": memory, **loads(detail)}
        for time, kind, session, memory, detail in rows
    ]
    return found


def last_row(store: Store) -> int:
    """Grows whenever anything worth a backup has happened."""
    return int(store.value("SELECT coalesce(max(n), 0) FROM events WHERE kind != 'slept'"))


def injections(store: Store, sessions: int) -> list[tuple[str, str, str, int]]:
    """(session, hook, why, characters) of each injection into the sessions that most recently had a prompt."""
    rows = store.rows(
        "SELECT session, detail FROM events WHERE kind = 'injected' AND session IN "
        "(SELECT id FROM sessions WHERE prompts ORDER BY touched DESC LIMIT ?)",
        (sessions,),
    )
    details = ((session, loads(detail)) for session, detail in rows)
    return [(session, d.get("hook", ""), d.get("why", ""), int(d.get("characters", 0))) for session, d in details]


def drop_texts(store: Store, keep: int = 0) -> None:
    """Take the text out of all injections but the latest."""
    sql = """SELECT n, detail FROM events WHERE kind = 'injected' AND instr(detail, '"text":') ORDER BY n DESC"""
    for n, stored in store.rows(sql)[keep:]:
        detail = {name: value for name, value in loads(stored).items() if name != "text"}
        store.db.execute("UPDATE events SET detail = ? WHERE n = ?", (dumps(detail), n))


def has_failure(store: Store, time: float, fingerprint: str) -> bool:
    sql = "SELECT 1 FROM events WHERE kind = 'failed' AND time = ? AND instr(detail, ?)"
    return bool(store.value(sql, (time, fingerprint)))
