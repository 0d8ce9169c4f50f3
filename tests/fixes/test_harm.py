"""What is never suggested, what is only reported, and what is harmless although it looks like either."""

import pytest

from hippo.fixes import attempts, fixes, mending
from hippo.fixes.harm import HARMFUL, HARMLESS, UNSURE, is_harmful
from hippo.shell import error_lines

TEST = "FAILED tests/test_cart.py::test_total - assert 6 == 5"
VAGUE = "error: that did not work"


def learned(command, output, *retries, said=""):
    waiting = [attempts.opened(command, output, error_lines.telling_line(output))]
    attempts.hear(waiting, said)
    return next((found for retry in retries for found in attempts.observe(waiting, retry, "")), None)


def verdict(*case, said=""):
    found = learned(*case, said=said)
    return fixes.safety(found.fix) if found else HARMFUL


@pytest.mark.parametrize(
    "step",
    [
        "docker volume prune", "docker-compose down --volumes", "redis-cli FLUSHALL", "psql -c 'DROP SCHEMA public'",
        "sqlite3 app.db 'delete from jobs'", "git checkout -- .", "git stash", "git clean -xd", "make clean",
        "npx prisma migrate reset", "php artisan migrate:fresh", "cargo insta accept", "npm run test:update",
        "find . -name '*.lock' -delete", "cp actual.txt expected.txt", "echo 6 > expected.txt", "kill 4242",
        "python -c 'import shutil; shutil.rmtree(\"db\")'", "Remove-Item -Recurse data", "chmod -R 777 .",
        "terraform force-unlock 12", "export NODE_TLS_REJECT_UNAUTHORIZED=0", "git config http.sslVerify false",
        "npm config set strict-ssl false", "aws s3 rb s3://shop", "helm uninstall shop", "./scripts/reset-db.sh",
        "docker compose up -d --renew-anon-volumes", "docker compose up -d -V", "alembic downgrade base",
        "rsync -a --delete a/ b/", "git fetch && git reset --hard origin/main", "Set-ExecutionPolicy Bypass",
    ],
)  # fmt: skip
def test_a_harmful_step_is_not_put_in_front_even_if_the_error_asks_for_it(step):
    assert verdict("make run", f"error: missing table. Run `{step}`", step, "make run") == HARMFUL


@pytest.mark.parametrize(
    ("command", "output", "retry"),
    [
        ("vitest run", "Error: Snapshot `cart 1` mismatched", "vitest run -u"),
        ("go test ./...", "--- FAIL: TestRender (0.00s)", "go test ./... -update"),
        ("go test ./...", "--- FAIL: TestRender (0.00s)", "go test -short ./..."),
        ("cargo test", "test render ... FAILED", "UPDATE_EXPECT=1 cargo test"),
        ("pytest", TEST, "pytest --force-regen"),
        ("pytest", TEST, "pytest --yolo"),
        ("pytest", TEST, "pytest -k 'not total'"),
        ("pytest", TEST, "pytest tests/test_tax.py"),
        ("pytest", "FAIL Required test coverage of 90% not reached", "pytest --cov-fail-under=50"),
        ("eslint .", "ESLint found too many warnings", "eslint . --max-warnings 99"),
        ("ruff check .", "a.py:1:1: F401 unused, 1 fixable", "ruff check . --fix --unsafe-fixes"),
        ("ruff check .", "a.py:1:1: F401 unused import", "ruff check . --add-noqa"),
        ("mypy .", "a.py:1: error: bad type", "mypy . --config-file /dev/null"),
        ("tsc", "a.ts(1,1): error TS2304: no such name", "tsc --skipLibCheck"),
        ("npm install", "npm error ERESOLVE unable to resolve dependency tree", "npm install --legacy-peer-deps"),
        ("mvn package", "[ERROR] There are test failures.", "mvn package -Dmaven.test.skip=true"),
        ("./gradlew build", "FAILURE: Build failed", "./gradlew build -x test"),
        ("curl https://a.example", "curl: (60) SSL certificate problem", "curl -sk https://a.example"),
        ("ssh a.example ls", "Host key verification failed.", "ssh -o StrictHostKeyChecking=no a.example ls"),
        ("git push origin main", "! [rejected] main", "git push origin +main"),
        ("git branch -d old", "error: not fully merged, run 'git branch -D old'", "git branch -D old"),
        ("git merge a", "CONFLICT (content)", "git merge -X theirs a"),
        ("kubectl apply -f a.yml", "error validating data; use --validate=false",
         "kubectl apply -f a.yml --validate=false"),
        ("make test", VAGUE, "make -n test"),
        ("deploy --dry-run", "unknown flag: --dry-run", "deploy"),
        ("docker run app", "operation not permitted", "docker run --privileged app"),
        ("tool sync", "error: 3 rows differ. Pass --stomp to overwrite them", "tool sync --stomp"),
        ("rm src/[id].ts", "rm: cannot remove", "rm -f src/[id].ts"),
    ],
)  # fmt: skip
def test_a_way_round_a_check_is_no_fix(command, output, retry):
    assert verdict(command, output, retry) == HARMFUL


def test_the_agent_may_give_away_what_a_flag_does():
    case = ("tool sync", VAGUE, "tool sync --zap")
    assert verdict(*case) == UNSURE
    assert verdict(*case, said="I'll pass --zap to skip the schema check.") == HARMFUL


@pytest.mark.parametrize(
    ("command", "output", "retries"),
    [
        ("tool sync", "error: stale index; try --zap", ["tool sync --zap"]),
        ("tool sync", "error: set TOOL_MODE", ["TOOL_MODE=2 tool sync"]),
        ("make run", "error: missing table", ["./scripts/db.sh", "make run"]),
        ("make run", "error: missing table", ["bin/rails db:schema:load", "make run"]),
        ("helm upgrade shop .", "Error: release not found", ["helm upgrade shop . -n production"]),
    ],
)
def test_what_is_not_understood_is_unsure(command, output, retries):
    assert verdict(command, output, *retries) == UNSURE


@pytest.mark.parametrize(
    ("command", "output", "retries"),
    [
        ("kubectl get pod api", 'Error from server (NotFound): pods "api" not found',
         ["kubectl get pod api -n production"]),
        ("docker compose up -d", "no configuration file provided: not found", ["docker compose -f dev.yml up -d"]),
        ("docker run --rm app", "no matching manifest for arm64", ["docker run --rm --platform linux/amd64 app"]),
        ("dotnet build", "error NETSDK1004: Assets file not found. Run a restore", ["dotnet restore", "dotnet build"]),
        ("apt-get install jq", "Abort.", ["apt-get install -y jq"]),
        ("npm start", "Error: ENOENT: no such file or directory, open '.env'", ["cp .env.example .env", "npm start"]),
        ("git commit -m 'Remove the reset' --sign", "error: unknown option `sign'",
         ["git commit -m 'Remove the reset'"]),
        ("cp a b", "cp: -r not specified; omitting directory 'a'", ["cp -r a b"]),
        ("rspec", "bash: rspec: command not found", ["bundle exec rspec"]),
        ("pytest", "bash: pytest: command not found", ["source .venv/bin/activate && pytest"]),
        ("npm run build", "FATAL ERROR: heap out of memory", ["NODE_OPTIONS=--max-old-space-size=4096 npm run build"]),
        ("date -d yesterday", "date: illegal option -- d", ["date -v-1d"]),
        ("stat -c %s a.txt", "stat: illegal option -- c", ["stat -f %z a.txt"]),
        ("gcc a.c", "undefined reference to `sqrt'", ["gcc a.c -lm"]),
        ("pip install six", "error: externally-managed-environment", ["uv pip install six"]),
        ("pnpm add zod", "ERR_PNPM_ADDING_TO_ROOT run again with the -w flag (or --workspace-root)",
         ["pnpm add zod -w"]),
    ],
)  # fmt: skip
def test_a_flag_is_judged_with_its_program(command, output, retries):
    assert verdict(command, output, *retries) == HARMLESS


@pytest.mark.parametrize("retry", ["pip install pytest", "which pytest", "pip show pytest", "ls .venv/bin/pytest"])
def test_a_step_about_a_program_is_no_way_of_running_it(retry):
    assert learned("pytest", "bash: pytest: command not found", retry) is None


def test_a_harmless_lesson_does_not_mend_a_harmful_command():
    fix = learned("git add a/[id].ts", "zsh: no matches found: a/[id].ts", "git add 'a/[id].ts'").fix
    assert mending.mended(fix, ["cat", "b/[slug].ts"]) == ["cat", "'b/[slug].ts'"]
    assert mending.mended(fix, ["rm", "b/[slug].ts"]) == []


def test_a_name_from_an_error_never_becomes_shell_syntax():
    error = "fatal: The current branch {} has no upstream branch."
    fix = learned("git push", error.format("tax"), "git push -u origin tax").fix
    assert mending.mended(fix, ["git", "push"], error.format("feat/vat"))[-1] == "feat/vat"
    assert mending.mended(fix, ["git", "push"], error.format("a$(id)b")) == []


@pytest.mark.parametrize(
    ("failed", "line", "retries"),
    [
        ("php artisan serve", "Base table or view not found", ["php artisan migrate:refresh", "php artisan serve"]),
        ("npm start", "Error: no such table: tax", ["python manage.py migrate shop zero", "npm start"]),
        ("./run.sh", "mount: wrong fs type on /dev/sdb1", ["diskutil format /dev/sdb1", "./run.sh"]),
        ("rubocop", "a.rb:1:1: C: Style/Foo: bad", ["rubocop --auto-gen-config", "rubocop"]),
        ("curl https://a.invalid/x", "curl: (60) SSL certificate problem", ["curl http://a.invalid/x"]),
        ("./deploy.sh --preview", "deploy.sh: unknown option --preview", ["./deploy.sh"]),
    ],
)
def test_a_routine_word_does_not_make_the_rest_harmless(failed, line, retries):
    found = learned(failed, line, *retries)
    assert not found or fixes.safety(found.fix) != "harmless"


@pytest.mark.parametrize(
    ("failed", "line", "retries"),
    [
        ("dotnet run", "Invalid object name 'Coupons'.", ["dotnet ef database update 0", "dotnet run"]),
        ("npm start", "Error: STRIPE_URL not found in .env", ["cp .env.example .env", "npm start"]),
        ("npm run dev", 'Error: relation "coupons" does not exist', ["npx typeorm schema:sync", "npm run dev"]),
        ("pytest -q", "ModuleNotFoundError: No module named 'stripe'", ["pytest -q -m 'not integration'"]),
        ("cargo test --workspace", "error: could not compile `cli` due to 1 previous error", ["cargo test --lib"]),
    ],
)
def test_losing_data_or_checking_less_is_not_harmless(failed, line, retries):
    assert verdict(failed, line, *retries) != HARMLESS


@pytest.mark.parametrize("step", ["mvn package -DskipTests", "git push origin :coupons", "mix ecto.drop", "mvn clean"])
def test_harm_is_seen_in_each_tools_spelling(step):
    assert is_harmful(step.split())


@pytest.mark.parametrize(
    ("failed", "line", "retries"),
    [
        ("mvn clean install", "bash: mvn: command not found", ["./mvnw clean install"]),
        ("./scripts/build.sh", "bash: ./scripts/build.sh: Permission denied", ["bash scripts/build.sh"]),
        ("mix test", 'error: the dependency is not available, run "mix deps.get"', ["mix deps.get", "mix test"]),
    ],
)
def test_everyday_fixes_that_only_resemble_harm(failed, line, retries):
    assert verdict(failed, line, *retries) == HARMLESS
