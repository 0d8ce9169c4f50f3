"""What differs between writing systems: spaces between words, and accents."""

from __future__ import annotations


def is_unspaced(word: str) -> bool:
    """Whether it starts in a script without spaces, such as Chinese or Thai, or in Korean, which glues endings on."""
    first = word[:1]
    if first < "\u0e00":
        return False
    return first <= "\u0eff" or "\u2e80" <= first <= "\ud7ff" or "\uf900" <= first <= "\ufaff" or first >= "\U00020000"


def is_hiragana(letter: str) -> bool:
    """Japanese writes its grammar in hiragana, and the words that name things in other letters."""
    return "\u3041" <= letter <= "\u309f"


def is_katakana(letter: str) -> bool:
    return "\u30a1" <= letter <= "\u30ff"


def is_hangul(word: str) -> bool:
    return "\uac00" <= word[:1] <= "\ud7af"


def script_runs(text: str) -> list[str]:
    """The text, cut wherever it changes between a script with spaces and one without."""
    if text.isascii():
        return [text]
    cuts = [at for at in range(1, len(text)) if is_unspaced(text[at]) != is_unspaced(text[at - 1])]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)])]


def without_accents(text: str) -> str:
    """The text without Latin, Greek and Cyrillic accents, and with full-width letters made ordinary."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", "".join(c for c in normalize("NFKD", text) if not "\u0300" <= c <= "\u036f"))
