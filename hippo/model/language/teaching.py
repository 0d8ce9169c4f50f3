"""How likely a message is to teach something lasting: a small linear model on the cues in each sentence.

Most of what it picks teaches nothing, so it only decides what an agent is asked to judge. It saves nothing.
"""

from __future__ import annotations

from hippo.model.language.teaching_cues import CUES, DIRECTING, FILLERS, UNSPACED_CUES, WEIGHTS
from hippo.words.rarity import rarity
from hippo.words.terms import STOP_WORDS, terms

LIKELY = 20  # the score from which a message is worth a reminder; about one prompt in fifteen reaches it
NOTHING = -99  # the score of a message with no prose in it
_HEAD = 1_500  # characters read at each end of a long message, where its author's own words are
_TAIL = 600
_ENOUGH_TERMS = 10  # to tell a subject by
_UNFAMILIAR = 6.0  # mean rarity
# These hold a cue's words and mean something else.
_IDIOMS = (" not only ", " which i prefer ", " what i prefer ", " i like you to ")
_CLAUSE = "^"
_SPACING = bytes(n if n > 127 or chr(n).isalnum() or chr(n) == _CLAUSE else 32 for n in range(256))
_QUOTED_OR_CODE = (">", "|", "│", "▎", "⎿", "⏺", "●", "#", "$ ", "//", "{", "}", "<", "+", "@@")
_PHRASES = {kind: frozenset(phrases.split()) for kind, phrases in CUES.items()}


def _is_prose(line: str) -> bool:
    """Whether a line reads as a person's writing, and not as code, a log, a table or a quotation."""
    if line.startswith(("    ", "\t")) and not line.lstrip().startswith(("- ", "* ")):
        return False
    line = line.strip()
    if line.startswith(_QUOTED_OR_CODE) or line.endswith(("{", "}", ");", "[")):
        return False
    words = line.split()
    plain = sum(word.strip("\"'`*.,;:!?()").replace("'", "").replace("’", "").isalpha() for word in words)
    return 2 * plain >= len(words) or (len(words) < 4 and not line.isascii())


def lines_of(message: str) -> list[tuple[str, bool]]:
    """Each line that is not blank, and whether it is prose."""
    found = []
    fenced = False
    for line in message.split("\n"):
        if line.strip():
            found.append((line, not fenced and not line.lstrip().startswith("```") and _is_prose(line)))
        if line.count("```") == 1:
            fenced = not fenced
    return found


def prose_sentences(message: str) -> list[str]:
    if len(message) > _HEAD + _TAIL:
        message = f"{message[:_HEAD]}\n{message[-_TAIL:]}"
    prose = "\n".join(line for line, is_prose in lines_of(message) if is_prose)
    for mark in ".?!":
        prose = prose.replace(f"{mark} ", f"{mark}\n")
    return [sentence.strip() for sentence in prose.split("\n") if sentence.strip()]


def _words(sentence: str) -> list[str]:
    """In lower case and without apostrophes, with a mark where each clause starts."""
    text = sentence.lower().replace("'", "").replace("’", "")
    for idiom in _IDIOMS:
        text = text.replace(idiom, " ")
    for sign in (", ", "; ", ": ", " - ", "—", "(", " and ", " but "):
        text = text.replace(sign, f" {_CLAUSE} ")
    words = [_CLAUSE]
    for word in text.encode("utf-8", "replace").translate(_SPACING).decode().split():
        if words[-1] != _CLAUSE or not (word == _CLAUSE or word in FILLERS):
            words.append(word)
    return words


def features_of(sentence: str, message_length: int) -> set[str]:
    """The kinds of its cues, and its shape."""
    words = _words(sentence)
    pairs = list(map("_".join, zip(words, words[1:])))
    phrases = {*words, *pairs, *map("_".join, zip(pairs, words[2:]))}
    found = {kind for kind, cues in _PHRASES.items() if not cues.isdisjoint(phrases)}
    if not sentence.isascii() and any(cue in sentence for cue in UNSPACED_CUES):
        found.update(("STANDING", "LASTING"))
    elif len(words) < 4:
        found.add("SHORT")
    if sentence.endswith("?"):
        found.add("QUESTION")
    if sentence.endswith(":"):
        found.add("INTRODUCING")
    if "WORKING" in found and not DIRECTING.isdisjoint(found):
        found.add("DIRECTING_WORK")
    if len(words) > 25:
        found.add("LONG")
    found.update(f"MESSAGE_OVER_{length}" for length in (400, 1000) if message_length > length)
    return found


def sentence_score(sentence: str, message_length: int) -> int:
    """Tenths of logarithmic odds, less a constant."""
    return sum(WEIGHTS.get(feature, 0) for feature in features_of(sentence, message_length))


def likeliest(message: str) -> tuple[int, str]:
    """The score of the sentence that is likeliest to teach, and that sentence."""
    scored = ((sentence_score(sentence, len(message)), sentence) for sentence in prose_sentences(message))
    return max(scored, default=(NOTHING, ""))


def is_off_topic(message: str) -> bool:
    """Whether it is English, and in words that developers hardly use: a story or a brochure, say."""
    prose = " ".join(prose_sentences(message))
    words = _words(prose)
    subjects = set(terms(prose))
    if len(subjects) < _ENOUGH_TERMS or 4 * sum(word in STOP_WORDS for word in words) < len(words):
        return False
    return sum(map(rarity, subjects)) / len(subjects) >= _UNFAMILIAR


def seems_to_teach(message: str) -> bool:
    return likeliest(message)[0] >= LIKELY and not is_off_topic(message)
