"""Whether a step is the one that met an obstacle, corrected: the same work, with one thing said differently.

This goes by what the two steps have in common, and so needs no known phrase in the error.
"""

from __future__ import annotations

from hippo.fixes import error_kinds, evidence, fixes, harm
from hippo.shell import output
from hippo.shell.programs import (
    are_same_kind,
    check_kind,
    does_work,
    is_flag,
    is_variable,
    name_of,
    names,
    parts_of,
    program_word,
    reads_only,
    unquoted,
    values_of,
    words_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.fixes.attempts import OpenAttempt
    from hippo.fixes.fixes import Fix

_MOST_CHANGED = 6
_ON_PROGRESS = ("git status", "git diff", "git log")  # these find no name
_SHARED_LETTERS = 4  # in a row, for two names to be alike


def is_correction(failure: OpenAttempt, fix: Fix) -> bool:
    old, new, line = fix["before"], fix["after"], failure["line"]
    if not error_kinds.is_obstacle(line) or output.means(line, output.NO_MATCH):
        return False
    if len(fix["removed"] + fix["added"]) > _MOST_CHANGED or does_work(old) != does_work(new):
        return False
    if error_kinds.is_checker(old) and not output.is_misuse(line):
        return False
    dropped, brought = _arguments(fix["removed"], old), _arguments(fix["added"], new)
    if program_word(old) in dropped:
        return dropped == [program_word(old)] and _is_another_way_to_run(failure, old, new, brought)
    if program_word(old) != program_word(new):
        return False
    if not dropped:
        return _leaves_nothing_out(failure, fix, brought)
    if dropped in (["''"], ['""']):
        return not fix["added"]
    if len(dropped) > 1 or not fix["added"]:
        return False
    if fixes.is_respelling(fix):
        return True
    brought = [word for word in brought if word != "run"]
    return len(brought) == 1 and _is_the_right_name(failure, fix, dropped[0], brought[0])


def _arguments(words: list[str], step: list[str]) -> list[str]:
    """Of these words, those that are neither options nor their values."""
    values = values_of(words, step)
    return [word for word in words if not (is_flag(word) or is_variable(word) or word in values)]


def _are_alike(one: str, other: str) -> bool:
    one, other = one.lower(), other.lower()
    return any(one[at : at + _SHARED_LETTERS] in other for at in range(max(1, len(one) - _SHARED_LETTERS + 1)))


def _was_pointed_to(failure: OpenAttempt, word: str) -> bool:
    return names(words_of(f"{evidence.output_of(failure)}\n{failure.get('said', '')}"), word)


def _is_another_way_to_run(failure: OpenAttempt, old: list[str], new: list[str], brought: list[str]) -> bool:
    """`npx tsx a.ts` is, for `node a.ts`. `black a.py` is not, for `python a.py`."""
    programs = [name_of(word) for word in brought if word not in harm.RUNNERS]
    if len(programs) != 1 or len(old) < 2 or check_kind(old) != check_kind(new):
        return False
    before, after = name_of(program_word(old)), programs[0]
    return are_same_kind(before, after) or _are_alike(before, after) or _was_pointed_to(failure, after)


def _leaves_nothing_out(failure: OpenAttempt, fix: Fix, brought: list[str]) -> bool:
    """For a step that kept its arguments. A check's first argument narrows it, unless it was asked for."""
    if not (brought and check_kind(fix["before"])):
        return bool(fix["added"])
    has_files = any(_is_a_file(word) for word in fix["before"][1:] if not is_flag(word))
    widens = has_files and check_kind(fix["before"]) == output.BUILD
    return widens or brought[0].startswith("+") or error_kinds.asks_for_more(failure["line"])


def _is_the_right_name(failure: OpenAttempt, fix: Fix, wrong: str, right: str) -> bool:
    """Whether the error rejects one name, and the other is the same thing under its true name."""
    old, new, line = fix["before"], fix["after"], failure["line"]
    if right == "." and "/" not in wrong.removeprefix("./"):
        return wrong in line  # the whole folder in place of one of its files
    if output.is_diagnostic(line) or (check_kind(new) not in ("", check_kind(old)) and right != "check"):
        return False
    swapped, replacement = fixes.swapped_name(fix) or (unquoted(wrong), unquoted(right))
    if not any(map(str.isalpha, swapped + replacement)):
        return not {"port", "address"}.isdisjoint(parts_of(line))
    is_qualified = bool(parts_of(wrong)) and set(parts_of(wrong)) <= set(parts_of(right))  # `api.main` for `main`
    is_named = fixes.holds_name(line, swapped) or (is_qualified and fixes.holds_name(line, parts_of(wrong)[0]))
    if not (is_named or (output.is_misuse(line) and wrong[0] in "'\"")):
        return False
    if check_kind(old) and "/" in right and unquoted(right).startswith(unquoted(wrong).removesuffix("...")):
        return False  # a part of what was to be checked
    if _is_a_file(wrong):  # another file is other work
        return is_qualified and not reads_only(old)
    if _are_alike(swapped, replacement) or _was_pointed_to(failure, replacement):
        return True
    if wrong[0] in "'\"":
        return True
    has_looked_it_up = any(not command.startswith(_ON_PROGRESS) for command in failure["since"])
    keeps_the_rest = (old[-1] != wrong or swapped != wrong) and check_kind(old) == check_kind(new)
    is_pointed_at = error_kinds.quotes(line, swapped) or error_kinds.quotes(line, wrong)
    return is_pointed_at and (has_looked_it_up or keeps_the_rest)


def _is_a_file(word: str) -> bool:
    if " " in word or ".." in word.strip("./") or fixes.has_port(word):
        return False
    return "/" in word or "." in word.lstrip("'\".")
