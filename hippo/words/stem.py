"""Porter's stemming algorithm, in Python because the prompt hook needs stems outside of an FTS5 query."""

from __future__ import annotations

_DERIVED = (
    (
        ("ational", "ate"), ("tional", "tion"), ("enci", "ence"), ("anci", "ance"), ("izer", "ize"), ("bli", "ble"),
        ("alli", "al"), ("entli", "ent"), ("eli", "e"), ("ousli", "ous"), ("ization", "ize"), ("isation", "ize"),
        ("ation", "ate"), ("ator", "ate"), ("alism", "al"), ("iveness", "ive"), ("fulness", "ful"),
        ("ousness", "ous"), ("aliti", "al"), ("iviti", "ive"), ("biliti", "ble"), ("logi", "log"),
    ),
    (("icate", "ic"), ("ative", ""), ("alize", "al"), ("iciti", "ic"), ("ical", "ic"), ("ful", ""), ("ness", "")),
)  # fmt: skip
_STEPS = [(tuple(dict(step)), step) for step in _DERIVED]
_RESIDUES = (
    "ement", "ance", "ence", "able", "ible", "ment", "ant", "ent", "ism", "ate", "iti", "ous", "ive", "ize", "ise",
    "ion", "al", "er", "ic", "ou",
)  # fmt: skip
_SHAPES = {ord(c): "v" if c in "aeiou" else c if c == "y" else "c" for c in "abcdefghijklmnopqrstuvwxyz"}


def _shape(word: str) -> str:
    """The word with "v" for each vowel and "c" for each consonant."""
    return word.translate(_SHAPES).replace("cy", "cv").replace("y", "c")


def _measure(word: str) -> int:
    """Porter's measure, which is roughly the number of syllables."""
    return _shape(word).count("vc")


def _ends_short(word: str) -> bool:
    return _shape(word).endswith("cvc") and word[-1] not in "wxy"


def _uninflected(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    if not word.endswith(("ed", "ing")):
        return word
    base = word[:-2] if word.endswith("ed") else word[:-3]
    if "v" not in _shape(base):
        return word
    if base[-2:] == base[-1] * 2 and base[-1] not in "aeioulsz":
        return base[:-1]
    return base + "e" if base.endswith(("at", "bl", "iz")) or (_measure(base) == 1 and _ends_short(base)) else base


def stem(word: str) -> str:
    """The stem of a lower-case English word. Anything else comes back unchanged."""
    if not (2 < len(word) < 30 and word.isascii() and word.isalpha()):
        return word
    word = _uninflected(word)
    if word.endswith("y") and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    for endings, step in _STEPS:
        if word.endswith(endings):
            ending, replacement = next(pair for pair in step if word.endswith(pair[0]))
            if _measure(word[: -len(ending)]):
                word = word[: -len(ending)] + replacement
    if word.endswith(_RESIDUES):
        ending = next(ending for ending in _RESIDUES if word.endswith(ending))
        base = word[: -len(ending)]
        if _measure(base) > 1 and (ending != "ion" or base.endswith(("s", "t"))):
            word = base
    if word.endswith("e"):
        measure = _measure(word[:-1])
        if measure > 1 or (measure == 1 and not _ends_short(word[:-1])):
            word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
