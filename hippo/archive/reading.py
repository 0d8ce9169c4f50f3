"""Reading transcripts back out of the archive, a segment at a time."""

from __future__ import annotations

import codecs
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import IO, Any

from hippo.agents.records import whole_lines
from hippo.archive.manifest import LARGEST_FILE, Manifest, Segment, manifest_paths, read_manifest
from hippo.archive.repository import REPAIR, Damaged, Objects

UNREADABLE = (OSError, EOFError, zlib.error)  # of a transcript on disk; the last two are a damaged .gz


class Snapshot:
    """The files of one commit."""

    def __init__(self, objects: Objects, files: dict[str, str]) -> None:
        self.objects = objects
        self.files = files

    def paths(self) -> list[str]:
        return manifest_paths(self.files)

    def manifest(self, path: str) -> Manifest:
        return read_manifest(self.objects, self.files, path)

    def files_of(self, manifest: Manifest) -> dict[str, str]:
        """As much of `files` as another process needs to read this transcript."""
        return {path: self.files[path] for path in manifest.files() if path in self.files}

    def segment(self, path: str, segment: Segment) -> bytes:
        """A segment's bytes, proved against its manifest."""
        if path not in self.files:
            raise Damaged(f"{path} is missing.", REPAIR)
        try:
            data = self.objects.read(self.files[path], LARGEST_FILE)
        except Damaged:
            raise Damaged(f"{path} cannot be read.", REPAIR) from None
        if len(data) != segment.end - segment.start:
            raise Damaged(f"{path} holds {len(data):,} bytes, not {segment.end - segment.start:,}.", REPAIR)
        if sha256(data).hexdigest() != segment.sha256:
            raise Damaged(f"{path} does not match its digest.", REPAIR)
        return data

    def _chunks(self, manifest: Manifest, generation: int, start: int) -> Iterator[bytes]:
        for segment in manifest.generations[generation]:
            if segment.end <= start:
                continue
            if segment.gap:  # blank lines of the same length keep the offsets true
                for at in range(max(start, segment.start), segment.end, 1 << 20):
                    yield b"\n".rjust(min(1 << 20, segment.end - at))
            else:
                yield self.segment(manifest.path_of(generation, segment), segment)[max(0, start - segment.start) :]

    def open(self, manifest: Manifest, generation: int, start: int = 0) -> io.BufferedReader[Any]:
        """A generation from `start` on, as a file."""
        return io.BufferedReader(_Joined(self._chunks(manifest, generation, start)), 1 << 18)

    def lines(self, manifest: Manifest, generation: int, start: int = 0) -> Iterator[tuple[int, int, bytes]]:
        """(start, end, bytes) of each whole line. A UTF-16 file's lines all claim offset 0, so it is read anew."""
        file = self.open(manifest, generation, start)
        if start == 0 and is_utf16(file):
            return ((0, 0, line) for _, _, line in whole_lines(as_utf8(file), 0))
        return whole_lines(file, start)


class SnapshotBesideSource(Snapshot):
    """Takes a segment from the transcript on disk if that has the same bytes, which spares git unpacking them."""

    def __init__(self, objects: Objects, files: dict[str, str], source: IO[bytes]) -> None:
        super().__init__(objects, files)
        self._source = source
        self.source_differs = False

    def segment(self, path: str, segment: Segment) -> bytes:
        with suppress(*UNREADABLE):
            self._source.seek(segment.start)
            data = self._source.read(segment.end - segment.start)
            if sha256(data).hexdigest() == segment.sha256:
                return data
        self.source_differs = True
        return super().segment(path, segment)


def is_utf16(file: io.BufferedReader[Any]) -> bool:
    """It is what a redirection in Windows PowerShell makes of a transcript."""
    return json.detect_encoding(file.peek(4)[:4]) == "utf-16"


def as_utf8(file: io.BufferedReader[Any]) -> io.BufferedReader[Any]:
    texts = codecs.iterdecode(iter(lambda: file.read(1 << 20), b""), "utf-16", "replace")
    return io.BufferedReader(_Joined(text.encode("utf-8", "replace") for text in texts))


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size] = self._rest[:size]
        self._rest = self._rest[size:]
        return size
