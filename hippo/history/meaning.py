"""The `semantic` extra: finding turns by their vectors. With it off or absent, all of it does nothing."""

from __future__ import annotations

from hippo.history.history_db import History
from hippo.history.ranking import idf
from hippo.semantic import choice as models
from hippo.text.terms import terms

_MOST_COMPARED = 200_000  # turns, the last indexed; older ones are found by their words
_NEAREST = 100
_UNRELATED = 0.2
_DATE_WORD = 0.3


def _telling_words(index: History, query: str, dates: set[str]) -> dict[str, float]:
    """The query's words, each with its rarity in this history. A name that is in every turn says nothing."""
    words = {word: terms(word) for word in "".join(c if c.isalnum() else " " for c in query[:2000]).split()}
    counts = index.counts([term for found in words.values() for term in found])
    total = index.meta.get("turns", 0)
    return {
        word: max(idf(counts.get(term, 0), total) for term in found) * (_DATE_WORD if word.lower() in dates else 1)
        for word, found in words.items()
        if found
    }


def closeness(
    index: History, query: str, dates: set[str], rows: list[int], within: list[int] | None
) -> tuple[dict[int, float], dict[int, float]]:
    """For these turns and the nearest of all: the cosine, and by how many standard deviations it is above the mean."""
    from array import array

    from hippo.history import vectors

    if not (maker := models.for_history()) or index.meta.get(vectors.TURNS) != maker.NAME:
        return {}, {}
    wanted = maker.embed_weighted(_telling_words(index, query, dates))
    numbers = array("q")
    cosines = []
    for some, data in vectors.blocks(index, within):
        numbers.frombytes(some)
        cosines += maker.cosines(wanted, data)
        if len(numbers) > _MOST_COMPARED:
            break
    mean = sum(cosines) / max(1, len(cosines))
    # A handful of turns says little about the spread, so the usual one is mixed in.
    deviation = ((sum([(cosine - mean) ** 2 for cosine in cosines]) + 10 * 0.1**2) / (len(cosines) + 10)) ** 0.5
    by_row = dict(zip(numbers, cosines))
    bar = max(_UNRELATED, min(sorted(cosines)[-_NEAREST:], default=0.0))
    nearest = [row for row, cosine in by_row.items() if cosine >= bar][: 2 * _NEAREST]
    found = {row: by_row[row] for row in [*rows, *nearest] if row in by_row}
    return found, {row: (cosine - mean) / deviation for row, cosine in found.items()}
