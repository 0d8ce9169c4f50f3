"""Whether a fix says, from a command alone, that the command will fail. When in doubt it does not."""

from __future__ import annotations

from hippo.fixes import harm, mending, traps
from hippo.shell import output, parsing
from hippo.shell.parsing import steps
from hippo.shell.programs import (
    head_of,
    is_flag,
    is_particular,
    is_variable,
    names,
    program_of,
    program_word,
    reads_only,
    unquoted,
    words_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.fixes.fixes import Fix

_LONGEST_REASON = 1200  # characters of a mended command


def foretells(fix: Fix) -> bool:
    """Whether the mistake lies in how the command is written, and not in the state of things on one day."""
    if fix.get("trap"):
        return True
    if fix.get("first") or fix.get("mender") or fix.get("folder") or fix.get("quoting"):
        return False
    if output.is_misuse(fix["line"]):
        return True
    if output.means(fix["line"], output.UNPREPARED):
        return False
    # What git refuses depends on the repository, and a value in an error belongs to that run.
    values = [word for word in (*fix.get("removed", ()), *fix.get("added", ())) if not is_flag(word)]
    is_of_that_run = any(is_particular(word) and names(words_of(fix["line"]), word) for word in values)
    return fix["program"] not in ("git", "gh") and not is_of_that_run and not any(map(is_particular, values))


def doomed_step(fix: Fix, command: str, powershell: bool, is_in_place: bool) -> list[str]:
    """The step that will fail. `is_in_place`: it is to run in the folder in which the fix was learned."""
    if not foretells(fix) or powershell != output.is_from_powershell(fix["line"]):
        return []
    if any(step.joiner == "||" or step.words[0] in ("if", "setopt", "noglob") for step in steps(command)):
        return []  # it is ready for a failure
    is_prepared = False
    for step in parsing.all_steps(command):
        if fix.get("trap"):
            if traps.caught(fix["trap"], step):
                return step
        elif _repeats(fix, step, is_in_place) and not is_prepared:
            return step
        elif not (reads_only(step) or program_of(step) == "git"):
            is_prepared = True  # it may have installed or activated what was missing
    return []


def _repeats(fix: Fix, step: list[str], is_in_place: bool) -> bool:
    before, removed, added = fix["before"], fix.get("removed", []), fix.get("added", [])
    if program_word(step) != program_word(before) or any(word not in before for word in step[:1] if is_variable(word)):
        return False
    if any(word not in step for word in removed) or (added and all(word in step for word in added)):
        return False
    said = words_of(fix["line"])
    named = [word for word in before[1:] if names(said, word) and not is_particular(word)]
    if output.means(fix["line"], output.NO_PROGRAM) and names(said, program_word(before)) and not named:
        return is_in_place or "/" not in program_word(before)
    if output.is_misuse(fix["line"]) and named and all(word in step for word in named):
        if program_word(before) in removed:  # a wrapper rejects a word only where it expects a subcommand
            return all(is_flag(word) or step.index(word) == before.index(word) for word in named)
        # A program has its flags everywhere, but its tasks only in one folder.
        return head_of(step) == head_of(before) and (is_in_place or any(map(is_flag, named)))
    if output.means(fix["line"], output.IGNORED):
        return is_in_place and head_of(step)[:2] == head_of(before)[:2] and not any(map(is_flag, step))
    if added == ["''"] and "''" in fix["after"]:  # the value that a flag needs
        flag = fix["after"][fix["after"].index("''") - 1]
        following = [unquoted(word) for previous, word in zip(step, step[1:]) if previous == flag]
        return bool(following and following[0]) and following[0][0] not in ".~_"  # or it has one, as `.bak` is
    return is_in_place and step == before


def mended_command(fix: Fix, command: str, step: list[str]) -> str:
    """The whole command with the step mended, or else that step alone. Empty if neither can be given."""
    mended = mending.as_text(mending.mended(fix, step), _LONGEST_REASON)
    written = " ".join(step)
    if not mended or f" {command} ".count(written) != 1:
        return mended
    whole = mending.as_text([command.replace(written, mended)], _LONGEST_REASON)
    return whole if whole and "<<" not in whole and not any(map(harm.is_harmful, parsing.all_steps(whole))) else mended
