"""A rule's check: what a tool call looks like when it breaks the rule. It is data, and never code.

Each part is a list. All parts must hold for a call to be refused. A call has `on_command`, `on_path`, `containing` or
`on_branch` if it has any one of the list, and is excused by any one of `lacking` or `unless_ran`.
"""

from __future__ import annotations

import os

from hippo.base import Refused
from hippo.base.files import read_bytes, write_text
from hippo.checks import globs
from hippo.store.switches import CHECKS, path_of, turn
from hippo.text import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hippo.store import Store

    Check = dict[str, list[str]]

# part: how it reads in a sentence
PARTS = {
    "on_command": "the command",
    "on_path": "an edit of",
    "containing": "containing",
    "lacking": "lacking",
    "on_branch": "on the branch",
    "unless_ran": "unless, since the last edit, this has passed:",
}
_MOST_VALUES = 20
_LONGEST_VALUE = 200


def checked(given: object) -> Check:
    """The check in its stored form; empty if it has no part. Raises Refused."""
    if not isinstance(given, dict) or not given.keys() <= PARTS.keys():
        raise Refused("That is not a check.", f"Its parts are {', '.join(PARTS)}.")
    check = {part: _values(part, given[part]) for part in PARTS if given.get(part) not in (None, [], ())}
    if not check:
        return check
    if not check.keys() & {"on_command", "on_path", "containing"}:
        raise Refused("The check would refuse nearly every call.", "Give it a command, a path, or a text to look for.")
    if "on_command" in check and "on_path" in check:
        raise Refused("A check is on a command or on a path, and no call is both.", "Save a rule for each.")
    for words in (*check.get("on_command", ()), *check.get("unless_ran", ())):
        _check_command(words)
    for glob in check.get("on_path", ()):
        _check_glob(glob)
    return check


def _values(part: str, given: object) -> list[str]:
    values = [given] if isinstance(given, str) else given
    if not isinstance(values, (list, tuple)) or not all(isinstance(value, str) for value in values):
        raise Refused(f"The check's {part} is not text.", "Give a list of texts.")
    if len(values) > _MOST_VALUES or any(len(value) > _LONGEST_VALUE for value in values):
        raise Refused(f"A check's {part} takes {_MOST_VALUES} texts of {_LONGEST_VALUE} characters.", "Give less.")
    values = [one_line(value) for value in values]
    if not all(value and value.isprintable() for value in values):
        raise Refused(f"The check's {part} is empty or not printable.", "Say what it is to look for, or leave it out.")
    if part == "on_path":
        values = [value.replace("\\", "/") for value in values]
        values = [value[1:] if value.startswith("./") else value for value in values]
    return list(dict.fromkeys(values))


def _check_command(words: str) -> None:
    import shlex

    from hippo.shell.parsing import OPERATORS, tokens

    remedy = 'Give the first words of one command, such as "git push".'
    try:
        split = shlex.split(words)
    except ValueError:
        raise Refused(f"The check's command {clip(words, 60)!r} has a quotation that does not end.", remedy) from None
    if not tokens(words) or OPERATORS.intersection(tokens(words)) or "$(" in words or "`" in words:
        raise Refused(f"The check's command {clip(words, 60)!r} is not one plain command.", remedy)
    program = split[0]
    if program.startswith("-") or not any(map(str.isalnum, program)) or "*" in program or "=" in program:
        raise Refused(f"The check's command {clip(words, 60)!r} does not begin with a program.", remedy)


def _check_glob(glob: str) -> None:
    remedy = 'Write it as in .gitignore, such as "src/**/*.ts".'
    if glob.count("[") != glob.count("]") or glob.count("{") != glob.count("}"):
        raise Refused(f"The glob {clip(glob, 60)!r} has a bracket that does not close.", remedy)
    if glob.startswith(("!", "~")) or ".." in glob.split("/") or glob[1:2] == ":" or not glob.strip("/."):
        raise Refused(f"The glob {clip(glob, 60)!r} names no files of the project.", remedy)


def described(check: Check) -> str:
    """What it refuses, as in "the command `git commit`, on the branch `main`"."""
    phrases = [f"{PARTS[part]} {' or '.join(f'`{value}`' for value in values)}" for part, values in check.items()]
    if not check.keys() & {"on_command", "on_path"}:
        return f"a command or an edit {', '.join(phrases)}"
    return ", ".join(phrases)


def hints(check: Check) -> list[str]:
    """Shell patterns, of which a hook's input must match one for the check to hold. See hooks/gate.sh."""
    if "on_command" in check:
        return [_command_hint(words) for words in check["on_command"]]
    if "on_path" in check:
        return [_path_hint(choice) for glob in check["on_path"] for choice in globs.alternatives(glob)]
    return [_text_hint(text) for text in check["containing"]]


def _plain_runs(text: str) -> list[str]:
    """The runs of characters that JSON, a shell's quoting and a shell's patterns all leave as they are."""
    return "".join(
        letter if letter.isascii() and (letter.isalnum() or letter in "._-") else " " for letter in text
    ).split()


def _command_hint(words: str) -> str:
    program, *rest = words.split()
    runs = _plain_runs(program.removesuffix(".exe"))[-1:]
    if rest and not rest[0].startswith("-"):
        runs += _plain_runs(rest[0])[:1]
    return "*".join(["", *runs, ""])


def _path_hint(glob: str) -> str:
    runs = [] if "[" in glob else _plain_runs(glob)
    return "*".join(["", *runs[-1:], ""])


def _text_hint(text: str) -> str:
    longest = max(_plain_runs(text), key=len, default="")
    return "*" + "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in longest) + "*"


def _hints_in(path: str) -> set[str]:
    return set(read_bytes(path).decode("ascii", "replace").split()) if os.path.isfile(path) else set()


def add_hints(store: Store, checks: Iterable[Check]) -> None:
    """It takes none away, since the transaction may yet be rolled back."""
    if path := path_of(store, CHECKS):
        set_hints(store, checks, kept=_hints_in(path))


def set_hints(store: Store, checks: Iterable[Check], kept: Iterable[str] = ()) -> None:
    """Call it in a transaction."""
    path = path_of(store, CHECKS)
    wanted = {hint for check in checks for hint in hints(check)}.union(kept)
    if not wanted:
        turn(store, CHECKS, False)
    elif path and wanted != _hints_in(path):
        write_text(path, "".join(f"{hint}\n" for hint in sorted(wanted)))
