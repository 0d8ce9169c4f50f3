"""Which changes count as a fix."""

import pytest

from hippo.fixes import attempts, fixes
from hippo.shell import error_lines, verdict


def taught(command, output, *retries):
    waiting = [attempts.opened(command, output, error_lines.telling_line(output))]
    settled = [found for retry in retries for found in attempts.observe(waiting, retry, "")]
    return (fixes.lesson_text(settled[0].fix), settled[0].sure) if settled else None


@pytest.mark.parametrize(
    ("command", "output", "retries", "advice"),
    [
        ("gh pr diff 8 --stat", "unknown flag: --stat", ["gh pr diff 8 --name-only"], "`--name-only` in place of"),
        ("wrap bun test", "error: unrecognized subcommand 'bun'", ["bun test 2>&1"], "Drop `wrap`"),
        ("pip install .[dev]", "zsh: no matches found: .[dev]", ["pip install '.[dev]'"], "Quote it as `'.[dev]'`"),
        ("python x.py", "bash: python: command not found", ["python3 x.py"], "`python3` in place of `python`"),
        ("docker-compose up", "docker-compose: command not found", ["docker compose up"], "Use `docker compose`"),
        ("pytest -q", "pytest: command not found", ["uv run pytest -q"], "Add `uv run`"),
        ("pytest", "AssertionError: 1 != 2", ["TZ=UTC pytest"], "Add `TZ=UTC`"),
        ("npm test", "Error: Cannot find module 'jest'", ["ls", "npm ci", "npm test"], "Run `npm ci` first"),
        ("make test", "error: schema.h: No such file", ["make generate && make test"], "Run `make generate` first"),
        ("npm run lint", "Formatter would change a.ts", ["npm run lint:fix"], "`npm run lint:fix` mends"),
    ],
)
def test_a_lasting_fix(command, output, retries, advice):
    text, sure = taught(command, output, *retries)
    assert sure and advice in text


@pytest.mark.parametrize(
    ("command", "output", "retry"),
    [
        ("git commit -m x", "error: hook failed; use --no-verify", "git commit -m x --no-verify"),
        ("git commit -m x", "error: hook failed", "git commit -n -m x"),
        ("git commit -m x", "error: hook failed", "HUSKY=0 git commit -m x"),
        ("git add dist", "The following paths are ignored by one of your .gitignore files:\ndist", "git add -f dist"),
        ("git push", "error: rejected", "git push --force-with-lease"),
        ("npm i -g x", "permission denied", "sudo npm i -g x"),
        ("make lint", "error: no", "make lint || true"),
        ("make lint", "error: no", "make lint -j2 | tail"),
        ("make lint", "error: no", "make lint; echo done"),
        ("mypy --strict .", "error: missing annotation", "mypy ."),
        ("make lint && make test", "error: no", "make test"),
        ("make test", "error: no", "make lint"),
        ("pytest -k one", "FAILED one", "pytest -k two"),
        ("pytest", "FAILED flaky", "pytest"),
        ("rails db:migrate", "error: pending", "DISABLE_DATABASE_ENVIRONMENT_CHECK=1 rails db:migrate"),
        ("rails test", "error: migrations are pending", "rails db:reset && rails test"),
        ("prisma db push", "error: use --accept-data-loss", "prisma db push --accept-data-loss"),
        ("pnpm install", "error: use --no-frozen-lockfile", "pnpm install --no-frozen-lockfile"),
        ("terraform apply", "error: locked", "terraform apply -lock=false"),
        ("pip install x", "error: certificate", "PYTHONHTTPSVERIFY=0 pip install x"),
        ("docker pull x", "error: not logged in", "docker login -u me host && docker pull x"),
        ("make", "error: cannot find x", "rm -rf build && make"),
    ],
)
def test_no_fix(command, output, retry):
    assert taught(command, output, retry) is None


def test_a_fix_has_to_come_within_three_commands():
    assert taught("ls --colour", "unknown option --colour", "pwd", "date", "id", "ls --color") is None


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ('Exit code 1\nout\nTraceback (most recent call last):\n  File "a"\nKeyError: 3\nbye', "KeyError: 3"),
        ("Exit code 1\nlog: error is expected here\n--- FAIL: TestA (0.1s)\nFAIL", "--- FAIL: TestA (0.1s)"),
        ("Exit code 1\n\x1b[31mfatal: bad object\x1b[0m\r\nerror: script exited with code 1", "fatal: bad object"),
        ("Exit code 1\n" + "1\n" * 9000 + "the real end", "the real end"),
        ("Exit code 3", "Exit code 3"),
    ],
    ids=range(5),
)
def test_the_telling_line(output, line):
    assert error_lines.telling_line(output) == line


def test_an_error_that_is_only_being_read_is_no_failure():
    assert not verdict.hidden_line("cat build.log | tail", "a\nb\nc\nerror: unknown flag --x")
    assert not verdict.hidden_line("pytest | tail", "3 passed, 0 failed")
    assert verdict.hidden_line("make | tail", "a\nerror: unknown flag --x")


@pytest.mark.parametrize(
    "data", [None, [], {}, {"program": "x", "line": "", "signature": "", "before": [1], "after": []}]
)
def test_a_strangers_data_is_not_taken_for_a_fix(data):
    assert not fixes.is_fix(data)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("connect ECONNREFUSED 127.0.0.1:5432", "connect ECONNREFUSED 127.0.0.1:6379"),
        ("FAILED tests/a.py::test_midnight - AssertionError", "FAILED tests/a.py::test_login - AssertionError"),
        ("Cannot find module './gen/client'", "Cannot find module './utils/typo'"),
    ],
)
def test_what_tells_two_failures_apart_stays_in_the_signature(one, other):
    assert error_lines.signature(one) != error_lines.signature(other)


def test_a_failing_test_command_is_not_taken_for_a_search():
    assert verdict.is_worth_recording("go test ./...", "Exit code 1\n--- FAIL: TestParse")
    assert not verdict.is_worth_recording("git grep needle", "Exit code 1")


def test_advice_to_read_the_help_is_not_the_telling_line():
    advice = "curl: try 'curl --help' or 'curl --manual' for more information"
    for line in (
        "curl: option --bogus: is unknown",
        "curl: option --max-time: requires parameter",
        "curl: no URL given",
    ):
        assert error_lines.telling_line(f"Exit code 2\n{line}\n{advice}") == line


def test_a_fallback_that_did_the_work_hides_no_failure():
    output = "fatal: unable to auto-detect email address\n[main 4be91c7] Add exporter"
    assert not verdict.hidden_line("git commit -m x 2>&1 || git -c user.email=a commit -m x", output)
    assert verdict.hidden_line("git commit -m x 2>&1 || true", output)


def test_a_passing_line_is_not_quoted_as_the_reason():
    assert error_lines.telling_line("ok  \tshop/validation\t(cached)\nFAIL") == "FAIL"


def test_a_compilers_complaint_behind_a_pipe_is_a_failure():
    complaint = "cli/resume.go:41:9: id.Value is not a type"
    assert verdict.hidden_line("go build ./... 2>&1 | head -50", f"# shop/cli\n{complaint}") == complaint
    assert not verdict.hidden_line("make 2>&1 | tail", "main.c:4:9: warning: unused variable 'x'")
    assert not verdict.hidden_line("cat build.log | head", complaint)
