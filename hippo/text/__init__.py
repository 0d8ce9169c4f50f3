"""Plain text, search terms, dates, Markdown, and fitting lines into a budget.

This file has helpers for any writing system: cleaning, comparing, splitting into sentences, and shortening.
"""

from __future__ import annotations

import time

from hippo.base.lean import digest

_CONTROLS = dict.fromkeys(
    (*range(9), 11, 12, *range(14, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF)
)
_PLAIN = b"\t\n" + bytes(range(32, 127))
_EDGES = "\"'`*_.,;:!?()[]{}“”‘"
NEGATIONS = frozenset(
    "not no never none nothing nobody neither nor without avoid stop cannot dont doesnt didnt isnt arent wont cant "
    "shouldnt mustnt unless except instead nicht kein keine nie niemals pas jamais nunca non não не нет никогда "
    "keinen niemand jamás nao nigdy nigdzie żadnych niet nooit geen нельзя ні ніколи asla sakın değil hiçbir jangan "
    "tidak không đừng لا नहीं मत".split()
)
# Chinese, Japanese, Korean and Thai negations, which stand inside a run of letters.
_NEGATING_SIGNS = (
    "不", "没", "沒", "別", "别", "勿", "禁", "避免", "无需", "ない", "ません", "ずに", "るな", "避け", "厳禁",
    "않", "마세요", "마십시오", "말고", "말아", "말 것", "금지", "절대", "ไม่", "ห้าม", "อย่า",
)  # fmt: skip
_FULL_STOPS = "。！？।؟"  # these end a sentence with or without a space after them
_CLAUSE_MARKS = _FULL_STOPS + "，、；"
_CLOSING_MARKS = "\"')*”’」』）"
_LETTERS_A_WORD = 4  # what `shorten` allows for a word in a script without spaces
_LONGEST_CLAUSE = 120
_CLOSING_WORDS = 25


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


def clean(text: str) -> str:
    """Text that is safe in a database and on a terminal: no lone surrogates, colour codes or control characters."""
    if text.replace("\n", "").isprintable():
        return text
    first, *rest = text.encode("utf-8", "replace").decode().replace("\r\n", "\n").replace("\r", "\n").split("\x1b[")
    text = "".join([first, *(part.lstrip("0123456789;?")[1:] for part in rest)])
    unusual = text.encode().translate(None, _PLAIN).decode()  # translating all of a text that is not ASCII is slow
    return text if unusual.translate(_CONTROLS) == unusual else text.translate(_CONTROLS)


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, length: int) -> str:
    """One line of at most `length` characters, for labels. Use `shorten` where the meaning matters."""
    line = one_line(clean(text[: 4 * length + 200]))
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def word_count(text: str) -> int:
    """In a script that is written without spaces, two letters count as a word."""
    unspaced = 0 if text.isascii() else sum(is_unspaced(c) for c in text if c.isalpha())
    return max(len(text.split()), unspaced // 2)


def bare_words(text: str) -> list[str]:
    """Lower-case words without the punctuation around them."""
    return [word for raw in text.lower().replace("’", "'").split() if (word := raw.strip(_EDGES))]


def has_phrase(words: list[str], phrases: tuple[str, ...]) -> bool:
    """Whether one of the phrases stands among the words, whole."""
    spaced = f" {' '.join(words)} "
    return any(f" {phrase} " in spaced for phrase in phrases)


def opens_with(words: list[str], phrases: tuple[str, ...]) -> bool:
    spaced = f"{' '.join(words)} "
    return any(spaced.startswith(f"{phrase} ") for phrase in phrases)


def is_negated(text: str) -> bool:
    if any(word in NEGATIONS or word.endswith("n't") for word in bare_words(text)):
        return True
    return not text.isascii() and any(sign in text for sign in _NEGATING_SIGNS)


def _cut_after(text: str, marks: str) -> list[str]:
    """The text in pieces that end with one of the marks, and any quotation mark or bracket that closes there."""
    if text.isascii() or not any(mark in text for mark in marks):
        return [text]
    pieces, start, marked = [], 0, False
    for at, character in enumerate(text):
        if character in marks:
            marked = True
        elif marked and character not in _CLOSING_MARKS:
            pieces.append(text[start:at])
            start = at
            marked = False
    return [*pieces, text[start:]]


def sentences(text: str) -> list[str]:
    found = []
    for piece in (piece for line in text.splitlines() for piece in _cut_after(line, _FULL_STOPS)):
        current: list[str] = []
        for word in piece.split():
            current.append(word)
            if word[-1] not in ".!?\"')*”":
                continue
            ends = word.rstrip("\"')*”").endswith((".", "!", "?"))
            numbering = len(current) == 1 and word[:-1].isdigit()
            if ends and not numbering and word.lower().lstrip("(") not in ("e.g.", "i.e.", "vs.", "cf."):
                found.append(" ".join(current))
                current = []
        if current:
            found.append(" ".join(current))
    return found


def shorten(text: str, words: int) -> str:
    """About the first `words` words, ending with a sentence where one ends soon. Gaps are marked with an ellipsis.

    What is dropped could reverse what is kept, so a few later clauses that hold a negation are kept too.
    """
    tokens = text.split()
    most_negations = 1 + words // 30
    if word_count(text) > 2 * len(tokens):
        return _shorten_unspaced(" ".join(tokens), _LETTERS_A_WORD * words, most_negations)
    if len(tokens) <= words + 10:
        return " ".join(map(_clip_word, tokens))
    end = _clause_end(tokens, words - 1, 10)
    kept = tokens[:end]
    negations = [at for at in range(end, min(len(tokens), 400)) if is_negated(tokens[at])]
    closing = [at for at in range(max(end, len(tokens) - _CLOSING_WORDS), len(tokens)) if is_negated(tokens[at])]
    if negations and most_negations == 1:
        closing = []  # there is room for one only
    taken = 0
    for at in sorted({*negations, *closing}):
        if at < end or (taken >= most_negations and at not in closing):
            continue
        start = at
        while start > max(end, at - 6) and not tokens[start - 1].endswith((".", "!", "?", ";", ":", ",")):
            start -= 1
        if start > end:
            kept.append("…")
        end = _clause_end(tokens, at, 12)
        kept += tokens[start:end]
        taken += 1
    if end < len(tokens):
        kept.append("…")
    return " ".join(map(_clip_word, kept))


def _shorten_unspaced(text: str, length: int, most_negations: int) -> str:
    """`shorten` for a script without spaces, by clauses. Of those with a negation, the first few and the last stay."""
    if len(text) <= length + 10 * _LETTERS_A_WORD:
        return text
    clauses = _cut_after(text, _CLAUSE_MARKS)
    if len(clauses) == 1:  # Thai sets its clauses apart with spaces
        clauses = [f"{clause} " for clause in text.split()]
    kept, end = "", 0
    while end < len(clauses) and len(kept) < length:
        kept += _clip_clause(clauses[end], max(_LONGEST_CLAUSE, length - len(kept)))
        end += 1
    negations = [at for at in range(end, len(clauses)) if is_negated(clauses[at])]
    for at in sorted({*negations[:most_negations], *negations[-2:]}):
        start = at
        if at > end and clauses[at - 1].endswith("、"):
            start -= 1  # in Japanese, what is forbidden often comes before a comma
        if start > end:
            kept += " … "
        kept += _clip_clause("".join(clauses[start : at + 1]), _LONGEST_CLAUSE)
        end = at + 1
    return one_line(kept if end == len(clauses) else f"{kept} …")


def _clip_clause(clause: str, length: int) -> str:
    """At most about `length` letters: the clause's start and, if a negation comes later, the letters around that."""
    if len(clause) <= length:
        return clause
    negation = max(clause.rfind(sign) for sign in _NEGATING_SIGNS)
    if negation < length - 30:
        return f"{clause[:length]}…"
    start, end = max(length // 2, negation - 30), negation + 30
    return clause[: length // 2] + "…" + clause[start:end] + ("…" if end < len(clause) else "")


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
    """What is left of a text without case, spacing and punctuation. Signs that carry meaning stay: 1.5 is not 15.

    Stored keys are made from it, so its result must never change.
    """
    text = _compose(text).casefold()
    kept = []
    for before, character, after in zip(" " + text, text, text[1:] + " "):
        inside_a_number = before.isdigit() and after.isdigit()
        minus = character == "-" and before == " " and after.isdigit()
        operator = character in "+#<>=" or (character == "!" and after == "=")
        if character.isalnum() or inside_a_number or minus or operator:
            kept.append(character)
    return "".join(kept) or text


def key_of(text: str) -> str:
    """What a memory is found by when its value comes again."""
    return digest(value_of(text), 12)


def same_value(one: str, other: str) -> bool:
    """Whether two texts with one key also agree in their flags and symbols: `git branch -d` is not `git branch -D`."""
    is_alike = value_of(one) == value_of(other) and _with_symbols(one) == _with_symbols(other)
    return is_alike and not differ_in_case(one, other)


def differ_in_case(one: str, other: str) -> bool:
    """Whether both have a word whose capitals matter, and write it differently: userId and userID, 5 Mb and 5 MB."""
    mine = _cased_words(one)
    return any(mine.get(lowered, word) != word for lowered, word in _cased_words(other).items())


def _cased_words(text: str) -> dict[str, str]:
    words = [word.strip("\"'`*().,;:!?") for word in text.split()]
    found = {}
    for previous, word in zip(["", *words], words):
        is_camel_case = word[:1].islower() and not word.islower()
        is_unit = previous[-1:].isdigit() and len(word) <= 4 and not word.islower()
        if is_camel_case or is_unit:
            found[word.lower()] = word
    return found


def _with_symbols(text: str) -> str:
    """The letters, flags and symbols of a text, without the spacing and punctuation of prose."""
    kept = []
    for raw in _compose(text).replace("**", "").split():
        word = raw.lstrip("\"'`(“‘").rstrip("\"'`).,;:!?”’")
        if word.startswith("-") and word.strip("-"):
            kept.append(f" {word} ")
        elif raw.strip("`") in (".", ".."):
            kept.append(raw.strip("`"))
        else:
            kept += [c for c in word.casefold() if c.isalnum() or c in "$%&*./:@\\^_|~"]
    return "".join(kept)


def spelling(text: str) -> list[str]:
    """The words without capitals and the punctuation around them. A flag keeps its case."""
    words = (raw.lstrip("\"'`*(“‘").rstrip("\"'`*).,;:!”’") for raw in _compose(text).split())
    return [word if word.startswith("-") else word.casefold() for word in words if word]


def same_text(one: str, other: str) -> bool:
    """Whether two texts differ only in spacing, capitals and the punctuation around words."""
    return spelling(one) == spelling(other) and not differ_in_case(one, other)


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


def short_id(session: str) -> str:
    """Enough of a session's id to tell it apart. A UUID of version 7 opens with a time, and needs all of that."""
    return clip(session[:13], 13) if len(session) == 36 and session[13:15] == "-7" else clip(session[:8], 8)
