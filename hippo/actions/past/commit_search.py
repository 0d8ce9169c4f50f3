"""Finding the commit messages that answer a question. Standard library only."""

from __future__ import annotations

from hippo.model.history import ranking
from hippo.model.history.commit_messages import SHORT_HASH, searchable_text
from hippo.model.language.grammar import Wording
from hippo.store import commit_log
from hippo.words.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.history.commit_messages import LoggedCommit
    from hippo.store.history import History

_MOST_WORDS = 32
_CANDIDATES = 40
_BESIDE_THE_BEST = 0.8  # the share of the best message's coverage that another must have


def search(index: History, query: str, since: float, until: float, limit: int) -> list[LoggedCommit]:
    """The commits that the query names by hash, then those whose message holds at least half of it."""
    if not index.meta.get("log_size"):
        return []
    wanted = list(dict.fromkeys(terms(Wording(query).content) or terms(query)))[:_MOST_WORDS]
    named = [
        commit
        for word in query.lower().split()[:_MOST_WORDS]
        if len(name := word.strip("`'\"()?.,:")) >= SHORT_HASH
        for commit in commit_log.starting_with(index, name)
        if since <= commit.time <= until
    ]
    found = {commit.hash: commit for commit in named + _by_words(index, wanted, since, until)}
    return list(found.values())[:limit]


def _by_words(index: History, wanted: list[str], since: float, until: float) -> list[LoggedCommit]:
    counts = commit_log.counts(index, wanted)
    held = [term for term in wanted if counts[term]]
    if not held:
        return []
    # A word that no message has may be the asker's own, so it counts only as much as the rarest that one has.
    rarest = min(counts[term] for term in held)
    weights = {term: ranking.idf(counts[term] or rarest, index.meta["log_size"]) for term in wanted}
    candidates = commit_log.matching(index, held, since, until, _CANDIDATES)
    coverage = {}
    for commit in candidates:
        matched = sorted(weights.keys() & terms(searchable_text(commit)))
        if len(matched) >= min(2, len(wanted)):
            coverage[commit.hash] = sum(weights[term] for term in matched) / sum(weights.values())
    bar = max(ranking.STRONG - 0.01, _BESIDE_THE_BEST * max(coverage.values(), default=0.0))
    chosen = [commit for commit in candidates if coverage.get(commit.hash, 0.0) >= bar]
    return sorted(chosen, key=lambda commit: (-round(coverage[commit.hash], 2), not commit.body))
