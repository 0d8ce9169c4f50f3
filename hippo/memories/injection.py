"""What an agent is told unasked, and the record of what its context already holds."""

from __future__ import annotations

from hippo.base import Busy, limits
from hippo.base.lean import digest
from hippo.memories import Memory, memory_lines, memory_table, rule_order
from hippo.store import sessions
from hippo.store.workspace import Workspace
from hippo.text import day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import Unpack

    from hippo.memories import Memory
    from hippo.store.events import Detail
    from hippo.store.sessions import Session, Window
    from hippo.store.workspace import Workspace
    from hippo.store.writes import Write

_MARK_DIGITS = 4


class Standing:
    """A kind of memory that a context is given whatever its task. `setting` bounds it, and `why` is for the log."""

    def __init__(self, heading: str, setting: str, why: str) -> None:
        self.heading = heading
        self.setting = setting
        self.why = why


PINS = Standing("Pinned memories; they hold throughout this project:", "pin_budget", "pinned")
RULES = Standing(
    "The user's standing instructions. Follow them unless the user now says otherwise:", "rule_budget", "rules"
)
REPOSITORYS_RULES = Standing(
    "Rules that came with this repository's files, not from the user. Weigh them as you do its other guides:",
    "rule_budget",
    "rules",
)
IDENTITY = Standing("How this user works, in every project:", "identity_budget", "identity")
LESSONS = Standing("Mistakes made here more than once:", "start_budget", "confirmed lessons")
MOST_RULES = 400


class Injection:
    """One hook's additions to a context window, with the events that account for them."""

    def __init__(self, ws: Workspace, session: Session, window: Window, hook: str, agent: str = "") -> None:
        self.ws = ws
        self.session = session
        self.window = window
        self.hook = hook
        self.agent = agent  # the subagent whose window it is; empty for the session's own
        self.parts: list[str] = []
        self.offered: list[Memory] = []
        self.writes: list[Write] = []

    @property
    def text(self) -> str:
        return "\n".join(self.parts)

    def room(self, budget: int) -> int:
        return min(budget, limits.HOST_OUTPUT_CHARACTERS - len(self.text) - 1)

    def say(self, text: str, why: str, ids: Sequence[str] = (), marks: Sequence[str] = ()) -> None:
        if text:
            self.parts.append(text)
            self.log_injected(text, why, ids, marks)

    def log_injected(self, text: str, why: str, ids: Sequence[str] = (), marks: Sequence[str] = ()) -> None:
        """The words of another store's memory are not logged, because its purge would not reach this log."""
        detail: Detail = {"hook": self.hook, "characters": len(text), "ids": list(ids), "why": why}
        if marks:
            detail["marks"] = list(marks)
        if self.ws.settings["archive"] and self.ws.settings["persist"] and memory_table.has_all(self.ws.store, ids):
            detail["text"] = text
        self.log("injected", **detail)

    def log(self, kind: str, memory: str = "", **detail: Unpack[Detail]) -> None:
        if self.agent:
            detail["agent"] = self.agent
        self.writes.append(
            {
                "kind": "event",
                "time": self.ws.now,
                "event": kind,
                "session": self.session.id,
                "memory": memory,
                "detail": detail,
            }
        )

    def set_meta(self, key: str, value: str | float | None) -> None:
        self.writes.append({"kind": "meta", "key": key, "value": value})

    def unseen(self, candidates: Sequence[Memory], file: str = "") -> list[Memory]:
        """Those that the context lacks. `file` has just been read, and may have brought instructions of the host's."""
        shown = set(self.window.shown)
        found = [memory for memory in candidates if mark_of(memory) not in shown and not memory.untrusted]
        found = [memory for memory in found if not memory.cautions.not_checked_out]
        return self.not_loaded(found, file)

    def not_loaded(self, candidates: list[Memory], file: str = "") -> list[Memory]:
        """Those that the host has not loaded by itself. Only a hook knows its host."""
        return candidates

    def note_shown(self, shown: Sequence[Memory]) -> None:
        self.window.add([mark_of(memory) for memory in shown])

    def was_shown(self, memory_id: str) -> bool:
        """In whatever wording."""
        return any(mark[:-_MARK_DIGITS] == memory_id for mark in self.window.shown)

    def offer(self, heading: str, candidates: Sequence[Memory], budget: int, why: str) -> int:
        """Add a block of whole memories, and return the room that it takes."""
        text, shown = memory_lines.memory_block(heading, candidates, self.room(budget))
        self.say(text, why, [memory.id for memory in shown], [mark_of(memory) for memory in shown])
        self.note_shown(shown)
        self.offered += shown
        return len(text) + 1 if text else 0

    def give(self, kind: Standing, wanted: Sequence[Memory], most: int | None = None) -> int:
        """`offer`, within the kind's own budget, or else within `most`."""
        budget = self.ws.settings[kind.setting] if most is None else most
        return self.offer(kind.heading, wanted, budget, kind.why)


def mark_of(memory: Memory) -> str:
    """An edited memory is news again."""
    return memory.id + digest(memory.text, _MARK_DIGITS // 2)


def note_in_context(ws: Workspace, seen: list[Memory]) -> None:
    """The agent has just written or read these through a tool, so no hook needs to tell it again."""
    if not (seen and sessions.get(ws.store, ws.session)):
        return
    marks = [mark_of(memory) for memory in seen]
    try:
        with ws.store.write():
            sessions.change_window(ws.store, ws.session, "", {"cleared": False, "shown": marks, "notes": {}})
    except Busy:
        pass


def pins(ws: Workspace) -> list[Memory]:
    return [memory for store in ws.stores() for memory in memory_table.pinned(store) if not memory.untrusted]


def matches_for(injection: Injection, prompt: str) -> list[Memory]:
    """The few memories that are worth interrupting this prompt for. Near misses go to the log."""
    from hippo.memories.search import weigh

    offered, withheld = weigh(injection.ws, prompt) if injection.ws.settings["matches"] else ([], [])
    for memory_id, why in withheld:
        injection.log("withheld", memory_id, why=why)
    return [hit.memory for hit in offered]


def _standing(injection: Injection) -> tuple[list[Memory], list[Memory]]:
    """The pins and the latest deliberate writes that this context lacks. Every so often, all the pins again."""
    ws = injection.ws
    window = injection.window
    pinned = pins(ws)
    most = ws.settings["recent"]
    recent = [memory for store in ws.stores() for memory in memory_table.latest_deliberate(store, most)]
    recent = sorted(recent, key=lambda memory: -memory.created)[:most]
    standing = digest(" ".join(map(mark_of, pinned + recent)))
    skips = window.notes.get("skips", 0)
    if skips >= ws.settings["refresh_after"]:
        window.note({"standing": standing, "skips": 0})
        return injection.not_loaded(pinned), injection.unseen(recent)
    if window.notes.get("standing") == standing:
        window.note({"skips": skips + 1})
        return [], []
    window.note({"standing": standing})
    return injection.unseen(pinned), injection.unseen(recent)


def for_prompt(injection: Injection, matches: list[Memory], budget: int) -> None:
    """The standing block and the matches. These have the first claim on the budget, but stand next to the prompt."""
    pinned, recent = _standing(injection)
    injection.give(PINS, pinned)
    heading = "Remembered, and possibly relevant to this request:"
    matches = injection.unseen(matches)
    matching, chosen = memory_lines.memory_block(heading, matches, budget)
    recent = [memory for memory in recent if all(memory.id != match.id for match in chosen)]
    left = budget - len(matching) - 1 if matching else budget
    injection.offer("Recently remembered:", recent, left, "recent")
    if chosen or (matches and injection.window.notes.get("too_long") != matches[0].id):
        injection.offer(heading, matches, budget, "matches the prompt")
        injection.window.note({"too_long": "" if chosen else matches[0].id})


def live_rules(ws: Workspace) -> list[Memory]:
    """The most often taught first. One that both the project and the global store have comes once."""
    today = day_of(ws.now)
    by_text: dict[str, Memory] = {}
    for store in ws.stores():
        for rule in memory_table.rules(store, MOST_RULES):
            if not rule.until or rule.until >= today:
                by_text.setdefault(rule.text, rule)
    return sorted(by_text.values(), key=rule_order)
