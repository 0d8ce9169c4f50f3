"""Reading a failure: the line that tells what went wrong, and a fingerprint that is the same when it comes back."""

from __future__ import annotations

from hippo.model.commands.shell import steps, working_steps
from hippo.runtime.lean import digest
from hippo.words.text import clean, clip, one_line

# The command itself was wrong, or the machine was not set up for it. No edit to the project's code mends these.
_MISUSE = (
    "command not found", ": not found", "is not recognized as", "unknown flag", "unknown option", "unknown command",
    "unknown shorthand", "unknown switch", "unknown argument", "unrecognized", "unrecognised", "unexpected argument",
    "invalid option", "illegal option", "invalid choice", "no such option", "no such command", "bad option",
    "missing script", "script not found", "no rule to make target", "is not a git command", "no matches found:",
    "no module named", "externally-managed", "bad interpreter", "bad substitution", "permission denied",
    "ignored by one of your", "is not set", "is not installed", "not logged in", "flag provided but not defined",
    "no task named", "unknown json field", "unbound variable", ": is unknown", "requires parameter",
)  # fmt: skip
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
_VERDICTS = (
    "fail\t",
    "--- fail",
    "failed ",
    "error:",
    "error[",
    "fatal:",
    "panic:",
    "npm err",
    "npm error",
    "traceback (",
)
_FAILING_TEST = ("--- FAIL", "(fail)", "FAILED ", "panic:", "● ", "not ok ")
_SEARCHES = (
    "grep",
    "egrep",
    "fgrep",
    "rg",
    "ag",
    "find",
    "fd",
    "which",
    "test",
    "[",
    "pgrep",
    "diff",
    "cmp",
    "findstr",
)
READERS = frozenset(
    "cat head tail ls echo printf pwd sed awk wc sort uniq cut tr jq tree stat file less type env sleep true date cd "
    "tee select-string get-content get-childitem write-host".split()
).union(_SEARCHES)
_READING_SUBCOMMANDS = (
    "status",
    "log",
    "diff",
    "show",
    "branch",
    "view",
    "list",
    "ls-files",
    "grep",
    "rev-parse",
    "api",
)
_QUOTES = "\"'`()[]{}<>,;:."
_NOT_RUN = (
    "The user doesn't want", "Permission to use", "Permission for this", "[Request interrupted", "<tool_use_error>",
    "User rejected", "Claude requested permissions", "Interrupted", "Exit code 130",
)  # fmt: skip


def _lines(output: str) -> list[str]:
    ends = output if len(output) < 12_000 else f"{output[:8000]}\n{output[-4000:]}"
    return [line for raw in clean(ends).split("\n") if (line := raw.strip()) and not line.startswith("Exit code ")]


def _first_with(signs: tuple[str, ...], lines: list[str]) -> str:
    return next((line for line in lines if any(map(line[:400].lower().__contains__, signs))), "")


def is_misuse(line: str) -> bool:
    return bool(_first_with(_MISUSE, [line]))


def _says_something(line: str) -> bool:
    return (
        len(line) > 7
        and not line.startswith(("$ ", "> ", "warning:"))
        and not _first_with(_ECHOES + _SEE_THE_HELP, [line])
    )


def telling_line(output: str) -> str:
    """The line that a person would quote."""
    lines = _lines(output)
    if "Traceback (most recent call last):" in lines:
        after = lines[lines.index("Traceback (most recent call last):") :]
        raised = [line for line in after if line.partition(":")[0].endswith(("Error", "Exception"))]
        if raised:
            return clip(raised[-1], 240)
    plain = [line for line in lines if _says_something(line)]
    edges = plain if len(plain) < 10 else [*plain[:6], *plain[-3:]]
    failing_test = next((line for line in plain if line.startswith(_FAILING_TEST)), "")
    line = failing_test or _first_with(_MISUSE, edges) or _first_with(_TROUBLE, plain)
    line = line or next((last for last in reversed(lines) if not _first_with(_SEE_THE_HELP, [last])), "")
    if line.endswith(":") and line in lines[:-1]:  # a heading: what it is about comes next
        line = f"{line} {lines[lines.index(line) + 1]}"
    return clip(line or output.partition("\n")[0], 240)


def reads_only(words: list[str]) -> bool:
    program = words[0].rpartition("/")[2].lower()
    if program in ("git", "gh"):
        return any(word in _READING_SUBCOMMANDS for word in words[1:4])
    return program in READERS and "-i" not in words[:3] and not any(word in (">", ">>") for word in words)


def _ends_in_a_fallback(command: str) -> bool:
    """Its last step, after `||`, does work of its own. `|| true` and `|| echo` only swallow the exit code."""
    found = steps(command)
    return bool(found) and found[-1].joiner == "||" and found[-1].words != [":"] and not reads_only(found[-1].words)


def _is_diagnostic(line: str) -> bool:
    """`file.go:41:9: …`, as compilers and linters write it. Go's do not say "error"."""
    place, _, said = line[:400].partition(": ")
    name, *numbers = place.rsplit(":", 2)
    located = len(numbers) == 2 and "".join(numbers).isdigit() and "." in name and " " not in name
    return located and bool(said) and not said.lower().startswith(("warning", "note"))


def hidden_line(command: str, output: str) -> str:
    """The telling line of a command that exited 0 only because a pipe or a later step hid its failure."""
    if not output or not any(sign in command for sign in "|;"):
        return ""
    lines = _lines(output)
    edges = lines if len(lines) < 8 else [*lines[:3], *lines[-4:]]
    verdict = any(line.lower().startswith(_VERDICTS) or line == "FAIL" or " failed" in line[:24] for line in edges)
    if not (verdict or _first_with(_MISUSE, edges) or any(map(_is_diagnostic, edges))):
        return ""
    if _ends_in_a_fallback(command):
        return ""
    run = working_steps(command)
    if all(map(reads_only, run)):  # an error that is being read is not one that has happened
        own = _first_with(_MISUSE, lines[:1]) if len(lines) < 4 or output.lower().count("usage:") else ""
        return clip(own, 240) if not own.partition(":")[0].isdigit() else ""
    return "" if any(" 0 failed" in f" {line}" for line in edges) else telling_line(output)


def _is_search(words: list[str]) -> bool:
    program = words[1:2] if words[:1] in (["git"], ["xargs"]) else words[:1]
    return any(word in _SEARCHES or word == "Select-String" for word in program)


def is_worth_recording(command: str, error: str) -> bool:
    """Not an interrupt, a refused permission or a search that found nothing."""
    if error.startswith(_NOT_RUN) or "[Request interrupted" in error[:200]:
        return False
    if not command:
        return not error.startswith(("No files found", "No matches found"))
    last = command.replace("&&", "|").replace(";", "|").rpartition("|")[2].split()
    run = working_steps(command)
    searched = _is_search(last) or _is_search(run[-1] if run else [])
    silent = not _first_with((*_MISUSE, "no such file", "error", "fatal"), _lines(error)[:50])
    return not (searched and error.partition("\n")[0].strip() == "Exit code 1" and silent)


def _general(word: str, previous: str) -> str:
    core = word.strip(_QUOTES)
    host, _, port = core.rpartition(":")
    if (
        port.isascii()
        and port.isdigit()
        and (host in ("localhost", ":") or (host.count(".") == 3 and host.replace(".", "").isdigit()))
    ):
        return f"<host>:{port if int(port[:6]) < 32768 else ''}"  # a low port names a service; a high one is chance
    if "::" in core or (previous == "module" and core):  # which test, or which module, is what went wrong
        return core.rpartition("::")[2].rpartition("/")[2]
    if "/" in core or "\\" in core or (":" in core and core.rpartition(":")[2].isdigit()):
        return "<place>"
    digits = sum(map(str.isdigit, core))
    if not digits:
        return core
    if core.isdigit():  # a status or an exit code says what happened; any other number says where, when or how many
        status = len(core) == 3 and core[0] in "45" and previous not in ("line", "pid", "port", "in", "after", "at")
        return core if status or previous in ("code", "status", "errno", "error", "signal") else "<n>"
    if core[0].isdigit() or (digits > 1 and len(core) > 6 and not core.isupper()) or (digits > 4 and "=" not in core):
        return "<n>"
    return core


def signature(line: str) -> str:
    """The line without its paths, times, counts and ids. Error codes stay: 401 is not 500."""
    words = one_line(line).split(" ")
    before = ["", *(word.strip(_QUOTES).lower() for word in words)]
    return " ".join(map(_general, words, before)).lower()


def fingerprint(tool: str, command: str, line: str) -> str:
    """The programs that were run, with their subcommands, and the error's signature."""
    names = [word for words in working_steps(command) for word in words[:3] if word[:1].isalpha()]
    return digest(f"{signature(' '.join(names)) or tool}\n{signature(line)}")
