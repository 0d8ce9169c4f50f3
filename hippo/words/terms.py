"""Search terms. Documents and queries go through the same function, and FTS5 only ever sees its output.

A term is letters and digits alone, so it can be quoted into an FTS5 query whatever the user typed.
"""

from __future__ import annotations

from hippo.words.scripts import is_unspaced, script_runs, without_accents
from hippo.words.stem import stem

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
