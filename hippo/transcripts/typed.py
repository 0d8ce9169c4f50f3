"""Telling what a person typed from what the host, a hook or hippo itself put into the conversation."""

from __future__ import annotations

PLAN_OPENING = "Implement the following plan:"
_WRAPPERS = ("system-reminder", "system_instruction", "ide_opened_file", "ide_selection", "ide_diagnostics")
_MACHINE_OPENINGS = (
    "Caveat: ", "[Request interrupted", "Operation stopped by hook", "Stop hook feedback", "Unknown skill",
    "Unknown slash command", "This session is being continued from", "Base directory for this skill", "[hippo]",
)  # fmt: skip
# Commands that steer the host or hippo. Their arguments are not part of the work.
_HOUSEKEEPING = frozenset(
    "recall remember compact clear model config effort resume rename plugin mcp login exit cost context help "
    "permissions status memory hooks export theme fast color ide".split()
)


def between(text: str, opening: str, closing: str) -> str:
    return text.partition(opening)[2].partition(closing)[0].strip()


def _without_wrappers(text: str) -> str:
    for name in _WRAPPERS:
        first, *rest = text.split(f"<{name}>")
        text = "".join([first, *(piece.partition(f"</{name}>")[2] for piece in rest)])
    return text.strip()


def _opens_with_host_tag(text: str) -> bool:
    """The host's tags have a hyphen or an underscore, which sets them apart from pasted HTML and `<private>`."""
    name = text[1:60].partition(">")[0].partition(" ")[0]
    return text.startswith("<") and not name.isalpha() and name.replace("-", "").replace("_", "").isalpha()


def typed(text: str) -> str:
    """The part of a user message that a person typed; empty if none. A slash command comes with its arguments."""
    if "<" in text:
        text = _without_wrappers(text)
        if text.startswith(("<command-name>", "<command-message>")):
            arguments = between(text, "<command-args>", "</command-args>")
            text = f"/{between(text, '<command-name>', '</command-name>').lstrip('/')} {arguments}"
        elif _opens_with_host_tag(text):
            return ""
    text = text.strip()
    if text.startswith("/"):
        name = (text[1:80].split() or [""])[0]
        if name in _HOUSEKEEPING or name.startswith("hippo:"):
            return ""
    return "" if text.startswith(_MACHINE_OPENINGS) else text


def is_own_command(command: str) -> bool:
    """Does this shell command run hippo or show its files? Its output is then hippo's own."""
    if "hippo" not in command:
        return False
    if ".hippo/" in command or ".hippo\\" in command:
        return True
    from hippo.model.commands.shell import steps

    for step in steps(command):
        words = [word.strip("\"'") for word in step.words if "=" not in word]
        program = words[0].replace("\\", "/").rpartition("/")[2] if words else ""
        launched = program in ("sh", "bash", "uv", "uvx", "pipx", "env", "time", "timeout") or "-m" in words[1:2]
        if program in ("hippo", "hippo.exe") or (launched and any(w.rpartition("/")[2] == "hippo" for w in words[1:3])):
            return True
    return False
