"""A transcript on disk: its name in the archive, and copying the bytes that the archive lacks."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import IO

from hippo import agents
from hippo.agents.files import open_transcript
from hippo.agents.formats import session_in
from hippo.agents.records import records
from hippo.agents.withheld import Withheld
from hippo.archive import first_ids
from hippo.archive.manifest import LOST, MAIN, NAME, SEGMENT_BYTES, WITHHELD, Manifest, Segment, end_of
from hippo.archive.repository import Commit, Repository
from hippo.base import limits
from hippo.base.lean import digest

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$")


def safe_name(name: str) -> str:
    """A name that is one path component on any system. Different names stay different."""
    if re.fullmatch(NAME, name, re.ASCII) and not name.endswith("."):
        return name
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', name).strip('-')[:60] or 'session'}-{digest(os.fsencode(name), 4)}"


def identify(path: str) -> tuple[str, str]:
    """(session, transcript). The file's name decides; one that holds no id leaves it to the first records."""
    if known := agents.of_transcript(path).identify(path):
        session, subagent = known
        return safe_name(session), safe_name(f"agent-{subagent}") if subagent else MAIN
    *folders, name = os.path.abspath(path).split(os.sep)
    stem = name.removesuffix(".gz").removesuffix(".zst").removesuffix(".jsonl")
    at = max((at for at, folder in enumerate(folders) if folder == "subagents"), default=0)
    if at and (_UUID.match(folders[at - 1]) or stem.startswith("agent-")):
        return safe_name(folders[at - 1]), safe_name("-".join([*folders[at + 1 :], stem]))
    if found := _UUID.search(stem):
        return found[0], MAIN
    with open_transcript(path) as file:
        named = session_in(record for _ in range(20) for record in records(file.readline(1 << 20)))
    if _UUID.match(named):
        return named, safe_name(stem) if stem.startswith("agent-") else MAIN
    return safe_name(stem), MAIN


def _holds(file: IO[bytes], segment: Segment) -> bool:
    """Does the source still have this segment? Of a withheld one, only the length is known."""
    if segment.gap == LOST:
        return False  # so that the source is taken whole again
    file.seek(segment.end - 1 if segment.gap else segment.start)
    if segment.gap:
        return bool(file.read(1))
    return sha256(file.read(segment.end - segment.start)).hexdigest() == segment.sha256


def _runs(file: IO[bytes], start: int, withheld: Withheld) -> Iterator[tuple[bool, bytes]]:
    """(whether it is withheld, bytes) for the rest of the file, in pieces of about a segment."""
    if not withheld:
        while data := file.read(SEGMENT_BYTES):
            yield False, data
        return
    run = bytearray()
    hidden = False
    while line := file.readline(limits.TRANSCRIPT_LINE_BYTES):
        unfinished = not line.endswith(b"\n") and len(line) < limits.TRANSCRIPT_LINE_BYTES
        if unfinished and line.startswith(b"{") and not records(line):
            break  # only the whole record tells when it was said
        hides = withheld.hides(start, line)
        if run and (hides != hidden or len(run) >= SEGMENT_BYTES):
            yield hidden, bytes(run)
            run.clear()
        run += line
        start += len(line)
        hidden = hides
    if run:
        yield hidden, bytes(run)


def copy_new_bytes(file: IO[bytes], manifest: Manifest, withheld: Withheld, archive: Repository, commit: Commit) -> int:
    """Add segments to the generation that the source continues, or to a new one. Returns the bytes stored."""
    newest_first = reversed(list(enumerate(manifest.generations)))
    continued = (at for at, segments in newest_first if all(_holds(file, segment) for segment in segments))
    generation = next(continued, len(manifest.generations))
    segments = list(manifest.generations[generation]) if generation < len(manifest.generations) else []
    first = end_of(segments)
    stored = 0
    file.seek(first)
    try:
        for hidden, data in _runs(file, first, withheld):
            start = end_of(segments)
            if hidden:
                segments.append(Segment(start, start + len(data), gap=WITHHELD))
            else:
                segments.append(Segment(start, start + len(data), sha256(data).hexdigest()))
                commit.write(manifest.path_of(generation, segments[-1]), data)
                first_ids.note(archive, manifest, segments[-1], data)
                stored += len(data)
    finally:  # what was read before an error is kept
        # A session that was paused throughout leaves no trace, not even its name.
        if end_of(segments) > first and not all(segment.gap for segment in segments):
            manifest.generations[generation : generation + 1] = [segments]
            commit.write(manifest.path, manifest.encode())
    return stored
