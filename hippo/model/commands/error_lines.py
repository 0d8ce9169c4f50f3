"""Finding the line of a failure's output that tells what went wrong."""

from __future__ import annotations

from hippo.model.commands import summaries
from hippo.model.commands.phrases import is_misuse
from hippo.words.text import clean, clip

_TROUBLE = (
    "error", "fatal", "exception", "panic:", "fail", "cannot ", "can't ", "could not", "couldn't", "unable to",
    "no such file", "not found", "denied", "rejected", "refused", "timed out", "undefined", "invalid", "missing", "✗",
)  # fmt: skip
# These only repeat that something failed.
_ECHOES = (
    "exited with code", "exit status", "task failed", "elifecycle", "a complete log", "errors were emitted",
    "traceback (most recent", "failed: git", "0 errors", "0 fail", "--error-on", "exit code",
)  # fmt: skip
_SEE_THE_HELP = ("--help' for", "--help' or", "--help` for", '--help" for')
_FAILING_TEST = ("--- FAIL", "(fail)", "FAILED ", "panic:", "● ", "not ok ")
_TRACEBACK = "Traceback (most recent call last):"
_BANNER_WORDS = ("error", "errors", "failure", "failures", "failed", "failing", "tests", "compilation", "examples")
_LONGEST_LINE = 240


def lines_of(output: str) -> list[str]:
    """The lines that are not blank. Of a long output, those of its start and its end."""
    if len(output) >= 12_000:
        output = f"{output[:8000]}\n{output[-4000:]}"
    stripped = (line.strip() for line in clean(output).split("\n"))
    return [line for line in stripped if line and not line.startswith("Exit code ")]


def _has(signs: tuple[str, ...], line: str) -> bool:
    return any(map(line[:400].lower().__contains__, signs))


def is_trouble(line: str) -> bool:
    return _has(_TROUBLE, line)


def _is_banner(line: str) -> bool:
    """A ruled heading such as `=== FAILURES ===`, or one such as `failures:`. It names no failure."""
    words = [word.strip("=-_*⎯━:![]#✖").lower() for word in line.split()]
    return all(word in _BANNER_WORDS for word in words if word) and not any(map(str.isdigit, line))


def _is_good_news(line: str) -> bool:
    passed = summaries.meaning_of(line) in (summaries.TESTS_PASSED, summaries.BUILD_PASSED)
    return passed or summaries.is_one_passing_test(line)


def _says_something(line: str) -> bool:
    if len(line) <= 7 or line.startswith(("$ ", "> ", "warning:")) or _has(_ECHOES + _SEE_THE_HELP, line):
        return False
    return not _is_banner(line) and not summaries.is_one_passing_test(line)


def _first_trouble(lines: list[str]) -> str:
    """A count of failures is the last resort, as it does not say which or why."""
    count = ""
    diagnostic = ""
    for line in lines:
        if summaries.is_diagnostic(line):
            if is_trouble(line):
                return line
            diagnostic = diagnostic or line
        if not is_trouble(line) or "│" in line[:12]:  # a bar marks quoted source code
            continue
        summary = summaries.read_summary(summaries.without_label(line[:300]))
        if not summary and not line.startswith("ok "):
            return diagnostic or line
        if not count and summary in (summaries.TESTS_FAILED, summaries.RUN_FAILED):
            count = line
    return diagnostic or count


def _raised(lines: list[str]) -> str:
    """The exception at the end of a Python traceback."""
    if _TRACEBACK not in lines:
        return ""
    after = lines[lines.index(_TRACEBACK) :]
    for previous, line in reversed(list(zip(after, after[1:]))):
        name = line.partition(":")[0]
        is_class = name.replace(".", "").replace("_", "").isalnum() and name.rpartition(".")[2][:1].isupper()
        if name.endswith(("Error", "Exception")) or (is_class and "." in name and not previous.startswith('File "')):
            return line
    return ""


def _without_frames(lines: list[str]) -> list[str]:
    """Without a stack's frames, and the line of source that a caret points into, with its place above it."""
    dropped = set()
    for at, line in enumerate(lines):
        if at and not line.strip("^~"):
            dropped |= {at, at - 1}
            if at > 1 and " " not in lines[at - 2] and lines[at - 2].rpartition(":")[2].isdigit():
                dropped.add(at - 2)
        elif (line.partition(" |")[0].strip("> ").isdigit() and " |" in line) or (
            line.startswith("at ") and line.rstrip(")").rpartition(":")[2].isdigit()
        ):
            dropped.add(at)
    return [line for at, line in enumerate(lines) if at not in dropped] or lines


def _without_decoration(lines: list[str]) -> list[str]:
    """Without the box that is drawn around an error, and the headings that are underlined."""
    kept = []
    for line, following in zip(lines, [*lines[1:], ""]):
        is_heading = line.startswith("# ") and following.startswith("---") and not following.strip("-")
        if not (is_heading or line in ("╷", "╵", "│")):
            kept.append(line[2:] if line.startswith("│ Error") else line)
    return kept


def _with_usage(lines: list[str]) -> str:
    """A complaint in any words, and the usage line that the program prints after it."""
    for complaint, following in zip(lines[:8], lines[1:]):
        if following.lower().startswith("usage: "):
            return f"{complaint} {following}"
    return ""


def telling_line(output: str) -> str:
    """The line that a person would quote."""
    lines = _without_decoration(lines_of(output))
    if raised := _raised(lines):
        return clip(raised, _LONGEST_LINE)
    lines = _without_frames(lines)
    plain = [line for line in lines if _says_something(line)]
    edges = plain if len(plain) < 10 else [*plain[:6], *plain[-3:]]
    line = (
        next((line for line in plain if summaries.without_label(line).startswith(_FAILING_TEST)), "")
        or next((line for line in edges if is_misuse(line) and "usage: " not in line.lower()[:20]), "")
        or _with_usage(lines)
        or next((line[1:].strip() for line in plain if line.startswith("E   ")), "")  # as pytest marks the error
        or _first_trouble(plain)
        or next((line for line in reversed(lines) if summaries.meaning_of(line) in summaries.FAILING), "")
        or next((line for line in reversed(lines) if not _has(_SEE_THE_HELP, line) and not _is_good_news(line)), "")
    )
    if line.endswith(":") and line in lines[:-1]:  # a heading: what it is about comes next
        line = f"{line} {lines[lines.index(line) + 1]}"
    return clip(line or output.partition("\n")[0], _LONGEST_LINE)
