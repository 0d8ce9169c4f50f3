"""Telling whether a session's first request goes back to earlier work."""

from __future__ import annotations

from hippo.sessions.story import names_a_place, subject_of
from hippo.text import bare_words, has_phrase, without_accents
from hippo.text.terms import STOP_WORDS

_READ = 200  # characters; one who goes back says so at once
# These can only mean another session, wherever they stand. They are without accents.
_EARLIER_WORK = (
    "where were we", "where was i", "where we were", "left off", "leave off",
    "what were we", "what was i", "we were doing", "we were working", "i was working", "last session",
    "previous session", "earlier session", "other session", "previous conversation", "last conversation",
    "catch me up", "wo waren wir", "donde estabamos", "que estabamos",
    "donde quedamos", "donde nos quedamos", "onde paramos",
    "onde estavamos", "en etions-nous", "en etait", "dove eravamo", "waar waren we", "gdzie skonczylismy",
    "nerede kalmıstık", "мы остановились",
)  # fmt: skip
# These do unless the sentence goes on to something else, as "Where are we setting the cookie?" does.
_EARLIER_IF_COMPLETE = ("where are we", "we stop", "we stopped", "last time", "what's the status")
_AFTER_COMPLETE = ("", "with", "on", "at", "in", "now", "last", "yesterday")
# These mean it when they open a request. Each is the start of a word, so that its forms need no list.
_GOING_ON = (
    "continu", "resume", "carry on", "keep going", "keep working", "go on", "go ahead", "proceed", "pick up",
    "pick it up", "back to", "finish", "next", "what's next", "what's left", "what now",
    "weiter", "fortfahren", "sigue", "sigamos", "seguimos",
    "prosseguir", "prosegui", "reprend", "verder", "kontynu", "pokracuj", "fortsat", "devam", "lanjut", "tiep tuc",
    "продолж", "продовж", "дальше",
)  # fmt: skip
_GOING_ON_UNSPACED = "继续 繼續 接着 到哪 続け 続き 続行 どこまで 계속 이어서 어디까지 ต่อ".split()
_LEADING_IN = frozenset(
    "and can could get i let's lets now ok okay please so to want we you mach lass uns bitte ga on".split()
)
_STATING = frozenset("is isn't are aren't was wasn't does doesn't has hasn't fails".split())
_SHORT = 12  # characters of a request in a script without spaces


def _clauses(request: str) -> list[list[str]]:
    text = without_accents(request[:_READ])
    for mark in ",.!?¿¡;:":
        text = text.replace(mark, "\n")
    return [bare_words(clause) for clause in text.split("\n")]


def asks_for_earlier_work(request: str) -> bool:
    """Whether it speaks of an earlier session in so many words, as "where were we?" does."""
    for clause in _clauses(request):
        if has_phrase(clause, _EARLIER_WORK):
            return True
        for phrase in _EARLIER_IF_COMPLETE:
            _, found, after = f" {' '.join(clause)} ".partition(f" {phrase} ")
            if found and after.partition(" ")[0] in _AFTER_COMPLETE:
                return True
    return False


def _names_a_thing(words: list[str]) -> bool:
    """Whether the first word is part of a sentence's subject, as in "Next button is misaligned"."""
    return len(words) > 2 and words[1] not in STOP_WORDS and not _STATING.isdisjoint(words[2:4])


def _opens_with_going_on(clause: list[str]) -> bool:
    for at, word in enumerate(clause[:5]):
        rest = " ".join(clause[at:]) + " "
        if rest.startswith(_GOING_ON) and not rest.startswith(("continuous", "continuation", "continuity", "next-")):
            return not _names_a_thing(clause[at:])
        if word not in _LEADING_IN:
            break
    return False


def goes_on(request: str) -> bool:
    """Whether it asks to go on with something. In a new session, that can only be earlier work."""
    if asks_for_earlier_work(request) or any(map(_opens_with_going_on, _clauses(request)[:3])):
        return True
    return not request.isascii() and any(word in request[: 2 * _SHORT] for word in _GOING_ON_UNSPACED)


def own_subject(request: str) -> set[str]:
    """The terms with which a request names work. "Good morning, where were we?" and "commit and push" have none."""
    from hippo.text.requests import is_small_talk

    if len(request) > _READ:
        return subject_of(request[: 5 * _READ])
    if is_small_talk(request) or (len(request) <= _SHORT and goes_on(request)):
        return set()
    kept = []
    for clause in _clauses(request):
        text = f" {' '.join(clause)} "
        for phrase in _EARLIER_WORK + _EARLIER_IF_COMPLETE:
            text = text.replace(f" {phrase} ", " ")
        for phrase in _GOING_ON:
            before, found, after = text.partition(f" {phrase}")
            if found:
                text = f"{before} {after.partition(' ')[2]}"
        if not is_small_talk(text):
            kept += [word for word in text.split() if word not in _LEADING_IN]
    places = {word for word in request.split() if names_a_place(word) and not word.startswith("/")}
    return subject_of(" ".join(kept)) - {"yesterdai", "earlier", "befor", "time", "pick"} | places
