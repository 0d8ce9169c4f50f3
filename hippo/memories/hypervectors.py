"""Facts as hypervectors: 10,000 bits in an integer. Binding is XOR, bundling is majority and order is rotation."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import shake_128

from hippo.memories import Memory
from hippo.text import day_of, same_text, value_of
from hippo.text.terms import stem

BITS = 10_000
_ALL = (1 << BITS) - 1
_LONGEST = 400  # terms; a bundle of more keeps too little of each to tell anything
ROLES = ("subject", "predicate", "object", "time", "source")
CUE = "fact:"
_BOUND = 0.2  # each of five bundled vectors has a similarity of 0.375 to the bundle; any other has 0 ± 0.01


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


def key(role: str, value: str) -> str:
    """What is left of a value without case, punctuation and a leading article; of a predicate, without endings."""
    words = value.casefold().replace("_", " ").split()
    if role == "predicate":
        words = [stem(word) for word in words]
    elif len(words) > 1 and words[0] in ("the", "a", "an"):
        words = words[1:]
    return value_of(" ".join(words))


class Fact:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.subject, self.predicate, self.object = (str(memory.data[role]) for role in ROLES[:3])
        source = memory.data.get("source")
        self.source = source if source and isinstance(source, str) else memory.source
        self.time = day_of(memory.valid_from)
        self.many = memory.data.get("many") is True
        self._vector = 0

    def value(self, role: str) -> str:
        return str(getattr(self, role))

    def same(self, other: Fact, role: str) -> bool:
        if role == "object":  # a question may be loosely worded, but ^1.2 is a new value after ~1.2
            return same_text(self.object, other.object)
        return key(role, self.value(role)) == key(role, other.value(role))

    def rivals(self, other: Fact) -> bool:
        """Do the two give different values where there is room for one?"""
        alike = self.same(other, "subject") and self.same(other, "predicate")
        return alike and not (self.many or other.many or self.same(other, "object"))

    def _unbind(self, role: str) -> int:
        self._vector = self._vector or bundle(
            bind(atom(f"role {name}"), _atom(name, self.value(name))) for name in ROLES
        )
        return bind(self._vector, atom(f"role {role}"))

    def binds(self, role: str, value: str) -> bool:
        return similarity(self._unbind(role), _atom(role, value)) > _BOUND

    def answer(self, role: str) -> str:
        """Unbinding gives a noisy vector, and the nearest of the fact's values is the answer."""
        noisy = self._unbind(role)
        values = (self.value(name) for name in (role, *ROLES))
        return max(values, key=lambda value: similarity(noisy, _atom(role, value)))


def _atom(role: str, value: str) -> int:
    return atom(key(role, value))


def of(memory: Memory) -> Fact | None:
    """The fact in a memory. A mirror's data may have any shape, or be left over from before an edit of the text."""
    values = [memory.data.get(role) for role in ROLES[:3]]
    if memory.kind != "fact" or not all(isinstance(value, str) and value.strip() for value in values):
        return None
    return Fact(memory) if value_of(" ".join(map(str, values))) == value_of(memory.text) else None


def among(memories: Iterable[Memory]) -> list[Fact]:
    return [fact for memory in memories if (fact := of(memory))]
