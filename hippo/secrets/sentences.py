"""Passwords that are said in a sentence. The words around one are ordinary, so only a value that is no word counts."""

from __future__ import annotations

import re

from hippo.secrets import values

RULE = "password in a sentence"
_VALUE = r"""["'`]?(?P<secret>[^\s"'`]{6,100}?)["'`]?(?=[.,;:)]?(?:\s|$))"""
_USER = r"""["'`]?[\w.@+\\-]{2,60}["'`]?"""
_WORD = r"(?:password|passphrase|passcode|passwd|pass|pwd?)"
_LOG_IN = r"(?:(?:log|sign)(?:ged|ed|ging|ing|s)?[ -]?(?:in|on)(?:to)?|ssh|connect|authenticate)"
# `O(n^2)`, `100GB+`, and words joined by hyphens, such as `psycopg2-binary`
_ORDINARY = r"O\(.*|\d+[A-Za-z]{1,2}\+?|[a-z0-9]+(?:-[a-z]+)+"
_PATTERNS = (
    rf"(?<!\S){_VALUE} (?:as|is|for) (?:the|my|its|your|our|their) (?:\w{{1,20}} )?{_WORD}\b",
    rf"\b(?:pass|pwd?)(?: (?:for|of|on) [\w .@-]{{1,40}}?)? (?:is|was)(?: now)? {_VALUE}",
    rf"\b(?:login|log in|credentials?|creds|account)(?: (?:for|of|on|to) [\w .@-]{{1,40}}?)?(?::| is| are| with)"
    rf" {{1,3}}{_USER}(?: ?[/:] ?| and |, ){_VALUE}",
    rf"\b{_LOG_IN}\b[^\n]{{0,60}}? (?:as|with|using) (?:user(?:name)? )?{_USER}"
    rf"(?:,? (?:with|using|and)(?: the)?(?: {_WORD})?\s| ?[/:] ?){_VALUE}",
    rf"\buse {_USER} ?/ ?{_VALUE} to {_LOG_IN}\b",
)


def spans(text: str) -> list[tuple[int, int, str]]:
    found = []
    for pattern in _PATTERNS:
        for match in re.finditer(pattern, text, re.IGNORECASE):
            if _may_be_password(match["secret"]):
                found.append((*match.span("secret"), RULE))
    return found


def _may_be_password(value: str) -> bool:
    if values.is_stand_in(value) or values.is_code(value) or values.is_place(value) or values.is_technical_word(value):
        return False
    if re.fullmatch(_ORDINARY, value):
        return False
    if "/" in value or not re.search(r"\d|[!@#$%^&*+~].", value):  # a path, or a word that ends in an exclamation
        return values.is_random(value) and "/" not in value
    return values.is_mixed(value) and not re.fullmatch(r"[A-Z0-9_]+|[0-9a-f]{7,40}|[\w-]+:\d+", value)
