"""What one line of a tool's output says of the run. tests/fixtures/errors has each phrase, as its tool printed it.

Learning does not depend on this table. It says that a command was wrong where the error's structure cannot.
"""

from __future__ import annotations

PASSED = "passed"
FAILED = "failed"
UNKNOWN = "unknown"
NOT_RUN = "not run"
# How the host says that a command ended:
EXIT_ZERO = "exit zero"
EXIT_NONZERO = "exit non-zero"
IN_BACKGROUND = "in background"  # it has only been started
STOPPED = "stopped"  # interrupted, killed or out of time
REFUSED = "refused"  # by the user, a rule or a hook
UNREPORTED = "unreported"  # the host gives the output alone
# The kinds of check:
TEST = "test"
BUILD = "build"
# No edit to the project's code mends these three:
NO_PROGRAM = "no program"  # the shell cannot find the program
NO_MATCH = "no match"  # the shell took a word for a pattern, and ran nothing
MISUSE = "misuse"  # the command was wrong in another way, or the machine is not set up for it
# And these are about the state of things:
IGNORED = "ignored"  # a path that will be refused every time
UNPREPARED = "unprepared"  # something that the command needs is not there yet
MISPLACED = "misplaced"  # the same, or else the command ran in the wrong folder
# phrase, in lower case: (meaning, a tool that prints it)
PHRASES = {
    "command not found": (NO_PROGRAM, "bash"),
    ": not found": (NO_PROGRAM, "dash"),
    "is not recognized as": (NO_PROGRAM, "pwsh"),
    "no matches found:": (NO_MATCH, "zsh"),
    "unknown flag": (MISUSE, "gh"),
    "unknown shorthand": (MISUSE, "gh"),
    "unknown command": (MISUSE, "gh"),
    "unknown json field": (MISUSE, "gh"),
    "not logged in": (MISUSE, "gh"),
    "usage: ": (MISUSE, "git"),
    "unknown option": (MISUSE, "git"),
    "unknown switch": (MISUSE, "git"),
    "is not a git command": (MISUSE, "git"),
    "unknown argument": (MISUSE, "cmake"),
    "unrecogni": (MISUSE, "pytest"),  # with an s or a z
    "unexpected argument": (MISUSE, "cargo"),
    "no such command": (MISUSE, "cargo"),
    "invalid option": (MISUSE, "ls"),
    "illegal option": (MISUSE, "dash"),
    "bad substitution": (MISUSE, "dash"),
    "invalid choice": (MISUSE, "python"),
    "no module named": (MISUSE, "python"),
    "no such option": (MISUSE, "pip"),
    "externally-managed": (MISUSE, "pip"),
    "bad option": (MISUSE, "node"),
    "missing script": (MISUSE, "npm"),
    "script not found": (MISUSE, "bun"),
    "no rule to make target": (MISUSE, "make"),
    "bad interpreter": (MISUSE, "zsh"),
    "permission denied": (MISUSE, "bash"),
    "unbound variable": (MISUSE, "bash"),
    "is not set": (MISUSE, "docker-compose"),
    "is not installed": (MISUSE, "rustup"),
    "flag provided but not defined": (MISUSE, "go"),
    ": is unknown": (MISUSE, "curl"),
    "requires parameter": (MISUSE, "curl"),
    "ignored by one of your": (IGNORED, "git"),
    "cannot find": (MISPLACED, "node"),
    "could not find": (MISPLACED, "cargo"),
    "not found": (MISPLACED, "go"),
    "no such file": (MISPLACED, "ls"),
    "enoent": (MISPLACED, "npm"),
    "directory": (MISPLACED, "go"),
    "no go files": (MISPLACED, "go"),
    "missing": (UNPREPARED, "go"),
    "refused": (UNPREPARED, "python"),
    "does not exist": (UNPREPARED, "git"),
    "no such table": (UNPREPARED, "sqlite3"),
    "[rejected]": (UNPREPARED, "git"),
}
TESTS_PASSED = "tests passed"
BUILD_PASSED = "build passed"
TESTS_FAILED = "tests failed"
RUN_FAILED = "run failed"  # a count of errors, a compiler's diagnostic, a verdict that does not name tests
ERROR = "error"  # an error message, which a passing test may print too
FAILING = (TESTS_FAILED, RUN_FAILED, ERROR)
_PASS_WORDS = frozenset("pass passed passes passing ok success successful successfully succeeded".split())
_FAIL_WORDS = frozenset("fail failed fails failing failure failures".split())
_ERROR_WORDS = frozenset("error errors errored".split())
_FINDING_WORDS = frozenset("issue issues problem problems offense offenses violation violations".split())
_TEST_WORDS = frozenset("test tests spec specs example examples suite suites runs assertions scenarios".split())
_BUILD_WORDS = frozenset("build built compiled compilation check checks lint".split())
_COUNTED = _PASS_WORDS | _FAIL_WORDS | _ERROR_WORDS | _FINDING_WORDS
# The other words that summaries are made of. A line with many words from outside these sets is prose.
_FILLERS = frozenset(
    "all and of in out with no some there were was found total run ran result results summary executed finished "
    "completed file files source checked inspected detected generated skipped skips ignored pending todo measured "
    "filtered deselected xfailed xpassed expected unexpected warning warnings time elapsed duration s ms seconds "
    "warn skip canceled cancelled info task tasks cases subtests fixes fixed applied".split()
)
_SUMMARY_WORDS = _COUNTED | _TEST_WORDS | _BUILD_WORDS | _FILLERS
_PUNCTUATION = str.maketrans(dict.fromkeys("=,;:|()[]!*#/ℹ", " "))
_HINTS = (
    "pass",
    "fail",
    "err",
    "ok",
    "succe",
    "issue",
    "problem",
    "offense",
    "violation",
    "built",
    "finished",
    "checked",
    "exception",
)
_ONE_PASSING_TEST = ("✓", "✔", "√", "(pass)", "--- PASS", "--- SKIP", "=== RUN", "PASS ", "# Subtest", "(skip)")
_ONE_FAILING_TEST = ("--- FAIL", "(fail)", "FAILED ", "FAIL ", "FAIL\t", "FAIL: ", "not ok ", "Failed test")
_ERROR_OPENINGS = (
    "error:", "error[", "fatal:", "fatal error", "panic:", "failed ", "traceback (", "[error]", "npm err",
    "level=error", "error  ",
)  # fmt: skip
_EXIT_REPORTS = ("exited with code ", "exit code ", "exit status ", "exited with status ", "exit code: ")


def _meaning(*meanings: str) -> tuple[str, ...]:
    return tuple(phrase for phrase, (meaning, _) in PHRASES.items() if meaning in meanings)


_OF_MEANING = {meaning: _meaning(meaning) for meaning, _ in PHRASES.values()}
_WRONG_COMMAND = _meaning(NO_PROGRAM, NO_MATCH, MISUSE, IGNORED)


def means(line: str, meaning: str) -> bool:
    return any(map(line[:400].lower().__contains__, _OF_MEANING[meaning]))


def is_misuse(line: str) -> bool:
    """Whether the command itself was wrong, or the machine was not set up for it."""
    return any(map(line[:400].lower().__contains__, _WRONG_COMMAND))


def is_from_powershell(line: str) -> bool:
    return any(phrase in line.lower() for phrase, (_, tool) in PHRASES.items() if tool == "pwsh")


def without_label(line: str) -> str:
    """Without the `[lint] ` or `web:test: ` that a task runner puts before each line."""
    label, _, rest = line.partition(" ")
    if (label.startswith("[") and label.endswith("]")) or (label.endswith(":") and label.count(":") == 2):
        return rest.strip()
    return line


def is_one_passing_test(line: str) -> bool:
    """Its name may hold any words, "failed" among them."""
    line = without_label(line)
    if (
        line.startswith(_ONE_PASSING_TEST)
        or line.endswith((" ... ok", ".. ok"))
        or ("::" in line and " PASSED" in line)
    ):
        return True
    return line.startswith("ok ") and line[3:4].isdigit()


def is_diagnostic(line: str) -> bool:
    """`cart.go:41:9: ...`, `Cart.java:4: error: ...` or `cart.ts(4,7): error ...`. Go's do not say "error"."""
    place, _, message = line.partition(": ")
    if not message or " " in place or "." not in place:
        return False
    message = message.lower()
    if message.startswith(("error", "fatal error")):
        return place[-1].isdigit() or place[-1] == ")"
    name, *numbers = place.rsplit(":", 2)
    has_column = len(numbers) == 2 and "".join(numbers).isdigit() and "." in name
    return has_column and not message.startswith(("warning", "note", "info", "hint", "required from"))


def reports_an_exit(line: str) -> bool:
    """A wrapper such as make or npm says that what it ran has failed."""
    lowered = line.lower()
    if ": *** " in lowered:
        return "(ignored)" not in lowered
    if "elifecycle" in lowered or lowered.endswith(("error task failed", "exited (1)")):
        return True
    if "exit" not in lowered:
        return False
    for report in _EXIT_REPORTS:
        code = lowered.partition(report)[2].rstrip(".)")
        if code.isdigit() and code != "0" and lowered.startswith(("error", report)):
            return True
    return False


def _counts(words: list[str], labelled: bool) -> dict[str, int]:
    """The number that goes with each counted word: after it if the line is `labelled`, else before it."""
    found: dict[str, int] = {}
    for at, word in enumerate(words):
        if word not in _COUNTED or (word == "ok" and at == 0):
            continue
        if labelled:
            number = words[at + 1] if at + 1 < len(words) else ""
        else:
            earlier = [other for other in words[:at] if other not in _TEST_WORDS and other != "expected"]
            number = earlier[-1] if earlier else ""
        if "expected" in words[max(0, at - 1) : at] or number == "no":
            found.setdefault(word, 0)
        elif number.isdecimal():
            found[word] = found.get(word, 0) + int(number)
    return found


def _is_labelled(lowered: str, words: list[str]) -> bool:
    """Whether numbers follow their words, as in `Failures: 2` and `pass 8, fail 2`."""
    if words[0].isdecimal():
        return False
    first = next((at for at, word in enumerate(words) if word in _COUNTED), 0)
    if words[-1].isdecimal() and not any(word.isdecimal() for word in words[:first]):
        return True
    closed = lowered.replace(" ", "").replace("=", ":")
    return any(closed.partition(word + ":")[2][:1].isdigit() for word in _COUNTED.intersection(words))


def read_summary(line: str) -> str:
    """The meaning of a line that is made of counts and verdict words, such as `1 failed, 8 passed in 0.3s`."""
    lowered = line[:300].lower()
    words = [word.rstrip(".%") for word in lowered.translate(_PUNCTUATION).split()]
    words = [word for word in words if word[:1].isalnum()]
    foreign = [word for word in words if word not in _SUMMARY_WORDS and not word[0].isdigit()]
    if not words or len(foreign) > len(words) // 3:
        return ""
    labelled = _is_labelled(lowered, words)
    counts = _counts(words, labelled)
    above_zero = {word for word, count in counts.items() if count}
    uncounted = set(words).difference(counts)
    about_build = not _BUILD_WORDS.isdisjoint(words) and _TEST_WORDS.isdisjoint(words)
    if above_zero & _FAIL_WORDS:
        return RUN_FAILED if about_build else TESTS_FAILED
    if above_zero & _ERROR_WORDS:
        return TESTS_FAILED if _PASS_WORDS.intersection(words) or _TEST_WORDS.intersection(words) else RUN_FAILED
    if not foreign and uncounted & _FAIL_WORDS:
        return TESTS_FAILED if _TEST_WORDS.intersection(words) or line.startswith("FAIL") else RUN_FAILED
    if above_zero & _FINDING_WORDS:
        return "" if _ERROR_WORDS.intersection(counts) else ERROR  # they may all be warnings
    if uncounted & (_FAIL_WORDS | _ERROR_WORDS) or "not" in words or words[0] == "some" or _is_partial(lowered, words):
        return ""
    counted_words = [word for number, word in zip(words, words[1:]) if number.isdecimal() and number != "0"]
    if not labelled and any(word in foreign for word in counted_words):
        return ""  # it counts something that is unknown here, such as `2 broken`
    says_passed = bool(above_zero & _PASS_WORDS or (uncounted & _PASS_WORDS and not foreign))
    return _good_news(words, set(counts), says_passed, about_build)


def _good_news(words: list[str], counted: set[str], says_passed: bool, about_build: bool) -> str:
    """The meaning of a summary that reports nothing wrong."""
    if words[0] == "0" and not (_TEST_WORDS | _PASS_WORDS).isdisjoint(words[1:2]):  # nothing was run
        return ""
    if says_passed or counted & _FAIL_WORDS:
        names_tests = bool(counted) or not (_TEST_WORDS | {"ok", "pass", "passed"}).isdisjoint(words)
        return TESTS_PASSED if names_tests and not about_build and not counted & _FINDING_WORDS else BUILD_PASSED
    if counted and not counted & _PASS_WORDS:  # `0 errors`, `no issues`
        return BUILD_PASSED
    is_closing_line = words[:2] == ["built", "in"] or (words[0] == "checked" and "in" in words)
    return BUILD_PASSED if is_closing_line else ""


def _is_partial(lowered: str, plain_words: list[str]) -> bool:
    """`3/5 passed`, `3 of 5 passed`, `60% passed` or `3 successful, 5 total`."""
    if plain_words[-1] == "total":
        numbers = [int(word) for word in plain_words if word.isdecimal()]
        return bool(numbers) and sum(numbers[:-1]) < numbers[-1]
    words = lowered.replace(" out of ", "/").replace(" of ", "/").split()
    for word in words:
        part, _, whole = word.strip("(),.").partition("/")
        if part.isdecimal() and whole.isdecimal() and part != whole:
            return True
    return any(word.endswith("%") and word != "100%" for word in words)


def _is_error_message(line: str) -> bool:
    name = line.partition(": ")[0]
    return line.lower().startswith(_ERROR_OPENINGS) or (name.endswith(("Error", "Exception")) and " " not in name)


def meaning_of(line: str) -> str:
    """One of the meanings at the top of this module, or empty if the line says nothing of the run."""
    line = line[:300]
    text = without_label(line)
    lowered = text.lower()
    if is_diagnostic(text) or (text != line and is_diagnostic(line)) or reports_an_exit(text):
        return RUN_FAILED
    if line.startswith("[SUCCESS]") or (lowered.startswith("finished ") and " target(s) in " in lowered):
        return BUILD_PASSED
    is_error = _is_error_message(text) or (text != line and _is_error_message(line))
    if not is_error and not any(map(lowered.__contains__, _HINTS)):
        return ""
    if text.startswith("ok ") and "\t" in text:  # a package and its time
        return TESTS_PASSED
    if text.startswith(_ONE_FAILING_TEST) and not text.startswith("FAILED to") and "# TODO" not in text:
        return TESTS_FAILED
    if is_one_passing_test(text) and _BUILD_WORDS.isdisjoint(lowered.split()[1:2]):  # `✓ built in 2s` is no test
        return ""
    return read_summary(text) or (ERROR if is_error else "")


def is_overall_success(line: str) -> bool:
    """A build tool's last word, which covers the tests that it was asked to run."""
    return without_label(line).startswith("BUILD SUCCESS")


def found_no_tests(output: str) -> bool:
    """For an output that speaks of "no tests": whether that is all, or other tests passed beside it."""
    lines = [line for line in output.splitlines()[-200:] if "no tests" not in line.lower()]
    return not any(meaning_of(line.strip()) == TESTS_PASSED for line in lines)
