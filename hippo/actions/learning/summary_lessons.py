"""Keeping the lessons that a compaction's summary lists."""

from __future__ import annotations

from hippo.actions import deferred
from hippo.actions.learning.fixes import keep
from hippo.errors import Busy
from hippo.model.language.summary_lessons import lessons_in
from hippo.model.memories.memory import Memory
from hippo.model.memories.origin import Origin
from hippo.secrets import masked_ends
from hippo.store import sessions
from hippo.transcripts.withheld import Withheld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.actions.writes import LessonsWrite


def keep_summary_lessons(ws: Workspace, transcript: str, summary: str) -> int:
    """Returns how many were new. A summary may retell what was paused or private, so of such a session none are."""
    ledger = sessions.ledger(ws.store, ws.session)
    if Withheld(ws.project.root, transcript).spans or (ledger and ledger["private"]):
        return 0
    texts = lessons_in(masked_ends(summary, 0, 100_000))
    write: LessonsWrite = {"kind": "lessons", "time": ws.now, "source": "summary", "texts": texts}
    try:
        return len(keep_lessons(ws, write))
    except Busy:
        deferred.commit(ws, [write])
        return 0


def keep_lessons(ws: Workspace, write: LessonsWrite) -> list[Memory]:
    drafts = []
    for text in write["texts"]:
        origin = Origin(session=ws.session, time=write["time"], branch=ws.project.branch)
        drafts.append(Memory(text, write["source"], kind="lesson", origin=origin))
    return keep(ws, drafts)
