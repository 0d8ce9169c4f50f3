"""The line of a failure's output that tells what went wrong, and recognising that failure when it comes back.

Both are stored, so what they give for a line must not change.
"""

from __future__ import annotations

from hippo.base.lean import digest
from hippo.shell.output import (
    BUILD_PASSED,
    FAILING,
    RUN_FAILED,
    TESTS_FAILED,
    TESTS_PASSED,
    is_diagnostic,
    is_misuse,
    is_one_passing_test,
    meaning_of,
    read_summary,
    without_label,
)
from hippo.shell.parsing import working_steps
from hippo.text import clean, clip, one_line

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
_QUOTES = "\"'`()[]{}<>,;:."
_FIRST_RANDOM_PORT = 32768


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
    passed = meaning_of(line) in (TESTS_PASSED, BUILD_PASSED)
    return passed or is_one_passing_test(line)


def _says_something(line: str) -> bool:
    if len(line) <= 7 or line.startswith(("$ ", "> ", "warning:")) or _has(_ECHOES + _SEE_THE_HELP, line):
        return False
    return not _is_banner(line) and not is_one_passing_test(line)


def _first_trouble(lines: list[str]) -> str:
    """A count of failures is the last resort, as it does not say which or why."""
    count = ""
    diagnostic = ""
    for line in lines:
        if is_diagnostic(line):
            if is_trouble(line):
                return line
            diagnostic = diagnostic or line
        if not is_trouble(line) or "│" in line[:12]:  # a bar marks quoted source code
            continue
        summary = read_summary(without_label(line[:300]))
        if not summary and not line.startswith("ok "):
            return diagnostic or line
        if not count and summary in (TESTS_FAILED, RUN_FAILED):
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
        next((line for line in plain if without_label(line).startswith(_FAILING_TEST)), "")
        or next((line for line in edges if is_misuse(line) and "usage: " not in line.lower()[:20]), "")
        or _with_usage(lines)
        or next((line[1:].strip() for line in plain if line.startswith("E   ")), "")  # as pytest marks the error
        or _first_trouble(plain)
        or next((line for line in reversed(lines) if meaning_of(line) in FAILING), "")
        or next((line for line in reversed(lines) if not _has(_SEE_THE_HELP, line) and not _is_good_news(line)), "")
    )
    if line.endswith(":") and line in lines[:-1]:  # a heading: what it is about comes next
        line = f"{line} {lines[lines.index(line) + 1]}"
    return clip(line or output.partition("\n")[0], _LONGEST_LINE)


def _general_address(word: str) -> str:
    """For `host:port`. A low port names a service; a high one is chance."""
    host, _, port = word.rpartition(":")
    is_ip = host.count(".") == 3 and host.replace(".", "").isdigit()
    if not (port.isascii() and port.isdigit() and (is_ip or host in ("localhost", ":"))):
        return ""
    return f"<host>:{port}" if int(port[:6]) < _FIRST_RANDOM_PORT else "<host>:"


def _general_number(number: str, previous: str) -> str:
    """A status or an exit code says what happened. Any other number says where, when or how many."""
    if previous in ("code", "status", "errno", "error", "signal"):
        return number
    if len(number) == 3 and number[0] in "45" and previous not in ("line", "pid", "port", "in", "after", "at"):
        return number
    return "<n>"


def _general(word: str, previous: str) -> str:
    word = word.strip(_QUOTES)
    if address := _general_address(word):
        return address
    if "::" in word or (previous == "module" and word):  # which test, or which module, is what went wrong
        return word.rpartition("::")[2].rpartition("/")[2]
    if "/" in word or "\\" in word or (":" in word and word.rpartition(":")[2].isdigit()):
        return "<place>"
    if word.isdigit():
        return _general_number(word, previous)
    digits = sum(map(str.isdigit, word))
    is_id = (digits > 1 and len(word) > 6 and not word.isupper()) or (digits > 4 and "=" not in word)
    return "<n>" if is_id or word[:1].isdigit() else word


def signature(line: str) -> str:
    """The line without its paths, times, counts and ids. Error codes stay: 401 is not 500."""
    words = one_line(line).split(" ")
    before = ["", *(word.strip(_QUOTES).lower() for word in words)]
    return " ".join(map(_general, words, before)).lower()


def fingerprint(tool: str, command: str, line: str) -> str:
    """The programs that were run, with their subcommands, and the error's signature."""
    names = [word for words in working_steps(command) for word in words[:3] if word[:1].isalpha()]
    return digest(f"{signature(' '.join(names)) or tool}\n{signature(line)}")
