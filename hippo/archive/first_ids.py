"""The id of each session's first record, by which its forks are found without unpacking every transcript.

They are listed in a file of this machine's, under the digest of the first segment. Losing it costs only time.
"""

from __future__ import annotations

import io
import os
from contextlib import suppress

from hippo.agents.withheld import first_id
from hippo.archive.manifest import MAIN, Manifest, Segment
from hippo.archive.repository import Repository
from hippo.base.files import write_text

_FILE = "first-ids"


def key_of(manifest: Manifest) -> str:
    """Empty if the transcript starts with a gap."""
    return manifest.generations[0][0].sha256 if manifest.generations and manifest.generations[0] else ""


def note(archive: Repository, manifest: Manifest, segment: Segment, data: bytes) -> None:
    """For a segment that has just been stored."""
    if manifest.transcript == MAIN and not segment.start and (found := first_id(io.BytesIO(data))):
        with suppress(OSError), open(os.path.join(archive.path, _FILE), "a", encoding="ascii") as file:
            file.write(_line(segment.sha256, found))


def _line(key: str, found: str) -> str:
    return f"\n{key} {found} ."  # the stop shows that the line is whole


def listed(archive: Repository) -> dict[str, str]:
    """By `key_of`."""
    try:
        with open(os.path.join(archive.path, _FILE), encoding="ascii", errors="replace") as file:
            lines = file.read().splitlines()
    except OSError:
        return {}
    return {line[:64]: line[65:-2] for line in lines if line.endswith(" .")}


def replace(archive: Repository, ids: dict[str, str]) -> None:
    write_text(os.path.join(archive.path, _FILE), "".join(_line(key, found) for key, found in ids.items()))
