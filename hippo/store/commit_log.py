"""The project's commit messages in history.db, so that they can be searched."""

from __future__ import annotations

from hippo.model.history.commit_messages import LoggedCommit, searchable_text
from hippo.words.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hippo.store.history import History

TABLES = """
CREATE TABLE log(n INTEGER PRIMARY KEY, hash TEXT UNIQUE, time, author, subject, body);
CREATE VIRTUAL TABLE log_terms USING fts5(terms, tokenize=ascii);
CREATE VIRTUAL TABLE log_words USING fts5vocab(log_terms, row);
"""
HEADS = "log_heads"  # in `meta`: the commits whose history the log holds
_COLUMNS = "hash, time, author, subject, body"


def hashes(index: History) -> set[str]:
    return {name for (name,) in index.rows("SELECT hash FROM log")}


def change(index: History, added: Iterable[LoggedCommit], removed: Iterable[str], heads: str) -> None:
    run = index.db.execute
    run("BEGIN IMMEDIATE")
    for name in removed:
        run("DELETE FROM log_terms WHERE rowid = (SELECT n FROM log WHERE hash = ?)", (name,))
        run("DELETE FROM log WHERE hash = ?", (name,))
    for commit in added:
        row = (commit.hash, commit.time, commit.author, commit.subject, commit.body)
        n = run(f"INSERT INTO log({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", row).lastrowid
        run("INSERT INTO log_terms(rowid, terms) VALUES (?, ?)", (n, " ".join(terms(searchable_text(commit)))))
    run("INSERT OR REPLACE INTO meta VALUES (?, ?)", (HEADS, heads))
    run("INSERT OR REPLACE INTO meta SELECT 'log_size', count(*) FROM log")
    run("COMMIT")


def counts(index: History, wanted: Sequence[str]) -> dict[str, int]:
    """How many messages hold each term."""
    sql = "SELECT total(doc) FROM log_words WHERE term = ?"
    return {term: int(index.rows(sql, (term,))[0][0]) for term in wanted}


def matching(index: History, wanted: Sequence[str], since: float, until: float, limit: int) -> list[LoggedCommit]:
    """Those with any of the terms, best first by BM25."""
    query = " OR ".join(f'"{term}"' for term in wanted)
    sql = f"""SELECT {_COLUMNS} FROM log_terms(?) CROSS JOIN log ON log.n = log_terms.rowid
    WHERE time BETWEEN ? AND ? ORDER BY rank LIMIT ?"""
    return [LoggedCommit(*row) for row in index.rows(sql, (query, since, until, limit))]


def starting_with(index: History, start: str) -> list[LoggedCommit]:
    sql = f"SELECT {_COLUMNS} FROM log WHERE hash >= ?1 AND hash < ?1 || 'g' LIMIT 3"
    return [LoggedCommit(*row) for row in index.rows(sql, (start,))]
