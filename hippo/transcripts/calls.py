"""What the readers of pi and Codex share: pairing a tool call with its result."""

from __future__ import annotations

from typing import Any

from hippo.secrets import mask
from hippo.transcripts.turn import COMMAND, Turn
from hippo.transcripts.typed import is_own_command

_LONGEST_ARGUMENT = 20_000
_MOST_PENDING = 64


class CallReader:
    """A reader that holds each tool call until its result arrives, perhaps in a later reading."""

    def __init__(self, state: dict[str, list[str]] | None = None) -> None:
        self._pending = dict(state or {})
        self.cwd = self._pending.pop("", ["", ""])[1]

    def state(self) -> dict[str, list[str]]:
        """What a later reader needs to go on from here: JSON, and masked."""
        return {call: [tool, mask(given)] for call, (tool, given) in self._pending.items()} | {"": ["", self.cwd]}

    def hold(self, call: Any, tool: str, argument: str) -> None:
        self._pending[str(call)] = [tool, argument[:_LONGEST_ARGUMENT]]
        if len(self._pending) > _MOST_PENDING:
            del self._pending[next(iter(self._pending))]

    def take(self, call: Any) -> list[str]:
        return self._pending.pop(str(call), ["", ""])

    def stamped(self, turns: list[Turn], time: str) -> list[Turn]:
        for turn in turns:
            turn.time, turn.cwd = time, self.cwd
        return turns


def command(line: str, output: str, failed: bool) -> list[Turn]:
    return [Turn(COMMAND, line, output, failed)] if line and not is_own_command(line) else []
