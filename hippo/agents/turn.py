"""The turn: what every transcript reader yields, whatever the agent, and how a command in it ended."""

from __future__ import annotations

from hippo.shell.outcome import Outcome, outcome_of
from hippo.shell.output import EXIT_NONZERO, EXIT_ZERO, REFUSED, STOPPED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class ChangedTask(TypedDict):
        id: str
        text: str  # empty if it stays as it was; so too the status
        status: str

    class _Listing(TypedDict, total=False):
        is_listing: bool  # the host has listed all of its numbered tasks

    class TaskChange(_Listing):
        replace: bool  # this is the whole to-do list
        tasks: list[ChangedTask]


# What `text` holds, by kind:
PROMPT = "prompt"  # what the user typed, mid-turn prompts and a slash command's arguments included
REFUSAL = "refusal"  # the reason that the user gave for refusing a tool call
ANSWER = "answer"  # the user's choice when the agent asked
PLAN = "plan"  # a plan that the user approved
REPLY = "reply"  # the agent's prose
COMMAND = "command"  # a shell command; `outcome` says how it went
EDIT = "edit"  # the path of a file that was changed
READ = "read"  # the path of a file that was read
TASKS = "tasks"  # nothing; `data` is a TaskChange
SKILL = "skill"  # the name of a skill that was loaded
PULL_REQUEST = "pull request"  # its URL
TITLE = "title"  # the session's; `data` says whether the user chose it
COMPACTION = "compaction"  # nothing; `id` names the boundary
RELAYED = "relayed"  # what the host or another agent wrote where the user's words go
REWIND = "rewind"  # nothing; `data` is every [start, end) span of the transcript's bytes that is now undone
USERS_WORDS = (PROMPT, REFUSAL, ANSWER)
SHELLS = ("Bash", "PowerShell")
# Clients that do not mark a refused call with `toolDenialKind` open its result with one of these.
_REFUSALS = (
    "The user doesn't want to", "Permission to use", "Permission for this", "[Request interrupted", "User rejected",
    "Claude requested permissions", "This command requires approval", "PreToolUse:", "Hook PreToolUse:",
    "<tool_use_error>",
)  # fmt: skip


class Turn:
    """Text is raw: whoever keeps or shows it masks it first."""

    id = ""  # the same wherever a record is repeated or copied
    start = 0  # the bytes of its line in the transcript
    end = 0
    time = ""  # ISO 8601, or empty
    branch = ""
    cwd = ""
    sidechain = False  # it belongs to a subagent
    scripted = False  # a program, not a terminal, drives the session
    final = False  # the host says that the agent stopped after this reply; not every host does
    _moment: float | None = None
    _outcome: Outcome | None = None

    def __init__(self, kind: str, text: str = "", output: str = "", failed: bool = False, data: Any = None) -> None:
        self.kind = kind
        self.text = text
        self.output = output
        self.failed = failed  # the host reported an error
        self.ending = EXIT_NONZERO if failed else EXIT_ZERO  # a reader that knows more says so
        self.data = data

    @property
    def role(self) -> str:
        if self.kind in USERS_WORDS or self.kind == PLAN:
            return "user"
        return "assistant" if self.kind == REPLY else "tool"

    @property
    def moment(self) -> float:
        """Its time in seconds since the epoch; 0 if the record has none."""
        if self._moment is None:
            from hippo.text.dates import moment_of  # the failure hook needs no date

            self._moment = moment_of(self.time)
        return self._moment

    @property
    def outcome(self) -> Outcome:
        if self._outcome is None:
            self._outcome = outcome_of(self.text, self.output, self.ending, self.moment)
        return self._outcome

    def __repr__(self) -> str:
        return f"Turn({self.kind!r}, {self.text[:60]!r})"


def ending_of_error(error: str) -> str:
    """How a shell command ended that the host reports as an error; empty if it simply failed."""
    if error.startswith(_REFUSALS):
        return REFUSED
    opening = error[:200]
    if "[Request interrupted" in opening or opening.startswith(("Interrupted", "Exit code 130")):
        return STOPPED
    return ""
