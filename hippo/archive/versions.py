"""Comparing the generations of a transcript. One may be an older copy of another, or have gone on differently."""

from __future__ import annotations

import io
from collections.abc import Iterable

from hippo.agents.records import as_string, records
from hippo.archive.manifest import Manifest
from hippo.archive.masking import masked_line
from hippo.archive.reading import Snapshot
from hippo.text.dates import moment_of


def lines_in(snapshot: Snapshot, manifest: Manifest, generation: int) -> set[bytes]:
    return set(snapshot.open(manifest, generation))


def has_every_record(lines: set[bytes], of: set[bytes], masked: bool) -> bool:
    """With `masked`, a record and its masked copy count as one."""
    lacking = {line for line in of - lines if records(line)}
    if lacking and masked:
        return set(map(masked_line, lacking)) <= set(map(masked_line, lines - of))
    return not lacking


def last_time(snapshot: Snapshot, manifest: Manifest, generation: int) -> float:
    """That of the last record that has one; 0 if none does."""
    for segment in reversed(manifest.generations[generation]):
        for line in reversed(snapshot.open(manifest, generation, segment.start).readlines()):
            if moment := max((moment_of(as_string(record.get("timestamp"))) for record in records(line)), default=0):
                return moment
    return 0.0


def distinct(snapshot: Snapshot, manifest: Manifest) -> list[int]:
    """The generations that no other one includes. The last is the one that was written to last."""
    if len(manifest.generations) == 1:
        return [0]
    kept: dict[int, set[bytes]] = {}
    for generation in reversed(range(len(manifest.generations))):
        lines = lines_in(snapshot, manifest, generation)
        if not any(has_every_record(other, lines, manifest.masked) for other in kept.values()):
            kept = {at: other for at, other in kept.items() if not has_every_record(lines, other, manifest.masked)}
            kept[generation] = lines
    return sorted(kept, key=lambda generation: (last_time(snapshot, manifest, generation), generation))


def unmasked(content: bytes, others: Iterable[bytes]) -> bytes:
    """Each masked line gives way to its original, if that is among the `others`."""
    lines = io.BytesIO(content).readlines()
    originals = {masked: line for line in set(others) - set(lines) if (masked := masked_line(line)) != line}
    return b"".join(originals.get(line, line) if line.strip() else line for line in lines)
