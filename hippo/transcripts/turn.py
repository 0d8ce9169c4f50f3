"""The turn: what every transcript reader yields, whatever the agent."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What `text` holds, by kind:
PROMPT = "prompt"  # what the user typed, mid-turn prompts and a slash command's arguments included
REFUSAL = "refusal"  # the reason that the user gave for refusing a tool call
ANSWER = "answer"  # the user's choice when the agent asked
PLAN = "plan"  # a plan that the user approved
REPLY = "reply"  # the agent's prose
COMMAND = "command"  # a shell command; `output` and `failed` say how it went
EDIT = "edit"  # the path of a file that was changed
READ = "read"  # the path of a file that was read
TASKS = "tasks"  # nothing; `data` is {"replace": bool, "tasks": [{"id", "text", "status"}]}
SKILL = "skill"  # the name of a skill that was loaded
PULL_REQUEST = "pull request"  # its URL
COMPACTION = "compaction"  # nothing; `id` names the boundary

USERS_WORDS = (PROMPT, REFUSAL, ANSWER)


class Turn:
    """Text is raw: whoever keeps or shows it masks it first.

    `id` is the same wherever a record is repeated or copied; `time` is ISO 8601, or empty.
    """

    __slots__ = ("branch", "cwd", "data", "failed", "id", "kind", "output", "sidechain", "text", "time")

    def __init__(self, kind: str, text: str = "", output: str = "", failed: bool = False, data: Any = None) -> None:
        self.kind, self.text, self.output, self.failed, self.data = kind, text, output, failed, data
        self.id = self.time = self.branch = self.cwd = ""
        self.sidechain = False

    @property
    def role(self) -> str:
        return "user" if self.kind in (*USERS_WORDS, PLAN) else "assistant" if self.kind == REPLY else "tool"

    def __repr__(self) -> str:
        return f"Turn({self.kind!r}, {self.text[:60]!r})"
