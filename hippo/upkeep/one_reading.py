"""The pool's task in a capture: one reading of a transcript that gives both its passages and its ledger."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, NamedTuple

from hippo.agents.files import open_transcript
from hippo.agents.turn import REWIND, Turn
from hippo.archive.reading import UNREADABLE, SnapshotBesideSource
from hippo.archive.repository import Repository
from hippo.history.extraction import Batch, Job, extract, extract_from_archive
from hippo.sessions import ledger as ledgers
from hippo.sessions.follow import Reading, checksum_of

if TYPE_CHECKING:
    from hippo.fixes.attempts import Finding
    from hippo.sessions.records import Ledger

_LARGEST_KEPT = 32_000_000  # bytes of a transcript whose turns are kept in memory, in case it rewinds


class Task(NamedTuple):
    job: Job
    source: str  # the transcript on disk
    ledger_name: str  # empty if no ledger is wanted


class MadeLedger(NamedTuple):
    ledger: Ledger
    findings: list[Finding]
    boundary: str  # of the compaction that the transcript opens with: if another has it too, this may be its fork


class _LedgerMaker:
    """It gives up on a huge transcript that rewinds, whose ledger is then made in the usual way."""

    def __init__(self, job: Job) -> None:
        self._ledger = ledgers.empty()
        self._reading = Reading(job.root, inherit=self._note_fork)
        self._turns: list[Turn] | None = [] if job.size <= _LARGEST_KEPT else None
        self._undone: list[list[int]] = []
        self._boundary = ""
        self._has_given_up = False

    def _note_fork(self, ledger: Ledger, boundary: str) -> None:
        self._boundary = boundary

    def take(self, turn: Turn) -> None:
        if turn.kind == REWIND:
            self._undone = turn.data
        if self._turns is not None:
            self._turns.append(turn)
        elif self._undone:
            self._has_given_up = True
        if not self._has_given_up:
            self._reading.take(self._ledger, turn)

    def made(self, last: Batch) -> MadeLedger | None:
        ledger = self._ledger
        if self._undone and self._turns:
            ledger = ledgers.empty()
            self._reading.take_standing(ledger, self._turns, self._undone)
        if self._has_given_up or last.problem or not (last.place.offset and last.place.reader):
            return None
        ledger["offset"] = last.place.offset
        ledger["reader"] = last.place.reader
        return MadeLedger(ledger, self._reading.findings, self._boundary)


def read_once(task: Task) -> Iterator[Batch | MadeLedger]:
    """The job's batches, and then perhaps its ledger. Both are of the archive's bytes, which lack what was paused."""
    job = task.job
    with ExitStack() as stack:
        try:
            source = stack.enter_context(open_transcript(task.source))
        except UNREADABLE:
            yield from extract_from_archive(job)
            return
        snapshot = SnapshotBesideSource(stack.enter_context(Repository(job.archive).reading()), job.files, source)
        maker = _LedgerMaker(job) if task.ledger_name else None
        for batch in extract(snapshot, job, maker.take if maker else None):
            yield batch
        if maker and not snapshot.source_differs and (made := maker.made(batch)):
            with suppress(*UNREADABLE):
                made.ledger["checksum"] = checksum_of(source, made.ledger["offset"])
            if made.ledger["checksum"]:
                yield made
