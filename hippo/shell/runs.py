"""The programs that a command line would run, however they are wrapped. Quoted text is not run."""

from __future__ import annotations

from hippo.shell.parsing import OPERATORS, end_of_substitution, tokens

LONGEST_LINE = 100_000  # the rest of a longer one is not looked at
UNKNOWN_BRANCH = "?"  # git allows no such name
_DEEPEST = 4
_KEYWORDS = ("if", "then", "elif", "else", "do", "while", "until", "!", "{")
# program: its options that take a value
_WRAPPERS = {
    "env": ("-u", "-C"), "sudo": ("-u", "-g"), "timeout": ("-s", "-k"), "nice": ("-n",), "time": (), "nohup": (),
    "command": (), "exec": (), "stdbuf": (), "xargs": ("-I", "-n", "-P", "-L", "-d"),
}  # fmt: skip
_SHELLS = ("sh", "bash", "zsh", "dash")
# Options that commonly stand between a program and its subcommand, and may take the next word.
_VALUED = frozenset(
    "-C -c -F -f -j -n -p -R -w --git-dir --work-tree --prefix --filter --cwd --dir --directory --workspace --file "
    "--namespace --context --repo --project --profile --region".split()
)
_BUNDLERS = ("rm", "cp", "git")  # for them `-rf` is `-r -f`; for `go` or `find` it would be one option
_PRINTERS = ("cat", "echo", "printf")
_RUNNERS = (
    ("npx",), ("bunx",), ("uvx",), ("uv", "run"), ("poetry", "run"), ("pnpm", "exec"), ("bundle", "exec"),
    ("python", "-m"), ("python3", "-m"),
)  # fmt: skip


class Run:
    """One program with its arguments, without their quotes."""

    __slots__ = ("branch", "checked_out", "fed_by", "folder", "redirected_to", "text", "words")

    def __init__(self, words: list[str], text: str, place: _Place) -> None:
        self.words = words
        self.text = text  # all that it is given: its words, and what a pipe or a here-document feeds it
        self.folder = place.folder  # from where the line starts; empty if it is there
        self.branch = place.branch  # that an earlier step went to
        self.checked_out = place.checked_out  # an earlier step's `git checkout NAME`, which is a branch or a path
        self.redirected_to: list[str] = []
        self.fed_by = ""  # the program before it in a pipeline

    @property
    def program(self) -> str:
        return _program(self.words[0])

    def begins_with(self, wanted: list[str]) -> bool:
        """Options may stand between the words, and a wanted option may come anywhere after them."""
        if self.program != _program(wanted[0]):
            return False
        rest = self.words[1:]
        for at, word in enumerate(wanted[1:], 1):
            if word.startswith("-"):
                if self.program in _BUNDLERS:
                    return _has_options(_unbundled(rest), _unbundled(wanted[at:]))
                return _has_options(rest, wanted[at:])
            found = _place_of(word, rest)
            if found < 0:
                return False
            rest = rest[:found] + rest[found + 1 :]
        return True

    def runs(self, wanted: list[str]) -> bool:
        """As `begins_with`, and also through a launcher: `uv run pytest` runs `pytest`."""
        if self.begins_with(wanted):
            return True
        for runner in _RUNNERS:
            if (self.program, *self.words[1 : len(runner)]) == runner and len(self.words) > len(runner):
                return Run(self.words[len(runner) :], "", _Place()).runs(wanted)
        return False

    def written(self) -> list[str]:
        """The files into which it puts the agent's own text. What a generator prints is no edit."""
        if self.program in _PRINTERS:
            return self.redirected_to
        if self.program == "tee" and self.fed_by in ("", *_PRINTERS):
            return [word for word in self.words[1:] if not word.startswith("-")]
        return []

    def rewritten(self) -> list[str]:
        """The files that it changes in place or replaces."""
        options = [word for word in self.words[1:] if word.startswith("-")]
        others = [word for word in self.words[1:] if word and word not in options]
        if self.program in ("sed", "perl") and any(map(_means_in_place, options)):
            return others[1:]  # the first is the script
        if self.program in ("cp", "mv") and len(others) > 1 and "-t" not in options:
            return others[-1:]
        return []


class _Place:
    def __init__(self) -> None:
        self.folder = ""
        self.branch = ""
        self.checked_out = ""


def _program(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def _place_of(wanted: str, words: list[str]) -> int:
    """Where the word is, if only options come before it; otherwise -1."""
    previous = ""
    for at, word in enumerate(words):
        if word == wanted:
            return at
        if not word.startswith("-") and previous not in _VALUED:
            break
        previous = word
    return -1


def _means_in_place(option: str) -> bool:
    """`-i`, also after other letters, as in `-Ei` and `-0pi`."""
    return option.startswith("--in-place") or option[1:].lstrip("Ernp0").startswith("i")


def _unbundled(words: list[str]) -> list[str]:
    found = []
    for word in words:
        if word.startswith("-") and word[1:].isalpha():
            found += [f"-{letter}" for letter in word[1:]]
        else:
            found.append(word)
    return found


def _pushed_to(arguments: list[str]) -> str:
    """The branch that the last refspec of a `git push` names; empty if it goes to the current one."""
    after = arguments[arguments.index("push") + 1 :]
    named = [word for before, word in zip(["", *after], after) if not word.startswith("-") and before != "-o"]
    target = named[-1].rpartition(":")[2].lstrip("+").removeprefix("refs/heads/") if len(named) > 1 else ""
    return "" if target in ("HEAD", "@") or "$" in target else target


def _has_options(words: list[str], wanted: list[str]) -> bool:
    if all(word.startswith("-") for word in wanted):
        names = {*words, *(word.partition("=")[0] for word in words)}
        return names.issuperset(wanted)
    return any(words[at : at + len(wanted)] == wanted for at in range(len(words)))


def _without_quotes(word: str) -> str:
    if not ("'" in word or '"' in word or "\\" in word):
        return word
    kept = []
    quote = ""
    escaped = False
    for character, following in zip(word, word[1:] + " "):
        if escaped:
            kept.append(character)
            escaped = False
        elif character == "\\" and quote != "'" and (following in '"$`\\' or not (quote or following.isalnum())):
            escaped = True
        elif character == quote:
            quote = ""
        elif character in "'\"" and not quote:
            quote = character
        else:
            kept.append(character)
    return "".join(kept).removeprefix("\\")


def words_of(command: str) -> list[str]:
    """Of one plain command, such as a check names."""
    return [_without_quotes(word) for word in tokens(command)]


def _substitutions(word: str) -> list[str]:
    """The commands inside a word's `$(...)` and backticks."""
    found = []
    quote = ""
    at = 0
    while at < len(word) and ("$(" in word or "`" in word):
        character = word[at]
        end = at + 1
        if character == quote:
            quote = ""
        elif quote == "'":
            pass
        elif character == "\\":
            end = at + 2
        elif character in "'\"" and not quote:
            quote = character
        elif word.startswith("$(cat <<", at):
            break
        elif word.startswith("$(", at):
            end = end_of_substitution(word, at)
            found.append(word[at + 2 : end - 1])
        elif character == "`" and "`" in word[end:]:
            end = word.index("`", end) + 1
            found.append(word[at + 1 : end - 1])
        at = end
    return found


def _is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def _without_redirections(raw: list[str]) -> tuple[list[str], list[str]]:
    """The words, and the files that the output goes to."""
    words = []
    targets = []
    remaining = iter(raw)
    for word in remaining:
        operator = word.lstrip("0123456789&")
        if not operator.startswith((">", "<")):
            words.append(_without_quotes(word))
            continue
        target = operator.lstrip("><|") or next(remaining, "")
        if word.startswith((">", "1>", "&>")) and not target.startswith("&"):
            targets.append(_without_quotes(target))
    return words, targets


def _wrapped(words: list[str]) -> list[str]:
    """The command that `env`, `timeout` and the like run; empty if this is none of them."""
    program = _program(words[0])
    if program not in _WRAPPERS or (program == "command" and words[1:2] in (["-v"], ["-V"])):
        return []
    rest = words[1:]
    while rest and (rest[0].startswith("-") or _is_assignment(rest[0])):
        rest = rest[2:] if rest[0] in _WRAPPERS[program] else rest[1:]
    return rest[1:] if program == "timeout" else rest


def _folder_after(folder: str, step: str) -> str:
    is_absolute = step.startswith(("/", "~", "$")) or step[1:2] == ":"
    return step if is_absolute or not folder else f"{folder}/{step}"


class _Walker:
    def __init__(self, line: str) -> None:
        self.found: list[Run] = []
        self._line = line
        self._place = _Place()

    def walk(self, command: str, depth: int) -> None:
        outer_folders = [self._place.folder]
        raw: list[str] = []
        is_fed = False
        for token in [*tokens(command, longest=LONGEST_LINE), ";"] if depth <= _DEEPEST else ():
            if token not in OPERATORS:
                raw.append(token)
                continue
            self._simple_command(raw, is_fed, depth)
            raw = []
            is_fed = token in ("|", "|&")
            if token == "(":
                outer_folders.append(self._place.folder)
            elif token == ")" and len(outer_folders) > 1:
                self._place.folder = outer_folders.pop()
        self._place.folder = outer_folders[0]

    def _simple_command(self, raw: list[str], is_fed: bool, depth: int) -> None:
        fed_by = self.found[-1].program if is_fed and self.found else ""
        for word in raw:
            for inner in _substitutions(word):
                self.walk(inner, depth + 1)
        takes_from_line = is_fed or any(word.startswith(("<<", "$", '"$')) and "$(" not in word for word in raw)
        words, targets = _without_redirections(raw)
        text = self._line if takes_from_line else " ".join(words)
        while words and (words[0] in _KEYWORDS or _is_assignment(words[0])):
            words = words[1:]
        while words:
            run = Run(words, text, self._place)
            run.redirected_to = targets
            run.fed_by = fed_by
            self.found.append(run)
            words = self._follow(run, depth)

    def _follow(self, run: Run, depth: int) -> list[str]:
        """Note where the run leaves the shell, and return the command that it starts, if any."""
        arguments = run.words[1:]
        if run.program in ("cd", "pushd"):
            self._place.folder = _folder_after(self._place.folder, arguments[-1] if arguments else "~")
        elif run.program == "eval":
            self.walk(" ".join(arguments), depth + 1)
        elif run.program == "git":
            self._follow_git(run)
        elif run.begins_with(["gh", "pr", "checkout"]):
            self._place.branch = UNKNOWN_BRANCH
        elif run.program in _SHELLS:
            for option, script in zip(arguments, arguments[1:]):
                if option.startswith("-") and not option.startswith("--") and option.endswith("c"):
                    self.walk(script, depth + 1)
                    return []
            return arguments if arguments and not arguments[0].startswith("-") else []
        return _wrapped(run.words)

    def _follow_git(self, run: Run) -> None:
        arguments = run.words[1:]
        if arguments[:1] == ["-C"] and len(arguments) > 1:
            run.folder = _folder_after(run.folder, arguments[1])
        if run.begins_with(["git", "worktree", "add"]):
            self._place.branch = UNKNOWN_BRANCH
        if run.begins_with(["git", "push"]) and (target := _pushed_to(arguments)):
            run.branch = target
            run.checked_out = ""
        for verb in ("checkout", "switch"):
            at = _place_of(verb, arguments)
            rest = arguments[at + 1 :]
            if at < 0 or "--" in rest or not rest:
                continue
            names = [word for word in rest if not word.startswith("-")]
            creates = bool({"-b", "-B", "-c", "-C", "--create", "--orphan"}.intersection(rest))
            if not names or "--detach" in rest:
                self._place.branch = UNKNOWN_BRANCH
            elif creates or verb == "switch":
                self._place.branch = names[0]
                self._place.checked_out = ""
            elif len(names) == 1:
                self._place.checked_out = names[0]


def runs_in(line: str) -> list[Run]:
    """In the order in which they start. A wrapper comes before the command that it wraps."""
    walker = _Walker(line)
    walker.walk(line, 0)
    return walker.found
