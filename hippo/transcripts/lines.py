"""JSON Lines as transcripts really hold them: half-written, doubled up, badly encoded or enormous."""

from __future__ import annotations

from hippo import limits
from hippo.runtime.lean import loads_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO

    from hippo.transcripts.fields import Record


def whole_lines(file: IO[bytes], start: int) -> Iterator[tuple[int, int, bytes]]:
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
