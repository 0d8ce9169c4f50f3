"""Following a transcript: reading its new bytes, once, into the session's ledger."""

from __future__ import annotations

import os
import time

from hippo.files import size_of
from hippo.model.sessions import ledger as ledgers
from hippo.pauses import Withheld
from hippo.runtime.lean import digest
from hippo.store import sessions
from hippo.transcripts.claude import ClaudeReader
from hippo.transcripts.lines import records, whole_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

    from hippo.actions.workspace import Workspace
    from hippo.model.sessions.ledger import Ledger

_WANTED = (b'"user"', b'"assistant"', b'"queued_command"', b'"compact_boundary"', b'"pr-link"')
_WORTH_SKIMMING = (b"the user said", b"git commit", b'"file_path"', b"] ", b'"compact_boundary"', b'"queued_command"')
_TAIL = 3 << 20
_SEAL = 128


def _seal(file: IO[bytes], offset: int) -> str:
    """A digest of the first and last bytes already read, which changes if the file is rewritten."""
    file.seek(0)
    head = file.read(min(offset, _SEAL))
    file.seek(max(0, offset - _SEAL))
    return digest(head + file.read(min(offset, _SEAL)))


def follow(ws: Workspace, session: str, transcript: str, seconds: float = 0.0) -> tuple[Ledger, list[list[Any]]]:
    """The ledger, up to date, and the write that saves it with what it taught (see `deferred`).

    A hook gives `seconds`. When a third of them is gone it reads only the user's words and commits, and when all are
    gone it jumps to the last few megabytes: so the goal and the present state survive a transcript of any size.
    """
    ledger = sessions.ledger(ws.store, session) or ledgers.empty()
    before, size = ledger["offset"], size_of(transcript)
    if size <= 0 or not os.path.isfile(transcript):
        return ledger, []
    taught: list[list[Any]] = []
    with open(transcript, "rb") as file:
        if before and (size < before or _seal(file, before) != ledger["seal"]):
            ledger.update(offset=0, reader={}, waiting=[])  # rewritten: what is known stays, and repeats are folded
        elif size == before:
            return ledger, []
        reader, withheld = ClaudeReader(ledger["reader"]), Withheld(ws.project.root, transcript)
        started, first = time.monotonic(), not before
        file.seek(ledger["offset"])
        for start, end, line in whole_lines(file, ledger["offset"]):
            ledger["offset"] = end
            if seconds and size - end > _TAIL and (spent := time.monotonic() - started) > seconds / 3:
                ledger["waiting"] = []
                if (spent > seconds and ledger["goal"]) or not _worth_skimming(line):
                    continue
            if not any(map(line.__contains__, _WANTED)) or (withheld and withheld.hides(start, line)):
                continue
            for turn in (turn for record in records(line) for turn in reader.turns(record)):
                if first and turn.kind == "compaction":
                    taught += _take_over(ws, session, ledger, turn.id)
                first = False
                taught += [[*lesson, turn.id] for lesson in ledgers.take(ledger, turn)]
        ledger["reader"], ledger["seal"] = reader.state(), _seal(file, ledger["offset"])
    return ledger, [["followed", session, before, ledger, taught[-500:]]]


def _worth_skimming(line: bytes) -> bool:
    if b'"tool_use_id"' in line:
        return len(line) < 5000 and any(map(line.__contains__, _WORTH_SKIMMING))
    return b'"assistant"' not in line or (len(line) < 5000 and b"git commit" in line)


def _take_over(ws: Workspace, session: str, ledger: Ledger, boundary: str) -> list[list[Any]]:
    """A transcript that opens with a compaction is a fork of the session in which that compaction happened."""
    if not boundary:
        return []
    for name in sessions.ledgers_holding(ws.store, boundary):
        parent = sessions.ledger(ws.store, name)
        if name != session and parent and boundary in parent["boundaries"]:
            ledgers.inherit(ledger, parent, boundary)
            return [["forked", name, ""]]
    return []


def subagent_of(session: str, transcript: str, agent: str) -> tuple[str, str]:
    """The ledger name and the transcript of one of a session's subagents."""
    name = os.path.basename(agent)
    return f"{session}/{name}", os.path.join(transcript[: -len(".jsonl")], "subagents", f"agent-{name}.jsonl")
