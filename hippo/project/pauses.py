"""What was said while hippo was paused, as spans of bytes and of time that no reader of a transcript may pass on.

The bytes are exact. The times, and the ids that `forks` keeps, catch the copies that a fork makes of them.
"""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.base.files import read_object, write_text
from hippo.base.lean import digest
from hippo.project import PAUSE_FILES, former_roots, global_folder
from hippo.text import iso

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


def open_scopes(root: str) -> set[str]:
    """The pauses, begun by `hippo pause`, that this project is in."""
    begun = recorded()["open"]
    return scopes_of(root).intersection(begun) if begun else set()


def seen_folder(scope: str) -> str:
    return os.path.join(global_folder(), "paused-transcripts", digest(scope))


def was_seen_in_pause(scope: str, transcript: str) -> bool:
    """A session can go on in another project than the one that it began in."""
    return bool(transcript) and os.path.exists(os.path.join(seen_folder(scope), digest(transcript)))


def note_transcript(scope: str, transcript: str) -> None:
    """Tell `hippo resume` of a transcript that grew during the pause, wherever the host keeps it."""
    if transcript and not os.path.exists(note := os.path.join(seen_folder(scope), digest(transcript))):
        os.makedirs(seen_folder(scope), 0o700, exist_ok=True)
        write_text(note, transcript)


def precise(moment: float) -> str:
    """A time as Claude Code writes it, to the millisecond, so that the two compare as text."""
    return f"{iso(moment)[:-1]}.{int(moment % 1 * 1000):03}"
