"""Decisions in a conversation, and which reverses which. Only a choice that is stated in so many words counts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from hippo.history.key_ideas import Said, plain_sentences
from hippo.text.terms import terms

_LONGEST_TYPED = 1_500  # a longer message is mostly pasted
_OPENING = r"(?i)(?:(?:ok|okay|yes|yeah|yep|no|nope|so|and|but|then|actually|please|alright|decision)\b[ ,.:!-]*)*"
_CHOOSING = r"(?:use|go with|stick with|switch|keep(?! in mind)|drop|stay with|go back to|stop using|not use)\b"
_BY_USER = re.compile(
    rf"{_OPENING}(?:(?:let'?s|let us|we'll|we will|we should|i want to|i'd rather) (?:just |only |also )?{_CHOOSING}"
    r"|(?:i'd |i'll )?go with |(?:we|i)(?:'ve| have)? (?:decided|chose|agreed)\b"
    r"|we(?:'re| are) (?:going with|switching)|switch (?:\w+ ){0,4}to |stop using |(?:go|switch) back to "
    r"|(?:let'?s \w+|use|keep|make|put|store|move|do|don't use) .*(?:\binstead\b|\brather than\b|, not ))"
)
_BY_AGENT = re.compile(
    r"(?i)(?:(?:so|ok|okay|actually),? )?(?:(?:i|we)(?:'ll| will) (?:go with|stick with)|(?:i|we)(?:'ve| have)? "
    r"(?:decided|chose|opted|went with|settled on)|going with|decision: \w)"
)
_DOUBT = re.compile(r"(?i)\b(?:maybe|perhaps|not sure|i wonder|if)\b")
_REJECTED = re.compile(
    r"(?i)\b(?:instead of|rather than|(?:switch|switching|away) from|stop using|(?:not|don't|no longer) use"
    r"|drop|(?<=, )not) (.+?)(?=[,;:(]|\.(?:\s|$)| (?:to|for|in|and|because|as|so|when)\b|$)"
)
_ANSWER = re.compile(r'"(.+?)" → "(.*?)"(?=, "|$| [a-z])', re.DOTALL)
_SIGNALS = frozenset(terms("use go switch keep stick stay decided chose agreed want back option ok yes actually"))
_TELLING = 4.0  # the rarity from which one shared term is enough to tie two decisions


@dataclass
class Decision:
    session: str
    time: str
    ref: str
    role: str
    kind: str
    text: str
    reverses: str = ""  # the ref of an earlier decision
    reversed_by: str = ""


def _stated(said: Said) -> Iterator[str]:
    if said.kind == "answer":
        yield from (" ".join(f"{asked} → {answer}".split()) for asked, answer in _ANSWER.findall(said.text))
    elif said.kind == "reply" or (said.role == "user" and said.kind != "plan" and len(said.text) < _LONGEST_TYPED):
        pattern = _BY_AGENT if said.kind == "reply" else _BY_USER
        for sentence in plain_sentences(said.text.replace("’", "'")):
            if len(sentence) < 400 and pattern.match(sentence):
                sure = not sentence.endswith(("?", ":")) and not _DOUBT.search(sentence)
                needed = 2 if len(sentence.split()) > 8 else 1
                if sure and len(set(terms(sentence)) - _SIGNALS) >= needed:
                    yield sentence


def decisions_in(session: str, passages: Iterable[Said]) -> list[Decision]:
    first: dict[str, Decision] = {}
    for said in passages:
        for text in _stated(said):
            first.setdefault(text, Decision(session, said.time, said.ref, said.role, said.kind, text))
    return list(first.values())


def _sides(text: str) -> tuple[set[str], set[str]]:
    """The terms of what a decision takes, and of what it turns down."""
    statement = text.rpartition(" → ")[2]
    rejected = set(terms(" ".join(_REJECTED.findall(statement)))) - _SIGNALS
    return set(terms(_REJECTED.sub("", statement))) - _SIGNALS, rejected


def link_reversals(decisions: list[Decision], rarity: Callable[[str], float]) -> None:
    """In order of time: a decision reverses the last that took what it turns down, or gave another answer."""
    sides = [_sides(decision.text) for decision in decisions]
    for at, later in enumerate(decisions):
        taken, rejected = sides[at]
        question = later.text.rpartition(" → ")[0]
        for before in reversed(range(max(0, at - 2_000), at)):
            earlier = decisions[before]
            once_taken, once_rejected = sides[before]
            dropped = rejected - taken
            undoes = (
                dropped <= once_taken and sum(map(rarity, sorted(dropped))) >= _TELLING and not dropped & once_rejected
            )
            asked_again = bool(question) and earlier.text.startswith(f"{question} → ") and earlier.text != later.text
            if (undoes or asked_again) and not earlier.reversed_by and earlier.ref != later.ref:
                later.reverses = earlier.ref
                earlier.reversed_by = later.ref
                break
