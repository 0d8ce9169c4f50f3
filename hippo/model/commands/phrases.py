"""The phrases of particular tools that hippo knows. tests/fixtures/errors has each, as its tool printed it.

Learning does not depend on this table. It says that a command was wrong where the error's structure cannot.
"""

from __future__ import annotations

# No edit to the project's code mends these three:
NO_PROGRAM = "no program"  # the shell cannot find the program
NO_MATCH = "no match"  # the shell took a word for a pattern, and ran nothing
MISUSE = "misuse"  # the command was wrong in another way, or the machine is not set up for it
# And these are about the state of things:
IGNORED = "ignored"  # a path that will be refused every time
UNPREPARED = "unprepared"  # something that the command needs is not there yet
MISPLACED = "misplaced"  # the same, or else the command ran in the wrong folder

# phrase, in lower case: (meaning, a tool that prints it)
PHRASES = {
    "command not found": (NO_PROGRAM, "bash"),
    ": not found": (NO_PROGRAM, "dash"),
    "is not recognized as": (NO_PROGRAM, "pwsh"),
    "no matches found:": (NO_MATCH, "zsh"),
    "unknown flag": (MISUSE, "gh"),
    "unknown shorthand": (MISUSE, "gh"),
    "unknown command": (MISUSE, "gh"),
    "unknown json field": (MISUSE, "gh"),
    "not logged in": (MISUSE, "gh"),
    "usage: ": (MISUSE, "git"),
    "unknown option": (MISUSE, "git"),
    "unknown switch": (MISUSE, "git"),
    "is not a git command": (MISUSE, "git"),
    "unknown argument": (MISUSE, "cmake"),
    "unrecogni": (MISUSE, "pytest"),  # with an s or a z
    "unexpected argument": (MISUSE, "cargo"),
    "no such command": (MISUSE, "cargo"),
    "invalid option": (MISUSE, "ls"),
    "illegal option": (MISUSE, "dash"),
    "bad substitution": (MISUSE, "dash"),
    "invalid choice": (MISUSE, "python"),
    "no module named": (MISUSE, "python"),
    "no such option": (MISUSE, "pip"),
    "externally-managed": (MISUSE, "pip"),
    "bad option": (MISUSE, "node"),
    "missing script": (MISUSE, "npm"),
    "script not found": (MISUSE, "bun"),
    "no rule to make target": (MISUSE, "make"),
    "bad interpreter": (MISUSE, "zsh"),
    "permission denied": (MISUSE, "bash"),
    "unbound variable": (MISUSE, "bash"),
    "is not set": (MISUSE, "docker-compose"),
    "is not installed": (MISUSE, "rustup"),
    "flag provided but not defined": (MISUSE, "go"),
    ": is unknown": (MISUSE, "curl"),
    "requires parameter": (MISUSE, "curl"),
    "ignored by one of your": (IGNORED, "git"),
    "cannot find": (MISPLACED, "node"),
    "could not find": (MISPLACED, "cargo"),
    "not found": (MISPLACED, "go"),
    "no such file": (MISPLACED, "ls"),
    "enoent": (MISPLACED, "npm"),
    "directory": (MISPLACED, "go"),
    "no go files": (MISPLACED, "go"),
    "missing": (UNPREPARED, "go"),
    "refused": (UNPREPARED, "python"),
    "does not exist": (UNPREPARED, "git"),
    "no such table": (UNPREPARED, "sqlite3"),
    "[rejected]": (UNPREPARED, "git"),
}


def _meaning(*meanings: str) -> tuple[str, ...]:
    return tuple(phrase for phrase, (meaning, _) in PHRASES.items() if meaning in meanings)


_OF_MEANING = {meaning: _meaning(meaning) for meaning, _ in PHRASES.values()}
_WRONG_COMMAND = _meaning(NO_PROGRAM, NO_MATCH, MISUSE, IGNORED)


def means(line: str, meaning: str) -> bool:
    return any(map(line[:400].lower().__contains__, _OF_MEANING[meaning]))


def is_misuse(line: str) -> bool:
    """Whether the command itself was wrong, or the machine was not set up for it."""
    return any(map(line[:400].lower().__contains__, _WRONG_COMMAND))


def is_from_powershell(line: str) -> bool:
    return any(phrase in line.lower() for phrase, (_, tool) in PHRASES.items() if tool == "pwsh")
