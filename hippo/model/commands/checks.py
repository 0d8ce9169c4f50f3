"""The check that a command runs: its tests, or else its build."""

from __future__ import annotations

from hippo.model.commands.programs import check_kind
from hippo.model.commands.status import BUILD, TEST
from hippo.model.commands.syntax import Stage, commands_in, parse
from hippo.words.text import clip, one_line


def checking_steps(commands: list[Stage]) -> tuple[str, list[Stage]]:
    """The kind of check, and the steps of that kind. Tests come before builds."""
    kinds = [check_kind(stage.words) for stage in commands]
    for wanted in (TEST, BUILD):
        if wanted in kinds:
            return wanted, [stage for stage, kind in zip(commands, kinds) if kind == wanted]
    return "", []


def check_in(command: str) -> tuple[str, str]:
    """The kind of check and the command, if it runs one. A long command is cut down to the steps that check."""
    kind, stages = checking_steps(commands_in(parse(command)))
    if not kind:
        return "", ""
    if len(command) <= 200 and "\n" not in command.strip():
        return kind, one_line(command)
    return kind, clip(" && ".join(" ".join(stage.words) for stage in stages), 400)
