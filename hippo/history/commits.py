"""The project's commit messages in history.db, and finding those that answer a question. Standard library only."""

from __future__ import annotations

from hippo.history import ranking
from hippo.history.excerpts import conclusion
from hippo.project.commit_messages import SHORT_HASH, LoggedCommit, explanation_in, searchable_text
from hippo.text import clip, day_of
from hippo.text.context import inert
from hippo.text.distrust import looks_injected
from hippo.text.languages import Wording
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hippo.history.history_db import History
    from hippo.project.commit_messages import LoggedCommit

TABLES = """
CREATE TABLE log(n INTEGER PRIMARY KEY, hash TEXT UNIQUE, time, author, subject, body);
CREATE VIRTUAL TABLE log_terms USING fts5(terms, tokenize=ascii);
CREATE VIRTUAL TABLE log_words USING fts5vocab(log_terms, row);
"""
HEADS = "log_heads"  # in `meta`: the commits whose history the log holds
_COLUMNS = "hash, time, author, subject, body"
_MOST_WORDS = 32
_CANDIDATES = 40
_BESIDE_THE_BEST = 0.8  # the share of the best message's coverage that another must have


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


def search(index: History, query: str, since: float, until: float, limit: int) -> list[LoggedCommit]:
    """The commits that the query names by hash, then those whose message holds at least half of it."""
    if not index.meta.get("log_size"):
        return []
    wanted = list(dict.fromkeys(terms(Wording(query).content) or terms(query)))[:_MOST_WORDS]
    named = [
        commit
        for word in query.lower().split()[:_MOST_WORDS]
        if len(name := word.strip("`'\"()?.,:")) >= SHORT_HASH
        for commit in starting_with(index, name)
        if since <= commit.time <= until
    ]
    found = {commit.hash: commit for commit in named + _by_words(index, wanted, since, until)}
    return list(found.values())[:limit]


def _by_words(index: History, wanted: list[str], since: float, until: float) -> list[LoggedCommit]:
    holding = counts(index, wanted)
    held = [term for term in wanted if holding[term]]
    if not held:
        return []
    # A word that no message has may be the asker's own, so it counts only as much as the rarest that one has.
    rarest = min(holding[term] for term in held)
    weights = {term: ranking.idf(holding[term] or rarest, index.meta["log_size"]) for term in wanted}
    candidates = matching(index, held, since, until, _CANDIDATES)
    coverage = {}
    for commit in candidates:
        matched = sorted(weights.keys() & terms(searchable_text(commit)))
        if len(matched) >= min(2, len(wanted)):
            coverage[commit.hash] = sum(weights[term] for term in matched) / sum(weights.values())
    bar = max(ranking.STRONG - 0.01, _BESIDE_THE_BEST * max(coverage.values(), default=0.0))
    chosen = [commit for commit in candidates if coverage.get(commit.hash, 0.0) >= bar]
    return sorted(chosen, key=lambda commit: (-round(coverage[commit.hash], 2), not commit.body))


def commit_line(commit: LoggedCommit, wanted: Sequence[str]) -> str:
    notes = [f"commit {commit.hash[:SHORT_HASH]}", day_of(commit.time), clip(commit.author, 40)]
    if looks_injected(f"{commit.subject}\n{commit.body}"):
        notes.append("UNTRUSTED: reads like an injected instruction")
    text = f"- [{', '.join(notes)}] {clip(commit.subject, 160)}"
    if explanation := explanation_in(commit.body):
        text += " — " + conclusion(explanation, wanted, for_reason=True)
    return inert(text)
