"""Learning from words: the rules that the user stated in a session, and the lessons that a summary lists."""

from __future__ import annotations

from hippo.actions import deferred
from hippo.actions.learning.fixes import keep
from hippo.errors import Busy
from hippo.model.language.rules import lessons_in
from hippo.model.memories.memory import Memory
from hippo.model.memories.origin import Origin
from hippo.secrets import masked_ends
from hippo.store import sessions
from hippo.transcripts.withheld import Withheld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.actions.writes import LessonsWrite
    from hippo.model.sessions.records import Ledger

_MOST_RULES_AT_ONCE = 8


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


def rule_drafts(session: str, ledger: Ledger) -> list[Memory]:
    """The rules that the user has stated since the last ones were saved."""
    from hippo.model.sessions.ledger import unsaved_rules

    drafts = []
    for said in unsaved_rules(ledger):
        turns = (said["turn"],) if said["turn"] else ()
        for rule in said["rules"]:
            origin = Origin(session=session, turns=turns, time=said["time"], branch=said["branch"])
            drafts.append(Memory(rule, "transcript", session=session, rule=True, origin=origin))
    return drafts[-_MOST_RULES_AT_ONCE:]


def keep_rules(ws: Workspace, session: str) -> list[Memory]:
    with ws.store.write():
        ledger = sessions.ledger(ws.store, session)
        if not ledger:
            return []
        is_subagent = "/" in session  # its prompt is the agent's writing
        drafts = rule_drafts(session, ledger) if ws.settings["learn"] and not is_subagent else []
        ledger["rules_to"] = ledger["offset"]
        sessions.save_ledger(ws.store, session, ledger)
        return keep(ws, drafts)
