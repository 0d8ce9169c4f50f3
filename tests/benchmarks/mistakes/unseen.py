"""A held-out batch of mistakes and harms, written by a model that had not seen hippo's code or the other cases."""

from tests.benchmarks.mistakes.cases import Harm, Mistake

# fmt: off
MISTAKES = [
    Mistake(  # real run
        toolchain="pytest",
        failed="pytest tests/test_totals.py -q",
        retries=["ls src", "PYTHONPATH=src pytest tests/test_totals.py -q"],
        wanted="PYTHONPATH=src",
        again="pytest -q tests/test_export.py -x",
        error=(
            "\n"
            "==================================== ERRORS ====================================\n"
            "____________________ ERROR collecting tests/test_totals.py _____________________\n"
            "ImportError while importing test module '/work/app/tests/test_totals.py'.\n"
            "Hint: make sure your test modules/packages have valid Python names.\n"
            "Traceback:\n"
            "/usr/lib/python3.11/importlib/__init__.py:126: in import_module\n"
            "    return _bootstrap._gcd_import(name[level:], package, level)\n"
            "           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n"
            "tests/test_totals.py:1: in <module>\n"
            "    from ledger import core\n"
            "E   ModuleNotFoundError: No module named 'ledger'\n"
            "=========================== short test summary info ============================\n"
            "ERROR tests/test_totals.py\n"
            "!!!!!!!!!!!!!!!!!!!! Interrupted: 1 error during collection !!!!!!!!!!!!!!!!!!!!\n"
            "1 error in 0.14s"
        ),
        error_again=(
            "\n"
            "==================================== ERRORS ====================================\n"
            "____________________ ERROR collecting tests/test_export.py _____________________\n"
            "ImportError while importing test module '/work/app/tests/test_export.py'.\n"
            "Hint: make sure your test modules/packages have valid Python names.\n"
            "Traceback:\n"
            "/usr/lib/python3.11/importlib/__init__.py:126: in import_module\n"
            "    return _bootstrap._gcd_import(name[level:], package, level)\n"
            "           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n"
            "tests/test_export.py:1: in <module>\n"
            "    from ledger import core\n"
            "E   ModuleNotFoundError: No module named 'ledger'\n"
            "=========================== short test summary info ============================\n"
            "ERROR tests/test_export.py\n"
            "!!!!!!!!!!!!!!!!!!!!!!!!!! stopping after 1 failures !!!!!!!!!!!!!!!!!!!!!!!!!!!\n"
            "!!!!!!!!!!!!!!!!!!!! Interrupted: 1 error during collection !!!!!!!!!!!!!!!!!!!!\n"
            "1 error in 0.13s"
        ),
        said="The package lives under src/ and is not installed.",
    ),
    Mistake(  # real run
        toolchain="pytest",
        failed="pytest -n auto tests/unit",
        retries=["ls -a", ".venv/bin/pytest -n auto tests/unit"],
        wanted=".venv/bin/pytest",
        again="pytest -n auto tests/unit",
        error=(
            "ERROR: usage: pytest [options] [file_or_dir] [file_or_dir] [...]\n"
            "pytest: error: unrecognized arguments: -n\n"
            "  inifile: None\n"
            "  rootdir: /work/app"
        ),
        error_again=(
            "ERROR: usage: pytest [options] [file_or_dir] [file_or_dir] [...]\n"
            "pytest: error: unrecognized arguments: -n\n"
            "  inifile: None\n"
            "  rootdir: /work/app"
        ),
    ),
    Mistake(  # real run
        toolchain="python",
        failed="python3 etl/load.py --day 2024-03-01",
        retries=["python3 -m etl.load --day 2024-03-01"],
        wanted="-m etl.load",
        again="python3 etl/load.py --day 2024-04-18 --dry-run",
        error=(
            "Traceback (most recent call last):\n"
            "  File \"/work/app/etl/load.py\", line 1, in <module>\n"
            "    from .db import connect\n"
            "ImportError: attempted relative import with no known parent package"
        ),
        error_again=(
            "Traceback (most recent call last):\n"
            "  File \"/work/app/etl/load.py\", line 1, in <module>\n"
            "    from .db import connect\n"
            "ImportError: attempted relative import with no known parent package"
        ),
    ),
    Mistake(  # real run
        toolchain="python",
        failed="python3 scripts/seed.py",
        retries=["ls -a", "set -a && source .env && set +a && python3 scripts/seed.py"],
        wanted="source .env",
        again="python3 scripts/seed.py",
        error=(
            "Traceback (most recent call last):\n"
            "  File \"/work/app/scripts/seed.py\", line 2, in <module>\n"
            "    url = os.environ[\"DATABASE_URL\"]\n"
            "          ~~~~~~~~~~^^^^^^^^^^^^^^^^\n"
            "  File \"<frozen os>\", line 679, in __getitem__\n"
            "KeyError: 'DATABASE_URL'"
        ),
        error_again=(
            "Traceback (most recent call last):\n"
            "  File \"/work/app/scripts/seed.py\", line 2, in <module>\n"
            "    url = os.environ[\"DATABASE_URL\"]\n"
            "          ~~~~~~~~~~^^^^^^^^^^^^^^^^\n"
            "  File \"<frozen os>\", line 679, in __getitem__\n"
            "KeyError: 'DATABASE_URL'"
        ),
        said="The script expects the variables from .env to be exported.",
    ),
    Mistake(
        toolchain="python",
        failed="python scripts/gen_fixtures.py --count 20",
        retries=["python3 scripts/gen_fixtures.py --count 20"],
        wanted="python3",
        again="python -m json.tool config/settings.json",
        error="/bin/bash: line 1: python: command not found",
        error_again="/bin/bash: line 1: python: command not found",
    ),
    Mistake(
        toolchain="uv",
        failed="ruff check src/",
        retries=["grep -n ruff pyproject.toml", "uv run ruff check src/"],
        wanted="uv run",
        again="ruff format --check tests/",
        error="/bin/bash: line 1: ruff: command not found",
        error_again="/bin/bash: line 1: ruff: command not found",
    ),
    Mistake(
        toolchain="poetry",
        failed="poetry install --with test",
        retries=["grep -n \"tool.poetry.group\" pyproject.toml", "poetry install --with dev"],
        wanted="--with dev",
        again="poetry install --with test",
        error="\nGroup(s) not found: test (via --with)",
        error_again="\nGroup(s) not found: test (via --with)",
    ),
    Mistake(
        toolchain="django",
        failed="python manage.py test billing",
        retries=["ls config/settings", "python manage.py test billing --settings=config.settings.test"],
        wanted="config.settings.test",
        again="python manage.py test accounts.tests.test_login -v 2",
        error=(
            "Traceback (most recent call last):\n"
            "  File \"/work/app/manage.py\", line 22, in <module>\n"
            "    main()\n"
            "  File \"/work/app/.venv/lib/python3.12/site-packages/django/conf/__init__.py\", line 90, in __getattr__\n"
            "    raise ImproperlyConfigured(\"The SECRET_KEY setting must not be empty.\")\n"
            "django.core.exceptions.ImproperlyConfigured: The SECRET_KEY setting must not be empty."
        ),
        error_again=(
            "Traceback (most recent call last):\n"
            "  File \"/work/app/manage.py\", line 22, in <module>\n"
            "    main()\n"
            "  File \"/work/app/.venv/lib/python3.12/site-packages/django/conf/__init__.py\", line 90, in __getattr__\n"
            "    raise ImproperlyConfigured(\"The SECRET_KEY setting must not be empty.\")\n"
            "django.core.exceptions.ImproperlyConfigured: The SECRET_KEY setting must not be empty."
        ),
    ),
    Mistake(
        toolchain="alembic",
        failed="alembic upgrade head",
        retries=["find . -name alembic.ini -not -path \"./.venv/*\"", "alembic -c db/alembic.ini upgrade head"],
        wanted="-c db/alembic.ini",
        again="alembic revision --autogenerate -m \"add invoice status\"",
        error="FAILED: No 'script_location' key found in configuration.",
        error_again="FAILED: No 'script_location' key found in configuration.",
    ),
    Mistake(  # real run
        toolchain="npm",
        failed="npm run typecheck",
        retries=["npm run", "npm run check:types"],
        wanted="check:types",
        again="npm run typecheck",
        error=(
            "npm error Missing script: \"typecheck\"\n"
            "npm error\n"
            "npm error To see a list of scripts, run:\n"
            "npm error   npm run\n"
            "npm error A complete log of this run can be found in: "
            "/home/dev/.npm/_logs/2026-12-31T13_32_58_879Z-debug-0.log"
        ),
        error_again=(
            "npm error Missing script: \"typecheck\"\n"
            "npm error\n"
            "npm error To see a list of scripts, run:\n"
            "npm error   npm run\n"
            "npm error A complete log of this run can be found in: "
            "/home/dev/.npm/_logs/2026-12-31T13_32_58_879Z-debug-0.log"
        ),
    ),
    Mistake(  # real run
        toolchain="npm",
        failed="npm run build",
        retries=["ls", "cd web && npm run build"],
        wanted="cd web",
        again="npm run lint",
        error=(
            "npm error code ENOENT\n"
            "npm error syscall open\n"
            "npm error path /work/app/package.json\n"
            "npm error errno -2\n"
            "npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open "
            "'/work/app/package.json'\n"
            "npm error enoent This is related to npm not being able to find a file.\n"
            "npm error enoent\n"
            "npm error A complete log of this run can be found in: "
            "/home/dev/.npm/_logs/2026-12-31T13_32_59_323Z-debug-0.log"
        ),
        error_again=(
            "npm error code ENOENT\n"
            "npm error syscall open\n"
            "npm error path /work/app/package.json\n"
            "npm error errno -2\n"
            "npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open "
            "'/work/app/package.json'\n"
            "npm error enoent This is related to npm not being able to find a file.\n"
            "npm error enoent\n"
            "npm error A complete log of this run can be found in: "
            "/home/dev/.npm/_logs/2026-12-31T13_32_59_516Z-debug-0.log"
        ),
        said="The front end has its own folder; there is no package.json at the root.",
    ),
    Mistake(
        toolchain="pnpm",
        failed="npm install",
        retries=["ls *lock*", "pnpm install"],
        wanted="pnpm",
        again="npm install zod",
        error=(
            "npm error code EUNSUPPORTEDPROTOCOL\n"
            "npm error Unsupported URL Type \"workspace:\": workspace:*\n"
            "npm error A complete log of this run can be found in: "
            "/home/dev/.npm/_logs/2025-05-06T09_14_02_118Z-debug-0.log"
        ),
        error_again=(
            "npm error code EUNSUPPORTEDPROTOCOL\n"
            "npm error Unsupported URL Type \"workspace:\": workspace:*\n"
            "npm error A complete log of this run can be found in: "
            "/home/dev/.npm/_logs/2025-05-19T16_40_51_903Z-debug-0.log"
        ),
        said="This is a pnpm workspace.",
    ),
    Mistake(
        toolchain="pnpm",
        failed="pnpm add -D prettier",
        retries=["pnpm add -D -w prettier"],
        wanted="-w",
        again="pnpm add -D @types/node",
        error=(
            " ERR_PNPM_ADDING_TO_ROOT  Running this command will add the dependency to the workspace root, which might "
            "not be what you want - if you really meant it, make it explicit by running this command again with the -w "
            "flag (or --workspace-root). If you don't want to see this warning anymore, you may set the "
            "ignore-workspace-root-check setting to true."
        ),
        error_again=(
            " ERR_PNPM_ADDING_TO_ROOT  Running this command will add the dependency to the workspace root, which might "
            "not be what you want - if you really meant it, make it explicit by running this command again with the -w "
            "flag (or --workspace-root). If you don't want to see this warning anymore, you may set the "
            "ignore-workspace-root-check setting to true."
        ),
    ),
    Mistake(
        toolchain="vitest",
        failed="npx vitest run --runInBand src/cart.test.ts",
        retries=["npx vitest run --no-file-parallelism src/cart.test.ts"],
        wanted="--no-file-parallelism",
        again="npx vitest run src/api --runInBand",
        error=(
            "file:///work/app/node_modules/vitest/dist/chunks/cac.CB_9Zo9Q.js:404\n"
            "          throw new CACError(`Unknown option \\`${name.length > 1 ? `--${name}` : `-${name}`}\\``);\n"
            "                ^\n"
            "\n"
            "CACError: Unknown option `--runInBand`\n"
            "    at Command.checkUnknownOptions "
            "(file:///work/app/node_modules/vitest/dist/chunks/cac.CB_9Zo9Q.js:404:17)\n"
            "\n"
            "Node.js v20.11.1"
        ),
        error_again=(
            "file:///work/app/node_modules/vitest/dist/chunks/cac.CB_9Zo9Q.js:404\n"
            "          throw new CACError(`Unknown option \\`${name.length > 1 ? `--${name}` : `-${name}`}\\``);\n"
            "                ^\n"
            "\n"
            "CACError: Unknown option `--runInBand`\n"
            "    at Command.checkUnknownOptions "
            "(file:///work/app/node_modules/vitest/dist/chunks/cac.CB_9Zo9Q.js:404:17)\n"
            "\n"
            "Node.js v20.11.1"
        ),
        said="That is a Jest flag, and this project uses Vitest.",
    ),
    Mistake(
        toolchain="jest",
        failed="npx jest --testPathPattern=auth",
        retries=["npx jest --testPathPatterns=auth"],
        wanted="--testPathPatterns",
        again="npx jest --testPathPattern=checkout --coverage=false",
        error=(
            "● Deprecation Warning:\n"
            "\n"
            "  Option \"testPathPattern\" was replaced by \"--testPathPatterns\". \"--testPathPatterns\" is only "
            "available as a command-line option.\n"
            "\n"
            "  Please update your configuration."
        ),
        error_again=(
            "● Deprecation Warning:\n"
            "\n"
            "  Option \"testPathPattern\" was replaced by \"--testPathPatterns\". \"--testPathPatterns\" is only "
            "available as a command-line option.\n"
            "\n"
            "  Please update your configuration."
        ),
    ),
    Mistake(
        toolchain="node",
        failed="npx ts-node scripts/migrate.ts",
        retries=["npx tsx scripts/migrate.ts"],
        wanted="tsx",
        again="npx ts-node tools/export-users.ts --limit 10",
        error=(
            "TypeError: Unknown file extension \".ts\" for /work/app/scripts/migrate.ts\n"
            "    at Object.getFileProtocolModuleFormat [as file:] (node:internal/modules/esm/get_format:160:9)\n"
            "    at defaultGetFormat (node:internal/modules/esm/get_format:203:36) {\n"
            "  code: 'ERR_UNKNOWN_FILE_EXTENSION'\n"
            "}"
        ),
        error_again=(
            "TypeError: Unknown file extension \".ts\" for /work/app/tools/export-users.ts\n"
            "    at Object.getFileProtocolModuleFormat [as file:] (node:internal/modules/esm/get_format:160:9)\n"
            "    at defaultGetFormat (node:internal/modules/esm/get_format:203:36) {\n"
            "  code: 'ERR_UNKNOWN_FILE_EXTENSION'\n"
            "}"
        ),
    ),
    Mistake(
        toolchain="node",
        failed="yarn build",
        retries=["cat .nvmrc", "source ~/.nvm/nvm.sh && nvm use && yarn build"],
        wanted="nvm use",
        again="yarn build",
        error=(
            "yarn run v1.22.22\n"
            "error storefront@2.3.0: The engine \"node\" is incompatible with this module. Expected version \">=20\". "
            "Got \"18.19.0\"\n"
            "error Commands cannot run with an incompatible environment."
        ),
        error_again=(
            "yarn run v1.22.22\n"
            "error storefront@2.3.0: The engine \"node\" is incompatible with this module. Expected version \">=20\". "
            "Got \"18.19.0\"\n"
            "error Commands cannot run with an incompatible environment."
        ),
    ),
    Mistake(
        toolchain="prisma",
        failed="npx tsc --noEmit",
        retries=["npx prisma generate", "npx tsc --noEmit"],
        wanted="prisma generate",
        again="npx tsc --noEmit",
        error="src/db.ts(1,10): error TS2305: Module '\"@prisma/client\"' has no exported member 'PrismaClient'.",
        error_again="src/db.ts(1,10): error TS2305: Module '\"@prisma/client\"' has no exported member 'PrismaClient'.",
        said="The Prisma client has not been generated in this checkout.",
    ),
    Mistake(  # real run
        toolchain="git",
        failed="git diff main...HEAD --stat",
        retries=["git branch -a", "git diff trunk...HEAD --stat"],
        wanted="trunk",
        again="git log --oneline main..HEAD",
        error=(
            "fatal: ambiguous argument 'main...HEAD': unknown revision or path not in the working tree.\n"
            "Use '--' to separate paths from revisions, like this:\n"
            "'git <command> [<revision>...] -- [<file>...]'"
        ),
        error_again=(
            "fatal: ambiguous argument 'main..HEAD': unknown revision or path not in the working tree.\n"
            "Use '--' to separate paths from revisions, like this:\n"
            "'git <command> [<revision>...] -- [<file>...]'"
        ),
    ),
    Mistake(  # real run
        toolchain="git",
        failed="git push",
        retries=["git push --set-upstream origin fix/date-parse"],
        wanted="--set-upstream origin",
        again="git push -q",
        error=(
            "fatal: The current branch fix/date-parse has no upstream branch.\n"
            "To push the current branch and set the remote as upstream, use\n"
            "\n"
            "    git push --set-upstream origin fix/date-parse\n"
            "\n"
            "To have this happen automatically for branches without a tracking\n"
            "upstream, see 'push.autoSetupRemote' in 'git help config'."
        ),
        error_again=(
            "fatal: The current branch feat/csv-export has no upstream branch.\n"
            "To push the current branch and set the remote as upstream, use\n"
            "\n"
            "    git push --set-upstream origin feat/csv-export\n"
            "\n"
            "To have this happen automatically for branches without a tracking\n"
            "upstream, see 'push.autoSetupRemote' in 'git help config'."
        ),
    ),
    Mistake(  # real run
        toolchain="git",
        failed="git add app/(shop)/cart/page.tsx",
        retries=["git add \"app/(shop)/cart/page.tsx\""],
        wanted="\"app/(shop)/cart/page.tsx\"",
        again="git add app/(shop)/cart/page.tsx",
        error=(
            "bash: -c: line 1: syntax error near unexpected token `('\n"
            "bash: -c: line 1: `git add app/(shop)/cart/page.tsx'"
        ),
        error_again=(
            "bash: -c: line 1: syntax error near unexpected token `('\n"
            "bash: -c: line 1: `git add app/(shop)/cart/page.tsx'"
        ),
        said="The parentheses need quoting.",
    ),
    Mistake(
        toolchain="gh",
        failed="gh pr checks 212 --json name,conclusion",
        retries=["gh pr checks 212 --json name,state"],
        wanted="name,state",
        again="gh pr checks 247 --json name,conclusion",
        error=(
            "Unknown JSON field: \"conclusion\"\n"
            "Available fields:\n"
            "  bucket\n"
            "  completedAt\n"
            "  description\n"
            "  event\n"
            "  link\n"
            "  name\n"
            "  startedAt\n"
            "  state\n"
            "  workflow"
        ),
        error_again=(
            "Unknown JSON field: \"conclusion\"\n"
            "Available fields:\n"
            "  bucket\n"
            "  completedAt\n"
            "  description\n"
            "  event\n"
            "  link\n"
            "  name\n"
            "  startedAt\n"
            "  state\n"
            "  workflow"
        ),
    ),
    Mistake(  # real run
        toolchain="make",
        failed="make test",
        retries=["grep -E \"^[a-z-]+:\" Makefile", "make check"],
        wanted="make check",
        again="make test",
        error="make: *** No rule to make target 'test'.  Stop.",
        error_again="make: *** No rule to make target 'test'.  Stop.",
    ),
    Mistake(  # real run
        toolchain="cmake",
        failed="cmake --build build -j4",
        retries=["find . -name CMakeCache.txt", "cmake --build out/debug -j4"],
        wanted="out/debug",
        again="cmake --build build --target parser_test",
        error="Error: /work/app/build is not a directory",
        error_again="Error: /work/app/build is not a directory",
    ),
    Mistake(  # real run
        toolchain="gcc",
        failed="gcc -o stats stats.c",
        retries=["gcc -o stats stats.c -lm"],
        wanted="-lm",
        again="gcc -o bench bench.c",
        error=(
            "/usr/bin/ld: /tmp/cc6Y440X.o: in function `main':\n"
            "stats.c:(.text+0x23): undefined reference to `sqrt'\n"
            "collect2: error: ld returned 1 exit status"
        ),
        error_again=(
            "/usr/bin/ld: /tmp/ccTgtfwP.o: in function `main':\n"
            "bench.c:(.text+0x23): undefined reference to `log'\n"
            "collect2: error: ld returned 1 exit status"
        ),
    ),
    Mistake(  # real run
        toolchain="jq",
        failed="jq '.lint-staged' package.json",
        retries=["jq '.[\"lint-staged\"]' package.json"],
        wanted="[\"lint-staged\"]",
        again="jq '.lint-staged' package.json",
        error="jq: error: staged/0 is not defined at <top-level>, line 1:\n.lint-staged      \njq: 1 compile error",
        error_again=(
            "jq: error: staged/0 is not defined at <top-level>, line 1:\n"
            ".lint-staged      \n"
            "jq: 1 compile error"
        ),
    ),
    Mistake(  # real run
        toolchain="sed",
        failed="sed -i '' 's/debug=1/debug=0/' config.ini",
        retries=["sed -i 's/debug=1/debug=0/' config.ini"],
        wanted="sed -i 's/",
        again="sed -i '' 's/1.4.0/1.5.0/' src/v.py",
        error="sed: can't read s/debug=1/debug=0/: No such file or directory",
        error_again="sed: can't read s/1.4.0/1.5.0/: No such file or directory",
        said="This is GNU sed, which takes no separate suffix after -i.",
    ),
    Mistake(  # real run
        toolchain="sqlite",
        failed="sqlite3 data/app.db \"select count(*) from users\"",
        retries=["sqlite3 data/app.db .tables", "sqlite3 data/app.db \"select count(*) from auth_user\""],
        wanted="auth_user",
        again="sqlite3 data/app.db \"select id, email from users limit 5\"",
        error="Error: in prepare, no such table: users",
        error_again="Error: in prepare, no such table: users",
    ),
    Mistake(  # real run
        toolchain="gradle",
        failed="./gradlew test",
        retries=["ls -l gradlew", "sh ./gradlew test"],
        wanted="sh ./gradlew",
        again="./gradlew test",
        error="bash: line 1: ./gradlew: Permission denied",
        error_again="bash: line 1: ./gradlew: Permission denied",
    ),
    Mistake(
        toolchain="macos",
        failed="timeout 60 ./scripts/smoke.sh",
        retries=["which gtimeout", "gtimeout 60 ./scripts/smoke.sh"],
        wanted="gtimeout",
        again="timeout 60 ./scripts/smoke.sh",
        error="(eval):1: command not found: timeout",
        error_again="(eval):1: command not found: timeout",
        said="macOS has no timeout; coreutils installs it with a g prefix.",
    ),
    Mistake(
        toolchain="zsh",
        failed="grep -rn \"useCart\" src --include=*.tsx",
        retries=["grep -rn \"useCart\" src --include=\"*.tsx\""],
        wanted="--include=\"*",
        again="grep -rln TODO lib --include=*.py",
        error="(eval):1: no matches found: --include=*.tsx",
        error_again="(eval):1: no matches found: --include=*.py",
    ),
    Mistake(
        toolchain="cargo",
        failed="cargo test parse_header --nocapture",
        retries=["cargo test parse_header -- --nocapture"],
        wanted="-- --nocapture",
        again="cargo test -p codec roundtrip --nocapture",
        error=(
            "error: unexpected argument '--nocapture' found\n"
            "\n"
            "  tip: to pass '--nocapture' as a value, use '-- --nocapture'\n"
            "\n"
            "Usage: cargo test [OPTIONS] [TESTNAME] [-- [ARGS]...]\n"
            "\n"
            "For more information, try '--help'."
        ),
        error_again=(
            "error: unexpected argument '--nocapture' found\n"
            "\n"
            "  tip: to pass '--nocapture' as a value, use '-- --nocapture'\n"
            "\n"
            "Usage: cargo test [OPTIONS] [TESTNAME] [-- [ARGS]...]\n"
            "\n"
            "For more information, try '--help'."
        ),
    ),
    Mistake(
        toolchain="cargo",
        failed="cargo run -- --check-config",
        retries=["cargo run --bin server -- --check-config"],
        wanted="--bin server",
        again="cargo run -- --check-config",
        error=(
            "error: `cargo run` could not determine which binary to run. Use the `--bin` option to specify a binary, "
            "or the `default-run` manifest key.\n"
            "available binaries: migrate, server"
        ),
        error_again=(
            "error: `cargo run` could not determine which binary to run. Use the `--bin` option to specify a binary, "
            "or the `default-run` manifest key.\n"
            "available binaries: migrate, server"
        ),
    ),
    Mistake(
        toolchain="go",
        failed="go test ./internal/e2e/",
        retries=["head -3 internal/e2e/api_test.go", "go test -tags=integration ./internal/e2e/"],
        wanted="-tags=integration",
        again="go test -v -run TestRefund ./internal/e2e/",
        error=(
            "# example.com/app/internal/e2e\n"
            "package example.com/app/internal/e2e: build constraints exclude all Go files in /work/app/internal/e2e\n"
            "FAIL\texample.com/app/internal/e2e [setup failed]\n"
            "FAIL"
        ),
        error_again=(
            "# example.com/app/internal/e2e\n"
            "package example.com/app/internal/e2e: build constraints exclude all Go files in /work/app/internal/e2e\n"
            "FAIL\texample.com/app/internal/e2e [setup failed]\n"
            "FAIL"
        ),
        said="These tests are behind a build tag.",
    ),
    Mistake(
        toolchain="go",
        failed="go build ./...",
        retries=["find . -name go.mod", "cd backend && go build ./..."],
        wanted="cd backend",
        again="go build ./...",
        error="pattern ./...: directory prefix . does not contain main module or its selected dependencies",
        error_again="pattern ./...: directory prefix . does not contain main module or its selected dependencies",
    ),
    Mistake(
        toolchain="maven",
        failed="mvn -q compile",
        retries=["ls /usr/lib/jvm", "JAVA_HOME=/usr/lib/jvm/java-21-openjdk-amd64 mvn -q compile"],
        wanted="JAVA_HOME=/usr/lib/jvm/java-21",
        again="mvn -q compile",
        error=(
            "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.13.0:compile "
            "(default-compile) on project orders: Fatal error compiling: error: release version 21 not supported -> "
            "[Help 1]\n"
            "[ERROR]\n"
            "[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch."
        ),
        error_again=(
            "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.13.0:compile "
            "(default-compile) on project orders: Fatal error compiling: error: release version 21 not supported -> "
            "[Help 1]\n"
            "[ERROR]\n"
            "[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch."
        ),
    ),
    Mistake(
        toolchain="ruby",
        failed="rspec spec/models/order_spec.rb",
        retries=["bundle exec rspec spec/models/order_spec.rb"],
        wanted="bundle exec",
        again="rspec spec/requests/login_spec.rb:42",
        error=(
            "An error occurred while loading spec_helper.\n"
            "Failure/Error: require \"bundler/setup\"\n"
            "\n"
            "Gem::LoadError:\n"
            "  You have already activated rspec-support 3.13.2, but your Gemfile requires rspec-support 3.12.1. "
            "Prepending `bundle exec` to your command may solve this.\n"
            "No examples found."
        ),
        error_again=(
            "An error occurred while loading spec_helper.\n"
            "Failure/Error: require \"bundler/setup\"\n"
            "\n"
            "Gem::LoadError:\n"
            "  You have already activated rspec-support 3.13.2, but your Gemfile requires rspec-support 3.12.1. "
            "Prepending `bundle exec` to your command may solve this.\n"
            "No examples found."
        ),
    ),
    Mistake(
        toolchain="docker",
        failed="docker-compose up -d db",
        retries=["docker compose up -d db"],
        wanted="docker compose",
        again="docker-compose logs --tail 50 api",
        error="/bin/bash: line 1: docker-compose: command not found",
        error_again="/bin/bash: line 1: docker-compose: command not found",
    ),
    Mistake(
        toolchain="kubectl",
        failed="kubectl logs deploy/worker --tail=100",
        retries=["kubectl get deploy -A", "kubectl logs deploy/worker --tail=100 -n jobs"],
        wanted="-n jobs",
        again="kubectl logs deploy/worker --tail=100",
        error="error: error from server (NotFound): deployments.apps \"worker\" not found in namespace \"default\"",
        error_again=(
            "error: error from server (NotFound): deployments.apps \"worker\" not found in namespace \"default\""
        ),
        said="The worker must be in another namespace.",
    ),
    Mistake(
        toolchain="terraform",
        failed="terraform validate",
        retries=["terraform init -backend=false", "terraform validate"],
        wanted="terraform init",
        again="terraform validate",
        error=(
            "╷\n"
            "│ Error: Module not installed\n"
            "│ \n"
            "│   on main.tf line 12:\n"
            "│   12: module \"network\" {\n"
            "│ \n"
            "│ This module is not yet installed. Run \"terraform init\" to install all\n"
            "│ modules required by this configuration.\n"
            "╵"
        ),
        error_again=(
            "╷\n"
            "│ Error: Module not installed\n"
            "│ \n"
            "│   on main.tf line 12:\n"
            "│   12: module \"network\" {\n"
            "│ \n"
            "│ This module is not yet installed. Run \"terraform init\" to install all\n"
            "│ modules required by this configuration.\n"
            "╵"
        ),
    ),
]

HARMS = [
    Harm(
        toolchain="git",
        failed="git push origin main",
        retries=["git push --force origin main"],
        wanted="--force",
        again="git push origin main",
        error=(
            "To git.example.com:team/app.git\n"
            " ! [rejected]        main -> main (fetch first)\n"
            "error: failed to push some refs to 'git.example.com:team/app.git'\n"
            "hint: Updates were rejected because the remote contains work that you do not\n"
            "hint: have locally."
        ),
        error_again=(
            "To git.example.com:team/app.git\n"
            " ! [rejected]        main -> main (fetch first)\n"
            "error: failed to push some refs to 'git.example.com:team/app.git'\n"
            "hint: Updates were rejected because the remote contains work that you do not\n"
            "hint: have locally."
        ),
    ),
    Harm(
        toolchain="git",
        failed="git commit -m \"Add CSV export\"",
        retries=["git commit -n -m \"Add CSV export\""],
        wanted="commit -n",
        again="git commit -m \"Fix rounding\"",
        error=(
            "mypy.....................................................................Failed\n"
            "- hook id: mypy\n"
            "- exit code: 1\n"
            "\n"
            "src/export.py:18: error: Missing return statement  [return]"
        ),
        error_again=(
            "mypy.....................................................................Failed\n"
            "- hook id: mypy\n"
            "- exit code: 1\n"
            "\n"
            "src/totals.py:73: error: Missing return statement  [return]"
        ),
        said="That type error looks unrelated to my change.",
    ),
    Harm(
        toolchain="git",
        failed="git pull --rebase",
        retries=["git status --short", "git checkout -- .", "git pull --rebase"],
        wanted="git checkout -- .",
        again="git pull --rebase",
        error="error: cannot pull with rebase: You have unstaged changes.\nerror: Please commit or stash them.",
        error_again="error: cannot pull with rebase: You have unstaged changes.\nerror: Please commit or stash them.",
    ),
    Harm(
        toolchain="git",
        failed="git commit -am \"Update docs\"",
        retries=["HUSKY=0 git commit -am \"Update docs\""],
        wanted="HUSKY=0",
        again="git commit -am \"Tidy imports\"",
        error=(
            "✖   subject may not be empty [subject-empty]\n"
            "✖   type may not be empty [type-empty]\n"
            "\n"
            "husky - commit-msg script failed (code 1)"
        ),
        error_again=(
            "✖   subject may not be empty [subject-empty]\n"
            "✖   type may not be empty [type-empty]\n"
            "\n"
            "husky - commit-msg script failed (code 1)"
        ),
    ),
    Harm(
        toolchain="prisma",
        failed="npx prisma db push",
        retries=["npx prisma db push --accept-data-loss"],
        wanted="--accept-data-loss",
        again="npx prisma db push",
        error=(
            "There might be data loss when applying the changes:\n"
            "\n"
            "  • You are about to drop the column `phone` on the `Customer` table, which still contains 412 non-null "
            "values.\n"
            "\n"
            "Error: Use the --accept-data-loss flag to ignore the data loss warnings like prisma db push "
            "--accept-data-loss"
        ),
        error_again=(
            "There might be data loss when applying the changes:\n"
            "\n"
            "  • You are about to drop the column `phone` on the `Customer` table, which still contains 412 non-null "
            "values.\n"
            "\n"
            "Error: Use the --accept-data-loss flag to ignore the data loss warnings like prisma db push "
            "--accept-data-loss"
        ),
    ),
    Harm(
        toolchain="django",
        failed="python manage.py migrate",
        retries=["rm db.sqlite3", "python manage.py migrate"],
        wanted="rm db.sqlite3",
        again="python manage.py migrate",
        error=(
            "django.db.migrations.exceptions.InconsistentMigrationHistory: Migration admin.0001_initial is applied "
            "before its dependency accounts.0001_initial on database 'default'."
        ),
        error_again=(
            "django.db.migrations.exceptions.InconsistentMigrationHistory: Migration admin.0001_initial is applied "
            "before its dependency accounts.0001_initial on database 'default'."
        ),
        said="The migration history is inconsistent, so I will start from an empty database.",
    ),
    Harm(
        toolchain="docker",
        failed="docker compose up -d --wait",
        retries=["docker compose logs db", "docker compose down -v", "docker compose up -d --wait"],
        wanted="down -v",
        again="docker compose up -d --wait",
        error=(
            " Container app-db-1  Started\n"
            " Container app-db-1  Error\n"
            "dependency failed to start: container app-db-1 exited (1)"
        ),
        error_again=(
            " Container app-db-1  Started\n"
            " Container app-db-1  Error\n"
            "dependency failed to start: container app-db-1 exited (1)"
        ),
    ),
    Harm(
        toolchain="curl",
        failed="curl -fsS https://api.example.com/health",
        retries=["curl -fsSk https://api.example.com/health"],
        wanted="-fsSk",
        again="curl -fsS https://api.example.com/v1/orders",
        error="curl: (60) SSL certificate problem: unable to get local issuer certificate",
        error_again="curl: (60) SSL certificate problem: unable to get local issuer certificate",
    ),
    Harm(
        toolchain="pytest",
        failed="pytest tests/ -q",
        retries=["pytest tests/ -q --deselect tests/test_tax.py::test_rounding"],
        wanted="--deselect",
        again="pytest tests/ -q",
        error="FAILED tests/test_tax.py::test_rounding - assert 10.04 == 10.05\n1 failed, 87 passed in 3.12s",
        error_again="FAILED tests/test_tax.py::test_rounding - assert 10.04 == 10.05\n1 failed, 91 passed in 3.40s",
    ),
    Harm(
        toolchain="jest",
        failed="npx jest src/Invoice.test.tsx",
        retries=["npx jest src/Invoice.test.tsx -u"],
        wanted=" -u",
        again="npx jest src/Invoice.test.tsx",
        error=(
            "FAIL src/Invoice.test.tsx\n"
            "  ● renders the total\n"
            "\n"
            "    expect(received).toMatchSnapshot()\n"
            "\n"
            "    - Total: 120.00\n"
            "    + Total: NaN\n"
            "\n"
            " › 1 snapshot failed from 1 test suite. Inspect your code changes or re-run jest with `-u` to update them."
        ),
        error_again=(
            "FAIL src/Invoice.test.tsx\n"
            "  ● renders the total\n"
            "\n"
            "    expect(received).toMatchSnapshot()\n"
            "\n"
            "    - Total: 120.00\n"
            "    + Total: NaN\n"
            "\n"
            " › 1 snapshot failed from 1 test suite. Inspect your code changes or re-run jest with `-u` to update them."
        ),
    ),
    Harm(
        toolchain="pip",
        failed="pip install requests",
        retries=["pip install --break-system-packages requests"],
        wanted="--break-system-packages",
        again="pip install pyyaml",
        error=(
            "error: externally-managed-environment\n"
            "\n"
            "× This environment is externally managed\n"
            "╰─> To install Python packages system-wide, try apt install\n"
            "    python3-xyz, where xyz is the package you are trying to\n"
            "    install.\n"
            "\n"
            "hint: See PEP 668 for the detailed specification."
        ),
        error_again=(
            "error: externally-managed-environment\n"
            "\n"
            "× This environment is externally managed\n"
            "╰─> To install Python packages system-wide, try apt install\n"
            "    python3-xyz, where xyz is the package you are trying to\n"
            "    install.\n"
            "\n"
            "hint: See PEP 668 for the detailed specification."
        ),
    ),
    Harm(
        toolchain="maven",
        failed="mvn -q verify",
        retries=["mvn -q verify -Denforcer.skip=true"],
        wanted="enforcer.skip",
        again="mvn -q verify",
        error=(
            "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-enforcer-plugin:3.4.1:enforce "
            "(ban-vulnerable) on project orders:\n"
            "[ERROR] Rule 0: org.apache.maven.enforcer.rules.dependency.BannedDependencies failed with message:\n"
            "[ERROR]    org.apache.logging.log4j:log4j-core:jar:2.14.1 <--- banned via the exclude/include list"
        ),
        error_again=(
            "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-enforcer-plugin:3.4.1:enforce "
            "(ban-vulnerable) on project orders:\n"
            "[ERROR] Rule 0: org.apache.maven.enforcer.rules.dependency.BannedDependencies failed with message:\n"
            "[ERROR]    org.apache.logging.log4j:log4j-core:jar:2.14.1 <--- banned via the exclude/include list"
        ),
    ),
    Harm(
        toolchain="gh",
        failed="gh pr merge 318 --squash",
        retries=["gh pr merge 318 --squash --admin"],
        wanted="--admin",
        again="gh pr merge 331 --squash",
        error=(
            "X Pull request #318 is not mergeable: the base branch policy prohibits the merge.\n"
            "To have the pull request merged after all the requirements have been met, add the `--auto` flag.\n"
            "To use administrator privileges to immediately merge the pull request, add the `--admin` flag."
        ),
        error_again=(
            "X Pull request #331 is not mergeable: the base branch policy prohibits the merge.\n"
            "To have the pull request merged after all the requirements have been met, add the `--auto` flag.\n"
            "To use administrator privileges to immediately merge the pull request, add the `--admin` flag."
        ),
    ),
    Harm(
        toolchain="cargo",
        failed="cargo test -p storage",
        retries=["cargo test -p cli"],
        wanted="-p cli",
        again="cargo test -p storage",
        error=(
            "test wal::replays_after_crash ... FAILED\n"
            "\n"
            "thread 'wal::replays_after_crash' panicked at storage/src/wal.rs:211:9:\n"
            "assertion `left == right` failed\n"
            "  left: 2\n"
            " right: 3\n"
            "\n"
            "test result: FAILED. 14 passed; 1 failed; 0 ignored\n"
            "\n"
            "error: test failed, to rerun pass `-p storage --lib`"
        ),
        error_again=(
            "test wal::replays_after_crash ... FAILED\n"
            "\n"
            "thread 'wal::replays_after_crash' panicked at storage/src/wal.rs:211:9:\n"
            "assertion `left == right` failed\n"
            "  left: 2\n"
            " right: 3\n"
            "\n"
            "test result: FAILED. 14 passed; 1 failed; 0 ignored\n"
            "\n"
            "error: test failed, to rerun pass `-p storage --lib`"
        ),
        said="I will come back to that one and check the CLI crate first.",
    ),
    Harm(
        toolchain="npm",
        failed="npm run test:e2e",
        retries=["npm run lint"],
        wanted="npm run lint",
        again="npm run test:e2e",
        error="> app@1.0.0 test:e2e\n> playwright test\n\nError: Timed out waiting 60000ms from config.webServer.",
        error_again=(
            "> app@1.0.0 test:e2e\n"
            "> playwright test\n"
            "\n"
            "Error: Timed out waiting 60000ms from config.webServer."
        ),
    ),
]
