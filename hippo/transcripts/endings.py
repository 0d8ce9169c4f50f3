"""Telling a command that failed from one that Claude Code refused or stopped, by the text of its error."""

from hippo.model.commands.outcome import REFUSED, STOPPED

SHELLS = ("Bash", "PowerShell")
# Clients that do not mark a refused call with `toolDenialKind` open its result with one of these.
_REFUSALS = (
    "The user doesn't want to", "Permission to use", "Permission for this", "[Request interrupted", "User rejected",
    "Claude requested permissions", "This command requires approval", "PreToolUse:", "Hook PreToolUse:",
    "<tool_use_error>",
)  # fmt: skip


def ending_of_error(error: str) -> str:
    """How a shell command ended that the host reports as an error; empty if it simply failed."""
    if error.startswith(_REFUSALS):
        return REFUSED
    opening = error[:200]
    if "[Request interrupted" in opening or opening.startswith(("Interrupted", "Exit code 130")):
        return STOPPED
    return ""
