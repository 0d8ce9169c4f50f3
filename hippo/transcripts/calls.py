"""What every reader does: it holds each tool call until its result arrives, perhaps in a later reading."""

from __future__ import annotations

from hippo.model.sessions.turn import COMMAND, Turn
from hippo.secrets import mask
from hippo.transcripts.tree import Tree
from hippo.transcripts.typed import is_own_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from hippo.transcripts.fields import Record
    from hippo.transcripts.tree import TreeState

    class HeldCall(TypedDict):
        tool: str
        argument: str

    class ReaderState(TypedDict):
        calls: dict[str, HeldCall]
        tree: TreeState
        cwd: str
        branch: str
        queued: list[str]
        delivered: list[str]
        notes: Record


_LONGEST_ARGUMENT = 20_000
_MOST_HELD = 64


class CallReader:
    """Turns records into turns. A tool call becomes a turn when its result arrives."""

    def __init__(self, state: ReaderState | None = None) -> None:
        self._calls = dict(state["calls"]) if state else {}
        self.tree = Tree(state["tree"] if state else None)
        self.cwd = state["cwd"] if state else ""
        self.branch = state["branch"] if state else ""
        self.queued = list(state["queued"]) if state else []  # typed while the agent was busy
        self.delivered = list(state["delivered"]) if state else []  # taken from that queue in mid-turn
        self.notes = dict(state.get("notes", {})) if state else {}  # whatever else a reader keeps; never any words

    def state(self) -> ReaderState:
        """What a later reader needs to go on from here: JSON, and masked."""
        return {
            "calls": {
                name: {"tool": call["tool"], "argument": mask(call["argument"])} for name, call in self._calls.items()
            },
            "tree": self.tree.state(),
            "cwd": self.cwd,
            "branch": self.branch,
            "queued": [mask(text) for text in self.queued],
            "delivered": [mask(text) for text in self.delivered],
            "notes": self.notes,
        }

    def turns(self, record: Record, start: int = 0) -> list[Turn]:
        """`start` is the offset of the record's line."""
        raise NotImplementedError

    def hold(self, name: object, tool: str, argument: str) -> None:
        self._calls[str(name)] = {"tool": tool, "argument": argument[:_LONGEST_ARGUMENT]}
        if len(self._calls) > _MOST_HELD:
            del self._calls[next(iter(self._calls))]

    def take(self, name: object) -> tuple[str, str]:
        """The tool and the argument of a held call; both empty if there is none."""
        call = self._calls.pop(str(name), None)
        return (call["tool"], call["argument"]) if call else ("", "")

    def stamped(self, turns: list[Turn], time: str) -> list[Turn]:
        for turn in turns:
            turn.time = time
            turn.cwd = turn.cwd or self.cwd
            turn.branch = self.branch
        return turns


def command(line: str, output: str, failed: bool, ending: str = "") -> list[Turn]:
    """The turn of a shell command, unless it is hippo's own."""
    if not line or is_own_command(line):
        return []
    turn = Turn(COMMAND, line, output, failed)
    turn.ending = ending or turn.ending
    return [turn]
