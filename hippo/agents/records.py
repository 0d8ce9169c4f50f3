"""Records as transcripts really hold them: half-written, doubled up, badly encoded, and of no promised shape."""

from __future__ import annotations

from hippo.base import limits
from hippo.base.lean import loads_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO, Any

    Record = dict[str, Any]  # JSON as another program wrote it
    Line = tuple[int, int, bytes]  # its start and end in the transcript, and its bytes


def as_string(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_object(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def blocks_in(content: object) -> list[Record]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text_in(content: object) -> str:
    return "\n".join(as_string(block.get("text")) for block in blocks_in(content) if block.get("type") == "text")


def whole_lines(file: IO[bytes], start: int) -> Iterator[Line]:
    """(start, end, bytes) of each line from `start`, where the file stands. A line past the limit comes as empty.

    A last line with no line end is given only if it is complete JSON; otherwise its writer is not done yet.
    """
    while line := file.readline(limits.TRANSCRIPT_LINE_BYTES):
        end = start + len(line)
        if not line.endswith(b"\n"):
            if len(line) < limits.TRANSCRIPT_LINE_BYTES:
                if line.rstrip().endswith(b"}") and records(line):
                    yield start, end, line
                return
            while not line.endswith(b"\n"):
                if not (line := file.readline(1 << 20)):
                    return
                end += len(line)
            line = b""
        yield start, end, line
        start = end


def records(line: bytes) -> list[Record]:
    """The JSON objects on a line: normally one, sometimes two, and none where it is damaged."""
    text = line.decode("utf-8", "replace")
    found, at = [], text.find("{")
    while at >= 0:
        try:
            record, end = loads_first(text, at)
        except ValueError:
            # A writer that died mid-record leaves a stump, and the next record follows on the same line.
            at = text.find('{"parentUuid"', at + 1) if text.count('{"parentUuid"') < 4 else -1
            continue
        found.append(record)
        at = text.find("{", end)
    return found
