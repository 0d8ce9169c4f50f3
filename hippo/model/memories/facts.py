"""A fact binds a value to each of five roles. Unbinding a role from the bundle gives its value back."""

from __future__ import annotations

from collections.abc import Iterable

from hippo.model.memories import hypervectors as vectors
from hippo.model.memories.memory import Memory
from hippo.words.stem import stem
from hippo.words.text import day_of, same_text, value_of

ROLES = ("subject", "predicate", "object", "time", "source")
CUE = "fact:"
_BOUND = 0.2  # each of five bundled vectors has a similarity of 0.375 to the bundle; any other has 0 ± 0.01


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
        self._vector = self._vector or vectors.bundle(
            vectors.bind(vectors.atom(f"role {name}"), _atom(name, self.value(name))) for name in ROLES
        )
        return vectors.bind(self._vector, vectors.atom(f"role {role}"))

    def binds(self, role: str, value: str) -> bool:
        return vectors.similarity(self._unbind(role), _atom(role, value)) > _BOUND

    def answer(self, role: str) -> str:
        """Unbinding gives a noisy vector, and the nearest of the fact's values is the answer."""
        noisy = self._unbind(role)
        values = (self.value(name) for name in (role, *ROLES))
        return max(values, key=lambda value: vectors.similarity(noisy, _atom(role, value)))


def _atom(role: str, value: str) -> int:
    return vectors.atom(key(role, value))


def of(memory: Memory) -> Fact | None:
    """The fact in a memory. A mirror's data may have any shape, or be left over from before an edit of the text."""
    values = [memory.data.get(role) for role in ROLES[:3]]
    if memory.kind != "fact" or not all(isinstance(value, str) and value.strip() for value in values):
        return None
    return Fact(memory) if value_of(" ".join(map(str, values))) == value_of(memory.text) else None


def among(memories: Iterable[Memory]) -> list[Fact]:
    return [fact for memory in memories if (fact := of(memory))]
