"""Following a transcript of any agent: reading its new bytes, once, into the session's ledger, and saving that."""

from __future__ import annotations

import os
import time

from hippo.agents import turn as kinds
from hippo.agents.files import open_transcript, transcript_size
from hippo.agents.formats import AnyReader, bulk_parser
from hippo.agents.records import records, whole_lines
from hippo.agents.withheld import Withheld
from hippo.base.lean import digest
from hippo.fixes import refusals
from hippo.fixes.attempts import disproof
from hippo.project.checkouts import Checkouts
from hippo.sessions import ledger as ledgers
from hippo.sessions import ledger_table, progress
from hippo.sessions.ledger import FORMAT
from hippo.shell.output import EXIT_ZERO, FAILED, UNREPORTED
from hippo.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO, Any

    from hippo.agents.turn import Turn
    from hippo.fixes.attempts import Finding
    from hippo.sessions.records import Ledger, Period
    from hippo.store.workspace import Workspace
    from hippo.store.writes import LedgerWrite, Write

_WORTH_SKIMMING = (b"the user said", b"git commit", b'"file_path"', b"] ", b'"compact_boundary"', b'"queued_command"')
_TOOL_RESULTS = (b'"tool_use_id"', b'"call_id"', b'"aggregated_output"')
_TAIL = 3 << 20  # bytes at the end of a transcript that are read however late it is
_CHECKED = 128  # bytes at each end of what was read
_MOST_FINDINGS = 500


def save_and_learn(ws: Workspace, write: LedgerWrite) -> None:
    """It runs inside `spool`'s transaction."""
    name = write["name"]
    if ledger_table.ledger_offset(ws.store, name) != write["from_offset"]:
        return  # another process read these bytes first, and has drawn the same lessons
    if write["ledger"]["format"] != FORMAT:  # an earlier release left it in the spool
        from hippo.store.upgrade import upgraded

        write["ledger"] = upgraded(write["ledger"])
    session = name.partition("/")[0]
    if write["forked_from"]:
        _copy_working(ws, write["forked_from"], name)
    if write["findings"]:
        from hippo.fixes.learning import learn_from

        learn_from(ws, session, write["ledger"], write["findings"])
    ledger_table.save_ledger(ws.store, name, write["ledger"])


def _copy_working(ws: Workspace, parent: str, fork: str) -> None:
    working = ledger_table.working(ws.store, parent)
    if working and not ledger_table.working(ws.store, fork):
        if forked_from := sessions.get(ws.store, parent):
            working["ticks"] += forked_from.prompts  # the fork counts its prompts from zero
        ledger_table.save_working(ws.store, fork, working, ws.settings["max_sessions"])


def _checksum(file: IO[bytes], offset: int) -> str:
    """A digest of the first and last bytes already read, which changes if the file is rewritten."""
    file.seek(0)
    head = file.read(min(offset, _CHECKED))
    file.seek(max(0, offset - _CHECKED))
    return digest(head + file.read(min(offset, _CHECKED)))


def follow(ws: Workspace, session: str, transcript: str, seconds: float = 0.0) -> tuple[Ledger, list[Write]]:
    """The ledger, up to date, and the write that saves it with what it taught (see `spool`).

    A hook gives `seconds`. When a third of them is gone it reads only the user's words and commits, and when all are
    gone it jumps to the last few megabytes: so the goal and the present state survive a transcript of any size.
    """
    if transcript_size(transcript) <= 0 or not os.path.isfile(transcript):
        return ledger_table.ledger(ws.store, session) or ledgers.empty(), []
    with open_transcript(transcript) as file:
        return follow_file(ws, session, transcript, file, seconds)


def follow_file(
    ws: Workspace, session: str, path: str, file: IO[bytes], seconds: float = 0.0
) -> tuple[Ledger, list[Write]]:
    """As `follow`, for a file that is open, and may be compressed."""
    ledger = ledger_table.ledger(ws.store, session) or ledgers.empty()
    from_offset = ledger["offset"]
    size = transcript_size(path)
    if from_offset and _checksum(file, from_offset) != ledger["checksum"]:
        _start_over_in_a_new_file(ledger)
    elif ledger["reread"] and not (seconds and size > _TAIL):
        ledger = ledgers.blank_copy(ledger)
        ledger["offset"] = 0
        ledger["reader"] = None
    elif from_offset and not file.read(1):
        return ledger, []
    reading = _Reading(ws, session, path, file, seconds)
    reading.read_on(ledger)
    if reading.undone:
        ledger = reading.without_undone(ledger)
    if not ledger["reader"] and not from_offset:
        return ledgers.empty(), []  # no record was of a known agent, so a later release may still read them
    if not from_offset and ledger["said"] and "purged:traces" in ws.store.meta:  # a fork copies what was said before
        from hippo.memories.purges import to_erase

        ledger["erased"] += to_erase(ws.store, ledger["said"][0]["time"])
    ledger = _finished(ledger)
    ledger["checksum"] = _checksum(file, ledger["offset"])
    ledger["learned_to"] = ledger["offset"]
    ledger["reread"] = ledger["reread"] or reading.skimmed
    write: LedgerWrite = {
        "kind": "ledger",
        "name": session,
        "from_offset": from_offset,
        "ledger": ledger,
        "findings": reading.findings[-_MOST_FINDINGS:],
        "forked_from": reading.forked_from,
    }
    return ledger, [write]


def read_whole(ws: Workspace, session: str, stored: Ledger, file: IO[bytes]) -> Ledger:
    """The ledger made again with nothing shortened, to be shown and not stored."""
    ledger = ledgers.blank_copy(stored)
    ledger["whole"] = True
    known = sessions.get(ws.store, session)
    ledger["offset"] = 0
    ledger["reader"] = None
    reading = _Reading(ws, session, known.transcript if known else "", file, 0.0)
    reading.read_on(ledger)
    if reading.undone:
        ledger = reading.without_undone(ledger)
    return _finished(ledger)


def _finished(ledger: Ledger) -> Ledger:
    """With what is worked out once a reading, and not for each turn."""
    ledger["finding"] = progress.finding(ledger["found"][-1]) if ledger["found"] else ""
    return _without_purged(ledger)


def _without_purged(ledger: Ledger) -> Ledger:
    if not ledger["erased"]:
        return ledger
    from hippo.memories.purges import with_texts_changed, without

    cleaned: Ledger = with_texts_changed(ledger, lambda text: without(text, ledger["erased"]))
    return cleaned


def _start_over_in_a_new_file(ledger: Ledger) -> None:
    """The transcript was rewritten. What is known stays, and repeats are folded."""
    for said in ledger["said"]:
        said["offset"] = -1
    for name in ("offset", "floor", "learned_to"):
        ledger[name] = 0
    ledger["reader"] = None
    ledger["reread"] = False
    ledger["waiting"] = []


class _Reading:
    """One visit to a transcript, and what it found besides the ledger."""

    def __init__(self, ws: Workspace, session: str, path: str, file: IO[bytes], seconds: float) -> None:
        self._ws = ws
        self._session = session
        self._file = file
        self._size = transcript_size(path)
        self._seconds = seconds
        self._withheld = Withheld(ws.project.root, path)
        self._checkouts = Checkouts(ws.project.root)
        self._refused = refusals.standing(ws.store, session.partition("/")[0])
        self.findings: list[Finding] = []
        self.undone: list[list[int]] = []  # the spans that are undone, if these lines held a rewind
        self.forked_from = ""
        self.skimmed = False

    def read_on(self, ledger: Ledger) -> None:
        for start, turn in self._turns(ledger):
            if turn.kind == kinds.REWIND:
                self.undone = turn.data
            findings = self._take(ledger, turn, start)
            if start >= ledger["learned_to"]:
                self.findings += findings
                if self._refused and turn.kind == kinds.COMMAND:
                    self.findings += self._disproofs(turn)

    def _disproofs(self, turn: Turn) -> list[Finding]:
        """Whether a command that the guard had refused has worked after all."""
        outcome = turn.outcome
        has_worked = turn.ending in (EXIT_ZERO, UNREPORTED) and outcome.status != FAILED
        return [disproof(outcome, turn.id)] if has_worked and refusals.key_of(outcome.command) in self._refused else []

    def without_undone(self, read: Ledger) -> Ledger:
        """The ledger made again, from the present branch alone. What commands showed is true on any branch."""
        ledger = ledgers.blank_copy(read)
        ledger["offset"] = 0
        ledger["reader"] = None
        periods: dict[int, Period] = {}
        for start, turn in self._turns(ledger, read["offset"]):
            span_end = self._end_of_undone(start)
            if span_end is None:
                self._take(ledger, turn, start)
            elif turn.moment:
                periods.setdefault(span_end, {"start": turn.moment, "end": turn.moment})["end"] = turn.moment
        ledger["undone"] = list(periods.values())[-20:]
        return ledger

    def _end_of_undone(self, start: int) -> int | None:
        return next((end for first, end in self.undone if first <= start < end), None)

    def _take(self, ledger: Ledger, turn: Turn, start: int) -> list[Finding]:
        if start < ledger["floor"]:
            return []
        if turn.kind == kinds.COMPACTION and not (ledger["time"] or ledger["compactions"] or ledger["said"]):
            self._inherit(ledger, turn.id)
        if turn.kind == kinds.EDIT:
            turn.text = self._checkouts.relative(turn.text, turn.cwd, ledger["cwd"] or turn.cwd)
        return ledgers.take(ledger, turn, start)

    def _turns(self, ledger: Ledger, until: int = 0) -> Iterator[tuple[int, Turn]]:
        """Each turn from the ledger's offset on, with its line's start. The offset and the reader's state move on."""
        state: Any = ledger["reader"]
        reader = AnyReader(state, records if self._seconds else bulk_parser())
        started = time.monotonic()
        self._file.seek(ledger["offset"])
        for start, end, line in whole_lines(self._file, ledger["offset"]):
            if until and start >= until:
                break
            ledger["offset"] = end
            if self._seconds and self._size - end > _TAIL:
                spent = (time.monotonic() - started) / self._seconds
                if spent > 1 / 3:
                    self.skimmed = True
                    ledger["waiting"] = []
                    if (spent > 1 and ledger["goal"]) or not _is_worth_skimming(line):
                        continue
            if not (self._withheld and self._withheld.hides(start, line)):
                for turn in reader.turns(line, start):
                    yield start, turn
        ledger["reader"] = reader.state()

    def _inherit(self, ledger: Ledger, boundary: str) -> None:
        """A transcript that opens with a compaction is a fork of the session in which that compaction happened."""
        for name in ledger_table.ledgers_holding(self._ws.store, boundary) if boundary else ():
            parent = ledger_table.ledger(self._ws.store, name)
            if name != self._session and parent and boundary in parent["boundaries"]:
                ledgers.inherit(ledger, parent, boundary)
                self.forked_from = name
                return


def _is_worth_skimming(line: bytes) -> bool:
    if any(sign in line for sign in _TOOL_RESULTS):
        return len(line) < 5000 and any(sign in line for sign in _WORTH_SKIMMING)
    return b'"assistant"' not in line or (len(line) < 5000 and b"git commit" in line)
