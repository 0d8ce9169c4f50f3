"""A command is said to have passed or failed only on evidence."""

import random
from pathlib import Path

import pytest

from hippo.shell import error_lines
from hippo.shell.outcome import outcome_of
from hippo.shell.output import (
    EXIT_NONZERO,
    EXIT_ZERO,
    FAILED,
    IN_BACKGROUND,
    NOT_RUN,
    PASSED,
    REFUSED,
    STOPPED,
    UNKNOWN,
    UNREPORTED,
)
from hippo.shell.parsing import working_steps

RUNS = Path(__file__).parent.parent / "fixtures" / "runs"
TOOLS = sorted(path.name.partition(".")[0] for path in RUNS.glob("*.failing.txt"))
# These print no summary when all is well.
SILENT = {"eslint", "gcc", "go-build", "javac", "make", "tsc"}
QUOTED = {
    "cargo-build": "error[E0308]: mismatched types",
    "cargo-test": "test adds_tax ... FAILED",
    "eslint": "Strings must use singlequote",
    "gcc": "cart.c:3:9: error",
    "go-build": "cannot use",
    "go-test": "--- FAIL: TestAddsTax",
    "go-test-verbose": "--- FAIL: TestAddsTax",
    "javac": "incompatible types",
    "jest": "cart › adds tax",
    "make": "cart.c:3:9: error",
    "minitest": "test_adds_tax",
    "mocha": "AssertionError",
    "mypy": "Incompatible types",
    "node-spec": "AssertionError",
    "node-tap": "not ok 1 - adds tax",
    "prove": "Failed test 'adds tax'",
    "pytest": "test_adds_tax",
    "pytest-quiet": "test_adds_tax",
    "ruff": "Found 1 error",
    "tsc": "error TS2322",
    "unittest": "AssertionError: 5 != 6",
    "vitest": "cart > adds tax",
}


def recorded(tool, result):
    command, code, output = (RUNS / f"{tool}.{result}.txt").read_text(encoding="utf-8").split("\n", 2)
    assert (code == "0") == (result == "passing")
    return command, output


def piped(command, output, program, count):
    lines = output.splitlines()
    kept = lines[:count] if program == "head" else lines[-count:]
    return outcome_of(f"{command} 2>&1 | {program} -{count}", "\n".join(kept).strip(), EXIT_ZERO)


def test_ten_tools_are_recorded():
    assert len({tool.partition("-")[0] for tool in TOOLS}) >= 10


@pytest.mark.parametrize("tool", TOOLS)
def test_a_real_failing_run(tool):
    command, output = recorded(tool, "failing")
    whole = outcome_of(command, f"Exit code 1\n{output}", EXIT_NONZERO)
    assert whole.check and whole.status == whole.check_status == FAILED
    assert QUOTED[tool] in whole.line
    assert outcome_of(command, output, UNREPORTED).status == FAILED
    assert piped(command, output, "tail", 50).check_status == FAILED
    for count in range(1, 60):
        for program in ("head", "tail"):
            cut = piped(command, output, program, count)
            assert PASSED not in (cut.status, cut.check_status), (program, count)


@pytest.mark.parametrize("tool", TOOLS)
def test_a_real_passing_run(tool):
    command, output = recorded(tool, "passing")
    assert outcome_of(command, output, EXIT_ZERO).check_status == PASSED
    expected = UNKNOWN if tool in SILENT else PASSED
    assert outcome_of(command, output, UNREPORTED).status == expected
    assert piped(command, output, "tail", 10).check_status == expected
    assert piped(command, output, "head", 200).check_status == expected
    for count in range(1, 60):
        for program in ("head", "tail"):
            if (tool, program, count) == ("unittest", "tail", 1):
                continue  # all that is left is an error that a test printed
            cut = piped(command, output, program, count)
            assert FAILED not in (cut.status, cut.check_status), (program, count)


@pytest.mark.parametrize(
    ("command", "output", "status"),
    [
        ("cd app && make test", "", PASSED),
        ("make test | tail", "", UNKNOWN),
        ("make test |& tail", "", UNKNOWN),
        ("make test | tail && echo OK", "OK", UNKNOWN),
        ("make test; ls", "", UNKNOWN),
        ("make test\nls", "", UNKNOWN),
        ("ls; make test;", "", PASSED),
        ("make test || true", "", UNKNOWN),
        ("make test || exit 1", "", PASSED),
        ("make test || { echo no; exit 1; }", "", PASSED),
        ("make test || make test", "", UNKNOWN),
        ("make test &", "", UNKNOWN),
        ("make test > log 2>&1 & sleep 5", "", UNKNOWN),
        ("make test &> log", "", PASSED),
        ("! make test", "", UNKNOWN),
        ("set -o pipefail; make test | tail", "", PASSED),
        ("set -euo pipefail\nmake test | tail\nls", "", PASSED),
        ("set -e; make test && ls; ls", "", UNKNOWN),
        ("set -e; set +e; make test; ls", "", UNKNOWN),
        ("(set -o pipefail); make test | tail", "", UNKNOWN),
        ("(cd app && make test)", "", PASSED),
        ("(cd app && make test) 2>&1 | tail", "", UNKNOWN),
        ("{ make test; } | tail", "", UNKNOWN),
        ("bash -c 'make test | tail'", "", UNKNOWN),
        ("bash -lc 'cd app; make test'", "", PASSED),
        ("for n in 1 2; do make test; done", "", UNKNOWN),
        ("if make test; then ls; fi", "", UNKNOWN),
        ("make test; echo EXIT=$?", "EXIT=0", PASSED),
        ('make test; echo "exit: $?"', "exit: 2", FAILED),
        ("make test | tail; echo EXIT=$?", "EXIT=0", UNKNOWN),
        ("make && make test | grep -v ok; echo EXIT=$?", "EXIT=1", UNKNOWN),
        ("make test | tail; echo ${PIPESTATUS[0]}", "0", PASSED),
        ("make test | tail; echo ${PIPESTATUS[0]}", "2", FAILED),
        ("make test && echo GOOD || echo BAD", "GOOD", PASSED),
        ("make test && echo GOOD || echo BAD", "BAD", FAILED),
        ("make test; echo all tests passed", "all tests passed", UNKNOWN),
        ("npm test | Select-Object -Last 3", "", UNKNOWN),
        ('npm test | Select-Object -Last 3; "exit $LASTEXITCODE"', "exit 0", PASSED),
        ("pytest -k 'a|b' # it's quick; run it", "", PASSED),
        ("# Let's run them\npytest | tail -1", "1 failed in 0.2s", FAILED),
        ("cat > t.py <<'EOF'\nit's | here\nEOF\npytest | tail", "", UNKNOWN),
        ("cat > t.py <<'EOF'\nit's | here\nEOF\npytest", "", PASSED),
        ("pytest > log 2>&1; tail -1 log", "3 passed in 0.2s", PASSED),
        ("pytest > /dev/null; cat old.log", "3 passed in 0.2s", UNKNOWN),
        ("pytest > /dev/null; cat old.log", "3 failed in 0.2s", UNKNOWN),
        ("npm test | grep passing", "20 passing (3ms)", UNKNOWN),
        ("npm test | grep -E 'passing|failing'", "20 passing (3ms)", PASSED),
        ("go test ./... | head -1", "ok  \tshop/cart\t0.1s", UNKNOWN),
        ("pytest | tail -1; npm test | tail -1", "3 passed in 0.2s\nsomething broke", UNKNOWN),
        ("pytest", "1 failed, 2 passed in 0.2s", UNKNOWN),
    ],
)
def test_what_an_exit_status_of_zero_proves(command, output, status):
    outcome = outcome_of(command, output, EXIT_ZERO)
    assert (outcome.check, outcome.check_status, outcome.status) == ("test", status, status)


@pytest.mark.parametrize(
    ("summary", "status"),
    [
        ("40 tests, 3 failures", FAILED),
        ("40 tests, 0 failures", PASSED),
        ("12 examples, 0 failures, 1 pending", PASSED),
        ("12 examples, 1 failure", FAILED),
        ("0 examples, 0 failures", UNKNOWN),
        ("0 examples, 0 failures, 1 error occurred outside of examples", FAILED),
        ("Tests: 40, Assertions: 78, Failures: 2.", FAILED),
        ("OK (40 tests, 78 assertions)", PASSED),
        ("Tests run: 4, Failures: 0, Errors: 1, Skipped: 0", FAILED),
        (
            "Failed!  - Failed:     2, Passed:    38, Skipped:     0, Total:    40, Duration: 9 ms - A.dll (net8.0)",
            FAILED,
        ),
        (
            "Passed!  - Failed:     0, Passed:    38, Skipped:     0, Total:    38, Duration: 9 ms - A.dll (net8.0)",
            PASSED,
        ),
        ("BUILD FAILED in 9s\n4 actionable tasks: 1 executed", FAILED),
        ("BUILD SUCCESSFUL in 9s\n4 actionable tasks: 1 executed", PASSED),
        ("100% tests passed, 0 tests failed out of 4", PASSED),
        ("75% tests passed, 1 tests failed out of 4", FAILED),
        ("Executed 5 tests, with 0 failures (0 unexpected) in 0.1 (0.2) seconds", PASSED),
        ("Executed 5 tests, with 1 failure (0 unexpected) in 0.1 (0.2) seconds", FAILED),
        ("00:02 +12: All tests passed!", PASSED),
        ("00:02 +11 -1: Some tests failed.", FAILED),
        ("3 passed, 1 xfailed, 2 warnings in 0.2s", PASSED),
        ("3 passed, 1 error in 0.2s", FAILED),
        ("3/5 tests passed", UNKNOWN),
        ("3 passed, 2 broken", UNKNOWN),
        ("3 passed, 1 timed out, 1 crashed in 2s", UNKNOWN),
        ("Tasks: 3 successful, 4 total", UNKNOWN),
        ("not ok", UNKNOWN),
        ("0 passed, 0 failed", UNKNOWN),
        ("Tests: succeeded 0, failed 2", FAILED),
        ("Tests: succeeded 5, failed 0, ignored 0", PASSED),
        ("[ FAIL 2 | WARN 0 | SKIP 0 | PASS 12 ]", FAILED),
        ("FAILED | 4 passed | 1 failed (12ms)", FAILED),
        ("    cart.spec.ts:3:1 › adds tax\n  5 passed (3.2s)", UNKNOWN),
        ("Running 5 tests\n\n  5 passed (3.2s)", PASSED),
        ("no tests ran in 0.01s", UNKNOWN),
        ("3 Tests fehlgeschlagen", UNKNOWN),
        ("error: card declined\n9 passed in 0.2s", PASSED),
        ("9 passed in 0.2s\nSegmentation fault", UNKNOWN),
        ("9 passed in 0.2s\nmake: *** [Makefile:2: test] Error 1", FAILED),
        ("KeyboardInterrupt\n9 passed in 0.2s", UNKNOWN),
        ("Compiled successfully\nzzz", UNKNOWN),
        ("\x1b[32m9 passed\x1b[0m in 0.2s\r\n", PASSED),
    ],
)
def test_a_summary_behind_a_pipe(summary, status):
    assert outcome_of("make test 2>&1 | tail -5", summary, EXIT_ZERO).check_status == status


@pytest.mark.parametrize(
    ("command", "output", "status"),
    [
        ("pytest && git push", "9 passed in 0.2s\nerror: failed to push some refs", PASSED),
        ("pytest && git push", "1 failed in 0.2s", FAILED),
        ("pytest && git push", "something broke", UNKNOWN),
        ("ruff check && pytest", "Found 1 error.", UNKNOWN),
        ("ruff check && pytest", "All checks passed!\n1 failed in 0.2s", FAILED),
        ("cd app && pytest", "something broke", FAILED),
        ("cd app && pytest", "bash: line 1: cd: app: No such file or directory", NOT_RUN),
        ("pytest | grep FAILED", "", UNKNOWN),
        ("pytest --cov", "9 passed in 0.2s", FAILED),
    ],
)
def test_the_checks_own_status_in_a_command_that_failed(command, output, status):
    assert outcome_of(command, f"Exit code 1\n{output}", EXIT_NONZERO).check_status == status


@pytest.mark.parametrize(("ending", "status"), [(IN_BACKGROUND, UNKNOWN), (STOPPED, UNKNOWN), (REFUSED, NOT_RUN)])
def test_a_run_that_did_not_end_has_no_result(ending, status):
    outcome = outcome_of("pytest", "9 passed in 0.2s", ending)
    assert outcome.status == outcome.check_status == status


@pytest.mark.parametrize("command", ["cat ci.log | tail", "docker logs web | tail", "gh run view 1 --log | tail -3"])
@pytest.mark.parametrize("output", ["1 failed in 0.2s", "error: unknown flag --x", "9 passed in 0.2s"])
def test_a_log_that_is_read_says_nothing_of_the_command(command, output):
    assert outcome_of(command, output, EXIT_ZERO).status == UNKNOWN


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("CI=1 timeout 60 uv run pytest -q", "test"),
        ("./gradlew :app:testDebugUnitTest", "test"),
        ("npm run lint && npm run test:unit", "test"),
        ("go build -o test .", "build"),
        ("npm install jest", ""),
        ("pytest --version", ""),
        ("make clean", ""),
        ("git commit -m 'test the build'", ""),
        ("test -f Makefile", ""),
        ("pkill -f vitest", ""),
    ],
)
def test_which_commands_are_checks(command, kind):
    assert outcome_of(command, "", EXIT_ZERO).check == kind


def test_a_long_command_is_cut_down_to_its_check():
    assert outcome_of(f"echo {'x' * 300} && pytest -q | tail", "", EXIT_ZERO).check_command == "pytest -q"


@pytest.mark.parametrize(
    ("command", "output", "commits"),
    [
        ("git commit -m x", "[main (root-commit) 4be91c7aa] Add cart\n 1 file changed", [("4be91c7", "Add cart")]),
        ("git cherry-pick 1234567", "[detached HEAD 4be91c7] Add cart", [("4be91c7", "Add cart")]),
        ("git commit -qm 'Add cart'", "", [("", "Add cart")]),
        ("git commit -qm 'Add cart' && git log --oneline -1", "4be91c7 Add cart", [("4be91c7", "Add cart")]),
        ("git commit -qm 'Add cart' | tail", "the hook said no", []),
        ("cat old.log", "[main 4be91c7] Add cart", []),
    ],
)
def test_commits(command, output, commits):
    assert [(commit.hash, commit.subject) for commit in outcome_of(command, output, EXIT_ZERO).commits] == commits


def test_a_passing_test_is_not_quoted_for_the_words_in_its_name():
    output = "web:test: (pass) refuses an unknown flag\nweb:test: (fail) adds tax\nweb:test: 1 fail"
    assert outcome_of("turbo test", output, EXIT_NONZERO).line == "web:test: (fail) adds tax"


def test_a_tool_that_is_no_shell_fails_unless_it_only_found_nothing():
    assert outcome_of("", "File does not exist.", EXIT_NONZERO).status == FAILED
    assert outcome_of("", "No files found", EXIT_NONZERO).status == UNKNOWN


def test_a_failure_is_masked():
    token = "ghp_" + "a1B2" * 9
    outcome = outcome_of(f"deploy --token {token}", f"Exit code 1\nerror: {token} was refused", EXIT_NONZERO)
    assert outcome.status == FAILED and token not in outcome.command + outcome.line + outcome.output


def test_a_comment_hides_no_step():
    assert working_steps("# Let's run it\npytest -q  # twice; or more\necho a#b") == [["pytest", "-q"], ["echo", "a#b"]]


def test_a_fingerprint_is_the_one_that_the_first_release_stored():
    assert (
        error_lines.fingerprint("Bash", "cd app && gh pr diff 8 --stat 2>&1 | head", "unknown flag: --stat")
        == "c57d23186023c7d7"
    )


def test_any_text_gets_an_outcome():
    pieces = "pytest ( ) { } && ; & ! $( << EOF # if fi for done echo $? set -e bash -c > -m head ² | ||".split()
    pieces += ["'", '"', "\\", "\n", "timeout", "A=1", "make", "tee", '""', "git commit"]
    said = ["²", "passed", "1", "failed", "total", "error:", ":", "ok", "\n", "[", "]", "9" * 5000, "in", "no"]
    chance = random.Random(7)
    for _ in range(1500):
        command = " ".join(chance.choices(pieces, k=chance.randrange(12)))
        output = " ".join(chance.choices(said, k=chance.randrange(6)))
        outcome = outcome_of(command, output, chance.choice([EXIT_ZERO, EXIT_NONZERO, UNREPORTED]))
        assert {outcome.status, outcome.check_status} <= {PASSED, FAILED, UNKNOWN, NOT_RUN}
        assert bool(outcome.line) == (outcome.status == FAILED)
        assert bool(outcome.check) == bool(outcome.check_command)
        assert all(commit.subject for commit in outcome.commits)
    assert outcome_of("( " * 1900 + "pytest | tail", "", EXIT_ZERO).status == UNKNOWN


@pytest.mark.parametrize(
    ("command", "output", "status"),
    [
        ("claude --help | head", "Usage: claude [options]\n\nOptions:\n  -p  Print", UNKNOWN),
        ("claude mcp -h 2>&1 | head", "Usage: claude mcp [options]\n\nOptions:\n  -h  Help", UNKNOWN),
        ("tool typo --help 2>&1 | head", "usage: tool [-h]\ntool: error: invalid choice: 'typo'", FAILED),
        ("tool --help | head", "bash: tool: command not found", FAILED),
    ],
)
def test_help_that_was_asked_for_is_no_failure(command, output, status):
    assert outcome_of(command, output, EXIT_ZERO).status == status
