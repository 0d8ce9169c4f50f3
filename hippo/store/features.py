"""What this Python's SQLite can do."""

from __future__ import annotations

from hippo.runtime.lean import sqlite


def has_full_text_search() -> bool:
    db = sqlite.connect(":memory:")
    try:
        db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    except sqlite.OperationalError:
        return False
    finally:
        db.close()
    return True
