"""Words that the shell itself trips over, whatever the program. A lesson about one holds for every command."""

from __future__ import annotations

from hippo.shell import output
from hippo.shell.programs import is_flag, is_variable

BRACKETS = "brackets"
PARENTHESES = "parentheses"
URL = "url"
PATTERN = "pattern"  # one that is meant for the program
VARIABLE = "variable"
# trap: (the shell, the lesson)
TRAPS = {
    BRACKETS: ("zsh", "zsh expands brackets, so quote such paths."),
    URL: ("zsh", "zsh expands the `?` of a URL, so quote URLs."),
    PATTERN: ("zsh", "zsh expands a `*` that is meant for the program, so quote such patterns."),
    PARENTHESES: ("sh", "The shell reads parentheses as syntax, so quote such paths."),
    VARIABLE: ("pwsh", "PowerShell takes no `NAME=value` before a command, so set `$env:NAME` first."),
}
_TAKING_A_PATTERN = ("-name", "-iname", "-path", "-g", "--glob", "--include", "--exclude")


def _is_meant_literally(word: str) -> bool:
    """`[slug]` and `[dev,test]` are, but `[0-9]`, `[ch]` and `*.[jt]s` are patterns on purpose."""
    inside = word.partition("[")[2].partition("]")[0].strip("[.")
    is_whole_name = "/[" in word and ("]/" in word or "]." in word or word.endswith("]"))
    is_extra = word.endswith("]") and "/" not in word and len(inside) > 2  # of a package
    is_range = "-" in inside and any(len(piece) == 1 for piece in inside.split("-"))
    return "*" not in word and not is_range and (is_whole_name or is_extra)


def _trap_of(word: str, previous: str) -> str:
    if any(sign in word for sign in "'\"\\$`{"):  # quotes would change what these mean
        return ""
    if "(" in word and ")" in word and "/" in word and word[0] not in "(<>":
        return PARENTHESES
    if "[" in word and _is_meant_literally(word):
        return BRACKETS
    if "?" in word and ("://" in word or "=" in word.partition("?")[2]):
        return URL
    if "*" in word and ((is_flag(word) and "=" in word) or previous in _TAKING_A_PATTERN):
        return PATTERN
    return ""


def caught(trap: str, step: list[str]) -> list[str]:
    """The words of a step that fall into this trap."""
    if trap == VARIABLE:
        program_at = next((at for at, word in enumerate(step) if not is_variable(word)), 0)
        return [word for word in step[:program_at] if not word.startswith("$")]
    return [word for previous, word in zip(step, step[1:]) if _trap_of(word, previous) == trap]


def sprung(step: list[str], line: str) -> str:
    """The trap of this step that the error is about; empty if there is none."""
    if output.is_from_powershell(line):
        return VARIABLE if any(word.partition("=")[0] + "=" in line for word in caught(VARIABLE, step)) else ""
    is_unmatched = output.means(line, output.NO_MATCH)
    for trap in (BRACKETS, URL, PATTERN, PARENTHESES) if is_unmatched else ():
        if any(word[:60] in line for word in caught(trap, step)):
            return trap
    return PARENTHESES if "syntax error" in line.lower() and "(" in line and caught(PARENTHESES, step) else ""


def avoided(trap: str, step: list[str]) -> list[str]:
    """The step as it has to be written."""
    words = caught(trap, step)
    if trap == VARIABLE:
        pairs = (word.partition("=") for word in words)
        return [*(f"$env:{name}={_quoted(value)};" for name, _, value in pairs), *step[len(words) :]]
    mended = []
    for word in step:
        if word not in words:
            mended.append(word)
        elif is_flag(word) and "=" in word:
            flag, _, value = word.partition("=")
            mended.append(f"{flag}={_quoted(value)}")
        elif word.startswith("~/"):
            mended.append("~/" + _quoted(word[2:]))
        else:
            mended.append(_quoted(word))
    return mended


def _quoted(value: str) -> str:
    return value if value.startswith(("'", '"')) else f"'{value}'"
