"""Do two memories contradict each other? It goes by their wording, and prefers a miss to a false alarm."""

from __future__ import annotations

import re
from functools import lru_cache

from hippo.model.memories import facts
from hippo.model.memories.likeness import wording
from hippo.model.memories.memory import Memory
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
        self.unclear, self.negated = len(denials) > 1, bool(denials)
        self.terms = _content(words)
        self.denied = _content(words[denials[0] :]) if denials else frozenset()
        self.conditions = _CONDITIONS.intersection(words)


def _content(words: list[str] | tuple[str, ...]) -> frozenset[str]:
    return frozenset(terms(" ".join(word for word in words if word not in _DENYING))) - _EMPHASIS


_wording = lru_cache(maxsize=4096)(wording)


@lru_cache(maxsize=2048)
def _read(text: str) -> tuple[list[_Clause], frozenset[str]]:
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
    lowered = text.lower()
    following = (terms(lowered[found.end() : found.end() + 40]) for found in _HINT.finditer(lowered))
    return [[term for term in after if term not in _EMPHASIS][:2] for after in following]


def _may_deny(one: str, other: str, shared: set[str]) -> bool:
    return any(not shared.isdisjoint(after) and after not in _first_denied(other) for after in _first_denied(one))


def _denies(one: str, other: str) -> bool:
    (mine, my_terms), (theirs, their_terms) = _read(one), _read(other)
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


def _other_value(one: tuple[str, ...], other: tuple[str, ...]) -> str:
    """Two texts that agree but for one place, where a value stands."""
    mine, theirs = [word for word in one if _has_digit(word)], [word for word in other if _has_digit(word)]
    changed = [pair for pair in zip(mine, theirs) if pair[0] != pair[1]]
    if len(mine) == len(theirs) and len(changed) == 1:
        a, b = changed[0]
        rests = (_content([w for w in words if not _has_digit(w)]) for words in (one, other))
        small, large = sorted(rests, key=len)
        labelled = one.index(a) == 0 or one[one.index(a) - 1] in _LABELS
        denied = not _DENYING.isdisjoint(one[: one.index(a)])  # not 3 and not 4 can both hold
        if small and small <= large and len(small) >= 0.7 * len(large) and not (labelled or denied):
            return f"{clip(a, 30)} against {clip(b, 30)}"
    start = next((at for at, pair in enumerate(zip(one, other)) if pair[0] != pair[1]), None)
    if start is None:
        return ""
    end = next(at for at in range(len(one) + 1) if at == min(len(one), len(other)) - start or one[~at] != other[~at])
    a, b = (" ".join(words[start : len(words) - end]) for words in (one, other))
    before = one[max(0, start - 2) : start]
    given = bool(before) and (
        before[-1] in _GIVING or (before[-1] in _PLACING and not _PLACED.isdisjoint(terms(before[0])))
    )
    # "Use X" alone leaves room for "Use Y": it takes a shared purpose or subject to make them rivals.
    shared = _content(one[:start] + one[len(one) - end :])
    rivals = given and a and b and a.count(" ") < 2 and b.count(" ") < 2 and _DENYING.isdisjoint(one + other)
    if shared and (rivals or frozenset((a, b)) in _OPPOSITES):
        return f"{clip(a, 30)} against {clip(b, 30)}"
    return ""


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
    return _other_value(_wording(one.text), _wording(other.text))
