"""Preparing the user's messages for a reader: without small talk, repeats and pasted bulk, the likeliest first."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from hippo.model.language.requests import is_small_talk
from hippo.model.language.teaching import likeliest, lines_of, sentence_score
from hippo.model.sessions.turn import REFUSAL
from hippo.words.terms import terms
from hippo.words.text import count, is_negated, one_line, sentences, spelling

_WHOLE = 500  # characters; a longer message keeps its ends, and a few sentences that look like teachings
_HEAD = 300
_TAIL = 160
_LONGEST_TYPED = 3_000  # the middle of a longer one is taken for a paste, whatever it says
_MOST_FROM_MIDDLE = 3
_PROMISING = 10  # the score from which a sentence is kept even if there is no room for it
_PASTED_LINE = 80
_ALIKE = 0.5  # the share of terms in common from which two sentences say the same
_MOST_COMPARED = 200
_FOR_A_REPEAT = 6  # added to a score, in its own tenths
_FOR_A_REFUSAL = 10


class Message(NamedTuple):
    key: int
    session: str
    time: float
    kind: str
    text: str


@dataclass
class Saying:
    """A message with its exact repeats. `alike` has one message of each other session that said much the same."""

    messages: list[Message]
    score: int
    sentence: str  # the one that is likeliest to teach
    alike: list[Message] = field(default_factory=list)


def _says_nothing(text: str) -> bool:
    is_bare_command = text.startswith("/") and len(text.split()) == 1
    return is_bare_command or not any(map(str.isalpha, text)) or is_small_talk(text)


def sayings(messages: list[Message]) -> list[Saying]:
    """The likeliest to teach first; among equals, the newest."""
    by_text: dict[str, list[Message]] = {}
    for message in sorted(messages, key=lambda message: message.time):
        by_text.setdefault(" ".join(spelling(message.text)), []).append(message)
    found = [Saying(same, *likeliest(same[0].text)) for same in by_text.values() if not _says_nothing(same[0].text)]
    _find_alike(found)
    for saying in found:
        if saying.alike:
            saying.score += _FOR_A_REPEAT
        if any(message.kind == REFUSAL for message in saying.messages):
            saying.score += _FOR_A_REFUSAL
    return sorted(found, key=lambda saying: (-saying.score, -saying.messages[-1].time, saying.messages[0].key))


def _find_alike(found: list[Saying]) -> None:
    """Only sentences with a cue are compared, and only with those that share one of their rarest terms."""
    words = [set(terms(saying.sentence)) if saying.score > 0 else set() for saying in found]
    frequency = Counter(term for each in words for term in each)
    holding: dict[str, list[int]] = {}
    for at, each in enumerate(words):
        for term in each:
            holding.setdefault(term, []).append(at)
    for saying, own in zip(found, words):
        rarest = sorted((term for term in own if frequency[term] > 1), key=lambda term: (frequency[term], term))[:2]
        candidates = {at for term in rarest for at in holding[term][-_MOST_COMPARED:]} if len(own) > 1 else set()
        messages = list(saying.messages)
        for at in sorted(candidates):
            shared = len(own & words[at]) / len(own | words[at])
            if shared >= _ALIKE and is_negated(saying.sentence) == is_negated(found[at].sentence):
                messages += found[at].messages
        by_session = {message.session: message for message in reversed(messages)}
        del by_session[saying.messages[0].session]
        saying.alike = sorted(by_session.values(), key=lambda message: message.time)


def abridged(text: str) -> str:
    """One line. Each gap is marked."""
    kept: list[str] = []
    for is_prose, run in groupby(lines_of(text), key=lambda line: line[1]):
        lines = [line for line, _ in run]
        if is_prose or len(text) <= _WHOLE // 2 or (len(lines) == 1 and len(lines[0]) <= _WHOLE):
            kept += lines
        else:
            first = next((line.strip() for line in lines if not line.lstrip().startswith("```")), "")
            kept.append(f"{first[:_PASTED_LINE]} [… {count(len(lines), 'line')} pasted]")
    whole = one_line(" ".join(kept))
    if len(whole) <= _WHOLE:
        return whole
    if len(text) > _LONGEST_TYPED:
        return f"{_start(whole)} […] {_end(whole)}"
    return _likely_sentences(sentences("\n".join(kept)))


def _start(text: str) -> str:
    return text[:_HEAD].rsplit(" ", 1)[0]


def _end(text: str) -> str:
    return text[-_TAIL:].split(" ", 1)[-1]


def _likely_sentences(found: list[str]) -> str:
    """The first and last sentences, and those in between that are likeliest to teach."""
    scores = [sentence_score(sentence, 0) for sentence in found]
    likeliest_first = sorted(range(1, len(found) - 1), key=lambda at: -scores[at])
    chosen = {0, len(found) - 1}
    room = _WHOLE - len(found[0]) - len(found[-1])
    for at in likeliest_first:
        if len(found[at]) <= room or (scores[at] >= _PROMISING and len(chosen) < 2 + _MOST_FROM_MIDDLE):
            chosen.add(at)
            room -= len(found[at])
    parts = []
    for at, sentence in enumerate(found):
        if at in chosen:
            parts.append(sentence if len(sentence) <= _WHOLE else f"{_start(sentence)} […] {_end(sentence)}")
        elif at - 1 in chosen:
            parts.append("[…]")
    return " ".join(parts)
