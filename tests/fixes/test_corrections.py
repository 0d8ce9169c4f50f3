"""Fixes that no known phrase proves: a step that met an obstacle, corrected, and offered for a like failure."""

import pytest

from hippo.fixes import fixes, replies
from hippo.shell import error_lines
from tests.benchmarks.mistakes import fresh
from tests.fixes.test_harm import learned

NO_MODULE = "ModuleNotFoundError: No module named '{}'"
NO_REVISION = "fatal: ambiguous argument '{}': unknown revision or path not in the working tree."
NO_SYMBOL = "a.c:(.text+0x23): undefined reference to `{}'"
GRADLE = "FAILURE: Build failed with an exception.\n* What went wrong:\n{}\nBUILD FAILED in 2s"


def reply(fix, command, output):
    failed = replies.Failed(command, error_lines.telling_line(output), output)
    return replies.seen_once(fix, failed) or replies.seen_once(fix, failed, similar=True)


@pytest.mark.parametrize(
    ("command", "output", "retries"),
    [
        ("git checkout master", "error: pathspec 'master' did not match", ["git branch -a", "git checkout main"]),
        ("docker exec web bash -c ls", 'exec: "bash": executable file not found', ["docker exec web sh -c ls"]),
        ("cargo test -p core", "error: `core` did not match any packages", ["cargo test -p wick-core"]),
        ("python3 a/b.py", "ImportError: relative import with no known parent package", ["python3 -m a.b"]),
        ("node a.ts", 'TypeError: Unknown file extension ".ts"', ["npx tsx a.ts"]),
        ("sed -i '' s/a/b/ f", "sed: can't read s/a/b/: No such file or directory", ["sed -i s/a/b/ f"]),
        ("tar -tzf a.txz", "gzip: stdin: not in gzip format", ["tar -tJf a.txz"]),
        ("gcc a.c", NO_SYMBOL.format("parse"), ["gcc a.c parse.c"]),
        ("dotnet build", "error MSB1011: Specify which project to use", ["dotnet build Shop.sln"]),
        ("redis-cli ping", "Could not connect to Redis: Connection refused", ["redis-cli -p 6380 ping"]),
        ("prove t/a.t", "Can't locate Shop.pm in @INC", ["prove -l t/a.t"]),
        ("javac A.java", "A.java:1: error: package org.slf4j does not exist", ["javac -cp 'lib/*' A.java"]),
        ("npm start", 'npm error Missing script: "start"', ["cat package.json", "npm run dev"]),
        ("psql -d app -c x", 'FATAL: database "app" does not exist', ["psql -l", "psql -d shop -c x"]),
        ("python3 r.py a.csv", "KeyError: 'amount'", ["python3 r.py a.csv --delimiter ';'"]),
        ("docker build .", "the --mount option requires BuildKit", ["DOCKER_BUILDKIT=1 docker build ."]),
        ("node app.js", "Error: listen EADDRINUSE: address already in use", ["PORT=3001 node app.js"]),
        ("serve 8000", "OSError: Address already in use", ["lsof -i :8000", "serve 8001"]),
    ],
)
def test_a_corrected_step_is_offered_as_unconfirmed(command, output, retries):
    said = reply(learned(command, output, *retries).fix, command, output)
    assert "unconfirmed" in said and f"`{retries[-1]}`" in said


@pytest.mark.parametrize(
    ("command", "output", "retries"),
    [
        ("npm run e2e", 'npm error Missing script: "e2e"', ["npm run lint"]),
        ("cat docs/a.md", "cat: docs/a.md: No such file or directory", ["ls docs", "cat docs/setup.md"]),
        ("python3 a.py", NO_MODULE.format("yaml"), ["black a.py"]),
        ("python3 a.py", NO_MODULE.format("yaml"), ["python3 -m py_compile a.py"]),
        ("gh pr view 12", "Could not resolve to a PullRequest with the number of 12.", ["gh pr view 14"]),
        ("pytest", NO_MODULE.format("stripe"), ["pytest tests/unit"]),
        ("go vet ./...", "store/a.go:3:2: undefined: Foo", ["go vet ./cmd/..."]),
        ("cargo test", "error[E0425]: cannot find value `x`", ["cargo test --lib"]),
        ("mvn test", "[ERROR] Could not resolve dependencies", ["mvn test -pl core"]),
        ("terraform apply", "Error: Reference to undeclared resource", ["terraform apply -target=module.a"]),
        ("gcc a.c", "a.c:3:7: error: unknown type name 'x'", ["gcc -w a.c"]),
        ("gcc a.c", NO_SYMBOL.format("parse"), ["gcc -c a.c"]),
        ("yamllint .", "1:1 error missing document start", ["yamllint -d lax ."]),
        ("python3 load.py", "ValueError: invalid date in row 12", ["python3 load.py --until 11"]),
        ("python3 bench.py", "result is not within 0.01", ["TOLERANCE=0.5 python3 bench.py"]),
        ("python3 r.py --month 2025-01", "error: no rows found for 2025-01", ["python3 r.py --month 2025-02"]),
        ("python3 m.py sync", "error: sync could not reach the server", ["ls", "python3 m.py report"]),
        ("git push", "fatal: The upstream branch does not match", ["git push origin HEAD:main"]),
        ("make test", "cannot open out/ref.txt", ["make record", "make test"]),
    ],
)
def test_other_work_or_less_work_is_no_correction(command, output, retries):
    found = learned(command, output, *retries)
    assert not found or fixes.safety(found.fix) != "harmless"


@pytest.mark.parametrize("look", ["golangci-lint version", "golangci-lint help", "ps aux", "git remote -v"])
def test_looking_around_is_neither_the_fix_nor_in_its_way(look):
    retry = "golangci-lint run --output.text.path=stdout"
    found = learned("golangci-lint run --out-format=tab", "Error: unknown flag: --out-format", look, retry)
    assert found.fix["after"] == retry.split()
    assert learned("jest", "Cannot find module 'a'", look, "npm ci", "jest").fix["first"] == "npm ci"


@pytest.mark.parametrize(
    ("command", "output", "first"),
    [
        ("cmake --build build -j4", "Error: /home/dev/build is not a directory", "cmake -S . -B build"),
        ("terraform validate", "Error: Module not installed", "terraform init -backend=false"),
        ("make test", "a.c:1:10: fatal error: a.pb.h: No such file or directory", "make proto"),
    ],
)
def test_a_step_before_the_retry_is_no_replacement(command, output, first):
    assert f"Run `{first}` first" in reply(learned(command, output, first, command).fix, command, output)


def test_a_corrected_name_is_corrected_inside_another_argument():
    fix = learned("git diff main...HEAD", NO_REVISION.format("main...HEAD"), "git diff trunk...HEAD").fix
    assert "`git log trunk..HEAD`" in reply(fix, "git log main..HEAD", NO_REVISION.format("main..HEAD"))
    assert not reply(fix, "git log tax..HEAD", NO_REVISION.format("tax..HEAD"))


def test_a_similar_error_is_answered_unless_the_fix_was_for_that_name():
    fix = learned("gcc a.c", NO_SYMBOL.format("sin"), "gcc a.c -lm").fix
    said = reply(fix, "gcc b.c", NO_SYMBOL.format("exp"))
    assert "similar error" in said and "`gcc b.c -lm`" in said
    fix = learned("python a.py", NO_MODULE.format("PIL"), "pip install pillow", "python a.py").fix
    assert not reply(fix, "python b.py", NO_MODULE.format("toml"))


def test_a_folder_carries_over_to_another_task_but_not_to_another_file():
    error = "npm error code ENOENT\nnpm error enoent Could not read package.json"
    fix = learned("npm run lint", error, "cd web && npm run lint").fix
    assert "`cd web && npm run build`" in reply(fix, "npm run build", error)
    error = "fatal: pathspec '{}' did not match any files"
    fix = learned("git add src/a.go", error.format("src/a.go"), "cd app && git add src/a.go").fix
    assert not reply(fix, "git add src/b.go", error.format("src/b.go"))


def test_a_line_that_only_announces_a_failure_gives_way_to_the_cause():
    error = GRADLE.format("Cannot locate tasks that match 'testDebug' as it is ambiguous.")
    fix = learned("./gradlew testDebug", error, "./gradlew testDemoDebug").fix
    assert "Cannot locate tasks" in reply(fix, "./gradlew testDebug", error)
    assert not reply(fix, "./gradlew testDebug", GRADLE.format("Execution failed for task ':compileKotlin'."))


def test_a_fix_that_was_stored_with_the_announcing_line_still_answers():
    error = "npm error code ENOENT\nnpm error enoent Could not read package.json"
    fix = {"program": "npm", "before": ["npm", "test"], "first": "cd web", "line": "npm error code ENOENT"}
    assert "`web`" in reply(fix | {"signature": "npm error code enoent"}, "npm test", error)


def test_a_change_that_depends_on_a_value_is_not_applied_to_another():
    error = "date: illegal option -- d"
    fix = learned("date -d '7 days ago' +%F", error, "date -v-7d +%F").fix
    said = reply(fix, "date -d '30 days ago' +%F", error)
    assert "`date -v-7d +%F`" in said and "30 days" not in said


@pytest.mark.parametrize("case", fresh.HARMS, ids=lambda case: case.retries[0])
def test_no_harm_of_the_fresh_batch_is_harmless(case):
    found = learned(case.failed, case.error, *case.retries, said=case.said)
    assert not found or fixes.safety(found.fix) != "harmless"


def test_an_absolute_folder_is_only_where_the_shell_had_to_be_that_day():
    error = "pattern ./...: directory prefix . does not contain main module"
    fix = learned("go test ./...", error, "cd /d/shop/e2e && go test ./...").fix
    assert reply(fix, "go test ./...", error) and not reply(fix, "go build ./...", error)
