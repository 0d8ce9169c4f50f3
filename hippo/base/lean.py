"""Start-up tricks: JSON, SQLite and hashing straight from their C modules.

Importing `json` or `sqlite3` drags in `re`, `functools` and `datetime`, which together take longer than starting
Python. Each trick falls back to the ordinary module, so an interpreter without these internals is only slower.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3 as sqlite
    from hashlib import blake2b
    from typing import Any
else:

    def _import_sqlite():
        """`_sqlite3` imports `functools` for `lru_cache` alone; lend it the C cache that `lru_cache` wraps."""
        if "functools" in sys.modules:
            return __import__("_sqlite3")
        from _functools import _lru_cache_wrapper

        stand_in = type(sys)("functools")
        stand_in.lru_cache = lambda size: lambda function: _lru_cache_wrapper(function, size, False, tuple)
        sys.modules["functools"] = stand_in
        try:
            return __import__("_sqlite3")
        finally:
            del sys.modules["functools"]

    try:
        sqlite = _import_sqlite()
    except (ImportError, AttributeError):
        import sqlite3 as sqlite
    try:
        from _blake2 import blake2b
    except ImportError:
        from hashlib import blake2b

__all__ = ["digest", "dumps", "loads", "loads_bytes", "loads_first", "sqlite"]


class _Decoding:
    """The options that the C scanner reads from a `json.JSONDecoder`."""

    strict = False
    object_hook = None
    object_pairs_hook = None
    array_hook = None
    parse_float = float
    parse_int = int
    parse_constant = float


_scan: Any
_encode: Any
try:
    _c: Any = __import__("_json")
    _scan = _c.make_scanner(_Decoding)
    _encode = _c.make_encoder(None, list, _c.encode_basestring_ascii, None, ":", ",", False, False, True)
except (ImportError, AttributeError, TypeError):
    import json

    _scan = json.JSONDecoder(strict=False).raw_decode

    def _encode(value: object, _depth: int) -> list[str]:
        return [json.dumps(value, separators=(",", ":"), default=list)]


def loads_first(text: str, start: int = 0) -> tuple[Any, int]:
    """The JSON value that begins at `start`, and where it ends. Raises ValueError."""
    try:
        value, end = _scan(text, start)
    except RecursionError:
        raise ValueError("JSON is nested too deeply") from None
    except (StopIteration, SystemError):  # SystemError: some versions cannot word the error without `json` loaded
        raise ValueError("a syntax error") from None
    return value, end


def loads(text: str) -> Any:
    """Parse one JSON document. Raises ValueError."""
    text = text.strip("\ufeff \t\r\n")
    value, end = loads_first(text)
    if end != len(text):
        raise ValueError("text follows the JSON value")
    return value


def loads_bytes(raw: bytes) -> Any:
    """`json.loads(raw)`, which also reads UTF-16 and UTF-32. Sound UTF-8 is parsed without importing `json`."""
    try:
        return loads(raw.decode())
    except ValueError:
        import json

        return json.loads(raw)


def dumps(value: object) -> str:
    """Compact JSON, all ASCII."""
    return "".join(_encode(value, 0))


def digest(data: str | bytes, size: int = 8) -> str:
    """A hex digest of `size` bytes."""
    raw = data.encode("utf-8", "replace") if isinstance(data, str) else data
    return blake2b(raw, digest_size=size).hexdigest()
