"""Surprise: how much of a new text is not already in the store. It gates automatic writes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import log2

from hippo.model.memories import hypervectors as vectors

PREDICTABLE = 0.45
_VOCABULARY = 4096  # so a term that was never seen costs about 12 bits


def novelty(terms: Sequence[str], known: Sequence[Sequence[str]]) -> float:
    """From 0, for a text whose vector is that of a known one, to 1."""
    if not known:
        return 1.0
    vector = vectors.encode(terms)
    return min(1.0, 1 - max(vectors.similarity(vector, vectors.encode(other)) for other in known))


def prediction_error(terms: Sequence[str], known: Sequence[Sequence[str]]) -> float:
    """The bits that a term costs under a bigram model of the known texts, as a share of what an unseen one costs."""
    singles = Counter(term for text in known for term in ("", *text))
    pairs = Counter(pair for text in known for pair in zip(("", *text), text))
    total = max(1, sum(singles.values()))
    bits = 0.0
    for before, term in zip(("", *terms), terms):
        chance = 0.7 * pairs[before, term] / max(1, singles[before]) + 0.2 * singles[term] / total + 0.1 / _VOCABULARY
        bits += min(1.0, log2(chance) / -log2(_VOCABULARY))
    return bits / len(terms) if terms else 1.0


def surprise(terms: Sequence[str], known: Sequence[Sequence[str]]) -> float:
    return (novelty(terms, known) + prediction_error(terms, known)) / 2
