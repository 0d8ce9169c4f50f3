"""What every reader does: it follows a transcript's branches, and holds each tool call until its result arrives."""

from __future__ import annotations

from hippo.agents.turn import COMMAND, Turn
from hippo.agents.typed import is_own_command
from hippo.secrets import mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from hippo.agents.records import Record

    class TreeState(TypedDict):
        records: str
        last_said: int
        forks: dict[str, int]
        rewinds: list[list[int]]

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


_MOST_RECORDS = 5000  # how far back a rewind can be followed
_MOST_FORKS = 50
_BEFORE_ALL = -1  # the place of a first prompt's parent
_LONGEST_ARGUMENT = 20_000
_MOST_HELD = 64


def _short(name: str) -> str:
    return name[:4] + name[-8:]


class Tree:
    """A record's place is the offset of its line. A record whose parent is not known continues the present branch."""

    def __init__(self, state: TreeState | None = None) -> None:
        # "name=place " for each record. As one string it costs a hook nothing to load, and it is seldom searched.
        self._earlier = state["records"] if state else ""
        self._places: dict[str, int] = {}
        self._previous = ""
        self._last_said = state["last_said"] if state else _BEFORE_ALL
        # The host's own records that hang from an earlier place, with that place. A prompt may yet follow one.
        self._forks = dict(state["forks"]) if state else {}
        # [where the conversation went on, the place that it went back to]
        self._rewinds = list(state["rewinds"]) if state else []

    def state(self) -> TreeState:
        newest = list(self._places.items())[-_MOST_RECORDS:]
        records = self._earlier + "".join(f" {name}={place} " for name, place in newest)
        return {
            "records": records[-22 * _MOST_RECORDS :],
            "last_said": self._last_said,
            "forks": dict(list(self._forks.items())[-_MOST_FORKS:]),
            "rewinds": self._rewinds,
        }

    def _place_of(self, name: str) -> int | None:
        if name in self._places:
            return self._places[name]
        at = self._earlier.rfind(f" {name}=")
        if at < 0:
            return None
        start = at + len(name) + 2
        return int(self._earlier[start : self._earlier.index(" ", start)])

    def _fork_behind(self, parent: str | None) -> int | None:
        """The place that a child of this parent goes back to; None if it leaves nothing that was said behind."""
        if parent is None:
            return _BEFORE_ALL if self._last_said != _BEFORE_ALL else None
        if parent in self._forks:
            return self._forks[parent]
        if parent == self._previous:
            return None
        place = self._place_of(parent)
        return place if place is not None and place < self._last_said else None

    def add(self, name: str, parent: str | None, place: int) -> None:
        """A record in which nobody speaks: the host's own, such as a hook's output."""
        fork = self._fork_behind(_short(parent) if parent else None)
        if self._remember(name, place, is_new=fork is None) and fork is not None:
            self._forks[_short(name)] = fork

    def add_work(self, name: str, place: int, by_agent: bool) -> None:
        """A reply, a tool call, its result or a compaction. These branch too, but never undo anything."""
        if self._remember(name, place, is_new=True) and by_agent:
            self._last_said = place

    def add_prompt(self, name: str, parent: str | None, place: int) -> bool:
        """Returns whether the prompt rewinds the conversation."""
        fork = self._fork_behind(_short(parent) if parent else None)
        if not self._remember(name, place, is_new=fork is None):
            return False
        self._last_said = place
        self._forks.clear()
        if fork is not None:
            self._rewinds.append([place, fork])
        return fork is not None

    def go_back(self, place: int, to: int) -> None:
        """For a format that records a rewind outright."""
        self._rewinds.append([place, to])

    def _remember(self, name: str, place: int, is_new: bool) -> bool:
        """False for a record that the host has written again. `is_new` spares the search of earlier readings."""
        name = _short(name)
        if name in self._places or (not is_new and self._place_of(name) is not None):
            self._previous = ""
            return False
        self._places[name] = place
        self._previous = name
        return True

    def undone(self) -> list[list[int]]:
        """The [start, end) spans in which the lines start that are not on the present branch, first to last."""
        spans = []
        reached = None
        for went_on, went_back_to in reversed(self._rewinds):
            if reached is None or went_on <= reached:  # or this rewind was itself undone
                spans.append([went_back_to + 1, went_on])
                reached = went_back_to
        return spans[::-1]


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
