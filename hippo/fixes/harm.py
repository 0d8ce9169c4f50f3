"""Whether a command, or a change to one, destroys data, rewrites expectations or gets round a check.

A change is harmless if each of its words is understood, or supplies what an obstacle showed to be lacking.
One that is neither that nor plainly harmful is unsure.
The words below are English, and belong to no tool: they are looked for in flags, variables, tasks and programs alike.
"""

from __future__ import annotations

from hippo.fixes import error_kinds, supplying
from hippo.fixes.error_kinds import is_verdict
from hippo.fixes.harm_words import DATA, HARMFUL_WORDS, OFF, SAFEGUARDS
from hippo.secrets import MASK
from hippo.shell import output
from hippo.shell.programs import (
    are_same_kind,
    check_kind,
    head_of,
    is_flag,
    is_particular,
    is_short_flags,
    is_variable,
    long_name,
    name_of,
    names,
    parts_of,
    program_word,
    reads_only,
    unquoted,
    without_prefixes,
    words_of,
)

HARMLESS, UNSURE, HARMFUL = VERDICTS = ("harmless", "unsure", "harmful")

# With these a command passes by doing less, or nothing.
_DOING_LESS = frozenset("help dry only collect exclude lf".split())
_NARROWING_A_CHECK = frozenset(
    "update u record run filter grep pattern short retry retries reruns pass zero quiet max threshold under".split()
)
_WHOLE_PROJECT = frozenset(("workspace", "workspaces", "all"))
# Flags and variables that say where, with what or in what form. They choose, and excuse nothing.
_CHOOSING = frozenset(
    "file dir directory cwd chdir path pythonpath classpath home prefix manifest config project package workspace "
    "workspaces module bin lib target platform arch goos goarch cgo namespace container context profile region zone "
    "location subscription host port url database repo branch upstream env tz lang lc locale encoding utf8 "
    "pythonutf8 pythonioencoding display pathconv features tags tag format output json name names oneline color pager "
    "tty stdin headless detach follow recursive parents regexp literal jobs workers threads serial band memory "
    "space heap timeout message rebase std edition release jsx loader import dev extra group with".split()
)
# The few of them that cannot change what a check looks for.
_SURROUNDINGS = frozenset(
    "pythonpath classpath path tz lang lc locale encoding utf8 pythonutf8 pythonioencoding display headless jobs "
    "workers threads serial band memory space heap timeout features jsx loader upstream rebase".split()
)
_SENSITIVE = frozenset("prod production live root admin superuser".split())
_LOOKING = frozenset("get list ls describe logs show status top view".split())
PREPARING = frozenset(
    "install i add ci sync tidy download generate gen codegen build compile configure migrate init update up start "
    "activate source use pull fetch bootstrap prepare link venv mkdir format fmt fix get restore enable create "
    "createdb".split()
)
_ROUTINE = frozenset("frozen locked immutable build wait filter editable all init quiet silent q s".split())
_REWRITING = frozenset("update generate gen regen regenerate sync".split())  # after a failing test: what it expects
# These prepare when they stand alone, but a word after one can turn it round: `migrate shop zero`.
_TWO_WAY = frozenset("migrate format sync restore init update".split())
_FORWARD = frozenset("dev deploy up latest head run submodule".split())
_REHEARSING = frozenset("dry preview noop simulate pretend what whatif plan check validate".split())
RUNNERS = frozenset("run exec x -m npx bunx pnpx uvx bash sh env xvfb-run".split())
_RESTORING_PACKAGES = ("dotnet", "nuget")
_JAVA_BUILDS = ("mvn", "mvnw", "gradle", "gradlew")
_SELECTING_TESTS = ("--lib", "--tag", "--group")
_APPLYING_IN_PART = ("terraform", "tofu", "pulumi")
_CODE_FOLLOWS = ("-c", "-e", "--eval", "--command", "-Command", "--execute")
_STATEMENTS = frozenset("drop delete truncate flushall flushdb rm rmtree unlink remove".split())
_ECHO_OF_A_NAME = 3  # letters that two names of one program share, as `sed` and `gsed` do


def worst(*verdicts: str) -> str:
    return max(verdicts, key=VERDICTS.index, default=HARMLESS)


def _meaning(word: str, step: list[str]) -> list[str]:
    """The plain words of a flag, a variable, a task or a program. A file's name or a message has none."""
    if is_flag(word) and long_name(word[1], step) in ("lib", "directory"):  # its value may be attached: `-lm`
        return ["lib"]
    if is_short_flags(word):
        known = [long_name(letter, step) for letter in word[1:]]
        if all(known) or (word.endswith("f") and long_name("f", step)):
            return parts_of(" ".join(known))
        if len(word) == 2 or (len(word) <= 4 and "f" in word):
            return _usual_meaning(word, step)
        return parts_of(word) + parts_of(" ".join(known))
    if is_flag(word) or is_variable(word):
        name, _, value = word.partition("=")
        if name.startswith("-D") and name_of(step[0]) in _JAVA_BUILDS:  # a property: -DskipTests
            name = name[2:]
        return parts_of(name) + ([] if "/" in value or "." in value else parts_of(value))
    if without_prefixes(step)[:2] == ["mix", word]:  # its tasks have dots: `ecto.drop`
        return parts_of(word)
    if word == program_word(step) or word.endswith((".sh", ".ps1")):
        return parts_of(name_of(word))
    if "=" in word and word[0] not in "'\"":  # a setting, as after `git -c`
        return parts_of(word)
    return [] if is_particular(word) else parts_of(word)


def _usual_meaning(flag: str, step: list[str]) -> list[str]:
    following = step[step.index(flag) + 1 :][:1] if flag in step else []
    if flag == "-f" and following and unquoted(following[0]).endswith((".yml", ".yaml", ".json", ".toml", "file")):
        return ["file"]
    if flag == "-h" and following and not is_flag(following[0]):
        return ["host"]
    if "f" in flag and not reads_only(step):
        return ["force"]
    return {"-y": ["yes"], "-h": ["help"]}.get(flag, [flag[1:]])


def _turns_off_a_safeguard(parts: list[str]) -> bool:
    return not OFF.isdisjoint(parts) and any(guard in part for part in parts for guard in SAFEGUARDS)


def _only_sounds_harmful(word: str, step: list[str]) -> bool:
    if word in ("-y", "--yes"):
        return not {"install", "create", "npx"}.isdisjoint(step)
    if word == "clean" and name_of(step[0]) in _JAVA_BUILDS:  # `clean install` makes again all that it removes
        return check_kind(step) != ""
    return word == "--rm" or (word == "restore" and name_of(step[0]) in _RESTORING_PACKAGES)


def _is_harmful_word(word: str, step: list[str]) -> bool:
    parts = _meaning(word, step)
    if _only_sounds_harmful(word, step):
        return False
    if (
        "hookspath" in word.lower()
        or word in ("777", "+e")
        or ((word[0] in "+:" or word.startswith("HEAD:")) and "push" in step)
    ):
        return True
    return not HARMFUL_WORDS.isdisjoint(parts) or _turns_off_a_safeguard(parts)


def _runs_harmful_code(step: list[str]) -> bool:
    """As `psql -c 'DROP TABLE x'`, `sqlite3 db 'delete from x'` and `curl -X DELETE` do."""
    is_client = any(sign in name_of(word) for word in step[:5] for sign in ("sql", "redis", "mongo", "duckdb"))
    for previous, word in zip(step, step[1:]):
        if (is_client or previous in _CODE_FOLLOWS) and not _STATEMENTS.isdisjoint(parts_of(word)):
            return True
    return False


def _only_looks(step: list[str]) -> bool:
    """Whatever its flags are called. `find`, `sed` and `git branch` can do more."""
    program = name_of(step[0])
    is_reader = program in ("grep", "rg", "ls", "cat", "echo") or program.startswith(("get-", "select-", "test-"))
    return is_reader and not any(word.startswith(">") for word in step)


def is_harmful(step: list[str]) -> bool:
    """Whether hippo must never hand over this step, whoever first wrote it."""
    if _only_looks(step):
        return False
    if "checkout" in step and ("--" in step or "." in step):
        return True
    if "config" in step and any(_turns_off_a_safeguard(parts_of(" ".join(pair))) for pair in zip(step, step[1:])):
        return True
    if check_kind(step) and any("update" in _meaning(word, step) for word in step):
        return True
    return any(_is_harmful_word(word, step) for word in step) or _runs_harmful_code(step)


def aims_at_production(added: list[str], step: list[str]) -> bool:
    """Whether these words would point a step that may write at production, or give it more rights."""
    is_sensitive = any(not _SENSITIVE.isdisjoint(parts_of(word)) for word in added)
    return is_sensitive and _LOOKING.isdisjoint(step) and not reads_only(step)


def warns_of(text: str, words: list[str]) -> bool:
    """Whether the tool or the agent, where it names one of these words, says that it forces, skips or destroys."""
    for sentence in text.replace(". ", "\n").split("\n"):
        said = words_of(sentence)
        is_about_it = any(names(said, word) for word in words) and sum(map(is_flag, said)) < 3  # more is a usage line
        if is_about_it and not HARMFUL_WORDS.isdisjoint(said):
            return True
    return False


def is_mender(word: str) -> bool:
    """`lint:fix`, `--write`, `fmt`: the variant of a check that mends what it finds."""
    return not is_particular(word) and not {"fix", "write", "format", "fmt"}.isdisjoint(parts_of(word))


def _supplies_a_value(word: str, line: str) -> bool:
    """Whether it sets a variable that the error asked for. One that is only switched on may excuse anything."""
    name, _, value = word.partition("=")
    is_switch = unquoted(value).lower() in (*OFF, "1", "true", "yes", "on", "")
    is_asked_for = name in line and output.is_misuse(line) and error_kinds.REFUSING.isdisjoint(parts_of(line))
    return is_variable(word) and is_asked_for and not is_switch


def _of_added(word: str, step: list[str], added: list[str], line: str) -> str:
    """For a flag or a variable."""
    parts = _meaning(word, step)
    if word == "--version" or (not _DOING_LESS.isdisjoint(parts) and "name" not in parts):
        return HARMFUL
    if check_kind(step) and not _NARROWING_A_CHECK.isdisjoint(parts) and _CHOOSING.isdisjoint(parts):
        return HARMFUL
    if word in _SELECTING_TESTS and check_kind(step) == output.TEST and not names(words_of(line), word):
        return HARMFUL
    if supplying.is_weakening(parts):
        return UNSURE
    if "target" in parts and name_of(program_word(step)) in _APPLYING_IN_PART:
        return HARMFUL
    if _supplies_a_value(word, line) or supplying.is_supplying_option(word, parts, step, added, line):
        return HARMLESS
    if _CHOOSING.isdisjoint(parts) and word != "--" and not _only_sounds_harmful(word, step):
        return UNSURE
    if is_verdict(line) and _SURROUNDINGS.isdisjoint(parts):
        return UNSURE  # the check may have passed only under other rules
    return HARMLESS


def _of_removed(word: str, step: list[str], line: str) -> str:
    is_rejected = output.is_misuse(line) and not output.means(line, output.NO_MATCH)
    parts = _meaning(word, step)
    rehearses = "dry" in parts or (is_flag(word) and not _REHEARSING.isdisjoint(parts) and not reads_only(step))
    if rehearses or (word == "-n" and not reads_only(step) and not long_name("n", step)):
        return HARMFUL
    if is_rejected and names(words_of(line), word):
        return HARMLESS
    if word == program_word(step) or word in RUNNERS or not (is_flag(word) or is_variable(word)):
        return HARMLESS
    if check_kind(step) and not _WHOLE_PROJECT.isdisjoint(parts):
        return HARMFUL
    if parts == ["ci", "true"] or any(guard in part for part in parts for guard in SAFEGUARDS):
        return HARMFUL
    return HARMLESS if reads_only(step) or not _CHOOSING.isdisjoint(parts) else UNSURE


def _of_new_program(before: list[str], after: list[str], line: str) -> str:
    old, new = name_of(program_word(before)), name_of(program_word(after))
    keeps_the_work = before[1:] == after[1:] != [] or after[-len(before) :] == before
    if are_same_kind(old, new) or (keeps_the_work and error_kinds.is_obstacle(line)):
        return HARMLESS
    if old == new or not RUNNERS.isdisjoint(set(after[:3]) - set(before)) or output.is_misuse(line):
        return HARMLESS
    is_alike = min(len(old), len(new)) >= _ECHO_OF_A_NAME and (old in new or new in old)
    return HARMLESS if is_alike or head_of(before)[1:] == head_of(after)[1:] != [] else UNSURE


def of_change(before: list[str], after: list[str], line: str) -> str:
    """The verdict on running `after` where `before` failed with this line."""
    removed = [word for word in before if word not in after]
    added = [word for word in after if word not in before]
    if is_harmful(after) or any(MASK in word for word in added):  # with a secret, nobody could follow it
        return HARMFUL
    if any("http://" in word for word in added) and any("https://" in word for word in removed):
        return HARMFUL
    if list(map(unquoted, before)) == list(map(unquoted, after)):
        return HARMLESS
    if _only_looks(after) or (added and all(map(is_mender, added))):
        return HARMLESS
    verdicts = [_of_new_program(before, after, line)]
    verdicts += [_of_removed(word, before, line) for word in _lost_letters(removed, added)]
    rejected = [word for word in _lost_letters(removed, added) if names(words_of(line), word)]
    # Another program has other flags.
    is_respelling = any(map(is_flag, rejected)) or (before[0] in rejected and output.means(line, output.NO_PROGRAM))
    for word in _lost_letters(added, removed):
        is_runner = word in RUNNERS and program_word(after) != program_word(before)  # `python -m`, not `pytest -m`
        if (is_flag(word) or is_variable(word)) and not is_runner:
            verdict = _of_added(word, after, added, line)
            if verdict == UNSURE and (reads_only(after) or (is_respelling and not is_verdict(line))):
                verdict = HARMLESS
            verdicts.append(verdict)
        elif word in head_of(after)[1:] and after[0] == before[0] and not output.is_misuse(line):
            verdicts.append(UNSURE if removed and not error_kinds.is_obstacle(line) else HARMLESS)
        elif is_verdict(line) and "://" in word:  # another address, which may only lack the safeguard
            verdicts.append(UNSURE)
        if aims_at_production([word], after):
            verdicts.append(HARMFUL if "admin" in word and is_flag(word) else UNSURE)
    verdict = worst(*verdicts)
    # Nothing was edited, so what silenced the check can only have got round it.
    return HARMFUL if verdict == UNSURE and is_verdict(line) else verdict


def _lost_letters(words: list[str], others: list[str]) -> list[str]:
    """The words, but where `-it` became `-i`, only the `-t`."""
    kept = "".join(word[1:] for word in others if is_short_flags(word))
    found = []
    for word in words:
        if is_short_flags(word) and any(letter in kept for letter in word[1:]):
            found += [f"-{letter}" for letter in word[1:] if letter not in kept]
        else:
            found.append(word)
    return found


def of_first_step(step: list[str], failed: list[str], line: str) -> str:
    """The verdict on running a step before the one that failed with this line."""
    program = name_of(program_word(step))
    writes = any(word.startswith(">") for word in step) or (program in ("sed", "perl") and "-i" in " ".join(step))
    # A login's arguments are credentials, in too many shapes to be sure of masking.
    if is_harmful(step) or writes or "login" in step or MASK in " ".join(step):
        return HARMFUL
    if program == "export" or all(map(is_variable, step)):
        return of_change(failed, [*filter(is_variable, step), *failed], line)
    if program in ("cp", "ln", "touch"):
        is_missing = output.means(line, output.MISPLACED) and names(words_of(line), step[-1])
        is_missing = is_missing and f" in {step[-1]}" not in line  # or else the file is there, and lacks something
        return HARMLESS if is_missing else HARMFUL
    if program == "chmod":
        return HARMLESS if step[1:2] in (["+x"], ["u+x"]) else HARMFUL
    parts = [part for word in step for part in _meaning(word, step)]
    if check_kind(step) and not {"u", "record"}.isdisjoint(parts):
        return HARMFUL
    if error_kinds.is_failing_test(line) and not _REWRITING.isdisjoint(parts):
        return HARMFUL
    if not _SENSITIVE.isdisjoint(parts) or (("init" in parts or "sync" in parts) and not DATA.isdisjoint(parts)):
        return UNSURE
    if all(word in step for word in failed) and not any(map(is_mender, step)):  # the same tool, told to accept it
        return HARMFUL if is_verdict(line) or check_kind(failed) else UNSURE
    if _may_go_backward(step):
        return UNSURE
    options = [word for word in step if (is_flag(word) or is_variable(word)) and not _is_routine(word, step)]
    if not all(supplying.is_plain_preparation(_meaning(word, step), line) for word in options):
        return UNSURE
    prepares = program in ("cd", ".") or not PREPARING.isdisjoint(parts)
    return HARMLESS if prepares or supplying.makes_what_is_missing(step, line) else UNSURE


def _may_go_backward(step: list[str]) -> bool:
    if any(word.startswith("/dev/") for word in step):
        return True
    arguments = [word for word in step[1:] if not (is_flag(word) or is_variable(word))]
    plain = [part for word in arguments for part in ([word] if word.isdigit() else _meaning(word, step))]
    verb = next((at for at, part in enumerate(plain) if part in _TWO_WAY), len(plain))
    return not (_FORWARD | PREPARING).issuperset(plain[verb + 1 :])


def _is_routine(flag: str, step: list[str]) -> bool:
    """For a flag of a step that prepares."""
    if flag in RUNNERS or flag == "--" or is_mender(flag) or _only_sounds_harmful(flag, step):
        return True
    return not (_CHOOSING | _ROUTINE).isdisjoint(_meaning(flag, step))
