"""What a command did, and the commits that it made. It is worked out once, for the failure hook, ledger and index.

The modules that judge a command are imported late: most commands need none of them, and hooks have little time.
"""

from __future__ import annotations

from hippo.secrets import hide_private, mask, masked_ends, masked_start
from hippo.shell.output import (
    EXIT_ZERO,
    FAILED,
    IN_BACKGROUND,
    NOT_RUN,
    PASSED,
    REFUSED,
    STOPPED,
    TEST,
    UNKNOWN,
    UNREPORTED,  # fmt: skip
)
from hippo.shell.parsing import steps
from hippo.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.shell.verdict import Run

_HEX = frozenset("0123456789abcdef")
_MESSAGE_FLAGS = ("-m", "-am", "-qm", "-qam", "-aqm", "-sm", "--message")
_COMMITTING_WORDS = ("commit", "cherry-pick", "revert", "--continue")
_LONGEST_COMMAND = 4000


class Commit:
    """`hash` has seven characters. It is empty for a quiet commit whose hash was never printed."""

    __slots__ = ("hash", "subject")

    def __init__(self, hash: str, subject: str) -> None:
        self.hash = hash
        self.subject = subject


def _is_hash(word: str) -> bool:
    return len(word) >= 7 and _HEX.issuperset(word)


def _announced(output: str) -> list[Commit]:
    """Git announces a commit as `[main 1a2b3c4] Subject`."""
    found = []
    for line in output.split("\n"):
        if not line.startswith("["):
            continue
        inside, closed, subject = line.partition("] ")
        branch, _, name = inside.rpartition(" ")
        if closed and branch and _is_hash(name):
            found.append(Commit(name[:7], mask(subject[:1000].strip())))
    return found


def _given_subject(command: str) -> str:
    """The first line of the message given to `git commit`."""
    after = command.partition("git commit")[2] or command.partition(" commit ")[2]
    if "<<" in after:
        return after.partition("\n")[2].strip().partition("\n")[0]
    words = steps("git " + after)[0].words
    for flag, word in zip(words, words[1:]):
        if flag in _MESSAGE_FLAGS:
            return word.strip("\"'").strip().partition("\n")[0]
    return ""


def _logged_hash(subject: str, output: str) -> str:
    """From a `git log --oneline` that followed the commit."""
    names = (line.partition(" ")[0] for line in output.split("\n") if subject[:30] in line)
    return next(filter(_is_hash, names), "")[:7]


def commits_made(command: str, output: str, status: str) -> list[Commit]:
    """A commit that git did not announce counts only if the command passed, or if it went on to log that commit."""
    if "git" not in command or not any(word in command for word in _COMMITTING_WORDS):
        return []
    found = _announced(hide_private(output))
    if found or status == FAILED or "nothing to commit" in output:
        return found
    if not any("git" in step.words[:3] and "commit" in step.words[:7] for step in steps(command)):
        return []
    if status == PASSED:
        subject = clip(_given_subject(command), 100)
        return [Commit(_logged_hash(subject, output), subject)] if subject else []
    if "--amend" in command:
        return []  # the log may show the commit that was to be amended
    for rest in command.split("git commit")[1:]:
        subject = clip(_given_subject("git commit" + rest), 100)
        if subject and (name := _logged_hash(subject, output)):
            found.append(Commit(name, subject))
    return found


def commits_reset(command: list[list[str]], made: list[str]) -> int:
    """How many of a session's commits, counted from its last, a `git reset` among these steps takes back."""
    for words in command:
        if "commit" in words[:3]:
            break  # a later reset undoes this command's own
        if words[:2] != ["git", "reset"]:
            continue
        named = [word.strip("\"'") for word in words[2:] if not word.startswith("-") or word == "--"]
        target = named[0] if len(named) == 1 else ""  # with paths, it only unstages them
        if target[:7] in made:
            return len(made) - 1 - made.index(target[:7])
        if target.startswith(("HEAD~", "HEAD^")):
            back = int(target[5:]) if target[4] == "~" and target[5:].isdecimal() else len(target) - 4
            return min(back, len(made))
    return 0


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
        from hippo.shell.parsing import working_steps

        return working_steps(self.command)

    @property
    def signature(self) -> str:
        from hippo.shell.error_lines import signature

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
            from hippo.shell.output import found_no_tests

            return UNKNOWN if found_no_tests(self._raw_output) else PASSED
        return status

    @property
    def commits(self) -> list[Commit]:
        if "git" not in self.command or self.status == NOT_RUN:
            return []
        return commits_made(self.command, self._raw_output, self.status)

    def _kind_and_command(self) -> tuple[str, str]:
        if self._check is None:
            from hippo.shell.checks import check_in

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
        from hippo.shell.error_lines import telling_line
        from hippo.shell.verdict import Run

        if ending == EXIT_ZERO and len(command) > _LONGEST_COMMAND:
            ending = UNREPORTED  # the exit status belongs to a step that was cut off
        outcome._run = Run(command, output, ending)
        outcome.status = outcome._run.status()
        if outcome.status == FAILED:
            outcome.output = masked_ends(output, 10_000, 5000)
            outcome.line = telling_line(outcome.output) or "failed"
    return outcome


def pull_requests(output: str) -> list[str]:
    urls = (word for word in output[:4000].split() if word.startswith("https://"))
    return [url for url in urls if ("/pull/" in url or "/merge_requests/" in url) and url[-1].isdigit()]
