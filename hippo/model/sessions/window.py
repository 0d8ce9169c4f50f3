"""What hippo has put into one agent's context window: a session's own, or a subagent's."""

from __future__ import annotations

from hippo.runtime.lean import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.sessions.records import ContextChange, ContextNotes

_MOST_SHOWN = 400


class Window:
    """`shown` has a mark for each memory in the window. What is changed here is gathered in `change`."""

    def __init__(self, stored: str | None = None) -> None:
        fields = loads(stored or "{}")
        self.begun = "shown" in fields
        self.shown: list[str] = fields.pop("shown", [])
        self.notes: ContextNotes = fields
        self.change: ContextChange = {"cleared": False, "shown": [], "notes": {}}

    def stored(self) -> str:
        return dumps({**self.notes, "shown": self.shown})

    @property
    def changed(self) -> bool:
        return bool(self.change["cleared"] or self.change["shown"] or self.change["notes"])

    def apply(self, change: ContextChange) -> None:
        """Take in what another process did."""
        earlier = [] if change["cleared"] else self.shown
        self.shown = list(dict.fromkeys([*earlier, *change["shown"]]))[-_MOST_SHOWN:]
        self.notes.update(change["notes"])
        self.begun = True

    def clear(self) -> None:
        """The window is new, or a compaction has emptied it."""
        self.shown = []
        self.change["cleared"] = True
        self.change["shown"] = []
        self.note({"skips": 0, "standing": "", "rules": ""})

    def add(self, marks: list[str]) -> None:
        self.shown += marks
        self.change["shown"] += marks

    def note(self, notes: ContextNotes) -> None:
        self.notes.update(notes)
        self.change["notes"].update(notes)
