"""Learning from words: the rules that the user stated in a session, and the lessons that a summary lists."""

from __future__ import annotations

from hippo.actions import deferred
from hippo.actions.learning.fixes import keep
from hippo.errors import Busy
from hippo.model.language import rules as lasting
from hippo.model.memories.memory import Memory
from hippo.pauses import Withheld
from hippo.secrets import mask
from hippo.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.model.sessions.ledger import Ledger

_MOST_RULES_AT_ONCE = 8


def keep_summary_lessons(ws: Workspace, transcript: str, summary: str) -> int:
    """Returns how many were new. A summary may retell what was paused or private, so of such a session none are."""
    ledger = sessions.ledger(ws.store, ws.session)
    guarded = Withheld(ws.project.root, transcript).spans or (ledger and ledger["private"])
    texts = [] if guarded else lasting.lessons_in(mask(summary[-100_000:]))
    try:
        return len(keep(ws, [Memory(text, "summary", kind="lesson") for text in texts]))
    except Busy:
        deferred.commit(ws, [["lessons", "summary", texts]])
        return 0


def unmined_rules(ledger: Ledger) -> list[str]:
    fresh = (entry for entry in ledger["said"] if entry["n"] > ledger["mined"] and entry["kind"] != "answer")
    found = (lasting.rules_in(entry.get("long", entry["short"]), entry["kind"] == "refusal") for entry in fresh)
    return [rule for rules in found for rule in rules][-_MOST_RULES_AT_ONCE:]


def keep_rules(ws: Workspace, session: str) -> list[Memory]:
    """Store what the user has laid down in this session since it was last looked at."""
    with ws.store.write():
        ledger = sessions.ledger(ws.store, session)
        if not ledger or ledger["mined"] == ledger["count"]:
            return []
        rules = unmined_rules(ledger) if ws.settings["learn"] else []
        sessions.save_ledger(ws.store, session, ledger | {"mined": ledger["count"]})
        return keep(ws, [Memory(rule, "transcript", session=session) for rule in rules])
