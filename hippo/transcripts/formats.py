"""Reading any agent's transcript: the reader is chosen by the records themselves. Hooks use it too."""

from __future__ import annotations

from hippo.transcripts.fields import as_object, as_string
from hippo.transcripts.lines import records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypedDict

    from hippo.model.sessions.turn import Turn
    from hippo.transcripts.calls import CallReader, ReaderState
    from hippo.transcripts.fields import Record

    class AnyState(TypedDict):
        format: str
        reader: ReaderState


def _reader_for(name: str, state: ReaderState | None) -> CallReader:
    if name == "codex":
        from hippo.transcripts.codex import CodexReader

        return CodexReader(state)
    if name == "pi":
        from hippo.transcripts.pi import PiReader

        return PiReader(state)
    from hippo.transcripts.claude import ClaudeReader

    return ClaudeReader(state)


def bulk_parser() -> Callable[[bytes], list[Record]]:
    """As `lines.records`, but quicker. orjson refuses lone surrogates and doubled lines, which go the slow way."""
    import orjson

    def parse(line: bytes) -> list[Record]:
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            return records(_as_utf8(line))
        return [record] if isinstance(record, dict) else []

    return parse


def _as_utf8(line: bytes) -> bytes:
    """A whole line that an editor saved in another encoding. Any other line is returned as it is."""
    from hippo.decoding import decode
    from hippo.errors import HippoError

    if not line.rstrip().endswith(b"}"):  # it was cut, perhaps inside a character
        return line
    try:
        return decode(line).encode()
    except HippoError:
        return line


def format_of(record: Record) -> str:
    """The format that this record gives away; empty if it could be anybody's."""
    kind = record.get("type")
    if kind in ("session_meta", "response_item", "event_msg") and "payload" in record:
        return "codex"
    if (kind == "session" and "cwd" in record) or (kind == "message" and "role" in as_object(record.get("message"))):
        return "pi"
    conversation = kind in ("user", "assistant") and isinstance(record.get("message"), dict)
    return "claude" if conversation or (kind and ("sessionId" in record or "leafUuid" in record)) else ""


def session_in(first: Iterable[Record]) -> str:
    """The session id that the first records give; empty if none does."""
    for record in first:
        header = record if record.get("type") == "session" else {}
        header = as_object(record.get("payload")) if record.get("type") == "session_meta" else header
        if name := as_string(record.get("sessionId") or header.get("id")):
            return name
    return ""


class AnyReader:
    """`format` is empty until a record gives it away. `unread` counts the records that are damaged or too long.

    A hook, which has no packages, gives `lines.records` as the parser.
    """

    def __init__(self, state: AnyState | None = None, parse: Callable[[bytes], list[Record]] | None = None) -> None:
        self.unread = 0
        self.format = state["format"] if state else ""
        self._reader = _reader_for(self.format, state["reader"]) if state else None
        self._parse = parse or bulk_parser()

    def state(self) -> AnyState | None:
        return {"format": self.format, "reader": self._reader.state()} if self._reader else None

    def turns(self, line: bytes, start: int = 0) -> list[Turn]:
        """`start` is the line's offset in the transcript."""
        parsed = self._parse(line)
        if not parsed and line[:1] in (b"{", b""):
            self.unread += 1
        found = []
        for record in parsed:
            if not self._reader and (name := format_of(record)):
                self.format = name
                self._reader = _reader_for(name, None)
            if self._reader:
                found += self._reader.turns(record, start)
        return found
