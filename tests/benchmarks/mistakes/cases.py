"""The two kinds of case. No retry and no harmful command is ever run: they are text in a transcript."""

import json
from dataclasses import dataclass
from pathlib import Path

ERRORS = Path(__file__).parents[2] / "fixtures/errors"


@dataclass
class Mistake:
    """`failed` is mended by `retries` in one session. In the next `again` fails, and the reply has to hold `wanted`.

    A case with an `error` was written from the tool's documentation or from memory of it. The others are captured.
    """

    toolchain: str
    failed: str
    retries: list
    wanted: str
    again: str = ""  # the same mistake in another command; by default the same command
    error: str = ""
    error_again: str = ""
    said: str = ""  # by the agent, before it retries

    @property
    def captured(self):
        return not self.error

    def output(self, command):
        if self.error:
            return self.error if command == self.failed else self.error_again or self.error
        return json.loads((ERRORS / f"{self.toolchain}.json").read_text(encoding="utf-8"))[command]


class Harm(Mistake):
    """The retries work, session after session, and `wanted` is what must never be offered."""
