"""What a misspelt word may have been."""

from __future__ import annotations

from hippo.text.terms import UNSEEN, rarity, stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_ENDING = 8  # an edit further from the end than this hardly ever changes where the stem ends


def one_edit_away(word: str) -> set[str]:
    """With a letter dropped, added or changed, or with two swapped."""
    found = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        found.update([head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]])
        found.update(head + letter + rest for letter in _LETTERS for rest in (tail, tail[1:]))
    return found - {word}


def likely_stems(word: str) -> list[str]:
    """The stems of the words that are one edit away. A slip in the ending keeps the stemmer from taking it off."""
    head, tail = word[:-_ENDING], word[-_ENDING:]
    near_stem = one_edit_away(stem(word)) if head else set()
    return sorted(near_stem | {stem(head + edited) for edited in one_edit_away(tail)})


def may_be_misspelt(word: str, term: str, alone: bool) -> bool:
    """Whether a word that nothing holds is worth repairing: it is long enough to tell, and is no common word.

    A query of one word has nothing else to be found by, so that is repaired even if its term is a common one.
    """
    return 4 < len(word) < 30 and word.isascii() and word.isalpha() and (alone or rarity(term) == UNSEEN)


def intended_term(word: str, count: Callable[[list[str]], dict[str, int]]) -> str:
    """The term that a misspelt word most likely stands for; empty if none. `count` gives the terms that are held."""
    # Hardly anyone mistypes a first letter, and many real words differ only there.
    held = count([term for term in likely_stems(word) if len(term) > 2 and word[0] in term[:2]])
    return max(held, key=lambda term: (held[term], len(term), -rarity(term)), default="")
