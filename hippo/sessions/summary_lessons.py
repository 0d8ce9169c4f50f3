"""Keeping the lessons that a compaction's summary lists, which the summariser wrote on request."""

from __future__ import annotations

from hippo.fixes.learning import keep
from hippo.memories import Memory, Origin
from hippo.text import bare_words
from hippo.text.context import SIGN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.workspace import Workspace
    from hippo.store.writes import LessonsWrite

LESSONS_HEADING = "Lasting lessons"
_MOST_LESSONS = 3


def lessons_in(summary: str) -> list[str]:
    """The bullets under the heading that PreCompact asked the summariser for."""
    lines = [line.strip() for line in summary.rpartition("</analysis>")[2].split("\n")]
    titles = [line.strip("#*_:.0123456789 ").lower() for line in lines]
    if LESSONS_HEADING.lower() not in titles:
        return []
    found: list[str] = []
    heading = max(at for at, title in enumerate(titles) if title == LESSONS_HEADING.lower())
    for line in lines[heading + 1 :]:
        marker, _, text = line.partition(" ")
        if marker in ("-", "*", "•") or (marker[:-1].isdigit() and not text.rstrip("*").endswith(":")):
            found.append(text.partition("</summary>")[0].strip())
        elif line:
            break
    worth = (text for text in found if 4 <= len(text.split()) <= 60 and bare_words(text)[:1] != ["none"])
    # One that quotes a memory's id is hippo's own output coming back.
    return [text for text in worth if SIGN not in text and not _cites_a_memory(text)][:_MOST_LESSONS]


def _cites_a_memory(text: str) -> bool:
    return any(len(w) == 9 and w[0] == "m" and set(w[1:]) <= set("0123456789abcdef") for w in bare_words(text))


def keep_lessons(ws: Workspace, write: LessonsWrite) -> list[Memory]:
    drafts = []
    for text in write["texts"]:
        origin = Origin(session=ws.session, time=write["time"], branch=ws.project.branch)
        drafts.append(Memory(text, write["source"], kind="lesson", origin=origin))
    return keep(ws, drafts)
