"""What a step does, by its words: it reads, searches, prepares the shell, runs tests or builds."""

from __future__ import annotations

from hippo.model.commands.status import BUILD, TEST

_SEARCHES = frozenset("grep egrep fgrep rg ag find fd which test [ pgrep diff cmp findstr".split())
READERS = _SEARCHES.union(
    "cat head tail ls echo printf pwd sed awk wc sort uniq cut tr jq tree stat file less type env sleep true date cd "
    "tee select-string get-content get-childitem write-host".split()
)
_READING_SUBCOMMANDS = frozenset("status log diff show branch view list ls-files grep rev-parse api".split())
_HOUSEKEEPING = frozenset(
    ": [[ set export unset local source . exit return wait trap read shift break continue pushd popd mkdir rm touch "
    "chmod cp mv ln kill pkill ps lsof du df xxd od nl column basename dirname set-location push-location "
    "pop-location remove-item select-object where-object foreach-object out-string out-null write-output tee-object "
    "measure-object".split()
)
_PREFIXES = frozenset("env time timeout nice nohup sudo command exec xargs".split())

_TESTERS = frozenset(
    "pytest py.test unittest tox nox jest vitest mocha ava karma rspec cucumber phpunit pest ctest nextest gotestsum "
    "prove bats".split()
)
_BUILDERS = frozenset(
    "tsc vue-tsc mypy pyright ruff flake8 pylint eslint biome golangci-lint staticcheck rubocop shellcheck gcc g++ cc "
    "c++ clang clang++ rustc javac kotlinc swiftc cmake ninja xcodebuild msbuild".split()
)
_TASK_RUNNERS = frozenset("make gmake mvn mvnw gradle gradlew just rake sbt".split())
_INTERPRETERS = frozenset("python python3 node bun deno ruby perl php sh bash tsx".split())
_TEST_VERBS = frozenset(("test", "tests"))
_BUILD_VERBS = frozenset("build lint typecheck check vet compile clippy tsc".split())
# With one of these, a tool's name or a verb is only an argument.
_OTHER_WORK = frozenset(
    "git gh curl wget install uninstall add remove update upgrade view show info list why init new create "
    "checkout logs".split()
)
_ONLY_ASKING = frozenset("--help --version --collect-only --co --list --listTests --no-run --dry-run".split())


def name_of(word: str) -> str:
    """A program's name without its folder, its quotes and `.exe`."""
    name = word.strip("\"'").replace("\\", "/").rpartition("/")[2].lower()
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat")) else name


def without_prefixes(words: list[str]) -> list[str]:
    """The words from the program on: no `NAME=value`, no `timeout 60`."""
    for at, word in enumerate(words):
        is_setting = "=" in word and word.partition("=")[0].isidentifier()
        is_option = at > 0 and (word[0] == "-" or word[0].isdigit())
        if not (is_setting or is_option or word in _PREFIXES):
            return words[at:]
    return []


def from_the_checker(words: list[str]) -> list[str]:
    """The words from a known test runner or builder on, without a launcher such as `python -m` or `npx`."""
    for at, word in enumerate(words[:4]):
        if name_of(word) in _TESTERS or name_of(word) in _BUILDERS:
            return [name_of(word), *words[at + 1 :]]
    return words


def reads_only(words: list[str]) -> bool:
    program = words[0].rpartition("/")[2].lower()
    if program in ("git", "gh"):
        return not _READING_SUBCOMMANDS.isdisjoint(words[1:4])
    return program in READERS and "-i" not in words[:3] and ">" not in words and ">>" not in words


def is_search(words: list[str]) -> bool:
    """A search exits with 1 when it finds nothing."""
    if words[:1] in (["git"], ["xargs"]):
        words = words[1:]
    return bool(words) and (words[0] in _SEARCHES or words[0] == "Select-String")


def shows_a_log(words: list[str]) -> bool:
    return words[0] in ("journalctl", "dmesg") or "logs" in words[1:3] or "--log" in words or "--log-failed" in words


def does_work(words: list[str]) -> bool:
    """Whether the step is one whose success matters, as against reading and housekeeping."""
    words = without_prefixes(words)
    if not words or (words[0][0] in "$\"'" and (len(words) == 1 or words[1] == "=")):  # PowerShell prints or assigns
        return False
    program = name_of(words[0])
    return not (program in READERS or program in _HOUSEKEEPING or reads_only(words) or shows_a_log(words))


def _parts(name: str) -> list[str]:
    return "".join(character if character.isalpha() else " " for character in name).lower().split()


def _is_test_script(path: str) -> bool:
    return "tmp" not in path and not path.endswith(".exe") and not _TEST_VERBS.isdisjoint(_parts(path)[-3:])


def _kind_of_task(task: str) -> str:
    """For a subcommand or a task, such as `test`, `lint:fix` or `:app:testDebug`."""
    if "/" in task or "." in task or task[0] in "'\"":
        return ""
    parts = _parts(task)
    if not parts:
        return ""
    if parts[0] in _BUILD_VERBS:
        return BUILD
    if parts[0] in _TEST_VERBS or (task[0] == ":" and "test" in parts[-1]) or parts[-1] in _TEST_VERBS:
        return TEST
    return BUILD if parts[-1] in _BUILD_VERBS else ""


def check_kind(words: list[str]) -> str:
    """TEST or BUILD if the step runs tests or a build, a linter or a type checker."""
    if not does_work(words) or not _ONLY_ASKING.isdisjoint(words):
        return ""
    words = without_prefixes(words)
    if name_of(words[0]) in ("gradle", "gradlew"):
        words = [word for before, word in zip(["", *words], words) if before not in ("-x", "--exclude-task")]
    plain = [word for word in words if "=" not in word and ">" not in word and word[0] != "-"][:6]
    names = [name_of(word) for word in plain]
    if not names:
        return ""
    kinds = [_kind_of_task(word) for word in plain[1:]]
    if names[0] in _TASK_RUNNERS:
        if TEST in kinds:
            return TEST
        builds_everything = len(names) == 1 or not {"all", "package", "verify", "assemble"}.isdisjoint(names)
        if names[0] in ("mvn", "mvnw") and "install" in names:
            return BUILD
        return BUILD if BUILD in kinds or builds_everything else ""
    for word, name, kind in zip(plain, names, ["", *kinds]):
        if name in _OTHER_WORK:
            return ""
        if name in _TESTERS:
            return TEST
        if name in _BUILDERS:
            return BUILD
        if kind:
            return kind
        is_script = "/" in word if word == plain[0] else names[0] in _INTERPRETERS and word == plain[1]
        if is_script and _is_test_script(word):
            return TEST
    return TEST if "--test" in words[:3] else ""
