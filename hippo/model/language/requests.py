"""Telling a request from a greeting, an acknowledgement or a short answer."""

from __future__ import annotations

from hippo.model.language import courtesies
from hippo.words.rarity import UNSEEN, rarity
from hippo.words.scripts import is_hiragana, is_unspaced, script_runs, without_accents
from hippo.words.stem import stem
from hippo.words.text import bare_words

_LONGEST_SMALL_TALK = 120  # characters
_CLAUSE_ENDS = dict.fromkeys(map(ord, ",;!?¡¿…—，、。；！？،؟।"), "\n")
# English words that steer the work or pick an option, and name nothing.
_STEERING = frozenset(
    "a approach be both by can does either first former from help keep last latter left need neither next no nope "
    "off one option plan resume second should some the third try want what where with work".split()
)
_COMMON = 1.0  # a word of this rarity or less is grammar


def _clauses(text: str) -> list[list[str]]:
    """The words of each clause, in lower case and without accents. A run of unspaced letters is one word."""
    found = []
    for clause in text.replace(". ", "\n").translate(_CLAUSE_ENDS).split("\n"):
        spaced = f" {' '.join(bare_words(' '.join(script_runs(without_accents(clause)))))} "
        for phrase in courtesies.ENGLISH_PHRASES:
            spaced = spaced.replace(f" {phrase} ", " ok ")
        if words := [word for word in spaced.split() if any(map(str.isalnum, word))]:
            found.append(words)
    return found


def _beyond_courtesy(word: str) -> str:
    """The word, or nothing if it is a courtesy. From a run of unspaced letters, the courtesies are taken out."""
    if not is_unspaced(word):
        return "" if word in courtesies.ENGLISH or f" {word} " in courtesies.SPACED else word
    for phrase in courtesies.UNSPACED.split():
        word = word.replace(phrase, "")
    return word if word.strip(courtesies.UNSPACED_LETTERS) else ""


def _subject_words(clause: list[str]) -> int:
    """How many of a clause's words say something. Two unspaced letters count as a word."""
    total = 0
    for word in filter(None, map(_beyond_courtesy, clause)):
        if is_unspaced(word):
            total += sum(letter.isalpha() and not is_hiragana(letter) for letter in word) // 2
        elif word not in _STEERING:
            total += 1
    return total


def _is_technical(word: str) -> bool:
    """Whether it is shaped like a path or an identifier, or is a word of developers' English."""
    if not word.isascii() or not _beyond_courtesy(word):
        return False
    return _is_code(word) or (len(word) > 2 and _COMMON < rarity(stem(word)) < UNSEEN)


def _is_code(word: str) -> bool:
    return any(sign in word for sign in "/._=#(") and len(word) > 3


def _is_string_of_formulas(clauses: list[list[str]]) -> bool:
    """Whether it has the shape of "Kyllä, kiitos, jatka vain", which courtesies have in languages that are not listed.

    That is a word by itself, then more clauses of a word or two, with nothing technical in them.
    """
    if len(clauses) < 2 or len(clauses[0]) > 1 or not _beyond_courtesy(clauses[0][0]):
        return False
    if any(max(len(clause), _subject_words(clause)) > 2 for clause in clauses):
        return False
    return not any(_is_technical(word) for clause in clauses for word in clause)


def is_acknowledgement(text: str) -> bool:
    """Whether the text only greets, thanks or agrees. A refusal or a choice, such as "no" or "keep both", says more."""
    if len(text) > _LONGEST_SMALL_TALK:
        return False
    return not any(_beyond_courtesy(word) for clause in _clauses(text) for word in clause)


def is_small_talk(text: str) -> bool:
    """Whether the text names nothing to look up: an acknowledgement, or an answer such as "the second one"."""
    return len(text) <= _LONGEST_SMALL_TALK and not any(map(_subject_words, _clauses(text)))


def is_request(text: str, after_question: bool = False) -> bool:
    """Whether a user's message names work of its own, and so can be a session's goal or latest request.

    `after_question` says that the agent's last reply ended in a question, which a short message probably answers.
    """
    if len(text) > _LONGEST_SMALL_TALK:
        return True
    clauses = _clauses(text)
    sizes = [_subject_words(clause) for clause in clauses]
    if not any(sizes) or _is_string_of_formulas(clauses):
        return False
    if sizes[0] == 0:
        return _asks_for_more(clauses[1:], after_question)
    if max(sizes) > 1 or sum(sizes) > 2:  # a request usually has something to do and something to do it to
        return True
    words = [word for clause in clauses for word in clause if _beyond_courtesy(word)]
    return not after_question and (len(words) > max(2, len(clauses)) or any(map(_is_code, words)))


def _asks_for_more(clauses: list[list[str]], after_question: bool) -> bool:
    """Whether what follows a greeting or a yes names work. Often it only goes on agreeing: "Oui, tu peux y aller"."""
    from hippo.model.language.grammar import content_words

    contents = [content_words(list(filter(None, map(_beyond_courtesy, clause)))) for clause in clauses]
    size = max(map(_subject_words, contents))
    if after_question and size == 2:
        return any(_is_technical(word) for content in contents for word in content)
    return size > 1
