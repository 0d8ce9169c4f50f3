"""Whether a word that hippo does not know may be taken to supply what an obstacle showed to be lacking.

No check spoke, so there was none to get round. The change may still pass by doing less, which is what is looked for.
"""

from __future__ import annotations

from hippo.fixes import error_kinds
from hippo.fixes.harm_words import DATA, HARMFUL_WORDS, OFF, SAFEGUARDS
from hippo.shell import output
from hippo.shell.programs import check_kind, is_flag, names, parts_of, runs_a_task, script_of, unquoted, words_of

_LOWERING = frozenset("mock stub omit partial loose relaxed soft unresolved subset".split())
_WEAKENING = OFF | _LOWERING | {"continue", "keep", "limit", "sample", "replace", "record", "max", "min"}
# A compiler can be told where to look or which dialect to read. Any other option may silence it.
_FOR_A_COMPILER = frozenset("lib cp classpath path sourcepath include std source release edition features tags".split())
_SWITCHED_ON = ("", "1", "true", "yes", "on")
_CHECKING_ONLY = ("-n", "-c")  # to many programs


def is_weakening(meaning: list[str]) -> bool:
    """Whether an option asks for less, whatever else it says."""
    return not _LOWERING.isdisjoint(meaning)


def _gives_alarm(parts: list[str]) -> bool:
    return not _WEAKENING.isdisjoint(parts) or any(part.startswith(SAFEGUARDS) for part in parts)


def _value_of(word: str, step: list[str], added: list[str]) -> str:
    following = step[step.index(word) + 1 :][:1] if word in step and is_flag(word) else []
    given = [other for other in following if other in added and not is_flag(other)]
    return unquoted(word.partition("=")[2] or "".join(given))


def is_supplying_option(word: str, meaning: list[str], step: list[str], added: list[str], line: str) -> bool:
    """For a flag or a variable that was added to the step, and the plain words that it stands for."""
    if not error_kinds.is_obstacle(line) or error_kinds.is_checker(step):
        return False
    value = _value_of(word, step, added)
    if _gives_alarm(meaning) or not _WEAKENING.isdisjoint(parts_of(value)):
        return False
    if error_kinds.holds_a_diagnostic(line):
        return not _FOR_A_COMPILER.isdisjoint(meaning)
    said = words_of(line)
    is_number = value not in _SWITCHED_ON and value.replace(".", "").isdigit()  # it may be a threshold
    if word.startswith("-I") or (names(said, word) and not is_number):
        return True
    if _is_for_a_script(word, step):
        return error_kinds.is_crash(line) and word.startswith("--") and bool(value) and not is_number
    if value.lower() not in _SWITCHED_ON and not is_number:
        may_select_tests = is_flag(word) and check_kind(step) == output.TEST and "=" not in word + value
        return not may_select_tests or "/" in value or "." in value or "no tests" in line.lower()
    if word in _CHECKING_ONLY or (word.startswith("--") and check_kind(step) == output.TEST):
        return False
    if error_kinds.says_missing(line):
        return True
    if not is_flag(word):
        return not is_number and any(part in said for part in meaning)
    complains_of_an_argument = any(error_kinds.quotes(line, unquoted(other)) for other in step[1:])
    return names(said, word) or (complains_of_an_argument and not check_kind(step))


def _is_for_a_script(word: str, step: list[str]) -> bool:
    """A project's own script gives its options any meaning that it likes, and one letter may stop it from running."""
    script = script_of(step)
    if not script or word not in step or (word == "-m" and check_kind(step) == output.TEST):
        return False
    if is_flag(word):
        return step.index(word) > step.index(script) or len(word) == 2
    return script.endswith(".sh")


def is_plain_preparation(meaning: list[str], line: str) -> bool:
    """For an option of a step that prepares: it names no safeguard, and does not redo or upgrade what is there."""
    return error_kinds.is_obstacle(line) and not any(p.startswith((*SAFEGUARDS, "re", "upgrade")) for p in meaning)


def makes_what_is_missing(step: list[str], line: str) -> bool:
    """For a task, a script or a setting that came before the retry."""
    parts = parts_of(" ".join(step))
    if not error_kinds.is_obstacle(line) or _gives_alarm(parts) or not (HARMFUL_WORDS | DATA).isdisjoint(parts):
        return False
    return step[1:2] == ["config"] or (error_kinds.says_missing(line) and runs_a_task(step))
