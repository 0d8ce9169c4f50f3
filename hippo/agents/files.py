"""A transcript on disk. It may be compressed, or written in several files, which are then read as one."""

from __future__ import annotations

import io
import os
import sys

from hippo import agents
from hippo.base.files import size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any


def files_of(transcript: str) -> list[str]:
    return [*agents.of_transcript(transcript).earlier_files(transcript), transcript] if transcript else [""]


def transcript_size(transcript: str) -> int:
    """-1 if there is no such file."""
    *earlier, last = map(size_of, files_of(transcript))
    return last + sum(earlier) if last >= 0 else last


def is_packed(path: str) -> bool:
    return path.endswith((".gz", ".zst"))


def open_file(path: str) -> IO[bytes]:
    if path.endswith(".gz"):
        import gzip

        return gzip.open(path)  # type: ignore[return-value]
    if path.endswith(".zst"):
        return io.BytesIO(unpacked(path))
    return open(path, "rb")


def unpacked(path: str, size: int = -1) -> bytes:
    """A .zst file, or its start. Raises OSError if it cannot be read, for whatever reason."""
    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError:
        raise OSError("this Python lacks the package backports.zstd") from None
    try:
        with zstd.open(path) as file:
            return file.read(size)
    except (zstd.ZstdError, EOFError) as error:
        raise OSError(str(error)) from None


def open_transcript(transcript: str) -> IO[bytes]:
    files = files_of(transcript)
    if len(files) == 1:
        return open_file(transcript)
    if not any(map(is_packed, files)):
        return io.BufferedReader(_Joined(files), 1 << 18)
    joined = io.BytesIO()
    for path in files:
        with open_file(path) as file:
            joined.write(file.read())
    joined.seek(0)
    return joined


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
