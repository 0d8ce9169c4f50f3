"""A transcript on disk. It may be compressed, or written in several files, which are then read as one."""

from __future__ import annotations

import io
import os

from hippo import hosts
from hippo.files import size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any


def files_of(transcript: str) -> list[str]:
    return [*hosts.of_transcript(transcript).earlier_files(transcript), transcript] if transcript else [""]


def transcript_size(transcript: str) -> int:
    """-1 if there is no such file."""
    *earlier, last = map(size_of, files_of(transcript))
    return last + sum(earlier) if last >= 0 else last


def open_transcript(transcript: str) -> IO[bytes]:
    if transcript.endswith(".gz"):
        import gzip

        return gzip.open(transcript)  # type: ignore[return-value]
    files = files_of(transcript)
    return open(transcript, "rb") if len(files) == 1 else io.BufferedReader(_Joined(files), 1 << 18)


class _Joined(io.RawIOBase):
    def __init__(self, paths: list[str]) -> None:
        self._paths = paths
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_CUR:
            offset += self._position
        elif whence == os.SEEK_END:
            offset += sum(map(os.path.getsize, self._paths))
        self._position = offset
        return offset

    def readinto(self, buffer: Any) -> int:
        offset = self._position
        for path in self._paths:
            size = os.path.getsize(path)
            if offset < size:
                with open(path, "rb", buffering=0) as file:
                    file.seek(offset)
                    count = file.readinto(buffer) or 0
                self._position += count
                return count
            offset -= size
        return 0
