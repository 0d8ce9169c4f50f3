"""Copying what is sound of a damaged archive into a new one: git would keep a corrupt object over a good copy."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

from hippo.agents.files import open_transcript
from hippo.archive.manifest import LARGEST_FILE, LOST, NAME, Manifest, Segment, end_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Commit, Damaged

_SEGMENT = re.compile(rf"sessions/({NAME})/({NAME})/g([1-9]\d{{0,3}})/(\d{{12}})-(\d{{12}})\.jsonl", re.ASCII)


def _manifests(snapshot: Snapshot) -> list[Manifest]:
    """The manifests that can be read, together with what the segments' own names say and the manifests do not."""
    found: dict[str, Manifest] = {}
    for path in snapshot.paths():
        with suppress(Damaged):
            found[path] = snapshot.manifest(path)
    listed = {path for manifest in found.values() for path, _ in manifest.stored()}
    for named in filter(None, map(_SEGMENT.fullmatch, snapshot.files.keys() - listed)):
        manifest = Manifest(named[1], named[2])
        generation = int(named[3])
        manifest = found.setdefault(manifest.path, manifest)
        manifest.generations += [[] for _ in range(generation - len(manifest.generations))]
        with suppress(Damaged):
            data = snapshot.objects.read(snapshot.files[named[0]], LARGEST_FILE)
            if 0 < len(data) == int(named[5]) - int(named[4]):
                manifest.generations[generation - 1].append(
                    Segment(int(named[4]), int(named[5]), sha256(data).hexdigest())
                )
    return list(found.values())


def _bytes_of(snapshot: Snapshot, path: str, segment: Segment, sources: list[str]) -> bytes:
    """From the archive, or from a transcript that still has them. Empty if they are lost."""
    with suppress(Damaged):
        return snapshot.segment(path, segment)
    for source in sources:
        with suppress(OSError, EOFError, zlib.error), open_transcript(source) as file:
            file.seek(segment.start)
            if sha256(data := file.read(segment.end - segment.start)).hexdigest() == segment.sha256:
                return data
    return b""


def salvage(
    snapshot: Snapshot,
    sources: dict[str, list[str]],
    commit: Commit,
    forgotten: set[str],
    advance: Callable[[int], None],
) -> None:
    """`sources` has the transcripts on disk, by manifest. A range that nothing holds any more is recorded as lost."""
    for old in _manifests(snapshot):
        if old.session in forgotten:
            continue
        new = Manifest(old.session, old.transcript, old.modified, [[] for _ in old.generations], old.masked)
        for generation, kept in enumerate(new.generations):
            for segment in sorted(old.generations[generation], key=lambda segment: (segment.start, -segment.end)):
                reached = end_of(kept)
                path = old.path_of(generation, segment)
                if segment.end <= reached:
                    continue
                for at in range(reached, segment.start, LARGEST_FILE):
                    kept.append(Segment(at, min(at + LARGEST_FILE, segment.start), gap=LOST))
                start = max(reached, segment.start)
                data = b"" if segment.gap else _bytes_of(snapshot, path, segment, sources.get(old.path, []))
                if data := data[start - segment.start :]:
                    kept.append(Segment(start, segment.end, sha256(data).hexdigest()))
                    commit.write(new.path_of(generation, kept[-1]), data)
                    advance(len(data))
                else:
                    kept.append(Segment(start, segment.end, gap=segment.gap or LOST))
        commit.write(new.path, new.encode())
