"""Reading any agent's transcript: the reader is chosen by the records themselves. Hooks use it too."""

from __future__ import annotations

import os

from hippo import agents
from hippo.agents.files import open_transcript, transcript_size
from hippo.agents.records import records, whole_lines
from hippo.agents.turn import REWIND
from hippo.agents.withheld import Withheld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import TypedDict

    from hippo.agents.reader import ReaderState
    from hippo.agents.records import Line, Record
    from hippo.agents.turn import Turn

    class AnyState(TypedDict):
        format: str
        reader: ReaderState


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
    from hippo.base import HippoError
    from hippo.base.decoding import decode

    if not line.rstrip().endswith(b"}"):  # it was cut, perhaps inside a character
        return line
    try:
        return decode(line).encode()
    except HippoError:
        return line


def format_of(record: Record) -> str:
    """The format that this record gives away; empty if it could be anybody's."""
    host = agents.of_record(record)
    return host.name if host else ""


def _headers_in(first: Iterable[Record]) -> Iterator[tuple[str, str]]:
    for record in first:
        yield (agents.of_record(record) or agents.usual()).header(record)


def session_in(first: Iterable[Record]) -> str:
    """The session id that the first records give; empty if none does."""
    return next((session for session, _ in _headers_in(first) if session), "")


def launch_folder_of(transcript: str) -> str:
    """Empty if the first records do not give it."""
    try:
        with open_transcript(transcript) as file:
            lines = (file.readline(1 << 20) for _ in range(40))
            first = (record for line in lines if b'"cwd"' in line for record in records(line))
            return next((folder for _, folder in _headers_in(first) if folder and "\0" not in folder), "")
    except Exception:  # a damaged .gz raises errors of several kinds
        return ""


class AnyReader:
    """`format` is empty until a record gives it away. `unread` counts the records that are damaged or too long.

    A hook, which has no packages, gives `lines.records` as the parser.
    """

    def __init__(self, state: AnyState | None = None, parse: Callable[[bytes], list[Record]] | None = None) -> None:
        self.unread = 0
        self.offset = 0  # the end of the last line walked
        self.undone: list[list[int]] = []  # all the spans of bytes that are rewound, if the walk has met a rewind
        self.format = state["format"] if state else ""
        self._reader = agents.named(self.format).reader(state["reader"]) if state else None
        self._parse = parse or bulk_parser()

    def state(self) -> AnyState | None:
        return {"format": self.format, "reader": self._reader.state()} if self._reader else None

    def rewound(self) -> list[list[int]]:
        """As `undone`, but with what was rewound before the state was taken."""
        return self._reader.tree.undone() if self._reader else []

    def turns(self, line: bytes, start: int = 0) -> list[Turn]:
        """`start` is the line's offset in the transcript."""
        parsed = self._parse(line)
        if not parsed and line[:1] in (b"{", b""):
            self.unread += 1
        found = []
        for record in parsed:
            if not self._reader and (name := format_of(record)):
                self.format = name
                self._reader = agents.named(name).reader(None)
            if self._reader:
                found += self._reader.turns(record, start)
        return found

    def walk(self, lines: Iterable[Line], withheld: Withheld | None = None) -> Iterator[Turn]:
        """The one walk of a transcript: each turn of these lines, with its place. A later call goes on from there."""
        for start, end, line in lines:
            self.offset = end
            if withheld and withheld.hides(start, line):
                continue
            for turn in self.turns(line, start):
                turn.start = start
                turn.end = end
                if turn.kind == REWIND:
                    self.undone = turn.data
                yield turn


def end_of_undone(undone: list[list[int]], turn: Turn) -> int:
    """The end of the rewound span that holds the turn; 0 if the turn stands."""
    if not undone:
        return 0
    from bisect import bisect  # few transcripts rewind

    start, end = undone[bisect(undone, [turn.start + 1]) - 1]
    return end if start <= turn.start < end else 0


def latest_turns(root: str, transcript: str, most_bytes: int) -> list[Turn]:
    """Oldest first, without what was rewound or said during a pause. `root` is the project's."""
    if not os.path.isfile(transcript):
        return []
    reader = AnyReader(parse=records)
    with open_transcript(transcript) as file:
        start = max(0, transcript_size(transcript) - most_bytes)
        if start:
            reader.turns(file.readline(1 << 20))  # an agent may say there whose session it is
            file.seek(start)
            start += len(file.readline(most_bytes))
        found = list(reader.walk(whole_lines(file, start), Withheld(root, transcript)))
    return [turn for turn in found if turn.kind != REWIND and not end_of_undone(reader.undone, turn)]
