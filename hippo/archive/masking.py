"""A copy of a transcript with its secrets masked, for a session that the gate would hold back."""

from __future__ import annotations

from hashlib import sha256

from hippo.agents.records import records
from hippo.archive.manifest import SEGMENT_BYTES, Manifest, Segment
from hippo.archive.reading import Snapshot
from hippo.base.lean import dumps
from hippo.secrets import mask, mask_data


def masked_line(line: bytes) -> bytes:
    parsed = records(line)
    if not parsed:
        return mask(line.decode("utf-8", "replace")).strip().encode() + b"\n"
    masked = [mask_data(record) for record in parsed]
    return line if masked == parsed else "".join(dumps(record) + "\n" for record in masked).encode("utf-8", "replace")


def masked_copy(snapshot: Snapshot, manifest: Manifest) -> tuple[bytes, dict[str, bytes]]:
    """The bytes of all its generations, and the files that hold them, by path."""
    copy = Manifest(manifest.session, manifest.transcript, manifest.modified, masked=True)
    files = {}
    for generation in range(len(manifest.generations)):
        content = b"".join(map(masked_line, snapshot.open(manifest, generation)))
        segments = []
        for start in range(0, len(content), SEGMENT_BYTES):
            data = content[start : start + SEGMENT_BYTES]
            segments.append(Segment(start, start + len(data), sha256(data).hexdigest()))
            files[copy.path_of(generation, segments[-1])] = data
        copy.generations.append(segments)
    return b"".join(files.values()), files | {copy.path: copy.encode()}
