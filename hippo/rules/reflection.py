"""Which of the user's messages have been read, and what was on each page that `reflect` handed out."""

from __future__ import annotations

from typing import NamedTuple

from hippo.base.lean import dumps, loads
from hippo.history.history_db import History
from hippo.history.rows import Row
from hippo.store import Store

_MOST_PAGES = 2_000


class SavedPage(NamedTuple):
    keys: list[int]
    earlier: list[str]  # the pages that the reader had passed to reach this one


def read_keys(store: Store) -> set[int]:
    return {key for (key,) in store.rows("SELECT key FROM reflected")}


def mark_read(store: Store, keys: list[int]) -> None:
    store.db.executemany("INSERT OR IGNORE INTO reflected VALUES (?)", [(key,) for key in keys])
    for key in keys:
        store.note_change("reflected", key)


def page(store: Store, page_id: str) -> SavedPage | None:
    rows = store.rows("SELECT keys, earlier FROM pages WHERE id = ?", (page_id,))
    return SavedPage(loads(rows[0][0]), loads(rows[0][1])) if rows else None


def save_page(store: Store, page_id: str, saved: SavedPage) -> None:
    row = (page_id, dumps(saved.keys), dumps(saved.earlier))
    store.db.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", row)
    store.db.execute("DELETE FROM pages WHERE rowid <= (SELECT max(rowid) FROM pages) - ?", (_MOST_PAGES,))


def users_messages(index: History) -> list[Row]:
    return [row for transcript, _ in index.main_transcripts() for row in index.persons_messages(transcript)]


def session_count(index: History) -> int:
    return int(index.rows("SELECT count(DISTINCT session) FROM transcripts WHERE turns")[0][0])
