"""The parts of a transcript that no reader may pass on: what was paused or forgotten, and a fork's copies of that.

A fork copies its parent's records under their ids, from the first one or from a compaction. So `starts` lists the
ids at which a fork of a session with withheld words can begin, and `records` lists the withheld ids. No word is kept.
A transcript that may still grow has a note in `watched`, and is caught up before each question.
"""

from __future__ import annotations

import os
import time

from hippo import agents
from hippo.agents.files import files_of, open_transcript, transcript_size
from hippo.base import HippoError
from hippo.base.files import read_object, remove, size_of, write_text
from hippo.base.lean import digest, dumps, loads
from hippo.project import global_folder
from hippo.project.pauses import FOREVER, precise, recorded, scopes_of, was_seen_in_pause

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hippo.project.pauses import Pauses

_STARTS, _RECORDS, _WATCHED = "starts", "records", "watched"
_LINES_BEFORE_FIRST_RECORD = 200
_WAIT_FOR_TRANSCRIPT = 86_400  # seconds; a session starts before its transcript exists
_TIMES = (b'"timestamp":"', b'"timestamp": "')  # the quote passes over pi's numeric ones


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


def name_of(transcript: str) -> str:
    return os.path.basename(files_of(transcript)[0]).removesuffix(".zst").removesuffix(".gz")


def _marker(transcript: str) -> str:
    folder = os.path.dirname(transcript)
    main = os.path.dirname(folder) + ".jsonl" if os.path.basename(folder) == "subagents" else transcript
    return os.path.join(global_folder(), "unrecorded", digest(name_of(main)))


def is_off_the_record(transcript: str) -> bool:
    return os.path.exists(_marker(transcript))


def keep_off_the_record(transcript: str) -> None:
    """Withhold all of a session for good: one that was forgotten, or run with HIPPO_PAUSED=1."""
    if transcript and not os.path.exists(marker := _marker(transcript)):
        os.makedirs(os.path.dirname(marker), 0o700, exist_ok=True)
        with open(marker, "wb"):
            pass


def _had_withheld_words(root: str, state: Pauses, parent: agents.Branching) -> bool:
    """Whether a session had any by the time of the branching."""
    if is_off_the_record(f"{parent.session}.jsonl") or (parent.transcript and is_off_the_record(parent.transcript)):
        return True
    starts = [since for _, since, _ in state["times"]] + [pause["since"] for pause in state["open"].values()]
    if parent.time and starts and parent.time < min(starts):
        return False
    has_spans = any(parent.session in name for name in state["spans"])
    return has_spans or bool(parent.transcript and Withheld(root, parent.transcript).spans)


class Withheld:
    """Ask `hides` about each line of one transcript. `bool()` of it is false if it can hide nothing."""

    def __init__(self, root: str, transcript: str) -> None:
        state = recorded()
        scopes = scopes_of(root) if state["times"] or state["open"] else set()
        self.spans = state["spans"].get(name_of(transcript), [])
        self._times = [(start, end) for scope, start, end in state["times"] if scope in scopes]
        for scope, pause in state["open"].items():
            if scope in scopes or was_seen_in_pause(scope, transcript):
                before = pause["sizes"].get(name_of(transcript), 0)
                if transcript_size(transcript) > before:
                    self.spans.append((before, FOREVER))
        if is_off_the_record(transcript):
            self.spans.append((0, FOREVER))
        branching = agents.of_transcript(transcript).branching(transcript)
        if branching and _had_withheld_words(root, state, branching):
            self.spans.append((0, FOREVER if branching.repeats_records else 0))
        copied = withheld_ids(transcript)
        self._ids = copied or set()
        if copied is not None and not self.spans:
            self.spans.append((0, 0))  # no byte, but every summary from the start on
            watch(transcript, FOREVER)
        self._first = min((start for start, _ in self.spans), default=FOREVER)

    def hides_time(self, moment: float) -> bool:
        """Was hippo paused then?"""
        return any(since <= precise(moment) <= to for since, to in self._times)

    def hides_second(self, second: float) -> bool:
        """Was hippo paused during any part of this second? A commit's time is no more exact than that."""
        return any(since <= precise(second + 0.999) and precise(second) <= to for since, to in self._times)

    def __bool__(self) -> bool:
        return bool(self.spans or self._times)

    def hides(self, start: int, line: bytes) -> bool:
        """Must the line at this offset be withheld?"""
        if any(start < to and since < start + len(line) for since, to in self.spans):
            return True
        if self._ids and id_of(line) in self._ids:
            return True
        if self._times and (at := max(map(line.rfind, _TIMES))) >= 0:
            time = line[at + len(_TIMES[0]) : at + 48].lstrip(b' "')[:23].decode("ascii", "replace")
            if any(since < time < to for since, to in self._times):
                self._first = min(self._first, start)
                return True
        return start >= self._first and may_repeat_earlier_words(line)


def may_repeat_earlier_words(line: bytes) -> bool:
    """Summaries, titles and request dumps retell the session, its paused part too. Only new conversation passes."""
    try:
        record = loads(line.decode("utf-8", "replace"))
        return not any(host.is_new_conversation(record) for host in agents.every())
    except (ValueError, AttributeError):
        return True
