"""What the agent or the user is told on asking, and what comes with a session's start or a file.

This file has what a session is told at its start, and after a compaction.
"""

from __future__ import annotations

from hippo.agents.files import transcript_size
from hippo.memories import memory_table
from hippo.memories.injection import IDENTITY, LESSONS, PINS, pins
from hippo.rules import offer_rules
from hippo.sessions import ledger_table
from hippo.store import sessions
from hippo.text import iso

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories.injection import Injection
    from hippo.sessions.records import Ledger

_MOST_LESSONS = 5
_PINS_IN_HAND_OVER = 1500


def standing_knowledge(injection: Injection, budget: int) -> None:
    """The working identity, and the lessons that two sessions have confirmed, so that the mistake is not made."""
    ws = injection.ws
    if len(ws.stores()) > 1:
        from hippo.memories.scopes import identity

        budget -= injection.give(IDENTITY, injection.unseen(identity(ws)), min(budget, ws.settings[IDENTITY.setting]))
    if not memory_table.any_confirmed_lesson(ws.store):
        return
    from hippo.fixes.fix_lessons import for_session_start

    best = for_session_start(ws)[:_MOST_LESSONS]
    injection.give(LESSONS, injection.unseen(best), min(budget, ws.settings[LESSONS.setting]))


def _ledger_of(injection: Injection, session: sessions.Session, seconds: float) -> Ledger | None:
    """Up to date. Usually it is already, and the transcript readers need not even be imported."""
    ledger = ledger_table.ledger(injection.ws.store, session.id)
    size = transcript_size(session.transcript)
    if size > 0 and not (ledger and ledger["offset"] == size and not ledger["reread"]):
        from hippo.sessions.follow import follow

        ledger, writes = follow(injection.ws, session.id, session.transcript, seconds)
        injection.writes += writes
    return ledger


def restore(injection: Injection) -> None:
    """The hand-over. An automatic compaction can come mid-turn, with no prompt to follow, so it brings the pins too."""
    from hippo.sessions.working import hand_over

    ws = injection.ws
    session = injection.session
    ledger = _ledger_of(injection, session, 0.8)
    offer_rules(injection)  # they come whole, and the rest fits into what the host's limit leaves
    end = len(injection.text) + injection.room(ws.settings["restore_budget"])
    budget = end - len(injection.text)
    if injection.window.notes.get("trigger") == "auto":
        injection.window.note({"trigger": ""})
        injection.give(PINS, injection.unseen(pins(ws)), min(_PINS_IN_HAND_OVER, budget // 4))
    standing_knowledge(injection, budget // 8)
    injection.say(hand_over(ws, session.id, ledger, end - len(injection.text) - 1), "hand-over")


def brief_subagent(injection: Injection) -> None:
    """What holds for every agent. A subagent has a task of its own, so it gets none of its parent's."""
    injection.give(PINS, injection.unseen(pins(injection.ws)))
    offer_rules(injection)
    standing_knowledge(injection, 2000)


def inherit_context(injection: Injection, idle_seconds: object) -> None:
    """A fork starts with its parent's context window, but the host says only how long ago the parent last spoke.

    If that does not single out one session, the fork is told the pins again, which is better than not at all.
    """
    ws = injection.ws
    injection.window.clear()
    injection.window.note({"forked": True})
    if not isinstance(idle_seconds, (int, float)) or not 0 <= idle_seconds < ws.now:
        return
    earliest = iso(ws.now - idle_seconds - 3)
    latest = iso(ws.now - idle_seconds + 3)
    parents = [
        other
        for other in sessions.latest(ws.store, 10)
        if (ledger := ledger_table.ledger(ws.store, other.id)) and earliest <= ledger["time"] <= latest
    ]
    if len(parents) == 1:
        injection.window.add(sessions.window(ws.store, parents[0].id).shown)
