"""Finding the memories that are most like a given one, and linking it to them."""

from __future__ import annotations

from collections import Counter

from hippo.memories import Memory, links, memory_table
from hippo.store import Store
from hippo.text.terms import rarity

RELATED_FROM = 0.2  # the likeness from which two memories are linked
_LINKS = 3  # made for one memory
_PROBES = 6  # the rarest terms, by which candidates are found
_POSTINGS = 60  # the newest rows that are read for each term
_CANDIDATES = 6
_CACHED = 15_000


class Neighbours:
    """It keeps what it has read, so a pass over a whole store reads each term once. Later writes are not seen."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._postings: dict[str, list[int]] = {}
        self._weights: dict[str, float] = {}
        self._read: dict[int, tuple[Memory, float]] = {}

    def _weigh(self, terms: set[str]) -> float:
        for term in terms.difference(self._weights):
            self._weights[term] = rarity(term)
        return sum(map(self._weights.__getitem__, terms))

    def of(self, memory: Memory) -> list[tuple[Memory, float]]:
        """The nearest memories of any status, nearest first, each with the share of rare terms in common."""
        if len(self._read) > _CACHED or len(self._postings) > 3 * _CACHED:
            self._read.clear()
            self._postings.clear()
        terms = set(memory.terms.split()[:200])
        rows = self._candidate_rows(terms, own_row=memory.n if memory.scope == self._store.scope else 0)
        if unread := [row for row in rows if row not in self._read]:
            for other in memory_table.by_rows(self._store, unread):
                self._read[other.n] = other, self._weigh(set(other.terms.split()))
        weight = self._weigh(terms)
        found = []
        for other, other_weight in (self._read[row] for row in rows if row in self._read):
            shared = terms.intersection(other.terms.split())
            if len(shared) > 1 or len(terms) < 4:
                found.append((other, self._weigh(shared) / (weight * other_weight) ** 0.5))
        return sorted(found, key=lambda pair: -pair[1])

    def _candidate_rows(self, terms: set[str], own_row: int) -> list[int]:
        """The rows that hold most of the rarest terms."""
        for term in terms.difference(self._postings):
            self._postings[term] = memory_table.postings(self._store, term, _POSTINGS)
        postings = (self._postings[term] for term in sorted(terms))
        useful = [rows for rows in postings if rows and rows != [own_row]]
        votes: Counter[int] = Counter()
        for rows in sorted(useful, key=len)[:_PROBES]:
            votes.update(rows)
        del votes[own_row]
        return sorted(votes, key=votes.__getitem__, reverse=True)[:_CANDIDATES]


def link(store: Store, memory: Memory, near: list[tuple[Memory, float]]) -> None:
    related = [(other, likeness) for other, likeness in near if likeness >= RELATED_FROM and not other.retired]
    for other, likeness in related[:_LINKS]:
        links.add(store, memory.id, other.id, links.RELATED, round(likeness, 2))
