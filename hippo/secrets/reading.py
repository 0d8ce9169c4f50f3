"""Reading the value that starts at a place in a text, quoted or bare."""

from __future__ import annotations

import re

_QUOTE = re.compile(r"""(?:[bruN@]|SecretStr\()?(\"{3}|'{3}|\\{0,3}["'`]|[“‘])""")
_BARE = r"""(?:(?![&;,] ?[A-Za-z_][\w ]{0,30}=|\\[nrt"']|</|\]\]>)[^\s"'`，。；、])"""
_BARE_START = re.compile(_BARE + "{1,100}")
_BARE_REST = re.compile(_BARE + "{1,5000}")
IN_GROUPS = re.compile(r"[a-z]{4}(?: [a-z]{4}){3}(?= ?$)", re.MULTILINE)  # a mail account's app password
JUDGED = 100  # characters of a value


class Value:
    """A value in a text. `text` is its start, without quotes; the span includes them."""

    def __init__(self, text: str, start: int, end: int, quoted: bool) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.quoted = quoted


def value_at(text: str, start: int) -> Value | None:
    opening = _QUOTE.match(text, start)
    if opening:
        closing = {"“": "”", "‘": "’"}.get(opening[1], opening[1])
        inside = opening.end()
        end = text.find(closing, inside, inside + 5000)
        if end > 0 and text[end - 1] == "\\" and text.find(closing, end + 1, end + 100) > 0:
            end = text.find(closing, end + 1)
        if end >= 0 and (len(closing) == 3 or text.find("\n", inside, end) < 0):
            return Value(text[inside : min(end, inside + JUDGED)].strip(), start, end + len(closing), True)
        start = inside  # not closed: the text was cut, or the value is very long
    bare = IN_GROUPS.match(text, start) or _BARE_START.match(text, start)
    if not bare:
        return None
    found = bare[0].removesuffix("**").rstrip(",;.:)]}\\") if len(bare[0]) < JUDGED else bare[0]
    return Value(found, start, start + len(found), False)


def whole_span(text: str, value: Value) -> tuple[int, int]:
    """Only the start of a value is judged, so a long one is followed to its end here."""
    end = value.end
    if not value.quoted and len(value.text) == JUDGED:
        while more := _BARE_REST.match(text, end):
            end = more.end()
    return value.start, end


def ends_line(text: str, value: Value) -> bool:
    following = text[value.end : value.end + 4].lstrip(" ")
    return len(value.text) == JUDGED or following[:1] in ("", "\n", "#")
