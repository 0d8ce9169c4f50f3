"""The copies of a forgotten session's records that other sessions of the archive hold."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import groupby

from hippo.agents import withheld
from hippo.agents.withheld import may_repeat_earlier_words
from hippo.archive.first_ids import key_of
from hippo.archive.manifest import MAIN, SEGMENT_BYTES, WITHHELD, Manifest, Segment, end_of, session_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Commit, Damaged


class Copies:
    """`forks` copied from the chosen sessions, and lose their copies. `originals` were copied from, and keep theirs.

    `started` has the start of each session that the hooks saw, and `listed` the first ids that are known.
    """

    def __init__(
        self, snapshot: Snapshot, chosen: list[str], started: dict[str, float], listed: dict[str, str]
    ) -> None:
        self._snapshot = snapshot
        self._started = started
        self.ids = withheld.Ids()
        self.forks: list[Manifest] = []
        self.originals: list[str] = []
        self.first_ids: dict[str, str] = {}  # of the sessions that stay
        erased = []
        others = []
        for manifest in self._main_manifests():
            if manifest.session in chosen:
                erased.append((manifest, self._ids_in(manifest)))
            else:
                others.append((manifest, self._first_id(manifest, listed)))
        for manifest, ids in erased:
            self._find_copies(manifest, ids, others)
        self._withheld = set(self.ids.records)

    def _main_manifests(self) -> Iterator[Manifest]:
        for path in self._snapshot.paths():
            if path == Manifest(session_of(path), MAIN).path:
                with suppress(Damaged):  # damage must not stand in the way of erasing
                    yield self._snapshot.manifest(path)

    def _lines(self, manifest: Manifest) -> Iterator[bytes]:
        for generation in range(len(manifest.generations)):
            with suppress(Damaged):
                yield from self._snapshot.open(manifest, generation)

    def _first_id(self, manifest: Manifest, listed: dict[str, str]) -> str:
        key = key_of(manifest)
        found = listed.get(key, "")
        if key and not found:
            with suppress(Damaged):
                segment = manifest.generations[0][0]
                found = withheld.first_id(io.BytesIO(self._snapshot.segment(manifest.path_of(0, segment), segment)))
        if found:
            self.first_ids[key] = found
        return found or withheld.first_id(self._lines(manifest))

    def _ids_in(self, manifest: Manifest) -> withheld.Ids:
        ids = withheld.Ids()
        for line in self._lines(manifest):
            ids.take(line)
        return ids

    def _is_older(self, one: Manifest, other: Manifest) -> bool:
        if one.session in self._started and other.session in self._started:
            return self._started[one.session] < self._started[other.session]
        return one.modified < other.modified

    def _find_copies(self, erased: Manifest, ids: withheld.Ids, others: list[tuple[Manifest, str]]) -> None:
        own = set(ids.records)
        related = [(other, first) for other, first in others if first in own]
        for other, first in related:
            if first == ids.starts[0] and self._is_older(other, erased):
                self.originals.append(other.session)
                own -= set(self._ids_in(other).records)
            elif other not in self.forks:
                self.forks.append(other)
        self.ids.starts += ids.starts
        self.ids.records += sorted(own)

    def rewrite(self, fork: Manifest, commit: Commit) -> None:
        """Write the fork again, with a gap for each copied record and for each summary that may retell one."""
        rewritten = Manifest(fork.session, fork.transcript, fork.modified)
        for generation in range(len(fork.generations)):
            kept: list[Segment] = []
            for hidden, run in groupby(self._snapshot.open(fork, generation), self._hides):
                stream = io.BytesIO(b"".join(run))
                while data := stream.read(SEGMENT_BYTES):
                    start = end_of(kept)
                    if hidden:
                        kept.append(Segment(start, start + len(data), gap=WITHHELD))
                    else:
                        kept.append(Segment(start, start + len(data), sha256(data).hexdigest()))
                        commit.write(fork.path_of(generation, kept[-1]), data)
            rewritten.generations.append(kept)
        commit.write(rewritten.path, rewritten.encode())

    def _hides(self, line: bytes) -> bool:
        """A gap reads as blank lines, which are no conversation, so it stays a gap."""
        return may_repeat_earlier_words(line) or withheld.id_of(line) in self._withheld
