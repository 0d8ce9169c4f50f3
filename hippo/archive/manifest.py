"""The manifest of one transcript, and the archive's layout. A manifest may be a stranger's, so all of it is checked."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hippo.archive.repository import REPAIR, Damaged, Objects
from hippo.base import HippoError
from hippo.text import clip

FORMAT = 1
MAIN = "main"  # the transcript of the session itself; the others are its subagents'
WITHHELD, LOST = "withheld", "lost"
SEGMENT_BYTES = 4 << 20
LARGEST_FILE = 32 << 20
_SHORTEST_START = 4
NAME = r"[A-Za-z0-9][\w.-]{0,119}"
_PATH = re.compile(rf"sessions/({NAME})/({NAME})/manifest\.json", re.ASCII)
_DIGEST = re.compile(r"[0-9a-f]{64}")


class Segment(NamedTuple):
    """Bytes `start` up to `end` of the source. It has a digest and a file, or else a reason for the gap."""

    start: int
    end: int
    sha256: str = ""
    gap: str = ""


@dataclass
class Manifest:
    session: str
    transcript: str
    modified: str = ""  # the source's time when first captured
    generations: list[list[Segment]] = field(default_factory=list)
    masked: bool = False  # a generation of it is a copy with its secrets masked, which another machine pushed

    @property
    def folder(self) -> str:
        return f"sessions/{self.session}/{self.transcript}"

    @property
    def path(self) -> str:
        return f"{self.folder}/manifest.json"

    def path_of(self, generation: int, segment: Segment) -> str:
        """`generation` is a place in the list; folders count from 1."""
        return f"{self.folder}/g{generation + 1}/{segment.start:012}-{segment.end:012}.jsonl"

    def stored(self) -> Iterator[tuple[str, Segment]]:
        """The path of each segment that has bytes."""
        for generation, segments in enumerate(self.generations):
            yield from ((self.path_of(generation, segment), segment) for segment in segments if not segment.gap)

    def files(self) -> list[str]:
        """Its own path, and those of its segments."""
        return [self.path, *(path for path, _ in self.stored())]

    def encode(self) -> bytes:
        generations = [
            [{name: value for name, value in segment._asdict().items() if value != ""} for segment in segments]
            for segments in self.generations
        ]
        names = {"session": self.session, "transcript": self.transcript, "modified": self.modified}
        marks = {"masked": True} if self.masked else {}
        return json.dumps({"format": FORMAT, **names, **marks, "generations": generations}, indent=1).encode() + b"\n"


def end_of(segments: list[Segment]) -> int:
    return segments[-1].end if segments else 0


def manifest_paths(files: dict[str, str]) -> list[str]:
    return [path for path in files if _PATH.fullmatch(path)]


def session_of(path: str) -> str:
    """The session that a file under sessions/ or derived/ belongs to; empty for a file that belongs to none."""
    parts = path.split("/")
    return parts[1] if len(parts) > 2 and parts[0] in ("sessions", "derived") else ""


def _segment(given: dict[str, Any]) -> Segment:
    segment = Segment(**given)
    numbers = type(segment.start) is int and type(segment.end) is int and 0 <= segment.start < segment.end < 10**12
    if segment.gap:
        sound = segment.gap in (WITHHELD, LOST) and not segment.sha256
    else:
        sound = bool(_DIGEST.fullmatch(segment.sha256))
    if not (numbers and sound) or segment.end - segment.start > LARGEST_FILE:
        raise ValueError("a segment is malformed")
    return segment


def read_manifest(objects: Objects, files: dict[str, str], path: str) -> Manifest:
    _, session, transcript, _ = path.split("/")
    try:
        given = json.loads(objects.read(files[path], LARGEST_FILE))
        if given["format"] > FORMAT:
            raise HippoError(f"{path} was written by a newer hippo.", "Update hippo.")
        if (given["session"], given["transcript"]) != (session, transcript):
            raise ValueError("it names another transcript")
        if not re.fullmatch(r"[\dTZ:.-]{0,30}", given["modified"]):
            raise ValueError("its time is malformed")
        generations = [[_segment(segment) for segment in segments] for segments in given["generations"]]
        return Manifest(session, transcript, given["modified"], generations, given.get("masked") is True)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Damaged(f"{path} is not a sound manifest ({str(error)[:80]}).", REPAIR) from None


def session_named(given: str, known: set[str]) -> str:
    if given in known:
        return given
    found = sorted(name for name in known if name.startswith(given) and len(given) >= _SHORTEST_START)
    if len(found) > 1:
        raise HippoError(f"{clip(given, 60)!r} could be {' or '.join(found[:3])}.", "Give more of the id.")
    if not found:
        raise HippoError(f"There is no session {clip(given, 60)!r}.", "`hippo recall --history` shows sessions.")
    return found[0]
