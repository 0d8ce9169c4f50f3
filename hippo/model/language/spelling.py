"""What a misspelt word may have been."""

from __future__ import annotations

from hippo.words.stem import stem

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
