"""Reading any agent's transcript in bulk: fast parsing, and choosing the reader by the records themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import orjson

from hippo.files import decode
from hippo.transcripts.claude import ClaudeReader
from hippo.transcripts.codex import CodexReader
from hippo.transcripts.fields import as_object, as_string
from hippo.transcripts.lines import records
from hippo.transcripts.pi import PiReader
from hippo.transcripts.turn import Turn

_READERS: dict[str, Callable[[Any], ClaudeReader | PiReader | CodexReader]] = {
    "claude": ClaudeReader,
    "pi": PiReader,
    "codex": CodexReader,
}


def parse(line: bytes) -> list[dict[str, Any]]:
    """As `lines.records`, but quicker. orjson refuses lone surrogates and doubled lines, which go the slow way."""
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError:
        legacy = not line.isascii() and line.decode("utf-8", "ignore").isascii()  # saved again as Windows-1252
        return records(decode(line).encode() if legacy else line)
    return [record] if isinstance(record, dict) else []


def format_of(record: dict[str, Any]) -> str:
    """The format that this record gives away; empty if it could be anybody's."""
    kind = record.get("type")
    if kind in ("session_meta", "response_item", "event_msg") and "payload" in record:
        return "codex"
    if (kind == "session" and "cwd" in record) or (kind == "message" and "role" in as_object(record.get("message"))):
        return "pi"
    conversation = kind in ("user", "assistant") and isinstance(record.get("message"), dict)
    return "claude" if conversation or (kind and ("sessionId" in record or "leafUuid" in record)) else ""


def session_in(first: Iterable[dict[str, Any]]) -> str:
    """The session id that the first records give; empty if none does."""
    for record in first:
        header = record if record.get("type") == "session" else {}
        header = as_object(record.get("payload")) if record.get("type") == "session_meta" else header
        if name := as_string(record.get("sessionId") or header.get("id")):
            return name
    return ""


class AnyReader:
    """`format` is empty until a record gives it away. `unread` counts the records that are damaged or too long."""

    def __init__(self, state: list[Any] | None = None) -> None:
        self.unread = 0
        self.format: str = state[0] if state else ""
        self._reader = _READERS[self.format](state[1]) if state else None

    def state(self) -> list[Any] | None:
        return [self.format, self._reader.state()] if self._reader else None

    def turns(self, line: bytes, start: int = 0) -> list[Turn]:
        found, parsed = [], parse(line)
        self.unread += not parsed and line[:1] in (b"{", b"")
        for record in parsed:
            if not self._reader and (name := format_of(record)):
                self.format, self._reader = name, _READERS[name](None)
            if self._reader:
                found += self._reader.turns(record)
        return found
