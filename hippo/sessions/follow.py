"""Following a transcript of any agent: reading its new bytes, once, into the session's ledger, and saving that."""

from __future__ import annotations

import os
import time

from hippo.agents import turn as kinds
from hippo.agents.files import open_transcript, transcript_size
from hippo.agents.formats import AnyReader, bulk_parser, end_of_undone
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
    from collections.abc import Callable, Container, Iterable, Iterator
    from typing import IO, Any

    from hippo.agents.records import Line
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


def checksum_of(file: IO[bytes], offset: int) -> str:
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
    if from_offset and checksum_of(file, from_offset) != ledger["checksum"]:
        _start_over_in_a_new_file(ledger)
    elif ledger["reread"] and not (seconds and size > _TAIL):
        ledger = ledgers.blank_copy(ledger)
        ledger["offset"] = 0
        ledger["reader"] = None
    elif from_offset and not file.read(1):
        return ledger, []
    visit = _Visit(ws, session, path, file, seconds)
    ledger = visit.read_on(ledger)
    if not ledger["reader"] and not from_offset:
        return ledgers.empty(), []  # no record was of a known agent, so a later release may still read them
    ledger["checksum"] = checksum_of(file, ledger["offset"])
    ledger["reread"] = ledger["reread"] or visit.skimmed
    write = write_of(ws, session, ledger, visit.reading.findings, from_offset)
    write["forked_from"] = visit.forked_from
    return write["ledger"], [write]


def write_of(ws: Workspace, session: str, ledger: Ledger, findings: list[Finding], from_offset: int) -> LedgerWrite:
    """The write that saves a ledger which has been read on from this offset, with what it taught."""
    if not from_offset and ledger["said"] and "purged:traces" in ws.store.meta:  # a fork copies what was said before
        from hippo.memories.purges import to_erase

        ledger["erased"] += to_erase(ws.store, ledger["said"][0]["time"])
    ledger = _finished(ledger)
    ledger["learned_to"] = ledger["offset"]
    return {
        "kind": "ledger",
        "name": session,
        "from_offset": from_offset,
        "ledger": ledger,
        "findings": findings[-_MOST_FINDINGS:],
        "forked_from": "",
    }


def read_whole(ws: Workspace, session: str, stored: Ledger, file: IO[bytes]) -> Ledger:
    """The ledger made again with nothing shortened, to be shown and not stored."""
    known = sessions.get(ws.store, session)
    return _finished(_Visit(ws, session, known.transcript if known else "", file, 0.0).read_whole(stored))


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


class Reading:
    """Enters turns in a ledger, and gathers what they show of failures and fixes. It needs no store.

    `refused` has the keys of the commands that the guard refused. `inherit` is given the ledger and the boundary's id
    if the transcript opens with a compaction.
    """

    def __init__(
        self, root: str, refused: Container[str] = (), inherit: Callable[[Ledger, str], None] | None = None
    ) -> None:
        self._checkouts = Checkouts(root)
        self._refused = refused
        self._inherit = inherit
        self.findings: list[Finding] = []

    def take(self, ledger: Ledger, turn: Turn) -> None:
        findings = self._enter(ledger, turn)
        if turn.start >= ledger["learned_to"]:
            self.findings += findings
            if self._refused and turn.kind == kinds.COMMAND:
                self.findings += self._disproofs(turn)

    def _disproofs(self, turn: Turn) -> list[Finding]:
        """Whether a command that the guard had refused has worked after all."""
        outcome = turn.outcome
        has_worked = turn.ending in (EXIT_ZERO, UNREPORTED) and outcome.status != FAILED
        return [disproof(outcome, turn.id)] if has_worked and refusals.key_of(outcome.command) in self._refused else []

    def take_standing(self, ledger: Ledger, turns: Iterable[Turn], undone: list[list[int]]) -> None:
        """Fill a blank ledger from the present branch alone. What commands showed is true on any branch."""
        periods: dict[int, Period] = {}
        for turn in turns:
            span_end = end_of_undone(undone, turn)
            if not span_end:
                self._enter(ledger, turn)
            elif turn.moment:
                periods.setdefault(span_end, {"start": turn.moment, "end": turn.moment})["end"] = turn.moment
        ledger["undone"] = list(periods.values())[-20:]

    def _enter(self, ledger: Ledger, turn: Turn) -> list[Finding]:
        if turn.start < ledger["floor"]:
            return []
        is_opening = not (ledger["time"] or ledger["compactions"] or ledger["said"])
        if turn.kind == kinds.COMPACTION and is_opening and self._inherit:
            self._inherit(ledger, turn.id)
        return ledgers.take(ledger, turn, self._checkouts)


class _Visit:
    """One visit to a transcript on disk."""

    def __init__(self, ws: Workspace, session: str, path: str, file: IO[bytes], seconds: float) -> None:
        self._ws = ws
        self._session = session
        self._file = file
        self._size = transcript_size(path)
        self._seconds = seconds
        self._withheld = Withheld(ws.project.root, path)
        self.reading = Reading(ws.project.root, refusals.standing(ws.store, session.partition("/")[0]), self._inherit)
        self.forked_from = ""
        self.skimmed = False

    def read_on(self, ledger: Ledger) -> Ledger:
        """The ledger at the end of the file. After a rewind that is a new one."""
        parse = records if self._seconds else bulk_parser()
        state: Any = ledger["reader"]
        reader = AnyReader(state, parse)
        for turn in reader.walk(self._lines(ledger, ledger["offset"]), self._withheld):
            self.reading.take(ledger, turn)
        ledger["offset"] = reader.offset or ledger["offset"]
        if undone := reader.undone:
            reader = AnyReader(None, parse)
            ledger = ledgers.blank_copy(ledger)
            turns = reader.walk(self._lines(ledger, 0, ledger["offset"]), self._withheld)
            self.reading.take_standing(ledger, turns, undone)
        ledger["reader"] = reader.state()
        return ledger

    def read_whole(self, stored: Ledger) -> Ledger:
        """It is read twice only if it has a rewind that the stored ledger has not met."""
        state: Any = stored["reader"]
        undone = AnyReader(state).rewound()
        while True:
            ledger = ledgers.blank_copy(stored)
            ledger["whole"] = True
            reader = AnyReader()
            self.reading.take_standing(ledger, reader.walk(self._lines(ledger, 0), self._withheld), undone)
            if reader.undone == undone:
                ledgers.drop_repeats(ledger)
                ledger["offset"] = reader.offset
                ledger["reader"] = reader.state()
                return ledger
            undone = reader.undone

    def _lines(self, ledger: Ledger, offset: int, until: int = 0) -> Iterator[Line]:
        """A line that a hook has no time for comes as empty."""
        started = time.monotonic()
        self._file.seek(offset)
        for start, end, line in whole_lines(self._file, offset):
            if until and start >= until:
                break
            if self._seconds and self._size - end > _TAIL:
                spent = (time.monotonic() - started) / self._seconds
                if spent > 1 / 3:
                    self.skimmed = True
                    ledger["waiting"] = []
                    if (spent > 1 and ledger["goal"]) or not _is_worth_skimming(line):
                        line = b""
            yield start, end, line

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
