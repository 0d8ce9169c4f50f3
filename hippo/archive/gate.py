"""The secret gate: looking through every byte of a transcript, as its reader would see it, before it may be pushed."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

import orjson

from hippo.archive.reading import as_utf8, is_utf16
from hippo.base import limits
from hippo.secrets import findings
from hippo.text import clean

_OVERLAP = 4_096  # of the pieces of an enormous line
_BATCH = 16_000  # characters: each rule runs over a whole batch if one of its hints is there
_MOST_REMEMBERED = 100_000  # texts
_BETWEEN = "\n;\n"  # so that a name that ends one string is not read with the start of the next
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_ESCAPED = {"n": "\n", "r": "\n", "t": "\t", "b": " ", "f": " "}
# Encoded pictures and signatures are not words, and sooner or later any long one looks like some key.
_OPAQUE = re.compile(r"[A-Za-z0-9+/]{600,}={0,2}")


def _strings(record: object) -> Iterator[str]:
    """Each string, decoded. A short one or one word comes with its key, by which `"password": "…"` is known."""
    waiting: list[tuple[str, Any]] = [("", record)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += value.items()
            label = value.get("name", value.get("key"))  # as in {"name": "DB_PASSWORD", "value": ...}
            if isinstance(label, str) and "value" in value:
                waiting.append((label, value["value"]))
            yield from (name for name in value if len(name) > 15)
        elif isinstance(value, list):
            waiting += [(key, item) for item in value]
        elif isinstance(value, str):
            if value.startswith(("{", "[")) and "\\" in value:  # JSON within JSON
                yield _unescaped(value)
            if len(value) < 200 and "\n" not in value:
                yield f'{key}: "{value}"' if '"' not in value else f"{key}: {value}"
            elif not (key in ("data", "base64", "signature") and _OPAQUE.fullmatch(value)):
                yield value if " " in value or "\n" in value else f"{key}: {value}"


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else _ESCAPED.get(found[2], found[2]), text)


def _texts(file: io.BufferedReader[Any], see_line: Callable[[bytes], None]) -> Iterator[str]:
    file, carried = as_utf8(file) if is_utf16(file) else file, b""
    while line := file.readline(limits.TRANSCRIPT_LINE_BYTES):
        see_line(line)
        try:
            yield from _strings(orjson.loads(carried + line))
        except orjson.JSONDecodeError:  # damaged, unfinished, enormous or no JSON at all: it is pushed all the same
            raw = (carried + line).decode("utf-8", "replace")
            yield from (raw, _unescaped(raw))
        carried = b"" if line.endswith(b"\n") else line[-_OVERLAP:]


def scan(file: io.BufferedReader[Any], see_line: Callable[[bytes], None]) -> list[str]:
    """The names of the rules that find something. `see_line` gets each line as it is read."""
    found: dict[str, None] = {}
    seen: set[bytes | str] = set()  # an agent writes most of what a tool returns twice
    batch: list[str] = []
    size = 0
    for text in _texts(file, see_line):
        mark = text if len(text) < 200 else sha256(text.encode("utf-8", "surrogatepass")).digest()
        if mark in seen:
            continue
        if len(seen) > _MOST_REMEMBERED:
            seen.clear()
        seen.add(mark)
        batch.append(text)
        size += len(text)
        if size > _BATCH:
            found |= dict.fromkeys(findings(clean(_BETWEEN.join(batch))))
            batch = []
            size = 0
    return list(found | dict.fromkeys(findings(clean(_BETWEEN.join(batch)))))
