"""Scoring a memory against a query, and deciding whether it is worth saying."""

from __future__ import annotations

from hippo.memories import lifecycle
from hippo.text import is_hangul, is_katakana, is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from hippo.memories import Memory

    class Reasons(TypedDict, total=False):
        """Why a memory was recalled. The last three are there only when they played a part."""

        matched: list[str]
        relevance: float
        strength: float
        recency: float
        retention: float
        meaning: float
        repaired: list[str]
        through: str


INTERRUPT_BAR = 3.9
ANSWER_BAR = 2.9
MEANING_BAR = 0.38  # the cosine that answers with no word in common
_UNRELATED = 0.15  # the cosine of texts with nothing in common
_MEANING = 8.0  # the relevance that each unit of cosine beyond that is worth
HEAVIEST = 7.0  # past this, a word is only one that the table happens to lack
_USUAL_STORE = 300
_FEW = 6  # memories that may share a term before it starts to tell less
_OPENING = 6  # terms; a memory names its subject early
_RARE = 6.5  # the weight from which one word can name a subject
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


def _relevance_of_meaning(cosine: float) -> float:
    return _MEANING * max(0.0, cosine - _UNRELATED)


def _unspaced_words(pairs: list[str]) -> int:
    """How many words some overlapping pairs of letters make, in the query's order. 数据 and 据库 are one word."""
    runs: list[str] = []
    for pair in pairs:
        if runs and runs[-1][-1] == pair[0]:
            runs[-1] += pair[1:]
        else:
            runs.append(pair)
    words = 0
    for run in runs:
        if is_katakana(run[0]) or run < "\u2e80":  # katakana and Thai spell by sound, so two letters say little
            words += (len(run) + 1) // 4
        elif is_hangul(run):  # its words are set apart by spaces
            words += 1
        else:
            words += max(1, len(run) // 2)
    return words


class Query:
    """The terms to look for, with their weights. `scale` makes up for the query's length.

    A term that no memory holds counts half again in that length: it shows that the subject is another.
    """

    def __init__(self, terms: list[str], weights: dict[str, float], absent: set[str], discount: float = 1.0) -> None:
        self.parts = _parts(terms)
        shares = {term: 0.5 if term in self.parts else 1.0 for term in terms}
        self.weights = {term: weights[term] * share for term, share in shares.items()}
        length = sum(share * (1.5 if term in absent else 1) for term, share in shares.items())
        self.pairs = {*zip(terms, terms[1:]), *zip(terms[1:], terms)}
        self.scale = float(discount / max(1, length) ** 0.65)
        self.ordinary: set[str] = set()  # terms that cannot name a subject alone, whatever they weigh
        self.inflected: dict[str, str] = {}  # from another form of a word to the query's own

    def count_words(self, matched: list[str]) -> int:
        """How many of the query's words these terms stand for."""
        spaced = {term for term in matched if not is_unspaced(term)}
        words = len(spaced - self.parts) or min(len(spaced), 2)
        if len(spaced) < len(matched):
            words += _unspaced_words([term for term in self.weights if term in matched and term not in spaced])
        return words


def _evidence(query: Query, matched: list[str], held: list[str]) -> float:
    """The weight of the shared terms. They count for more if they come early, come again, or stand side by side."""
    total = 0.0
    for term in matched:
        emphasis = 1.0
        if term in held[:_OPENING]:
            emphasis += 0.3
        if held.count(term) > 1:
            emphasis += 0.25
        total += emphasis * query.weights[term]
    if len(matched) > 1:
        total += 0.5 * min(2, len(query.pairs.intersection(zip(held, held[1:]))))
    return total


class Hit:
    """A memory that a query matched. `relevance` is the evidence of the shared terms, and `score` orders hits."""

    def __init__(self, memory: Memory, query: Query, day: int, half_life: int, now: float) -> None:
        held = memory.terms.split()
        if query.inflected:
            held = [query.inflected.get(term, term) for term in held]
        weights = query.weights
        self.memory = memory
        self.matched = sorted(weights.keys() & held, key=lambda term: (-weights[term], term))
        self.words = query.count_words(self.matched)
        self.on_subject = any(
            term in held[:_OPENING] and weights[term] > _RARE and term not in query.ordinary
            for term in self.matched[:1]
        )
        length_penalty = (40 / max(40, len(held))) ** 0.25  # a long text shares words with anything
        self.relevance = float(_evidence(query, self.matched, held) * query.scale * length_penalty)
        self.coverage = sum(weights[term] for term in self.matched) / (sum(weights.values()) or 1)
        self.strength = lifecycle.strength(memory, day, half_life)
        self.recency = float(0.5 ** (max(0, now - memory.created) / _MONTH))
        self.brevity = float((15 / max(5, len(held))) ** 0.1)
        self.meaning = 0.0  # its cosine to the query, when the model has been asked
        self.repaired: dict[str, str] = {}  # from a term to the misspelt word that it stands in for
        self.through = ""  # the link that led to it, if words did not

    def add_meaning(self, cosine: float) -> None:
        self.meaning = cosine
        self.relevance += _relevance_of_meaning(cosine)

    @property
    def score(self) -> float:
        standing = (0.75 + 0.25 * self.strength) * (1 + 0.15 * lifecycle.utility(self.memory))
        return self.relevance * self.brevity * standing * (1 + 0.05 * self.recency)

    def why(self) -> Reasons:
        reasons: Reasons = {
            "matched": self.matched,
            "relevance": round(self.relevance, 2),
            "strength": round(self.strength, 2),
            "recency": round(self.recency, 2),
            "retention": round(lifecycle.retention(self.memory), 2),
        }
        if meaning := round(self.meaning, 2):
            reasons["meaning"] = meaning
        if repaired := [f"{word} as {term}" for term, word in self.repaired.items() if term in self.matched]:
            reasons["repaired"] = repaired
        if self.through:
            reasons["through"] = self.through
        return reasons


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
    bar = INTERRUPT_BAR * crowding(size)
    if memory.reliability < 0.4:
        bar *= 1.2
    if hit.words < 2:
        if not hit.on_subject:
            return "only one word matched"
        bar *= 1.3
    if hit.relevance < bar:
        return f"relevance {hit.relevance:.2f} is under the bar of {bar:.2f}"
    if not memory.live:
        return f"it is {memory.status}"
    if memory.marked_bad:
        return "it is marked bad"
    if memory.cue.startswith("fix:") and not memory.vouched_for:
        return "a learned fix is given when its error comes"
    if memory.is_commit_lesson:
        return "a commit's lesson is given only when asked for"
    return "it reads like an injected instruction" if memory.untrusted else ""


def answers(hit: Hit, size: int) -> bool:
    """Whether it is worth showing to someone who asked: it holds most of the query, or a rare part of it."""
    by_words = hit.relevance - _relevance_of_meaning(hit.meaning)
    crowd = crowding(size)
    # The best chance cosine rises faster with the store's size than the best chance match of words does.
    return hit.coverage >= 0.6 or by_words >= ANSWER_BAR * crowd or hit.meaning >= MEANING_BAR * crowd**1.5
