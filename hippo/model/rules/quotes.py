"""Whether some words are a sentence or a clause of what the user said."""

from __future__ import annotations

from hippo.model.sessions.turn import ANSWER
from hippo.words.pastes import GAP, own_words
from hippo.words.scripts import is_unspaced
from hippo.words.text import is_negated, one_line, word_count

LONGEST_QUOTE = 2_000
_SAME_SIGN = {"’": "'", "‘": "'", "“": '"', "”": '"', "\n": " "}
_EDGES = " \"'.,;:!?…。！？，、；"
_ENDS_BEFORE_A_SPACE = ".,;:!?"
_ENDS = "\n。！？，、；।؟—"
_ENOUGH_WORDS = 3  # for part of a clause; a whole one needs two


class Quote:
    """The user's words behind a memory, masked."""

    __slots__ = ("ref", "session", "text", "time")

    def __init__(self, text: str, ref: str, session: str, time: float) -> None:
        self.text = text
        self.ref = ref
        self.session = session
        self.time = time


def typed_part(kind: str, text: str) -> str:
    """What the user wrote of a turn. An answer comes as `"question" → "answer"`, and the question is the agent's."""
    if kind == ANSWER:
        return "\n".join(piece.partition('", "')[0].removesuffix('"') for piece in text.split('" → "')[1:])
    return own_words(text)


def _comparable(text: str) -> str:
    """Letter for letter, so that a place in it is the same place in the text."""
    return "".join(_SAME_SIGN.get(letter) or letter.lower()[0] for letter in text)


def _ends_a_clause(text: str, at: int) -> bool:
    return text[at] in _ENDS or (text[at] in _ENDS_BEFORE_A_SPACE and not text[at + 1 : at + 2].strip())


def _splits_a_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isalnum() and not any(map(is_unspaced, pair))


def clause_around(words: str, typed: str) -> str:
    """The whole clauses that hold the words, as they were typed; empty if there are none.

    Capitals, spacing and the style of quotation marks make no difference.
    """
    wanted = _comparable(one_line(words)).strip(_EDGES)
    text = "\n".join(one_line(line) for line in typed.split("\n") if line.strip())
    comparable = _comparable(text)
    start = comparable.find(wanted) if wanted and GAP not in wanted else -1
    while start >= 0 and (_splits_a_word(text, start) or _splits_a_word(text, start + len(wanted))):
        start = comparable.find(wanted, start + 1)
    if start < 0:
        return ""
    end = start + len(wanted)
    while start > 0 and not _ends_a_clause(text, start - 1):
        start -= 1
    while end < len(text) and not _ends_a_clause(text, end):
        end += 1
    if text[end : end + 1] in ("?", "？"):
        end += 1
    return one_line(text[start:end])


def is_fair(words: str, clause: str) -> bool:
    """Whether the words may stand for their clause: they are enough of it, and leave out no negation."""
    wanted = _comparable(one_line(words)).strip(_EDGES)
    before, _, after = _comparable(clause).partition(wanted)
    if is_negated(before) or (is_negated(after) and not after.isascii()):  # in Japanese a negation comes last
        return False
    is_whole = not any(map(str.isalnum, before + after))
    return word_count(wanted) >= (2 if is_whole else _ENOUGH_WORDS)
