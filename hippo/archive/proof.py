"""Checking a snapshot of the archive against the format's invariants."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from hippo.archive.manifest import Manifest
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Damaged


def tiling_faults(manifest: Manifest) -> Iterator[str]:
    """Each generation's segments must run from byte 0 with no hole and no overlap."""
    for generation, segments in enumerate(manifest.generations, 1):
        reached = 0
        for segment in segments:
            if segment.start != reached:
                fault = "a hole" if segment.start > reached else "an overlap"
                low, high = sorted((reached, segment.start))
                yield f"{manifest.folder}/g{generation} has {fault} from byte {low:,} to {high:,}."
            reached = max(reached, segment.end)


def faults(snapshot: Snapshot, manifest: Manifest, advance: Callable[[int], None]) -> Iterator[str]:
    """All that is wrong with one transcript. It reads every byte."""
    yield from tiling_faults(manifest)
    for path, segment in manifest.stored():
        try:
            advance(len(snapshot.segment(path, segment)))
        except Damaged as error:
            yield error.message


def strays(snapshot: Snapshot, manifests: list[Manifest]) -> list[str]:
    """The files under sessions/ that no manifest accounts for. An unreadable manifest is its own problem."""
    listed = {path for manifest in manifests for path, _ in manifest.stored()} | set(snapshot.paths())
    unread = tuple(path.removesuffix("manifest.json") for path in set(snapshot.paths()) - {m.path for m in manifests})
    return [
        path
        for path in snapshot.files
        if path.startswith("sessions/") and path not in listed and not path.startswith(unread)
    ]
