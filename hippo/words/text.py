"""Plain-text helpers: cleaning, comparing, splitting into sentences and shortening without changing the meaning."""

from __future__ import annotations

import time

from hippo.runtime.lean import digest

_CONTROLS = dict.fromkeys(
    (*range(9), 11, 12, *range(14, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF)
)
_EDGES = "\"'`*_.,;:!?()[]{}“”‘"
NEGATIONS = frozenset(
    "not no never none nothing nobody neither nor without avoid stop cannot dont doesnt didnt isnt arent wont cant "
    "shouldnt mustnt unless except instead nicht kein keine nie niemals pas jamais nunca non não не нет никогда".split()
)


def clean(text: str) -> str:
    """Text that is safe in a database and on a terminal: no lone surrogates, colour codes or control characters."""
    if text.replace("\n", "").isprintable():
        return text
    first, *rest = text.encode("utf-8", "replace").decode().replace("\r\n", "\n").replace("\r", "\n").split("\x1b[")
    return "".join([first, *(part.lstrip("0123456789;?")[1:] for part in rest)]).translate(_CONTROLS)


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, length: int) -> str:
    """One line of at most `length` characters, for labels. Use `shorten` where the meaning matters."""
    line = one_line(clean(text[: 4 * length + 200]))
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def is_unspaced(word: str) -> bool:
    """Does it start in a script that is written without spaces, such as Chinese or Thai?"""
    return word >= "\u2e80" or "\u0e00" <= word < "\u0f00"


def word_count(text: str) -> int:
    """In a script that is written without spaces, two letters count as a word."""
    unspaced = 0 if text.isascii() else sum(is_unspaced(c) for c in text if c.isalpha())
    return max(len(text.split()), unspaced // 2)


def bare_words(text: str) -> list[str]:
    """Lower-case words without the punctuation around them."""
    return [word for raw in text.lower().replace("’", "'").split() if (word := raw.strip(_EDGES))]


def is_negated(text: str) -> bool:
    return any(word in NEGATIONS or word.endswith("n't") for word in bare_words(text)) or any(
        sign in text for sign in ("不", "没", "別", "别", "ない", "禁止")
    )


def sentences(text: str) -> list[str]:
    found = []
    for line in text.splitlines():
        current: list[str] = []
        for word in line.split():
            current.append(word)
            ends = word.rstrip("\"')*”").endswith((".", "!", "?", "。"))
            numbering = len(current) == 1 and word[:-1].isdigit()
            if ends and not numbering and word.lower().lstrip("(") not in ("e.g.", "i.e.", "vs.", "cf."):
                found.append(" ".join(current))
                current = []
        if current:
            found.append(" ".join(current))
    return found


def shorten(text: str, words: int) -> str:
    """About the first `words` words, ending with a sentence where one ends soon. Gaps are marked with an ellipsis.

    What is dropped could reverse what is kept, so the first later clauses that hold a negation are kept too.
    """
    tokens = text.split()
    if len(tokens) <= words + 10:
        return " ".join(_clip_word(token) for token in tokens)
    end = _clause_end(tokens, words - 1, 10)
    kept, rescued, at = tokens[:end], 0, end
    while at < min(len(tokens), 400) and rescued < 1 + words // 30:
        if is_negated(tokens[at]):
            start = at
            while start > max(end, at - 6) and not tokens[start - 1].endswith((".", "!", "?", ";", ":", ",")):
                start -= 1
            stop = _clause_end(tokens, at, 12)
            kept += ["…"] * (start > end) + tokens[start:stop]
            end, at, rescued = stop, stop, rescued + 1
        else:
            at += 1
    return " ".join([*map(_clip_word, kept), *["…"] * (end < len(tokens))])


def _clause_end(tokens: list[str], first: int, reach: int) -> int:
    """Just past the first token from `first` on that closes a sentence; failing that, `reach` tokens on."""
    last = min(len(tokens), first + reach)
    return next((at + 1 for at in range(first, last) if tokens[at].endswith((".", "!", "?", ";"))), last)


def _clip_word(word: str) -> str:
    return word if len(word) <= 300 else word[:300] + "…"


def _compose(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFKC", text)


def value_of(text: str) -> str:
    """What is left of a text without case, spacing and punctuation. Signs that carry meaning stay: 1.5 is not 15."""
    text = _compose(text).casefold()
    kept = [
        c
        for before, c, after in zip(" " + text, text, text[1:] + " ")
        if c.isalnum() or c in "+#<>=" or (after.isdigit() and (before.isdigit() or (c == "-" and before == " ")))
        or (c == "!" and after == "=")
    ]  # fmt: skip
    return "".join(kept) or text


def key_of(text: str) -> str:
    """What a memory is found by when its value comes again."""
    return digest(value_of(text), 12)


def same_text(one: str, other: str) -> bool:
    """Do two texts differ only in spacing, capitals and the punctuation around words? A flag's case counts."""

    def spelling(text: str) -> list[str]:
        words = (raw.lstrip("\"'`*(“‘").rstrip("\"'`*).,;:!”’") for raw in _compose(text).split())
        return [word if word.startswith("-") else word.casefold() for word in words if word]

    return spelling(one) == spelling(other)


def day_of(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(max(0.0, moment)))


def iso(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(max(0.0, moment)))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def size_in_words(number: int) -> str:
    if number < 10_000:
        return count(number, "byte")
    return f"{number / 1e6:,.1f} MB" if number >= 1e6 else f"{number / 1e3:.0f} kB"
