"""Which archived sessions hold a secret. Each transcript is searched once, and the answer is kept."""

from __future__ import annotations

import time
from typing import NamedTuple

from hippo import __version__, secrets
from hippo.archive import gate, proof
from hippo.archive.manifest import Manifest, end_of
from hippo.archive.opening import Meter, Progress
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Damaged, Repository
from hippo.base.lean import digest

DAMAGE = "damage (run `hippo verify`)"


class Scan(NamedTuple):
    found: dict[str, list[str]]  # the names of the findings, by session
    unsearched: set[str]  # the sessions that there was no time for


def files_of(manifest: Manifest) -> list[str]:
    return [manifest.path, *(path for path, _ in manifest.stored())]


def findings_by_session(
    archive: Repository, snapshot: Snapshot, progress: Progress = None, seconds: float = float("inf")
) -> Scan:
    """The latest are searched first. The caller holds the archive's lock."""
    deadline = time.monotonic() + seconds
    rules = digest(f"{__version__} {secrets.RULES_VERSION}")
    state = archive.state()
    earlier: dict[str, list[str]] = state.get("scanned", {}) if state.get("rules") == rules else {}
    manifests = sorted(map(snapshot.manifest, snapshot.paths()), key=lambda manifest: manifest.modified, reverse=True)
    marks = {m.path: digest(repr([snapshot.files.get(path) for path in files_of(m)]), 16) for m in manifests}
    total = sum(end_of(g) for m in manifests if marks[m.path] not in earlier for g in m.generations)
    meter = Meter(progress, "Looking for secrets", total)
    scanned = {}
    scan = Scan({}, set())
    for manifest in manifests:
        found = earlier.get(marks[manifest.path])
        if found is None and time.monotonic() > deadline:
            scan.unsearched.add(manifest.session)
            continue
        try:
            if found is None and not (found := list(proof.tiling_faults(manifest))):
                files = (snapshot.open(manifest, generation) for generation in range(len(manifest.generations)))
                found = [name for file in files for name in gate.scan(file, meter.advance)]
            scanned[marks[manifest.path]] = found
        except Damaged:
            found = [DAMAGE]
        scan.found.setdefault(manifest.session, []).extend(found)
    archive.note(scanned=scanned, rules=rules)
    return scan
