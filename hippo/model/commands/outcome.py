"""What a command did. It is worked out once, here, for the failure hook, the ledger and the index alike."""

from __future__ import annotations

from hippo.model.commands import checks, failures
from hippo.model.commands.commits import Commit, commits_made
from hippo.model.commands.shell import working_steps
from hippo.secrets import mask

PASSED, FAILED, UNKNOWN, NOT_RUN = "passed", "failed", "unknown", "not run"

# How the host says that a command ended:
EXIT_ZERO = "exit zero"
EXIT_NONZERO = "exit non-zero"
IN_BACKGROUND = "in background"  # it has only been started
STOPPED = "stopped"  # interrupted, killed or out of time
REFUSED = "refused"  # by the user, a rule or a hook
UNREPORTED = "unreported"  # the host gives the output alone

_LONGEST_COMMAND = 4000


class Outcome:
    """All of its text is masked."""

    def __init__(self, command: str, status: str, line: str = "", output: str = "", time: float = 0.0) -> None:
        self.command = command
        self.status = status
        self.line = line  # the line that tells why it failed
        self.output = output  # the start and end of a failure's output; not stored
        self.time = time  # when it ended; 0 if that is not known
        self.commits: list[Commit] = []

    @property
    def check(self) -> str:
        return checks.check_in(self.command)[0]

    @property
    def check_command(self) -> str:
        return checks.check_in(self.command)[1]

    @property
    def check_status(self) -> str:
        return self.status

    @property
    def steps(self) -> list[list[str]]:
        return working_steps(self.command)

    @property
    def signature(self) -> str:
        return failures.signature(self.line)


def outcome_of(command: str, output: str, ending: str, time: float = 0.0) -> Outcome:
    outcome = _judged(command, output, ending, time)
    outcome.commits = commits_made(outcome.command, output, outcome.status == PASSED)
    return outcome


def _judged(command: str, output: str, ending: str, time: float) -> Outcome:
    command = mask(command[: _LONGEST_COMMAND + 2000])[:_LONGEST_COMMAND]
    if ending == REFUSED:
        return Outcome(command, NOT_RUN, time=time)
    if ending in (IN_BACKGROUND, STOPPED):
        return Outcome(command, UNKNOWN, time=time)
    if len(output) > 16_000:
        output = f"{output[:10_000]}\n{output[-5000:]}"
    if ending == EXIT_NONZERO and not failures.is_worth_recording(command, output):
        return Outcome(command, UNKNOWN, time=time)
    if ending == EXIT_NONZERO or failures.hidden_line(command, output):
        output = mask(output)
        return Outcome(command, FAILED, failures.telling_line(output) or "failed", output, time)
    return Outcome(command, PASSED if ending == EXIT_ZERO else UNKNOWN, time=time)
