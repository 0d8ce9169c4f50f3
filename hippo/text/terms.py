"""Search terms, their stems and how rare they are. Documents and queries go through the same function.

A term is letters and digits alone, so it can be quoted into an FTS5 query whatever the user typed.

word_counts.txt has a line for each rarity: minus the logarithm of the share of messages that hold a term, then the
terms. It is searched as bytes, because parsing it would cost more than the whole search.
"""

from __future__ import annotations

import os

from hippo.text import is_unspaced, script_runs, without_accents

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
STOP_WORDS = frozenset(
    "a about after again all also am an and any are aren as at be because been before being both but by can could "
    "couldn d did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here "
    "hers him his how i if in into is isn it its itself just let ll m me might more most must my myself no nor not of "
    "on once only or other our ours own please re s same shall she should shouldn so some such t than that the their "
    "theirs them then there these they this those through to too until us ve very was wasn we were weren what when "
    "where which while who whom whose why will with would wouldn you your yours yourself".split()
)
LONGEST_TERM = 64
_BREAKS = bytes(n if n > 127 or chr(n).isalnum() or n == 95 else 32 for n in range(256))
_known: dict[bytes, tuple[str, ...]] = {}
UNSEEN = 9.0
_table = b""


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


def terms(text: str) -> list[str]:
    """Stems in order, without stop words. An identifier gives its parts and its joined form; CJK gives bigrams."""
    found: list[str] = []
    for word in text.encode("utf-8", "replace").translate(_BREAKS).split():
        made = _known.get(word)
        if made is None:
            made = _spaced_terms(word.decode()) if word.isascii() else _unicode_terms(word.decode())
            if len(_known) > 100_000:
                _known.clear()
            if len(word) <= LONGEST_TERM:
                _known[word] = made
        found += made
    return found


def _spaced_terms(word: str) -> tuple[str, ...]:
    if len(word) > 2 * LONGEST_TERM:
        return ()
    parts = [part.casefold() for piece in word.split("_") for part in _humps(piece) if part]
    if len(parts) == 1:
        return _stemmed(parts[0])
    found: list[str] = []
    for part in filter(None, [*parts, "".join(parts)]):
        # The parts of identifiers are ordinary words, most of which have been stemmed already.
        known = _known.get(part.encode()) if part.isascii() else None
        found += known or _stemmed(part)
    return tuple(found)


def _stemmed(word: str) -> tuple[str, ...]:
    return () if word in STOP_WORDS else (stem(word[:LONGEST_TERM]),)


def _humps(word: str) -> list[str]:
    """`parseHTTPHeader` is parse, HTTP, Header; `URLs` is one word."""
    if word[1:].islower() or word.isupper() or word.isdigit() or (word[:-1].isupper() and word.endswith("s")):
        return [word]
    cuts = [
        at
        for at in range(1, len(word))
        if word[at].isupper() and (not word[at - 1].isupper() or word[at + 1 : at + 2].islower())
    ]
    return [word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)])]


def _is_letter(character: str) -> bool:
    """Vowel signs, as in Hindi and Thai, are letters too."""
    from unicodedata import category

    is_vowel_sign = "\u0400" < character < "\ufe00" and category(character).startswith("M")
    return character.isalnum() or character == "_" or is_vowel_sign


def _unicode_terms(word: str) -> tuple[str, ...]:
    letters = "".join(c if _is_letter(c) else " " for c in without_accents(word))
    found: list[str] = []
    for run in " ".join(script_runs(letters)).split():
        if is_unspaced(run):
            found += [run[at : at + 2] for at in range(max(1, len(run) - 1))]
        else:
            found += _spaced_terms(run)
    return tuple(found)


def rarity(term: str) -> float:
    """The term's inverse document frequency: about 2 for "file", and `UNSEEN` for a word that is not listed."""
    global _table
    if not _table:
        with open(os.path.join(os.path.dirname(__file__), "word_counts.txt"), "rb") as file:
            _table = file.read()
    at = _table.find(b" %s " % term.encode())
    start = _table.rfind(b"\n", 0, at) + 1
    return float(_table[start : start + 3]) if at > 0 else UNSEEN
