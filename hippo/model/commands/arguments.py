"""The words of one step: its program, subcommands, flags and values, and whether a text names one of them."""

from __future__ import annotations

from hippo.model.commands.programs import name_of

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
    "curl": {"k": "insecure", "L": "location", "f": "fail", "g": "literal"},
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
