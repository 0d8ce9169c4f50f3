"""Telling what a person typed from what they pasted, and from what the host, a hook or hippo itself put in."""

from __future__ import annotations

from hippo.text.markdown import FENCES

# Claude Code wraps a long paste so: <pasted_content id="53e7">…</pasted_content id="53e7">
_OPENING = "<pasted_content"
_CLOSING = "</pasted_content"
GAP = "[…]"
PLAN_OPENING = "Implement the following plan:"
# These sit inside a person's prompt.
_WRAPPERS = (
    "system-reminder",
    "system_instruction",
    "system-instruction",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
)
# A message that another agent sent is inside one of these, perhaps after a sentence of the host's.
_RELAY_TAGS = ("teammate-message", "cross-session-message", "agent-message", "peer-message", "subagent_notification")
# A message that opens with one of these is all the host's. Any other tag is a person's.
_HOST_TAGS = frozenset(
    "task-notification agent-notification bash-notification background-task-input background-task-output "
    "local-command-stdout local-command-stderr local-command-caveat bash-input bash-stdout bash-stderr "
    "user-prompt-submit-hook session-start-hook post-tool-use-hook ci-monitor-event scheduled-task fork-boilerplate "
    "mcp-resource-update mcp-polling-update github-webhook-activity tool_use_error environment_context "
    "user_instructions user_shell_command user_action turn_aborted hook_prompt".split()
).union(_RELAY_TAGS)
_MACHINE_OPENINGS = (
    "Caveat: The messages below", "[Request interrupted", "Operation stopped by hook", "Stop hook feedback",
    "Unknown skill:", "Unknown slash command", "This session is being continued from", "Base directory for this skill",
    "[hippo]",
)  # fmt: skip
# Commands that steer the host or hippo. Their arguments are not part of the work.
_HOUSEKEEPING = frozenset(
    "recall remember compact clear model config effort resume rename plugin mcp login exit cost context help "
    "permissions status memory hooks export theme fast color ide".split()
)


def without_marks(text: str) -> str:
    """The message as its author saw it."""
    for mark in (_OPENING, _CLOSING):
        first, *rest = text.split(mark)
        text = "".join([first, *(piece.partition(">")[2] for piece in rest)])
    return text


def with_pastes_named(text: str) -> str:
    """With only the start of each paste that the host has marked, so that it does not pass for the user's words."""
    first, *rest = text.split(_OPENING)
    for piece in rest:
        pasted, _, after = piece.partition(">")[2].partition(_CLOSING)
        first += f"[pasted: {' '.join(pasted.split()[:12])[:100]} …]{after.partition('>')[2]}"
    return first


def without_pastes(text: str) -> str:
    """With a gap for each paste that the host has marked."""
    first, *rest = text.split(_OPENING)
    return f"\n{GAP}\n".join([first, *(piece.partition(_CLOSING)[2].partition(">")[2] for piece in rest)]).strip()


def own_words(text: str) -> str:
    """With a gap for each marked paste, block of code and block quotation."""
    kept: list[str] = []
    fence = ""
    lines = without_pastes(text).split("\n")
    for number, line in enumerate(lines, 1):
        mark = next((mark for mark in FENCES if line.count(mark) == 1), "")
        if fence:
            fence = "" if mark == fence else fence
        elif mark and number < len(lines):  # on the last line it opens nothing, and is only spoken of
            fence = mark
            kept += [line.partition(mark)[0], GAP]
        elif not line.startswith("> "):
            kept.append(line)
        elif kept[-1:] != [GAP]:
            kept.append(GAP)
    return "\n".join(line for line in kept if line.strip())


def between(text: str, opening: str, closing: str) -> str:
    return text.partition(opening)[2].partition(closing)[0].strip()


def _without_wrappers(text: str) -> str:
    for name in _WRAPPERS:
        first, *rest = text.split(f"<{name}>")
        text = "".join([first, *(piece.partition(f"</{name}>")[2] for piece in rest)])
    return text.strip()


def _opens_with_host_tag(text: str) -> bool:
    name = text[1:60].partition(">")[0].partition(" ")[0]
    return text.startswith("<") and name in _HOST_TAGS


def is_relayed(text: str) -> bool:
    """Whether the host wrote this message around another agent's words, or after loading a tool."""
    opening, _, rest = text.partition("<")
    introduced = len(opening) < 200 and opening.rstrip(" ").endswith((":", "\n")) and opening.strip().count("\n") == 0
    return (introduced and rest.startswith(_RELAY_TAGS)) or text == "Tool loaded."


def in_users_place(text: str) -> str:
    """A user message without the host's tags and notices; empty if that is all. A slash command has its arguments."""
    if "<" in text:
        text = _without_wrappers(text)
        if text.startswith(("<command-name>", "<command-message>")):
            name = between(text, "<command-name>", "</command-name>").lstrip("/")
            text = f"/{name} {between(text, '<command-args>', '</command-args>')}"
        elif _opens_with_host_tag(text):
            return ""
    text = text.strip()
    if text.startswith("/"):
        name = (text[1:80].split() or [""])[0]
        if name in _HOUSEKEEPING or name.startswith("hippo:"):
            return ""
    if text.startswith(("$hippo:", "[$hippo:")):  # Codex's way to name a skill
        return ""
    return "" if text.startswith(_MACHINE_OPENINGS) else text


def typed(text: str) -> str:
    """The part of a user message that a person typed; empty if none."""
    text = in_users_place(text)
    return "" if is_relayed(text) else text


def is_own_command(command: str) -> bool:
    """Does this shell command run hippo or show its files? Its output is then hippo's own."""
    if "hippo" not in command:
        return False
    if ".hippo/" in command or ".hippo\\" in command:
        return True
    from hippo.shell.parsing import steps

    for step in steps(command):
        words = [word.strip("\"'") for word in step.words if "=" not in word]
        program = words[0].replace("\\", "/").rpartition("/")[2] if words else ""
        launched = program in ("sh", "bash", "uv", "uvx", "pipx", "env", "time", "timeout") or "-m" in words[1:2]
        if program in ("hippo", "hippo.exe") or (launched and any(w.rpartition("/")[2] == "hippo" for w in words[1:3])):
            return True
    return False
