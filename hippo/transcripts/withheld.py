"""The parts of a transcript that no reader may pass on: what was said during a pause, or was forgotten."""

from __future__ import annotations

import os

from hippo import hosts
from hippo.pauses import FOREVER, precise, recorded, scopes_of, was_seen_in_pause
from hippo.project import global_folder
from hippo.runtime.lean import digest, loads
from hippo.transcripts import forks
from hippo.transcripts.files import files_of, transcript_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.pauses import Pauses

_TIMES = (b'"timestamp":"', b'"timestamp": "')  # the quote passes over pi's numeric ones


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


def _had_withheld_words(root: str, state: Pauses, parent: hosts.Branching) -> bool:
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
        branching = hosts.of_transcript(transcript).branching(transcript)
        if branching and _had_withheld_words(root, state, branching):
            self.spans.append((0, FOREVER if branching.repeats_records else 0))
        copied = forks.withheld_ids(transcript)
        self._ids = copied or set()
        if copied is not None and not self.spans:
            self.spans.append((0, 0))  # no byte, but every summary from the start on
            forks.watch(transcript, FOREVER)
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
        if self._ids and forks.id_of(line) in self._ids:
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
        return not any(host.is_new_conversation(record) for host in hosts.every())
    except (ValueError, AttributeError):
        return True
