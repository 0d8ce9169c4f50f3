"""Watching a session's commands for failures and for what became of them."""

from __future__ import annotations

from hippo.model.commands import failures, fixes
from hippo.model.commands.fix_inference import infer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A fix comes within this many commands of its failure, with no edit between.
_PATIENCE = 3
_LONGEST = 1500


def opened(command: str, output: str, line: str) -> dict[str, Any]:
    """A failure that is waiting to see what is tried next."""
    hints = [word.strip("`'\".,()[]") for word in output[:3000].split() if "--" in word[:3]]
    return {
        "command": command[:_LONGEST],
        "line": line,
        "formatting": fixes.is_about_formatting(output[:12_000]),
        "hints": hints[:20],
        "since": [],
        "tries": 0,
    }


def observe(waiting: list[dict[str, Any]], command: str, line: str) -> list[list[Any]]:
    """Show the waiting failures the next command; `line` is its error, empty if it worked.

    Returns ["fixed", failure, fix, sure to last] or ["failed again", failure, command] for each that this settles.
    """
    settled: list[list[Any]] = []
    for failure in reversed(waiting[:]):
        failure["tries"] += 1
        found = None if line or settled else infer(failure, command)
        if found:
            settled.append(["fixed", failure, *found])
        elif line and (command[:_LONGEST] != failure["command"] or failure["since"]):
            # Getting past this error to an ordinary failing test is no fault of the fix.
            if failures.signature(line) == failures.signature(failure["line"]) or failures.is_misuse(line):
                settled.append(["failed again", dict(failure), command[:_LONGEST]])
        elif not line:
            failure["since"] = [*failure["since"], command[:_LONGEST]]
        if found or failure["tries"] >= _PATIENCE or command[:_LONGEST] == failure["command"]:
            waiting.remove(failure)
    return settled
