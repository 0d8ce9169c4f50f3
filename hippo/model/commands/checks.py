"""Which steps of a command run tests or a build."""

from __future__ import annotations

from hippo.model.commands.failures import reads_only
from hippo.model.commands.shell import steps
from hippo.words.text import clip, one_line

TEST = "test"
BUILD = "build"

_TESTERS = frozenset(("pytest", "vitest", "jest", "tox", "nox", "rspec", "phpunit", "ctest", "unittest", "nextest"))
_BUILDERS = frozenset(("tsc", "mypy", "ruff", "eslint", "golangci-lint", "make", "cmake", "xcodebuild"))
_BUILD_VERBS = ("build", "lint", "typecheck", "check", "vet", "compile", "clippy")


def _is_test_script(program: str) -> bool:
    parts = "".join(c if c.isalpha() else " " for c in program).split()[-3:]
    return "/" in program and ("test" in parts or "tests" in parts) and "tmp" not in program


def _kind_of(words: list[str]) -> str:
    names = [word.rpartition("/")[2] for word in words if "=" not in word and not word.startswith("-")][:4]
    if (
        not names
        or reads_only(words)
        or not {"git", "gh", "mkdir", "rm", "for", "cp", "mv", "install"}.isdisjoint(names[:3])
    ):
        return ""
    verbs = [word.partition(":")[0] for word in words[1:5]]
    if _TESTERS.intersection(names) or "test" in verbs or "tests" in verbs[:1] or _is_test_script(words[0]):
        return TEST
    return BUILD if _BUILDERS.intersection(names[:3]) or any(verb in _BUILD_VERBS for verb in verbs[:3]) else ""


def check_in(command: str) -> tuple[str, str]:
    """("test" or "build", the command) if it runs one; a long command is cut down to the steps that do."""
    if "<<" in command or not any(map(command.__contains__, ("test", *_BUILD_VERBS, *_TESTERS, *_BUILDERS))):
        return "", ""
    kinds = [(_kind_of(step.words), " ".join(step.words)) for step in steps(command) if step.joiner != "|"]
    kind = min((kind for kind, _ in kinds if kind), default="", key=(TEST, BUILD).index)
    if not kind:
        return "", ""
    whole = one_line(command)
    return kind, whole if len(whole) <= 200 else clip(" && ".join(step for its, step in kinds if its == kind), 400)
