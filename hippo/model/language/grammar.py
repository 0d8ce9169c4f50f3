"""Taking the grammar out of a query in another language, as stop words do for English.

The index keeps every term. It is the query that is read more closely, since only a whole text shows its language.
"""

from __future__ import annotations

from hippo.model.language import function_words
from hippo.words.rarity import UNSEEN, rarity
from hippo.words.scripts import is_hangul, is_hiragana, is_unspaced, script_runs, without_accents
from hippo.words.terms import STOP_WORDS, terms
from hippo.words.text import bare_words

_SAMPLE = 60  # words from which the language is told
_SHORT = 3  # letters; in any language, most words this short are grammar
_JAPANESE_PARTICLES = "はがをにでとのもへやか"


class Wording:
    """A query's text, read for its language.

    `content` is the text without its grammar. `english` and `foreign` are both false where too few words tell.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        words = bare_words(without_accents(text[:1000]))[:_SAMPLE]
        english = sum(word in STOP_WORDS for word in words)
        accented = not text.isascii() and any(c.isalpha() and not c.isascii() for c in text[:1000])
        self._listed = _function_words_of(words, english, accented)
        self.foreign = bool(self._listed) or _is_unlisted_language(words, english, accented)
        self.english = english > 0 and not self.foreign
        self.content = text
        if self.foreign:
            self.content = " ".join(word for word in text.split() if not self._is_function_word(word))
        if not text.isascii():
            self.content = " ".join(map(_without_unspaced_grammar, script_runs(self.content)))

    def _is_function_word(self, written: str) -> bool:
        word = "".join(bare_words(without_accents(written)))
        if self._listed:
            return f" {word} " in self._listed
        return len(word) <= _SHORT and written.islower() and word.isalpha() and rarity(word) == UNSEEN

    def ordinary_terms(self) -> set[str]:
        """The terms of a foreign text's plain words. They only seem rare, because the table of rarities is English."""
        if not self.foreign:
            return set()
        words = [word.strip(".,;:!?¿¡") for word in self._text.split()]
        # Among Cyrillic or Greek words, one in Latin letters is a name.
        in_latin = sum(word < "\u0370" for word in words) > len(words) / 2
        plain = [word for word in words if word.isalpha() and word[1:].islower() and (in_latin or not word.isascii())]
        return set(terms(" ".join(plain)))


def content_words(words: list[str]) -> list[str]:
    """The words that are grammar in no listed language. They are given in lower case and without accents."""
    kept = []
    for word in words:
        if is_unspaced(word):
            kept += _without_unspaced_grammar(word).split()
        elif terms(word) and not any(f" {word} " in listed for listed in function_words.SPACED):
            kept.append(word)
    return kept


def _function_words_of(words: list[str], english: int, accented: bool) -> str:
    """The function words of the language that has most of these words, if it has more of them than English has."""
    if 4 * english > len(words):
        english += 1  # an English sentence may well hold "die", "man" or "pod"
    best, most = "", english
    padded = [f" {word} " for word in words]
    for listed in function_words.SPACED:
        found = [word for word in padded if word in listed]
        if len(found) > most and (len(set(found)) > 1 or accented):
            best, most = listed, len(found)
    return best


def _is_unlisted_language(words: list[str], english: int, accented: bool) -> bool:
    """Whether the words are mostly unknown to English. A few words must also have letters that English lacks."""
    plain = [word for word in words if word.isalpha() and not is_unspaced(word)]
    if len(plain) < 3 or 5 * english > len(plain):
        return False
    unknown = sum(rarity(term) == UNSEEN for term in terms(" ".join(plain)))
    return unknown > 0.7 * len(plain) and (len(plain) > 6 or accented)


def _without_unspaced_grammar(run: str) -> str:
    if not is_unspaced(run):
        return run
    if is_hangul(run):
        return _korean_stem(run)
    for phrase in function_words.UNSPACED:
        run = run.replace(phrase, " ")
    if any(map(is_hiragana, run)):
        kept = [letter if _is_japanese_content(run, at) else " " for at, letter in enumerate(run)]
    else:
        kept = [letter if letter not in function_words.CHINESE_PARTICLES else " " for letter in run]
    pieces = "".join(letter if letter.isalpha() or letter < "\u2e80" else " " for letter in kept).split()
    return " ".join(piece for piece in pieces if len(piece) > 1)


def _is_japanese_content(run: str, at: int) -> bool:
    """Hiragana is grammar, but for the letter that completes a word of one kanji, as in 遅い."""
    if not is_hiragana(run[at]):
        return True
    before = run[max(0, at - 2) : at]
    is_kanji = ["\u4e00" <= letter <= "\u9fff" for letter in before]
    return is_kanji in ([True], [False, True]) and run[at] not in _JAPANESE_PARTICLES


def _korean_stem(word: str) -> str:
    """The word without its particle or verb ending; empty if it is all grammar."""
    for at, syllable in enumerate(word):
        if syllable in function_words.KOREAN_VERBS and (at > 1 or (at == 0 and _is_auxiliary(word))):
            word = word[:at]
            break
    for ending in function_words.KOREAN_ENDINGS:
        if word.endswith(ending) and (len(word) - len(ending) > 1 or len(ending) > 1):
            word = word[: -len(ending)]
            break
    return "" if len(word) < 2 or word in function_words.KOREAN_WORDS else word


def _is_auxiliary(word: str) -> bool:
    """Whether a word that starts like "do" or "be" also ends like a verb. 합니다 does, and the noun 합계 does not."""
    return word.endswith(tuple("다요까야는면고지어줘"))
