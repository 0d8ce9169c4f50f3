"""Other forms of a word in a language that has no stemmer here: the same start, with another short ending."""

from __future__ import annotations

from hippo.words.rarity import UNSEEN, rarity
from hippo.words.scripts import is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hippo.model.language.grammar import Wording

_VOWELS = "aeiouyıаеиоуыэюяьієαεηιουω"
_CONSONANTS_OF_ENDINGS = "dklmnrstzвгмнстхшщ"
_LONGEST_ENDINGS = 7  # Turkish and Finnish add several in a row
_MOST_FORMS = 12


def _shortest_stem(term: str) -> int:
    return 4 if term.isascii() else 3


def _shared_start(one: str, other: str) -> int:
    """How many letters two words have in common before they differ."""
    return next((at for at, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def are_forms_of_one_word(one: str, other: str) -> bool:
    stem = _shared_start(one, other)
    shorter, longer = sorted((one[stem:], other[stem:]), key=len)
    if stem < _shortest_stem(one + other):
        return False
    if not shorter:
        if len(longer) <= 3:
            return True
        # A longer tail is several endings only if it is spelt like them. Otherwise it makes a compound: marketplace.
        return stem > 4 and len(longer) <= _LONGEST_ENDINGS and not longer.strip(_VOWELS + _CONSONANTS_OF_ENDINGS)
    # Where both go on with a consonant they are two words, as "postman" and "postmark" are.
    has_vowel = shorter[0] in _VOWELS or longer[0] in _VOWELS
    return has_vowel and len(shorter) <= min(3, stem - 2) and len(longer) <= min(5, stem - 1)


def other_forms(term: str, wording: Wording, starting_with: Callable[[str], list[str]]) -> list[str]:
    """The held terms that are other forms of this one. `starting_with` gives the held terms that have some start."""

    def is_foreign(word: str) -> bool:
        return word.isalpha() and (wording.foreign or rarity(word) == UNSEEN)

    if (wording.english and term.isascii()) or is_unspaced(term) or len(term) < _shortest_stem(term):
        return []
    if not is_foreign(term):
        return []  # the English stemmer has dealt with it
    held = starting_with(term[: max(_shortest_stem(term), len(term) - _LONGEST_ENDINGS)])
    forms = [form for form in held if form != term and is_foreign(form) and are_forms_of_one_word(term, form)]
    return sorted(forms, key=lambda form: (-_shared_start(term, form), form))[:_MOST_FORMS]
