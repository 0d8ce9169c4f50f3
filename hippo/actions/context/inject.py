"""What a session is told unasked, and the record of what its context already holds.

`Session.context` has `shown` (a mark for each memory in the context window), `standing` (a digest of the standing
block as last sent) and `skips` (the prompts that have gone without it since).
"""

from __future__ import annotations

from hippo import limits
from hippo.errors import Busy
from hippo.model import context
from hippo.runtime.lean import digest
from hippo.store import memories, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hippo.actions.workspace import Workspace
    from hippo.model.memories.memory import Memory
    from hippo.store.sessions import Session

_MOST_SHOWN = 400


class Injection:
    """One hook's additions to a context window, with the events that account for them."""

    def __init__(self, ws: Workspace, session: Session, hook: str) -> None:
        self.ws, self.session, self.hook = ws, session, hook
        self.parts: list[str] = []
        self.offered: list[Memory] = []
        self.writes: list[list[Any]] = []

    @property
    def text(self) -> str:
        return "\n".join(self.parts)

    def room(self, budget: int) -> int:
        return min(budget, limits.HOST_OUTPUT_CHARACTERS - len(self.text) - 1)

    def say(self, text: str, why: str, ids: Sequence[str] = ()) -> None:
        if text:
            self.parts.append(text)
            self.log("injected", hook=self.hook, characters=len(text), ids=list(ids), why=why)

    def log(self, kind: str, memory: str = "", **detail: Any) -> None:
        self.writes.append(["event", self.ws.now, kind, self.session.id, memory, detail])

    def begin_context(self) -> None:
        """The window is new, or a compaction has emptied it."""
        self.session.context.update(shown=[], skips=0, standing="")

    def unseen(self, candidates: Sequence[Memory]) -> list[Memory]:
        shown = set(self.session.context.get("shown", ()))
        return [memory for memory in candidates if _mark(memory) not in shown and not memory.untrusted]

    def note_shown(self, shown: Sequence[Memory]) -> None:
        marks = [*self.session.context.get("shown", ()), *map(_mark, shown)]
        self.session.context["shown"] = list(dict.fromkeys(marks))[-_MOST_SHOWN:]

    def offer(self, heading: str, candidates: Sequence[Memory], budget: int, why: str) -> int:
        """Add a block of whole memories, and return its length."""
        text, shown = context.memory_block(heading, candidates, self.room(budget))
        self.say(text, why, [memory.id for memory in shown])
        self.note_shown(shown)
        self.offered += shown
        return len(text) + bool(text)


def _mark(memory: Memory) -> str:
    """An edited memory is news again."""
    return memory.id + digest(memory.text, 2)


def note_in_context(ws: Workspace, seen: list[Memory]) -> None:
    """The agent has just written or read these through a tool, so no hook needs to tell it again."""
    try:
        with ws.store.write():
            if seen and (session := sessions.get(ws.store, ws.session)):
                Injection(ws, session, "").note_shown(seen)
                sessions.save(ws.store, session.row())
    except Busy:
        pass


def pins(ws: Workspace) -> list[Memory]:
    return [memory for store in ws.stores() for memory in memories.pinned(store) if not memory.untrusted]


def offer_pins(injection: Injection, wanted: list[Memory], budget: int) -> None:
    injection.offer("Pinned memories; they hold throughout this project:", wanted, budget, "pinned")


def matches_for(injection: Injection, prompt: str) -> list[Memory]:
    """The few memories that are worth interrupting this prompt for. Near misses go to the log."""
    from hippo.actions.memories.search import weigh

    offered, withheld = weigh(injection.ws, prompt) if injection.ws.settings["matches"] else ([], [])
    for memory_id, why in withheld:
        injection.log("withheld", memory_id, why=why)
    return [hit.memory for hit in offered]


def _standing(injection: Injection) -> tuple[list[Memory], list[Memory]]:
    """The pins and the latest deliberate writes: all of them when a refresh is due, else those that are news."""
    ws, state = injection.ws, injection.session.context
    pinned, most = pins(ws), ws.settings["recent"]
    recent = [memory for store in ws.stores() for memory in memories.latest_deliberate(store, most)]
    recent = sorted(recent, key=lambda memory: -memory.created)[:most]
    before, state["standing"] = state.get("standing"), digest(" ".join(map(_mark, pinned + recent)))
    if state.get("skips", 0) >= ws.settings["refresh_after"]:
        state["skips"] = 0
        return pinned, recent
    if before == state["standing"]:
        state["skips"] = state.get("skips", 0) + 1
        return [], []
    return injection.unseen(pinned), injection.unseen(recent)


def for_prompt(injection: Injection, matches: list[Memory], budget: int) -> None:
    """The standing block and the matches. These have the first claim on the budget, but stand next to the prompt."""
    pinned, recent = _standing(injection)
    offer_pins(injection, pinned, injection.ws.settings["pin_budget"])
    heading, state = "Remembered, and possibly relevant to this request:", injection.session.context
    matches = injection.unseen(matches)
    matching, chosen = context.memory_block(heading, matches, budget)
    recent = [memory for memory in recent if all(memory.id != match.id for match in chosen)]
    injection.offer("Recently remembered:", recent, budget - len(matching) - bool(matching), "recent")
    if chosen or (matches and state.get("too_long") != matches[0].id):
        injection.offer(heading, matches, budget, "matches the prompt")
        state["too_long"] = "" if chosen else matches[0].id
