"""The words of one step, and what they show it to do: read, search, prepare the shell, run tests or build."""

from __future__ import annotations

from hippo.shell.output import BUILD, TEST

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
_EDGES = "\"'`‘’“”*,;:!?()[]{}<>"
_SHORT_FLAGS = {
    # A program, or a program and its subcommand: what its one-letter flags stand for.
    "git commit": {"n": "no-verify", "m": "message", "a": "all", "F": "file"},
    "git push": {"u": "set-upstream", "n": "dry-run", "d": "delete"},
    "git branch": {"d": "delete", "D": "delete", "M": "force", "a": "all"},
    "git checkout": {"b": "branch", "B": "force"},
    "git switch": {"c": "branch", "C": "force"},
    "git add": {"n": "dry-run", "A": "all"},
    "git": {"C": "directory", "c": "config"},
    "kubectl logs": {"f": "follow", "p": "previous"},
    "kubectl": {"n": "namespace", "f": "file", "c": "container", "A": "all", "k": "directory", "t": "tty"},
    "helm": {"n": "namespace", "f": "file"},
    "docker logs": {"f": "follow"},
    "docker exec": {"t": "tty", "T": "tty", "i": "stdin", "w": "directory", "u": "user", "e": "env"},
    "docker run": {"t": "tty", "T": "tty", "i": "stdin", "w": "directory", "p": "port", "d": "detach", "e": "env"},
    "docker": {"V": "recreate", "f": "file", "p": "project", "d": "detach", "t": "tag"},
    "make": {"n": "dry-run", "k": "ignore-errors", "i": "ignore-errors", "C": "directory", "f": "file", "j": "jobs"},
    "pytest": {"k": "only", "m": "only", "n": "workers", "x": "fail-fast"},
    "jest": {"t": "only", "i": "serial"},
    "vitest": {"t": "only"},
    "go": {"p": "jobs", "C": "directory", "o": "output"},
    "cargo": {"p": "package", "F": "features", "j": "jobs"},
    "mvn": {"f": "file", "P": "profile"},
    "gradle": {"x": "exclude"},
    "gradlew": {"x": "exclude"},
    "curl": {"k": "insecure", "L": "location", "f": "fail", "g": "literal", "s": "silent", "S": "show"},
    "grep": {"E": "regexp", "P": "regexp", "F": "literal", "r": "recursive", "e": "regexp", "f": "file"},
    "sed": {"E": "regexp", "r": "regexp", "e": "regexp"},
    "cp": {"r": "recursive", "R": "recursive"},
    "mkdir": {"p": "parents"},
    "tar": {"f": "file", "C": "directory", "z": "format", "j": "format", "J": "format"},
    "unzip": {"o": "overwrite"},
    "psql": {"h": "host", "p": "port", "d": "database", "f": "file", "U": "user"},
    "gcc": {"l": "lib", "L": "directory", "I": "directory"},
    "pip": {"r": "file", "e": "editable"},
    "npm": {"w": "workspace", "D": "dev"},
    "pnpm": {"w": "workspace", "D": "dev", "F": "package", "C": "directory", "r": "recursive"},
    "gh": {"R": "repo"},
}  # fmt: skip
_SAME_PROGRAM = {
    "docker-compose": "docker", "podman": "docker", "oc": "kubectl", "gmake": "make", "mvnw": "mvn", "pip3": "pip",
    "cc": "gcc", "g++": "gcc", "clang": "gcc", "clang++": "gcc", "yarn": "npm", "bun": "npm",
}  # fmt: skip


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


def are_same_kind(program: str, other: str) -> bool:
    """Two interpreters, or two names for one tool."""
    return {program, other} <= _INTERPRETERS or _SAME_PROGRAM.get(program, program) == _SAME_PROGRAM.get(other, other)


def script_of(words: list[str]) -> str:
    """The file that the step runs, by itself or through an interpreter; empty if it runs none."""
    program, *rest = without_prefixes(words) or [""]
    if name_of(program) in _INTERPRETERS:
        rest = [word for previous, word in zip(["", *rest], rest) if previous != "-m"]
        return next((word for word in rest if "." in word and word[0] not in "-'\""), "")
    return program if "/" in program and "." in name_of(program) else ""


def runs_a_task(words: list[str]) -> bool:
    """Whether the step runs a task or a script of the project."""
    return bool(script_of(words)) or name_of(words[0]) in _TASK_RUNNERS or words[1:2] == ["run"]


def is_variable(word: str) -> bool:
    """`NAME=value`, or PowerShell's `$env:NAME=value`."""
    return "=" in word and word.removeprefix("$env:").partition("=")[0].isidentifier()


def is_flag(word: str) -> bool:
    return word.startswith("-") and len(word) > 1


def is_short_flags(word: str) -> bool:
    """`-n`, or several in one: `-rn`."""
    return 1 < len(word) <= 5 and word[0] == "-" and word[1:].isalpha()


def is_particular(word: str) -> bool:
    """A path, a number or a quoted argument: something of this one occasion."""
    letters = word.replace("-", "").replace(":", "").replace("_", "").rstrip("0123456789.")
    return not (word.startswith("-") or letters.isalpha() or is_variable(word) or word in ("''", '""'))


def unquoted(word: str) -> str:
    return word.replace('"', "").replace("'", "").replace("\\", "")


def program_word(words: list[str]) -> str:
    return next((word for word in words if "=" not in word), words[0])


def program_of(words: list[str]) -> str:
    return program_word(words).rpartition("/")[2][:60]


def head_of(words: list[str]) -> list[str]:
    """The program and up to two subcommands: `gh pr diff`."""
    head = [program_word(words)]
    for word in words[words.index(head[0]) + 1 :][:2]:
        if is_flag(word) or is_particular(word) or "=" in word or word == "''":
            break
        head.append(word)
    return head


def values_of(flags: list[str], step: list[str]) -> list[str]:
    """The word after each of these flags, unless it is a flag itself."""
    return [word for flag, word in zip(step, step[1:]) if flag in flags and is_flag(flag) and not is_flag(word)]


def parts_of(word: str) -> list[str]:
    """`--updateSnapshot`, `db:reset` and `SKIP_HOOKS` as the plain words that they are made of."""
    spaced = []
    for previous, character in zip(" " + word, word):
        if character.isupper() and previous.islower():
            spaced.append(" ")
        spaced.append(character if character.isalnum() else " ")
    return "".join(spaced).lower().split()


def long_name(letter: str, words: list[str]) -> str:
    """What a one-letter flag means to this step's program; empty if that is not known."""
    names = [_SAME_PROGRAM.get(name_of(word), name_of(word)) for word in words[:8] if not is_flag(word)]
    for at, program in enumerate(names):
        for key in [*(f"{program} {later}" for later in names[at + 1 :]), program]:
            if letter in _SHORT_FLAGS.get(key, ()):
                return _SHORT_FLAGS[key][letter]
    return ""


def bare(word: str) -> str:
    """A word of an error, without the punctuation around it."""
    return word.strip(_EDGES).rstrip(".").strip(_EDGES)


def words_of(text: str) -> set[str]:
    """The words of an error or a sentence, as `names` wants them."""
    whole = text.lower().split()
    joined = [word for word in whole if "=" in word or "," in word]
    pieces = [piece for word in joined for piece in word.replace(",", "=").split("=")]
    return {bare(word) for word in whole + pieces} - {""}


def names(said: set[str], word: str) -> bool:
    """Whether a text names a word of a command. It may give a flag without its dashes or its value."""
    word = bare(unquoted(word).lower().removeprefix("$env:"))
    name = word.partition("=")[0]
    if word in said or name in said:
        return True
    if is_flag(word):
        return any(form in said and form != "a" for form in (name[1:], name.lstrip("-")))
    return "/" in word and (word.rpartition("/")[2] in said or word.removeprefix("./") in said)
