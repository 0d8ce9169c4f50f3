"""Which archived sessions hold a secret. Each segment is searched once, and the answer is kept."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from hippo import __version__, secrets
from hippo.archive import gate, proof
from hippo.archive.manifest import Manifest, end_of
from hippo.archive.opening import Meter, Progress
from hippo.archive.reading import Snapshot, is_utf16
from hippo.archive.repository import Damaged, Repository
from hippo.base.lean import digest
from hippo.base.pool import Pool

DAMAGE = "damage (run `hippo verify`)"


class Scan(NamedTuple):
    found: dict[str, list[str]]  # the names of the findings, by session
    unsearched: set[str]  # the sessions that there was no time for


class _Search(NamedTuple):
    """Of what has not been searched of one generation."""

    archive: str  # its path
    files: dict[str, str]
    manifest: Manifest
    generation: int
    mark: str  # under which the answer is kept
    start: int
    found_before: list[str]  # up to `start`

    @property
    def size(self) -> int:
        return end_of(self.manifest.generations[self.generation]) - self.start


class _Answer(NamedTuple):
    found: list[str]
    can_go_on: bool  # it ended with a whole line, so a later segment can be searched alone


def _marks(snapshot: Snapshot, manifest: Manifest, generation: int) -> list[str]:
    """One for each segment. It stands for that segment and all before it."""
    marks = [""]
    for segment in manifest.generations[generation]:
        marks.append(digest(f"{marks[-1]} {segment} {snapshot.files.get(manifest.path_of(generation, segment))}", 16))
    return marks[1:]


def _answer(snapshot: Snapshot, search: _Search) -> Iterator[_Answer]:
    """Nothing if a segment is damaged."""
    lines: deque[bytes] = deque([b""], maxlen=1)
    try:
        file = snapshot.open(search.manifest, search.generation, search.start)
        is_plain = not is_utf16(file)
        found = gate.scan(file, lines.append)
    except Damaged:
        return
    yield _Answer(list(dict.fromkeys(search.found_before + found)), is_plain and lines[-1].endswith(b"\n"))


def _answer_from_archive(search: _Search) -> Iterator[_Answer]:
    with Repository(search.archive).reading() as objects:
        yield from _answer(Snapshot(objects, search.files), search)


def findings_by_session(
    archive: Repository, snapshot: Snapshot, progress: Progress = None, seconds: float = float("inf")
) -> Scan:
    """The latest are searched first. The caller holds the archive's lock."""
    deadline = time.monotonic() + seconds
    rules = digest(f"{__version__} {secrets.RULES_VERSION} by segment")
    state = archive.state()
    kept = state.get("scanned", {}) if state.get("rules") == rules else {}
    earlier = {mark: _Answer(*answer) for mark, answer in kept.items()}
    answers: dict[str, _Answer] = {}
    scan = Scan({}, set())
    searches = []
    for manifest in sorted(map(snapshot.manifest, snapshot.paths()), key=lambda one: one.modified, reverse=True):
        faults = list(proof.tiling_faults(manifest))
        scan.found.setdefault(manifest.session, []).extend(faults)
        for generation, segments in enumerate([] if faults else manifest.generations):
            marks = _marks(snapshot, manifest, generation)
            start = 0
            found: list[str] = []
            for segment, mark in zip(segments, marks):
                if mark in earlier and (earlier[mark].can_go_on or mark == marks[-1]):
                    answers[mark] = earlier[mark]
                    start = segment.end
                    found = earlier[mark].found
            scan.found[manifest.session] += found
            if start < end_of(segments):
                files = snapshot.files_of(manifest)
                searches.append(_Search(archive.path, files, manifest, generation, marks[-1], start, found))
    try:
        _search(snapshot, searches, scan, answers, deadline, progress)
    finally:  # after Ctrl-C too
        archive.note(scanned=answers, rules=rules)
    return scan


def _search(
    snapshot: Snapshot,
    searches: list[_Search],
    scan: Scan,
    answers: dict[str, _Answer],
    deadline: float,
    progress: Progress,
) -> None:
    """Adds to `scan` and `answers`."""
    total = sum(search.size for search in searches)
    meter = Meter(progress, "Looking for secrets", total)
    with Pool(total) as pool:
        begun = [pool.start(_answer_from_archive, one) if pool else _answer(snapshot, one) for one in searches]
        for search, results in zip(searches, begun):
            session = search.manifest.session
            if time.monotonic() > deadline:
                scan.unsearched.add(session)
                continue
            for answer in results:
                answers[search.mark] = answer
            scan.found[session] += answers[search.mark].found if search.mark in answers else [DAMAGE]
            meter.advance(search.size)
