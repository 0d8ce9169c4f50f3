"""The copies of a forgotten session's records that other sessions of the archive hold."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import groupby

from hippo import agents
from hippo.agents import withheld
from hippo.agents.records import records
from hippo.agents.withheld import may_repeat_earlier_words
from hippo.archive.first_ids import key_of
from hippo.archive.manifest import MAIN, SEGMENT_BYTES, WITHHELD, Manifest, Segment, end_of, session_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Commit, Damaged
from hippo.store import Store, sessions


class Lineage:
    """Which of two sessions with the same first record had it first. A file's time does not tell: both may go on."""

    def __init__(self, store: Store, sources: dict[str, str]) -> None:
        self._store = store
        self._sources = sources  # the session that each one's first record says it was written in

    def came_first(self, one: str, other: str) -> bool:
        """False also where nothing shows it."""
        if one in self._ancestors(other) or other in self._ancestors(one):
            return one in self._ancestors(other)
        if self._began_afresh(one) != self._began_afresh(other):
            return self._began_afresh(one)
        # Unless a hook saw the start, `started` is only a time by which the session existed.
        earlier = sessions.get(self._store, one)
        later = sessions.get(self._store, other)
        was_seen = self._began_afresh(other) or "forked" in sessions.window(self._store, other).notes
        return bool(was_seen and earlier and later and earlier.started < later.started)

    def _began_afresh(self, session: str) -> bool:
        return "opening" in sessions.window(self._store, session).notes

    def _ancestors(self, session: str) -> list[str]:
        line = [session]
        while (source := self._sources.get(line[-1])) and source not in line:
            line.append(source)
        return line[1:]


class Copies:
    """`forks` copied from the chosen sessions, and lose their copies. `originals` were copied from, and keep theirs.

    So do those that are `sharing` records with no sign of who copied them. `listed` has the first ids that are known.
    """

    def __init__(self, snapshot: Snapshot, chosen: list[str], store: Store, listed: dict[str, str]) -> None:
        self._snapshot = snapshot
        self._store = store
        self.ids = withheld.Ids()
        self.forks: list[Manifest] = []
        self.originals: list[str] = []
        self.sharing: list[str] = []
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

    def _source_of(self, manifest: Manifest) -> str:
        first = next((records(line) for line in self._lines(manifest) if withheld.id_of(line)), [])
        return next((host.first_written_in(record) for record in first if (host := agents.of_record(record))), "")

    def _find_copies(self, erased: Manifest, ids: withheld.Ids, others: list[tuple[Manifest, str]]) -> None:
        own = set(ids.records)
        related = [(other, first) for other, first in others if first in own]
        family = [erased, *(other for other, _ in related)] if related else []
        lineage = Lineage(self._store, {member.session: self._source_of(member) for member in family})
        later = []
        for other, first in related:
            if first != ids.starts[0] or lineage.came_first(erased.session, other.session):
                later.append(other)
            else:
                keeping = self.originals if lineage.came_first(other.session, erased.session) else self.sharing
                keeping.append(other.session)
                own -= set(self._ids_in(other).records)
        for other in later:
            if own.isdisjoint(self._ids_in(other).records):  # it has only what another session keeps too
                self.sharing.append(other.session)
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
