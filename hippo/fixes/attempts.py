"""Watching a session's commands for failures and for what became of them."""

from __future__ import annotations

from hippo.secrets import masked_start
from hippo.shell import error_lines
from hippo.shell.output import FAILED, is_misuse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from hippo.fixes.fixes import Fix
    from hippo.shell.outcome import Outcome

    class OpenAttempt(TypedDict):
        """A failure that is waiting to see what is tried next."""

        command: str
        line: str
        time: float
        formatting: bool  # its output was about formatting
        excerpt: str  # the start and end of its output; 0.1.0 kept none
        said: str  # what the agent has said since; nor this
        since: list[str]  # the commands that have worked since
        tries: int

    class Finding(TypedDict):
        """What a command showed of a failure."""

        kind: str
        failure: OpenAttempt
        fix: Fix | None
        sure: bool  # the fix will last
        retry: str
        turn: str
        time: float
        branch: str


FIXED = "fixed"
FAILED_AGAIN = "failed again"
HIDDEN = "hidden"  # it failed, but exited 0, so no hook was told
REPORTED = "reported"  # it failed, and the host told the hooks, if there were any
DISPROVED = "disproved"  # the guard had refused it, and it worked
_MOST_TRIES = 3  # a fix comes within this many commands of its failure, with no edit between
_LONGEST = 1500
_LONGEST_REPLY = 600


class Settled:
    """What a retry showed of a failure that was waiting."""

    def __init__(self, kind: str, failure: OpenAttempt, fix: Fix | None = None, sure: bool = False) -> None:
        self.kind = kind
        self.failure = failure
        self.fix = fix
        self.sure = sure


def opened(command: str, output: str, line: str, time: float = 0.0) -> OpenAttempt:
    from hippo.fixes.fixes import is_about_formatting

    return {
        "command": command[:_LONGEST],
        "line": line,
        "time": time,
        "formatting": is_about_formatting(output[:12_000]),
        "excerpt": output if len(output) <= _LONGEST else f"{output[:900]}\n{output[-600:]}",
        "said": "",
        "since": [],
        "tries": 0,
    }


def hear(waiting: list[OpenAttempt], reply: str) -> None:
    """Keep what the agent says after a failure, since it may explain the retry."""
    for failure in waiting:
        failure["said"] = masked_start(reply, _LONGEST_REPLY)


def _fix_in(failure: OpenAttempt, retry: str) -> tuple[Fix, bool] | None:
    from hippo.fixes.fix_inference import infer

    comments = [line.lstrip("# ") for line in retry.split("\n")[:3] if line.startswith("# ")]
    explained = failure.copy()
    explained["said"] = "\n".join([failure.get("said", ""), *comments])
    return infer(explained, retry)


def observe(waiting: list[OpenAttempt], command: str, line: str) -> list[Settled]:
    """Show the waiting failures the next command; `line` is its error, empty if it worked."""
    settled: list[Settled] = []
    for failure in reversed(waiting[:]):
        failure["tries"] += 1
        unchanged = command[:_LONGEST] == failure["command"]
        found = None if line or settled else _fix_in(failure, command)
        if found:
            settled.append(Settled(FIXED, failure, *found))
        elif line and (not unchanged or failure["since"]):
            # Getting past this error to an ordinary failing test is no fault of the fix.
            if error_lines.signature(line) == error_lines.signature(failure["line"]) or is_misuse(line):
                settled.append(Settled(FAILED_AGAIN, failure.copy()))
        elif not line:
            failure["since"] = [*failure["since"], command[:_LONGEST]]
        if found or failure["tries"] >= _MOST_TRIES or unchanged:
            waiting.remove(failure)
    return settled


def watch(waiting: list[OpenAttempt], outcome: Outcome, turn: str, branch: str, unreported: bool) -> list[Finding]:
    """Take in a command that ran to its end. `unreported`: if it failed, the host told no hook of that."""
    line = outcome.line if outcome.status == FAILED else ""
    settled = observe(waiting, outcome.command, line)
    if line:
        waiting.append(opened(outcome.command, outcome.output, line, outcome.time))
        settled.append(Settled(HIDDEN if unreported else REPORTED, waiting[-1].copy()))
    return [
        {
            "kind": found.kind,
            "failure": found.failure,
            "fix": found.fix,
            "sure": found.sure,
            "retry": outcome.command[:_LONGEST],
            "turn": turn,
            "time": outcome.time,
            "branch": branch,
        }
        for found in settled
    ]


def disproof(outcome: Outcome, turn: str) -> Finding:
    """That a command which the guard had refused has worked."""
    return {
        "kind": DISPROVED,
        "failure": opened("", "", "", outcome.time),
        "fix": None,
        "sure": False,
        "retry": outcome.command,
        "turn": turn,
        "time": outcome.time,
        "branch": "",
    }
