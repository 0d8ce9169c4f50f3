"""Search terms. Documents and queries go through the same function, and FTS5 only ever sees its output.

A term is letters and digits alone, so it can be quoted into an FTS5 query whatever the user typed.
"""

from __future__ import annotations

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
            made = _ascii_terms(word.decode()) if word.isascii() else _unicode_terms(word.decode())
            if len(_known) > 100_000:
                _known.clear()
            if len(word) <= LONGEST_TERM:
                _known[word] = made
        found += made
    return found


def _ascii_terms(word: str) -> tuple[str, ...]:
    if len(word) > 2 * LONGEST_TERM:
        return ()
    parts = [part.casefold() for piece in word.split("_") for part in _humps(piece) if part]
    if len(parts) == 1:
        return _stemmed(parts[0])
    found: list[str] = []
    for part in filter(None, [*parts, "".join(parts)]):
        # The parts of identifiers are ordinary words, most of which have been stemmed already.
        found += (part.isascii() and _known.get(part.encode())) or _stemmed(part)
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


def _unspaced(c: str) -> bool:
    """Is this a letter of a script that is written without spaces (or, like Korean, glues endings on)?"""
    return "\u2e80" <= c <= "\ud7ff" or "\u0e00" <= c <= "\u0eff" or "\uf900" <= c <= "\ufaff" or c >= "\U00020000"


def _unicode_terms(word: str) -> tuple[str, ...]:
    import unicodedata

    unaccented = "".join(c for c in unicodedata.normalize("NFKD", word) if not "\u0300" <= c <= "\u036f")
    spaced, was_unspaced = [], False
    for c in unicodedata.normalize("NFC", unaccented):
        letter = c.isalnum() or c == "_" or ("\u0400" < c < "\ufe00" and unicodedata.category(c)[0] == "M")
        if _unspaced(c) != was_unspaced:
            spaced.append(" ")
        spaced.append(c if letter else " ")
        was_unspaced = _unspaced(c)
    found: list[str] = []
    for run in "".join(spaced).split():
        if _unspaced(run[0]):
            found += [run[at : at + 2] for at in range(max(1, len(run) - 1))]
        else:
            found += _ascii_terms(run)
    return tuple(found)
