"""Hypervectors: 10,000 bits in a Python integer. Binding is XOR, bundling is majority and order is rotation."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import shake_128

BITS = 10_000
_ALL = (1 << BITS) - 1
_LONGEST = 400  # terms; a bundle of more keeps too little of each to tell anything


@lru_cache(maxsize=4096)
def atom(name: str) -> int:
    """The vector of a symbol: the same on every machine, and unlike that of any other."""
    return int.from_bytes(shake_128(name.encode("utf-8", "replace")).digest(BITS // 8), "big")


def bind(one: int, other: int) -> int:
    """Its own inverse: binding the result to either gives back the other."""
    return one ^ other


def rotate(vector: int) -> int:
    return (vector << 1 | vector >> (BITS - 1)) & _ALL


def bundle(vectors: Iterable[int]) -> int:
    """The majority at each bit, which is like each of the vectors."""
    given = list(vectors)
    if len(given) % 2 == 0:  # an arbitrary vote breaks ties; a fixed one would make all such bundles alike
        given.append(atom(str(sum(vector & 0xFFFFFFFF for vector in given))))
    # Counting starts where a majority carries into the top bit. counters[k] holds bit k of all 10,000 counts.
    top = len(given).bit_length()
    start = (1 << top) - (len(given) + 1) // 2
    counters = [_ALL if start >> place & 1 else 0 for place in range(top + 1)]
    for carry in given:
        place = 0
        while carry:
            counters[place], carry = counters[place] ^ carry, counters[place] & carry
            place += 1
    return counters[top]


def similarity(one: int, other: int) -> float:
    """1 for the same vector, and within about 0.03 of 0 for unrelated ones."""
    if sys.version_info >= (3, 10):
        differing = (one ^ other).bit_count()
    else:
        differing = bin(one ^ other).count("1")
    return 1 - 2 * differing / BITS


def encode(terms: Sequence[str]) -> int:
    """A text's vector: its terms, and each with the next, so that order counts."""
    atoms = [atom(term) for term in terms[:_LONGEST]]
    return bundle([*atoms, *(bind(rotate(first), second) for first, second in zip(atoms, atoms[1:]))])
