"""Do two texts say the same, and how much of a text is new? A negation, a number or a name is never lost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import log2

from hippo.memories import hypervectors
from hippo.text import differ_in_case, is_negated, sentences, spelling
from hippo.text.terms import terms

_FILLER = frozenset(("a", "an", "the", "please", "just", "simply", "really", "also", "basically", "actually"))
_OPENINGS = (("note", "that"), ("remember", "that"), ("remember", "to"), ("remember",), ("note",), ("important",))
_CONTRACTED = {"can't": "can not", "cannot": "can not", "won't": "will not"}
# The index leaves these out as stop words, yet each can change what a sentence means.
_SENSE_CHANGING = frozenset(("before", "after", "only", "all", "some", "until", "if", "on", "off", "more", "from"))
PREDICTABLE = 0.45
_VOCABULARY = 4096  # so a term that was never seen costs about 12 bits


def wording(text: str) -> tuple[str, ...]:
    """The words in order, without case, filler or the punctuation around them. A flag's case counts."""
    found: list[str] = []
    for at, raw in enumerate(text.replace("’", "'").split()):
        plain = "".join(spelling(raw))
        if plain in _CONTRACTED or plain.endswith("n't"):
            found += _CONTRACTED.get(plain, f"{plain[:-3]} not").split()
        elif plain in _FILLER:
            named = (
                raw.startswith(("`", '"', "'"))
                or (at > 0 and "A" in raw and plain == "a")
                or (plain == "just" and at < 2)
            )
            if named:  # `just` is a program too, and plan A is not the plan
                found.append(plain)
        else:
            found.append(plain or raw)
    opening = next((opening for opening in _OPENINGS if tuple(found[: len(opening)]) == opening), ())
    return tuple(found[len(opening) :])


def near_identical(one: str, other: str) -> bool:
    words = wording(one)
    return bool(words) and words == wording(other) and not differ_in_case(one, other)


def contains(whole: str, part: str) -> bool:
    """Does `whole` open with all of `part`, sentence for sentence? Further in, what comes before may qualify it."""
    outer, inner = sentences(whole), sentences(part)
    return 0 < len(inner) <= len(outer) and all(near_identical(a, b) for a, b in zip(outer, inner))


def _particulars(text: str) -> list[str]:
    """Numbers, names, negations and other words that turn the sense, in order."""
    found = []
    for sentence in sentences(text):
        for at, raw in enumerate(sentence.split()):
            word = raw.strip("\"'`*().,;:!?“”")
            plain = word.isalpha() and (word == word.capitalize() if at == 0 else word.islower())
            if is_negated(word):
                found.append("not")
            elif word and (raw.startswith("`") or not plain or word.lower() in _SENSE_CHANGING):
                found.append(word if word.startswith("-") else word.casefold())
    return found


def restates(text: str, known: str) -> bool:
    """Does a text keep to the particulars of a known one, and to its order, and put no word in another's place?"""
    if _particulars(text) != _particulars(known) or differ_in_case(text, known):
        return False
    mine = list(dict.fromkeys(terms(text)))
    theirs = list(dict.fromkeys(terms(known)))
    shared = [term for term in mine if term in theirs]
    same_order = shared == [term for term in theirs if term in mine]
    return same_order and len(shared) in (len(mine), len(theirs))


def novelty(terms: Sequence[str], known: Sequence[Sequence[str]]) -> float:
    """From 0, for a text whose vector is that of a known one, to 1."""
    if not known:
        return 1.0
    vector = hypervectors.encode(terms)
    return min(1.0, 1 - max(hypervectors.similarity(vector, hypervectors.encode(other)) for other in known))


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
