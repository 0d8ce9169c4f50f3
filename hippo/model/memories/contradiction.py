"""Do two memories contradict each other? It goes by their wording, and prefers a miss to a false alarm."""

from __future__ import annotations

import re
from functools import lru_cache

from hippo.model.memories import facts
from hippo.model.memories.likeness import wording
from hippo.model.memories.memory import Memory
from hippo.words.scripts import script_runs
from hippo.words.terms import terms
from hippo.words.text import NEGATIONS, clip, sentences

_LONGEST = 600  # characters; past that a text is a document, and a clause of it has context that this cannot weigh
_DENYING = NEGATIONS - {"stop", "unless", "except"}
_HINT = re.compile(rf"n['’]t\b|\b(?:{'|'.join(sorted(_DENYING))})\b")
_JOINING = frozenset(("but", "because", "since", "so", "-", "--", "—", "–", "otherwise", "as"))
_CONDITIONS = frozenset(("if", "when", "unless", "until", "before", "after", "except", "while"))
_EMPHASIS = frozenset(terms("always ever anymore longer now use prefer"))
_GIVING = frozenset("is are use uses prefer prefers = be".split())
_PLACING = frozenset("in on at to with via by from".split())
_PLACED = frozenset(terms("lives runs stored hosted deployed set defaults written built managed listens located kept"))
_LABELS = frozenset("step phase issue pr ticket part item task team option line rule note case sprint".split())
_OPPOSITES = {
    frozenset(pair.split("/"))
    for pair in "before/after enable/disable enabled/disabled on/off true/false allowed/forbidden required/optional "
    "include/exclude allow/deny safe/unsafe public/private sync/async tabs/spaces supported/unsupported".split()
}


class _Clause:
    """`denied` is what follows its negation. With two negations it is `unclear`, and says nothing here."""

    def __init__(self, words: list[str]) -> None:
        denials = [at for at, word in enumerate(words) if word in _DENYING]
        self.unclear = len(denials) > 1
        self.negated = bool(denials)
        self.terms = _content(words)
        self.denied = _content(words[denials[0] :]) if denials else frozenset()
        self.conditions = _CONDITIONS.intersection(words)


def _content(words: list[str] | tuple[str, ...]) -> frozenset[str]:
    return frozenset(terms(" ".join(word for word in words if word not in _DENYING))) - _EMPHASIS


@lru_cache(maxsize=4096)
def _wording(text: str) -> tuple[str, ...]:
    """A number in a script without spaces is a word of its own."""
    return wording(" ".join(script_runs(text)))


@lru_cache(maxsize=2048)
def _read(text: str) -> tuple[list[_Clause], frozenset[str]]:
    """The clauses of a text's statements, and all their terms."""
    pieces: list[list[str]] = []
    for sentence in (sentence for sentence in sentences(text) if not sentence.endswith("?")):
        for part in sentence.replace(" (", ", ").replace("; ", ", ").replace(": ", ", ").split(", "):
            pieces.append([])
            for word in wording(part):
                if word in _JOINING:
                    pieces.append([])
                else:
                    pieces[-1].append(word)
    clauses = [_Clause(words) for words in pieces if words]
    return clauses, frozenset().union(*(clause.terms for clause in clauses))


@lru_cache(maxsize=16384)
def _first_denied(text: str) -> list[list[str]]:
    """The two terms that follow each negation."""
    lowered = text.lower()
    following = (terms(lowered[found.end() : found.end() + 40]) for found in _HINT.finditer(lowered))
    return [[term for term in after if term not in _EMPHASIS][:2] for after in following]


def _may_deny(one: str, other: str, shared: set[str]) -> bool:
    """A quick test: whether one negates a shared term that the other does not."""
    return any(not shared.isdisjoint(after) and after not in _first_denied(other) for after in _first_denied(one))


def _denies(one: str, other: str) -> bool:
    """Whether a clause of one denies what a clause of the other claims."""
    mine, my_terms = _read(one)
    theirs, their_terms = _read(other)
    alike = len(my_terms & their_terms) >= 0.5 * len(my_terms | their_terms)
    for denial in (clause for clause in mine if clause.denied and not clause.unclear):
        if any(clause.denied & denial.denied for clause in theirs):
            continue
        for claim in (clause for clause in theirs if not clause.negated and clause.conditions == denial.conditions):
            small, large = sorted((denial.terms, claim.terms), key=len)
            if not (small <= large and denial.denied & claim.terms):
                continue
            if any(not clause.negated and clause.terms == claim.terms for clause in mine):
                continue  # it makes that claim itself, and the denial is an exception to it
            if small is denial.terms and alike and len(small) >= len(large) / 3:
                return True
            if len(small) > 1 and len(small) >= 0.7 * len(large) and (alike or claim is theirs[0]):
                return True
    return False


def _has_digit(word: str) -> bool:
    return not word.isalpha() and (word.lstrip("v$~^<>=-")[:1].isdigit() or word.rpartition("=")[2].isdigit())


def _against(one: str, other: str) -> str:
    return f"{clip(one, 30)} against {clip(other, 30)}"


def _other_number(one: tuple[str, ...], other: tuple[str, ...]) -> str:
    """How two texts differ, if they agree but for one number."""
    my_numbers = [word for word in one if _has_digit(word)]
    their_numbers = [word for word in other if _has_digit(word)]
    changed = [(mine, theirs) for mine, theirs in zip(my_numbers, their_numbers) if mine != theirs]
    if len(my_numbers) != len(their_numbers) or len(changed) != 1:
        return ""
    [(mine, theirs)] = changed
    before = one[: one.index(mine)]
    if not before or before[-1] in _LABELS:  # step 3 and step 4 are two things
        return ""
    if not _DENYING.isdisjoint(before):  # not 3 and not 4 can both hold
        return ""
    rests = (_content([word for word in words if not _has_digit(word)]) for words in (one, other))
    small, large = sorted(rests, key=len)
    if small and small <= large and len(small) >= 0.7 * len(large):
        return _against(mine, theirs)
    return ""


def _common_start(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    length = 0
    while length < min(len(one), len(other)) and one[length] == other[length]:
        length += 1
    return length


def _introduces_value(words: tuple[str, ...]) -> bool:
    """Whether they end as "the port is" or "it runs on" do."""
    if not words:
        return False
    verb = words[-2:][0]
    return words[-1] in _GIVING or (words[-1] in _PLACING and not _PLACED.isdisjoint(terms(verb)))


def _other_word(one: tuple[str, ...], other: tuple[str, ...]) -> str:
    """How two texts differ, if they agree but for one place, where a value or one of two opposites stands."""
    start = _common_start(one, other)
    if start == min(len(one), len(other)):
        return ""
    end = _common_start(one[start:][::-1], other[start:][::-1])
    mine = one[start : len(one) - end]
    theirs = other[start : len(other) - end]
    # "Use X" alone leaves room for "Use Y": it takes a shared purpose or subject to make them rivals.
    if not _content(one[:start] + one[len(one) - end :]):
        return ""
    both_short = 1 <= len(mine) <= 2 and 1 <= len(theirs) <= 2
    rival_values = both_short and _introduces_value(one[:start]) and _DENYING.isdisjoint(one + other)
    pair = (" ".join(mine), " ".join(theirs))
    return _against(*pair) if rival_values or frozenset(pair) in _OPPOSITES else ""


def contradiction(one: Memory, other: Memory) -> str:
    """How two memories disagree, as a phrase; empty if they do not."""
    if (mine := facts.of(one)) and (theirs := facts.of(other)):
        return f"two values for {mine.subject} {mine.predicate}" if mine.rivals(theirs) else ""
    # A fix quotes the command that failed beside the one that worked, and a commit tells of a change.
    if any(len(m.text) > _LONGEST or m.cue.startswith("fix:") or m.source == "git" for m in (one, other)):
        return ""
    # Reading clauses is slow, and sleep asks about every pair of neighbours, so the index's terms go first.
    my_terms, their_terms = set(one.terms.split()), set(other.terms.split())
    shared = my_terms & their_terms
    for a, b in ((one, other), (other, one)):
        if _may_deny(a.text, b.text, shared) and _denies(a.text, b.text):
            return "one denies what the other says"
    if len(my_terms ^ their_terms) > 6:
        return ""
    my_words, their_words = _wording(one.text), _wording(other.text)
    return _other_number(my_words, their_words) or _other_word(my_words, their_words)
