"""Knowing the copies that a forked session makes of withheld records.

A fork copies its parent's records under their ids, from the first one or from a compaction. So `starts` lists the
ids at which a fork of a session with withheld words can begin, and `records` lists the withheld ids. No word is kept.
A transcript that may still grow has a note in `watched`, and is caught up before each question.
"""

from __future__ import annotations

import os
import time

from hippo.errors import HippoError
from hippo.files import read_object, remove, size_of, write_text
from hippo.project import global_folder
from hippo.runtime.lean import digest, dumps, loads
from hippo.transcripts.files import open_transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_STARTS, _RECORDS, _WATCHED = "starts", "records", "watched"
_LINES_BEFORE_FIRST_RECORD = 200
_WAIT_FOR_TRANSCRIPT = 86_400  # seconds; a session starts before its transcript exists


def _path(*names: str) -> str:
    return os.path.join(global_folder(), "forks", *names)


def id_of(line: bytes) -> str:
    """The id of the record on this line; empty if it has none."""
    if b'"uuid"' not in line:
        return ""
    try:
        found = loads(line.decode("utf-8", "replace")).get("uuid")
    except (ValueError, AttributeError, RecursionError):
        return ""
    return found if isinstance(found, str) and found.isascii() and found.isprintable() else ""


def first_id(lines: Iterable[bytes]) -> str:
    for _, line in zip(range(_LINES_BEFORE_FIRST_RECORD), lines):
        if found := id_of(line):
            return found
    return ""


class Ids:
    """The ids of one transcript's records, and those of them at which a fork can begin."""

    def __init__(self) -> None:
        self.starts: list[str] = []
        self.records: list[str] = []

    def take(self, line: bytes, withheld: bool = True) -> None:
        if found := id_of(line):
            if not self.starts or b'"compact_boundary"' in line:
                self.starts.append(found)
            if withheld:
                self.records.append(found)


def withhold(ids: Ids) -> None:
    """From now on, no fork passes these records on."""
    os.makedirs(_path(), 0o700, exist_ok=True)
    for name, added in ((_RECORDS, ids.records), (_STARTS, ids.starts)):
        if added:
            with open(_path(name), "ab") as file:  # the first line break ends what a killed writer left
                file.write("\n".join(["", *added, ""]).encode())


def withhold_spans(transcript: str, spans: list[tuple[int, int]]) -> None:
    """The records in these ranges of bytes are withheld in the transcript's forks too."""
    ids = Ids()
    offset = 0
    with open_transcript(transcript) as file:
        for line in file:
            ids.take(line, withheld=any(start < offset + len(line) and offset < end for start, end in spans))
            offset += len(line)
    withhold(ids)


def watch(transcript: str, withheld_from: int) -> None:
    """This transcript has withheld words. The records from that offset on are withheld in its forks too."""
    note = _path(_WATCHED, digest(transcript))
    if transcript.endswith(".jsonl") and withheld_from < _read_note(note).get("withheld_from", withheld_from + 1):
        os.makedirs(_path(_WATCHED), 0o700, exist_ok=True)
        write_text(note, dumps({"transcript": transcript, "withheld_from": withheld_from, "read_to": 0}))


def _read_note(note: str) -> dict[str, int]:
    try:
        return read_object(note)
    except HippoError:
        return {}


def _catch_up(note: str) -> None:
    state = read_object(note)
    size = size_of(state.get("transcript", ""))
    if size < 0:
        if state and time.time() - os.path.getmtime(note) > _WAIT_FOR_TRANSCRIPT:
            remove(note)
        return
    offset = state["read_to"] if state["read_to"] <= size else 0
    if offset == size:
        return
    ids = Ids()
    with open(state["transcript"], "rb") as file:
        file.seek(offset)
        for line in file:
            ids.take(line, withheld=offset >= state["withheld_from"])
            if line.endswith(b"\n"):
                offset += len(line)
    withhold(ids)
    write_text(note, dumps(state | {"read_to": offset}))


def _listed(name: str) -> set[str]:
    try:
        with open(_path(name), "rb") as file:
            return set(file.read().decode("ascii", "replace").split("\n")) - {""}
    except FileNotFoundError:
        return set()


def withheld_ids(transcript: str) -> set[str] | None:
    """None unless the transcript begins as a session with withheld words does, or at one of its compactions."""
    if not os.path.isdir(_path()):
        return None
    for name in os.listdir(_path(_WATCHED)) if os.path.isdir(_path(_WATCHED)) else ():
        if not name.startswith("."):  # a note that is being written
            _catch_up(_path(_WATCHED, name))
    if not os.path.isfile(transcript):
        return None
    with open_transcript(transcript) as file:
        first = first_id(file)
    return _listed(_RECORDS) if first in _listed(_STARTS) else None
