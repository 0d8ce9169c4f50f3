"""What was said while hippo was paused, as spans of bytes and of time that no reader of a transcript may pass on.

The bytes are exact. The times catch the copies that a forked session makes in another transcript.
"""

from __future__ import annotations

import os

from hippo.files import read_object, size_of, write_text
from hippo.project import global_folder
from hippo.runtime.lean import digest, loads
from hippo.words.text import iso

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class OpenPause(TypedDict):
        since: str
        sizes: dict[str, int]  # of each transcript when the pause began

    class Pauses(TypedDict):
        """What pauses.json holds. A scope is a project's root, or "*"."""

        open: dict[str, OpenPause]  # by scope
        spans: dict[str, list[tuple[int, int]]]  # by transcript: where each pause starts and ends, in bytes
        times: list[tuple[str, str, str]]  # scope, from, to


FILE = "pauses.json"
EVERYWHERE = "*"
FOREVER = 1 << 62
_TIMES = (b'"timestamp":"', b'"timestamp": "')  # the quote passes over pi's numeric ones
_CONVERSATION = ("user", "assistant", "system", "message", "response_item")


def _recorded() -> Pauses:
    stored = read_object(os.path.join(global_folder(), FILE))
    return {"open": stored.get("open", {}), "spans": stored.get("spans", {}), "times": stored.get("times", [])}


def name_of(transcript: str) -> str:
    return os.path.basename(transcript)


def _marker(transcript: str) -> str:
    folder = os.path.dirname(transcript)
    main = os.path.dirname(folder) + ".jsonl" if os.path.basename(folder) == "subagents" else transcript
    return os.path.join(global_folder(), "unrecorded", digest(name_of(main)))


def keep_off_the_record(transcript: str) -> None:
    """Withhold all of a session for good: one that was forgotten, or run with HIPPO_PAUSED=1."""
    if transcript and not os.path.exists(marker := _marker(transcript)):
        os.makedirs(os.path.dirname(marker), 0o700, exist_ok=True)
        with open(marker, "wb"):
            pass


def open_scopes(root: str) -> set[str]:
    """The pauses, begun by `hippo pause`, that this project is in."""
    return {root, EVERYWHERE}.intersection(_recorded()["open"])


def seen_folder(scope: str) -> str:
    return os.path.join(global_folder(), "paused-transcripts", digest(scope))


def note_transcript(scope: str, transcript: str) -> None:
    """Tell `hippo resume` of a transcript that grew during the pause, wherever the host keeps it."""
    if transcript and not os.path.exists(note := os.path.join(seen_folder(scope), digest(transcript))):
        os.makedirs(seen_folder(scope), 0o700, exist_ok=True)
        write_text(note, transcript)


class Withheld:
    """Ask `hides` about each line of one transcript. `bool()` of it is false if it can hide nothing."""

    def __init__(self, root: str, transcript: str) -> None:
        state = _recorded()
        self.spans = [(start, end) for start, end in state["spans"].get(name_of(transcript), ())]
        self._times = [(start, end) for scope, start, end in state["times"] if scope in (root, EVERYWHERE)]
        for scope, pause in state["open"].items():
            if scope in (root, EVERYWHERE):
                before = pause["sizes"].get(name_of(transcript), 0)
                if size_of(transcript) > before:
                    self.spans.append((before, FOREVER))
        if os.path.exists(_marker(transcript)):
            self.spans.append((0, FOREVER))
        self._first = min((start for start, _ in self.spans), default=FOREVER)

    def hides_time(self, moment: float) -> bool:
        """Was hippo paused then?"""
        return any(since <= precise(moment) <= to for since, to in self._times)

    def __bool__(self) -> bool:
        return bool(self.spans or self._times)

    def hides(self, start: int, line: bytes) -> bool:
        """Must the line at this offset be withheld?"""
        if any(start < to and since < start + len(line) for since, to in self.spans):
            return True
        if self._times and (at := max(map(line.rfind, _TIMES))) >= 0:
            time = line[at + len(_TIMES[0]) : at + 48].lstrip(b' "')[:23].decode("ascii", "replace")
            if any(since < time < to for since, to in self._times):
                self._first = min(self._first, start)
                return True
        return start >= self._first and _may_repeat_earlier_words(line)


def _may_repeat_earlier_words(line: bytes) -> bool:
    """Summaries, titles and request dumps retell the session, its paused part too. Only new conversation passes."""
    try:
        record = loads(line.decode("utf-8", "replace"))
        return bool(record.get("isCompactSummary")) or not (
            record.get("type") in _CONVERSATION or b'"queued_command"' in line
        )
    except (ValueError, AttributeError):
        return True


def precise(moment: float) -> str:
    """A time as Claude Code writes it, to the millisecond, so that the two compare as text."""
    return f"{iso(moment)[:-1]}.{int(moment % 1 * 1000):03}"
