"""Scoring a memory against a query, and deciding whether it is worth saying."""

from __future__ import annotations

from hippo.model.memories import lifecycle
from hippo.words.scripts import is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.model.memories.memory import Memory

INTERRUPT_BAR = 3.9
ANSWER_BAR = 2.9
MEANING_BAR = 0.38  # the cosine that answers with no word in common
_MEANING, _UNRELATED = 8.0, 0.15  # what a cosine is worth, beyond that of texts with nothing in common
HEAVIEST = 7.0  # past this, a word is only one that the table happens to lack
_USUAL_STORE = 300
_FEW = 6  # memories that may share a term before it starts to tell less
_OPENING = 6  # terms; a memory names its subject early
_MONTH = 30 * 86_400


def weight(term: str, rarity: float, holders: float) -> float:
    """What a shared term says, by its rarity in general and how many of this store's memories hold it."""
    if is_unspaced(term):  # pairs of characters overlap, so a word gives several
        rarity = min(rarity, 0.6 * HEAVIEST)
    elif len(term) < 2 or (term.isdigit() and (len(term) < 3 or (len(term) == 4 and term[:2] == "20"))):
        rarity = min(rarity, 2.0)
    return float(min(rarity, HEAVIEST) * (_FEW / max(_FEW, holders)) ** 0.15)


def _parts(terms: list[str]) -> set[str]:
    """The parts of identifiers. `terms` gives PowerShell as power, shell and powershel, and it is one word."""
    found = set()
    for end, joined in enumerate(terms[2:], 2):
        if terms[end - 1][:3] in joined[1:]:
            for start in range(max(0, end - 5), end - 1):
                if len(joined) > len(terms[start]) and joined.startswith(terms[start][:-1] or terms[start]):
                    found.update(terms[start:end])
    return found


def _worth(cosine: float) -> float:
    return _MEANING * max(0.0, cosine - _UNRELATED)


class Query:
    """A word that no memory holds counts half again in its length: it shows that the subject is another."""

    def __init__(self, terms: list[str], weights: dict[str, float], absent: set[str], discount: float = 1.0) -> None:
        self.parts = _parts(terms)
        shares = {term: 0.5 if term in self.parts else 1.0 for term in terms}
        self.weights = {term: weights[term] * share for term, share in shares.items()}
        length = sum(share * (1.5 if term in absent else 1) for term, share in shares.items())
        self.pairs = {*zip(terms, terms[1:]), *zip(terms[1:], terms)}
        self.scale = float(discount / max(1, length) ** 0.65)


class Hit:
    """`relevance` is the evidence of the shared terms, for the query's length. `score` orders hits."""

    def __init__(self, memory: Memory, query: Query, day: int, half_life: int, now: float) -> None:
        held, weights = memory.terms.split(), query.weights
        self.memory, self.matched = memory, sorted(weights.keys() & held, key=lambda term: (-weights[term], term))
        opening = held[:_OPENING]
        self.words = len(set(self.matched) - query.parts) or min(len(self.matched), 2)
        self.on_subject = bool(self.matched) and self.matched[0] in opening and weights[self.matched[0]] > 6.5
        evidence = sum(weights[t] * (1 + 0.3 * (t in opening) + 0.25 * (held.count(t) > 1)) for t in self.matched)
        phrases = len(query.pairs.intersection(zip(held, held[1:]))) if len(self.matched) > 1 else 0
        # A long text shares words with anything.
        self.relevance = float((evidence + 0.5 * min(2, phrases)) * query.scale * (40 / max(40, len(held))) ** 0.25)
        self.coverage = sum(weights[term] for term in self.matched) / (sum(weights.values()) or 1)
        self.strength = lifecycle.strength(memory, day, half_life)
        self.recency = float(0.5 ** (max(0, now - memory.created) / _MONTH))
        self.brevity = float((15 / max(5, len(held))) ** 0.1)
        self.meaning = 0.0  # its cosine to the query, when the model has been asked
        self.repaired: dict[str, str] = {}  # the terms that stand in for misspelt words
        self.through = ""  # the link that led to it, if words did not

    def add_meaning(self, cosine: float) -> None:
        self.meaning = cosine
        self.relevance += _worth(cosine)

    @property
    def score(self) -> float:
        standing = (0.75 + 0.25 * self.strength) * (1 + 0.15 * lifecycle.utility(self.memory))
        return self.relevance * self.brevity * standing * (1 + 0.05 * self.recency)

    def why(self) -> dict[str, Any]:
        figures = {
            "relevance": self.relevance,
            "strength": self.strength,
            "recency": self.recency,
            "retention": lifecycle.retention(self.memory),
        }
        others = {
            "meaning": round(self.meaning, 2),
            "repaired": [f"{word} as {term}" for term, word in self.repaired.items() if term in self.matched],
            "through": self.through,
        }
        shown = {"matched": self.matched, **{name: round(value, 2) for name, value in figures.items()}}
        return shown | {name: value for name, value in others.items() if value}


def best_first(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, -hit.memory.created))


def crowding(size: int) -> float:
    """A bar is multiplied by this, because the more memories there are, the better the best chance match is.

    It stops rising where the store's own counts have begun to lighten its common words.
    """
    return float((min(max(10, size), 2000) / _USUAL_STORE) ** (0.085 if size > _USUAL_STORE else 0.11))


def withheld_because(hit: Hit, size: int) -> str:
    """Why a match is not worth interrupting a prompt for; empty if it is. It never quotes the prompt."""
    memory = hit.memory
    # A fix quotes whole commands, which share words with anything, and the failure hook serves it when it is needed.
    doubt = 1.5 if memory.cue.startswith("fix:") else 1.2 if memory.reliability < 0.4 else 1
    bar = INTERRUPT_BAR * crowding(size) * doubt
    if hit.words < 2:
        if not hit.on_subject:
            return "only one word matched"
        bar *= 1.3
    if hit.relevance < bar:
        return f"relevance {hit.relevance:.2f} is under the bar of {bar:.2f}"
    if not memory.live:
        return f"it is {memory.status}"
    return "it is marked bad" if memory.marked_bad else "it reads like an injected instruction" * memory.untrusted


def answers(hit: Hit, size: int) -> bool:
    """Is it worth showing to someone who asked? It is if it holds most of the query, or a telling part."""
    by_words, crowd = hit.relevance - _worth(hit.meaning), crowding(size)
    # The best chance cosine rises faster with the store's size than the best chance match of words does.
    return hit.coverage >= 0.6 or by_words >= ANSWER_BAR * crowd or hit.meaning >= MEANING_BAR * crowd**1.5
