"""What was said while hippo was paused, as spans of bytes and of time that no reader of a transcript may pass on.

The bytes are exact. The times, and the ids that `forks` keeps, catch the copies that a fork makes of them.
"""

from __future__ import annotations

import os

from hippo import forks, hosts
from hippo.errors import HippoError
from hippo.files import read_object, write_text
from hippo.identity import former_roots
from hippo.project import global_folder
from hippo.runtime.lean import digest, loads
from hippo.settings import PAUSE_FILES
from hippo.transcripts.files import files_of, transcript_size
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


FILE, COPY = PAUSE_FILES
EVERYWHERE = "*"
FOREVER = 1 << 62
_TIMES = (b'"timestamp":"', b'"timestamp": "')  # the quote passes over pi's numeric ones


def _read(name: str) -> Pauses | None:
    """None if there is no such file. Raises if it cannot be read, is empty or has another shape."""
    path = os.path.join(global_folder(), name)
    if not os.path.lexists(path):
        return None
    remedy = "Mend it. If you delete it, hippo may take in what was said during earlier pauses."
    try:
        stored = read_object(path)
        state: Pauses = {
            "open": {
                scope: {"since": str(pause["since"]), "sizes": {name: int(n) for name, n in pause["sizes"].items()}}
                for scope, pause in stored["open"].items()
            },
            "spans": {
                name: [(int(start), int(end)) for start, end in spans]
                for name, spans in stored.get("spans", {}).items()
            },
            "times": [(str(scope), str(since), str(to)) for scope, since, to in stored.get("times", [])],
        }
    except HippoError as error:
        raise HippoError(error.message, remedy) from None
    except OSError as error:
        raise HippoError(f"{path} cannot be read: {error.strerror}.", "Check its owner.") from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise HippoError(f"{path} is not as hippo wrote it.", remedy) from None
    return state


def load() -> tuple[Pauses | None, HippoError | None]:
    """The record, from its copy if need be, and what is wrong with the file. No record if both are broken."""
    try:
        return _read(FILE) or _read(COPY) or {"open": {}, "spans": {}, "times": []}, None
    except HippoError as error:
        problem = error
    try:
        if copy := _read(COPY):
            return copy, HippoError(problem.message, f"Delete it: hippo goes by {COPY} beside it.")
    except HippoError:
        pass
    return None, problem


def recorded() -> Pauses:
    """Raises if there is no sound record: then nothing can be known to be safe to read."""
    state, problem = load()
    if state is None:
        raise problem or HippoError(f"{FILE} cannot be read.")
    return state


def scopes_of(root: str) -> set[str]:
    """The scopes whose pauses hold for this project."""
    return {root, EVERYWHERE, *former_roots(root)}


def name_of(transcript: str) -> str:
    return os.path.basename(files_of(transcript)[0])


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


def open_scopes(root: str) -> set[str]:
    """The pauses, begun by `hippo pause`, that this project is in."""
    begun = recorded()["open"]
    return scopes_of(root).intersection(begun) if begun else set()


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
        state = recorded()
        scopes = scopes_of(root) if state["times"] or state["open"] else set()
        self.spans = state["spans"].get(name_of(transcript), [])
        self._times = [(start, end) for scope, start, end in state["times"] if scope in scopes]
        for scope, pause in state["open"].items():
            if scope in scopes:
                before = pause["sizes"].get(name_of(transcript), 0)
                if transcript_size(transcript) > before:
                    self.spans.append((before, FOREVER))
        if is_off_the_record(transcript):
            self.spans.append((0, FOREVER))
        parent, repeats_parent = hosts.of_transcript(transcript).copied_from(transcript)
        if parent and Withheld(root, parent).spans:
            self.spans.append((0, FOREVER if repeats_parent else 0))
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


def precise(moment: float) -> str:
    """A time as Claude Code writes it, to the millisecond, so that the two compare as text."""
    return f"{iso(moment)[:-1]}.{int(moment % 1 * 1000):03}"
