"""What a value looks like: made by a machine, made up by a person, a stand-in for a secret, or code."""

from __future__ import annotations

import re

_PIECES = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_RUNS = re.compile(r"[A-Za-z0-9]{8,}")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# A variable, a slot in a template, or what is left of a value that somebody has hidden.
_STAND_IN = re.compile(
    r"\[masked|\$\{|\$\(|\{\{|#\{|<%|%\(|%[sqvd]$|\\?\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*\d?|\d)(?![\w$!@#%^&*+])"
    r"|%\w+%$|<[A-Za-z][\w .:/|-]*(?:>|$)|\{[\w.()\[\]]*(?:\}|$)|\[[A-Za-z_ ]*\]?$|__\w+__$|![A-Za-z]+$|op://|vault:|arn:"
)
_HIDDEN = re.compile(r"\.\.\.|…|\*\*\*|•••|[xX]{4}|(?<![A-Za-z0-9])[xX]{3}(?![A-Za-z0-9])|\$\{|\{\{")
_EXAMPLE_WORDS = frozenset(
    "your example placeholder dummy fake mock sample redacted here test testing todo replace invalid wrong xxx".split()
)
_NOT_VALUES = frozenset(
    "true false null none nil undefined string str int bool boolean number any bytes text varchar required optional "
    "missing expired invalid empty the not use see ask never always must read write yes no on off enabled disabled "
    "include omit same-origin await new function async unknown unset set hidden masked default env inherit value "
    "prompt stdin error failed incorrect unchanged n/a".split()
)
_CODE = re.compile(
    r"[&*!$@(\[]{0,2}[A-Za-z_][A-Za-z_]*\d{0,3}[A-Za-z_]*"
    r"(?:(?:\??\.|->|::)[A-Za-z_]{2}[\w.?]*(?:$|[(\[!,;)|])|(?<=\w{3})[(\[<](?:$|[A-Za-z_$&*)\]{]|\d+(?:[)\]]|$)))"
)
_PLACE = re.compile(
    r"(?:~|\.{1,2})?/[\w.-]+(?:/|$)|[A-Za-z]:[\\/]|\w+://|--?[a-z-]+(?:=|$)|[\w./-]+\.[a-z]{2,4}(?::\d+)*$"
)


def words_of(name: str) -> list[str]:
    """`AWSSecretKey_2` has aws, secret, key and 2."""
    return [piece.lower() for piece in _PIECES.findall(name)]


def is_uuid(value: str) -> bool:
    return bool(_UUID.fullmatch(value))


def is_random(value: str) -> bool:
    """Whether it has a stretch that reads as no words."""
    if len(value) >= 20 and value not in (value.lower(), value.upper()) and _has_short_pieces(value):
        return True
    return any(map(_is_random_run, _RUNS.findall(value))) or bool(_UUID.search(value))


def _has_short_pieces(value: str) -> bool:
    """It changes between capitals, small letters and digits more often than a name does."""
    return len(_PIECES.findall(value)) * 2.7 > len(value)


def _is_random_run(run: str) -> bool:
    pieces = words_of(run)
    numbers = sum(piece.isdigit() for piece in pieces)
    if numbers >= 3 or (numbers and len(run) >= 16 and re.fullmatch("[0-9a-fA-F]*[a-fA-F][0-9a-fA-F]*", run[:40])):
        return True
    in_words = sum(len(piece) for piece in pieces if _is_word(piece))
    if numbers:
        return len(pieces) >= 3 and in_words < len(run) / 2
    return len(run) >= 12 and in_words < len(run) * 0.55


def _is_word(piece: str) -> bool:
    vowels = sum(map(piece.count, "aeiouy"))
    return len(piece) >= 3 and vowels >= len(piece) / 6 and not re.search("[^aeiouy]{6}", piece)


def is_mixed(value: str) -> bool:
    """Letters with digits or signs, as people make up passwords: `hunter2`, `Tr0ub4dor&3`."""
    if len(value) < 6 or " " in value or not re.search("[A-Za-z\u00c0-\u052f]", value):
        return False
    if len(value) >= 10 and value.isalpha() and _has_short_pieces(value):
        return True
    return bool(re.search(r"\d|[!@#$%^&*+~].", value.lstrip("*&")) or value.endswith(("!", "#", "$")))


def is_stand_in(value: str) -> bool:
    """`$TOKEN`, `<your key>`, `sk-xxxx`, `test-token`, `null`: it stands where a secret would."""
    if len(value) < 3 or value.lower() in _NOT_VALUES or _STAND_IN.match(value) or not re.search(r"\w", value):
        return True
    if _HIDDEN.search(value):
        return len(value) < 32 or not is_random(value)
    if re.search(r"[A-Za-z][@#$!]\d", value):  # `Test@1234` was made to pass a real login's rules
        return False
    return not _EXAMPLE_WORDS.isdisjoint(words_of(value)) and not is_random(value)


def is_code(value: str) -> bool:
    """`config.password`, `read_token(`, `Optional[str]`."""
    return bool(_CODE.match(value))


def is_place(value: str) -> bool:
    """A path, a file, an address or the next flag. Base64 may start with a slash too."""
    if not _PLACE.match(value):
        return False
    return "://" in value or value.startswith(("/home/", "/Users/", "/tmp/", "/var/", "~/")) or not is_random(value)


def is_technical_word(text: str) -> bool:
    """`argon2id`, `SHA-256`, `12-character` and `login.tsx:40` follow the word "password" in prose."""
    known = r"argon2|pbkdf2|(?:scram-)?sha-?\d|base64|aes-?\d|oauth2|utf-?8|v\d+\b|\d+[-+][a-z]*$|[a-z]{2,5}-\d+$"
    return bool(re.match(rf"(?i){known}|[a-z_]+=[^=]|[(#]\d+\b|[\w.]+@\w+\.[a-z]+$", text))
