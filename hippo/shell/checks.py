"""The check that a command runs, and whether one command runs all the checks that another ran."""

from __future__ import annotations

from hippo.shell.output import BUILD, TEST
from hippo.shell.parsing import Stage, commands_in, parse, steps, working_steps
from hippo.shell.programs import check_kind, from_the_checker, name_of
from hippo.text import clip, one_line

_SELECTING = ("--ignore", "--deselect", "--exclude", "--skip", "--filter", "--grep", "--lf", "-run", "-k", "-m", "-t")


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


def _folder(command: str) -> str:
    """Where its last `cd` goes; empty if it has none."""
    moves = [step.words[1] for step in steps(command) if step.words[:1] == ["cd"] and len(step.words) > 1]
    return moves[-1].strip("\"'").rstrip("/") if moves else ""


def _is_elsewhere(passed: str, failed: str) -> bool:
    """With no `cd` a command runs wherever the shell was, and a full path is most often the project's root."""
    folder, failed_in = _folder(passed), _folder(failed)
    if not folder or name_of(folder) == name_of(failed_in):
        return False
    return bool(failed_in) or not (folder.startswith(("/", "~")) or folder[1:2] == ":")


def _includes(wide: str, narrow: str) -> bool:
    """`tests/` includes `tests/test_cart.py`, which includes `tests/test_cart.py::test_total`."""
    wide = wide.removeprefix("./").removesuffix("...").rstrip("/")
    narrow = narrow.removeprefix("./").rstrip("/")
    return wide in ("", ".", narrow) or narrow.startswith((wide + "/", wide + "::"))


def _targets(words: list[str]) -> list[str]:
    """Without flags, what a selecting one selects, and the `run` of `npm run test`."""
    pairs = zip(["", *words], words)
    return [word for before, word in pairs if not (word.startswith("-") or before in _SELECTING or word == "run")]


def _step_covers(passed: list[str], failed: list[str]) -> bool:
    passed, failed = from_the_checker(passed), from_the_checker(failed)
    if any(word.partition("=")[0] in _SELECTING and word not in failed for word in passed):
        return False
    wide = _targets(passed)
    narrow = _targets(failed)
    return 0 < len(wide) <= len(narrow) and all(map(_includes, wide, narrow))


def runs_again(passed: str, failed: str) -> bool:
    """The same command, or one with wider targets: `pytest` runs `pytest tests/test_cart.py`."""
    if _is_elsewhere(passed, failed):
        return False
    return any(_step_covers(again, step) for step in working_steps(failed)[-1:] for again in working_steps(passed))
