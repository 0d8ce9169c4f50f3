"""What the history index keeps of a turn: prose, a command with its outcome and error lines, or a touched file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from hippo.history.keys import LONGEST_LINE, cut
from hippo.shell.outcome import Commit, Outcome
from hippo.shell.output import FAILED, NOT_RUN, PASSED
from hippo.text.context import SIGN


@dataclass
class Passage:
    """A turn, or one piece of a long one. All of its text is masked."""

    key: int
    kind: str
    text: str  # empty for a compaction
    piece: int = 0  # its place among the pieces of its turn
    role: int = 0  # as in `numbering`
    time: float = 0.0  # 0 if the record has none
    start: int = 0  # its record's bytes in the transcript
    end: int = 0
    branch: str = ""
    scripted: bool = False  # a program, not a person, drove the session
    path: str = ""  # the file that was read or changed, from the checkout's root
    terms: Sequence[str] = ()  # of its text
    # The rest is a command's outcome.
    status: str = ""
    line: str = ""
    signature: str = ""
    check: str = ""
    check_status: str = ""
    commits: tuple[Commit, ...] = ()


def command_passage(key: int, command: str, lines: list[str], outcome: Outcome, exited_zero: bool) -> Passage:
    """`lines` of the output are kept so that an error can be searched for. They decide nothing."""
    passage = Passage(key, "command", "", status=outcome.status, commits=tuple(outcome.commits))
    passage.check = outcome.check
    if passage.check:
        passage.check_status = outcome.check_status
    verdict = outcome.status
    if outcome.status == PASSED:
        verdict = "ok"
    elif outcome.status == NOT_RUN:
        lines = []
    elif outcome.status == FAILED and outcome.line and SIGN not in outcome.line:
        passage.line = outcome.line
        passage.signature = outcome.signature
        shown = cut(outcome.line, LONGEST_LINE)
        if shown != FAILED and shown[:40] not in " ".join(" ".join(lines).split()):
            lines = [shown, *lines]
        if exited_zero:
            verdict = "exit 0, but"
    passage.text = "\n".join([f"$ {command}", f"→ {verdict}", *lines])
    return passage
