"""What a command did. It is worked out once, here, for the failure hook, the ledger and the index alike.

The modules that judge a command are imported late: most commands need none of them, and hooks have little time.
"""

from __future__ import annotations

from hippo.model.commands.status import (
    EXIT_NONZERO,
    EXIT_ZERO,
    FAILED,
    IN_BACKGROUND,
    NOT_RUN,
    PASSED,
    REFUSED,
    STOPPED,
    TEST,
    UNKNOWN,
    UNREPORTED,
)  # fmt: skip
from hippo.secrets import masked_ends, masked_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.commands.commits import Commit
    from hippo.model.commands.verdict import Run

__all__ = [
    "EXIT_NONZERO", "EXIT_ZERO", "FAILED", "IN_BACKGROUND", "NOT_RUN", "PASSED", "REFUSED", "STOPPED", "UNKNOWN",
    "UNREPORTED", "Outcome", "outcome_of",
]  # fmt: skip

_LONGEST_COMMAND = 4000


class Outcome:
    """All of its public text is masked."""

    def __init__(self, command: str, status: str, line: str = "", output: str = "", time: float = 0.0) -> None:
        self.command = command
        self.status = status
        self.line = line  # the line that tells why it failed
        self.output = output  # the start and end of a failure's output; not stored
        self.time = time  # when it ended; 0 if that is not known
        self._raw_output = ""
        self._run: Run | None = None
        self._check: tuple[str, str] | None = None

    @property
    def steps(self) -> list[list[str]]:
        from hippo.model.commands.shell import working_steps

        return working_steps(self.command)

    @property
    def signature(self) -> str:
        from hippo.model.commands.failures import signature

        return signature(self.line)

    @property
    def check(self) -> str:
        """ "test" if the command runs tests, else "build" if it builds, lints or checks types, else empty."""
        return self._kind_and_command()[0]

    @property
    def check_command(self) -> str:
        """The command, cut down to the steps that check if it is long."""
        return self._kind_and_command()[1]

    @property
    def check_status(self) -> str:
        """How the check itself went. In `pytest && git push`, a rejected push does not fail the tests."""
        status = self._run.check_status() if self._run else self.status
        if status == PASSED and self.check == TEST and "no tests" in self._raw_output[-400:].lower():
            from hippo.model.commands.summaries import found_no_tests

            return UNKNOWN if found_no_tests(self._raw_output) else PASSED
        return status

    @property
    def commits(self) -> list[Commit]:
        if "git" not in self.command or self.status == NOT_RUN:
            return []
        from hippo.model.commands.commits import commits_made

        return commits_made(self.command, self._raw_output, self.status == PASSED)

    def _kind_and_command(self) -> tuple[str, str]:
        if self._check is None:
            from hippo.model.commands.checks import check_in

            self._check = check_in(self.command)
        return self._check


def _plainly_passed(command: str, output: str, ending: str) -> bool:
    """It exited with 0, it has no syntax that could hide a failure, and its last words do not speak of one."""
    last_words = output[-400:].lower()
    if ending != EXIT_ZERO or "fail" in last_words or "error" in last_words:
        return False
    rest = command.replace("&&", "").replace(">&", "")
    return not any(sign in rest for sign in "|;&!\n")


def outcome_of(command: str, output: str, ending: str, time: float = 0.0) -> Outcome:
    outcome = Outcome(masked_start(command, _LONGEST_COMMAND), UNKNOWN, time=time)
    outcome._raw_output = output
    if ending == REFUSED:
        outcome.status = NOT_RUN
    elif ending in (IN_BACKGROUND, STOPPED):
        outcome.status = UNKNOWN
    elif _plainly_passed(command, output, ending):
        outcome.status = PASSED
    else:
        from hippo.model.commands.error_lines import telling_line
        from hippo.model.commands.verdict import Run

        if ending == EXIT_ZERO and len(command) > _LONGEST_COMMAND:
            ending = UNREPORTED  # the exit status belongs to a step that was cut off
        outcome._run = Run(command, output, ending)
        outcome.status = outcome._run.status()
        if outcome.status == FAILED:
            outcome.output = masked_ends(output, 10_000, 5000)
            outcome.line = telling_line(outcome.output) or "failed"
    return outcome
