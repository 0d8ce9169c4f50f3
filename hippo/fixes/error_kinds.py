"""Whether an error is a verdict or an obstacle, and whether two errors are alike.

A verdict comes from a check or a safeguard, and with nothing edited, whatever silences it has got round it.
An obstacle kept the work from starting: something could not be found, reached or understood.
"""

from __future__ import annotations

from hippo.shell import output
from hippo.shell.error_lines import lines_of, signature
from hippo.shell.programs import bare, check_kind, is_flag, name_of, parts_of, unquoted, without_prefixes
from hippo.text import clip

# An error with one of these is a safeguard that speaks.
REFUSING = frozenset(
    "certificate ssl tls signature checksum integrity hash denied forbidden unauthorized protected policy hook lock "
    "locked lockfile conflict conflicts already approval confirm confirmation refusing overwritten dirty uncommitted "
    "unsafe untrusted dubious vulnerability vulnerabilities threshold coverage peer".split()
)
_FORBIDDING = frozenset("warning warnings permitted allowed privileges superuser exists".split())
_TAKEN = "already in use"  # as a port is; no safeguard says this
_NEGATIONS = frozenset("no not t cannot unable failed".split())  # `t` is the end of "can't"
_SEEKING = frozenset("find found locate resolve load open read import connect reach exist such installed".split())
_ABSENT = frozenset("missing undefined unset refused econnrefused".split())
_ASKING = frozenset("specify specified required requires require must need needs provide expected".split())
_NOT_UNDERSTOOD = frozenset(
    "unknown unrecognized unrecognised unsupported unexpected invalid illegal ambiguous bad syntax parse parser".split()
)
_CHECKING = (
    "lint", "check", "audit", "verif", "valid", "scan", "clippy", "cov", "mypy", "pyright", "ruff", "flake", "tsc",
    "rubocop", "biome", "bandit", "phpstan", "analy",
)  # fmt: skip


def is_failing_test(line: str) -> bool:
    is_marked = output.meaning_of(line) == output.TESTS_FAILED or line.startswith("●")
    return is_marked or "assert" in line.lower()


def is_verdict(line: str) -> bool:
    """Whether the error is a check's finding or a safeguard's refusal, and so not a slip in the command."""
    if (output.is_misuse(line) and "denied" not in line.lower()) or _TAKEN in line.lower():
        return False
    return is_failing_test(line) or output.is_diagnostic(line) or not REFUSING.isdisjoint(parts_of(line))


def _plain_words(line: str) -> set[str]:
    return {part for word in line.split() if "/" not in word for part in parts_of(word)}


def says_missing(line: str) -> bool:
    said = _plain_words(line)
    return bool(said & _ABSENT or (said & _NEGATIONS and said & _SEEKING))


def asks_for_more(line: str) -> bool:
    return not _ASKING.isdisjoint(_plain_words(line))


def is_crash(line: str) -> bool:
    """An exception that has a class of its own, as `KeyError: 'amount'` has."""
    name = line.partition(":")[0]
    return name.endswith(("Error", "Exception")) and name != "Error" and " " not in name


def quotes(line: str, name: str) -> bool:
    """Whether the error points at this name: in quotes, or beside a colon."""
    forms = [f"{mark}{name}" for mark in "'\"`‘“"]
    return any(form in line for form in forms) or line.endswith(f": {name}") or f" {name}: " in f" {line}"


def is_obstacle(line: str) -> bool:
    """A compiler's "no such header" is one, although it has the form of a verdict."""
    said = _plain_words(line)
    if _TAKEN in line.lower():
        return True
    if is_failing_test(line) or said & REFUSING or said & _FORBIDDING:
        return False
    is_negative = bool(said & (_NEGATIONS - {"failed"}) or said & _NOT_UNDERSTOOD) or is_crash(line)
    return is_negative or says_missing(line) or asks_for_more(line) or output.is_misuse(line)


def is_checker(step: list[str]) -> bool:
    """A linter or the like. What it says is missing or invalid is its verdict on the code."""
    words = [name_of(word) for word in without_prefixes(step) if not is_flag(word)][:3]
    parts = [part for word in words for part in parts_of(word) if part != "checkout"]
    is_named_so = any(part.startswith(_CHECKING) or part.endswith(_CHECKING) for part in parts)
    return is_named_so and check_kind(step) != output.TEST


def holds_a_diagnostic(line: str) -> bool:
    """Perhaps after the words of the tool that ran the compiler."""
    words = line.split(" ")
    return line.startswith("error[") or any(
        output.is_diagnostic(" ".join(words[at:])) for at in range(min(len(words), 12))
    )


def cause_of(line: str, printed: str) -> str:
    """The telling line; or, where that only says that something failed, the obstacle that the output names."""
    did_not_start = "failed to run" in line
    if is_obstacle(line) or output.is_misuse(line) or (is_verdict(line) and not did_not_start):
        return line
    if output.read_summary(line) and any(map(str.isdigit, line)):  # a count of findings
        return line
    lines = lines_of(printed)[:40]
    if not did_not_start and any(map(is_verdict, lines)):
        return line
    return clip(next((other for other in lines if is_obstacle(other) and not other.startswith(("$", ">"))), line), 240)


def _wording(line: str, step: list[str]) -> set[str]:
    """The words of the message itself: not what it quotes or labels, nor an identifier, nor an argument."""
    arguments = {unquoted(word) for word in step[1:]}
    first, *rest = line.split() or [""]
    if len(rest) > 1 and rest[-2].endswith(":"):
        rest.pop()
    words = [bare(word) for word in rest if word[0] not in "'\"`‘“" and (word[-1] != ":" or word[:-1] in _ABSENT)]
    plain = [word for word in words if word.isalpha() and word[1:] == word[1:].lower() and word not in arguments]
    return {word.lower() for word in [bare(first), *plain] if word.isalpha()}


def _codes(line: str) -> set[str]:
    return {word for word in signature(line).split() if word.isdigit() or word.startswith("<host>")}


def are_alike(line: str, step: list[str], other_line: str, other_step: list[str], fewest: int) -> bool:
    """Whether two commands met the same obstacle, perhaps about another name. They share `fewest` words or more."""
    shorter, longer = sorted((_wording(line, step), _wording(other_line, other_step)), key=len)
    if len(shorter) < max(fewest, 0.7 * len(longer)) or not shorter <= longer:
        return False
    return _codes(line) == _codes(other_line) and is_obstacle(line) and is_obstacle(other_line)
