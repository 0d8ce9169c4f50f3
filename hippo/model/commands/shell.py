"""Just enough shell syntax to compare commands: steps, their words and what joins them. Nothing is ever run."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Parsed = TypeVar("Parsed")

LONGEST_COMMAND = 4000
_MOST_CACHED = 64
OPERATORS = frozenset(("&&", "||", "|", "|&", ";", "\n", "&", "(", ")"))

# Characters that end a run of ordinary ones all become NUL, so that one `find` reaches the next of them.
_SPECIAL = bytes.maketrans(b" \t\r\n'\"$\\|&;()#<", bytes(15))


class Step:
    """One simple command. Words keep their quotes; `joiner` is the operator before it, empty for the first."""

    __slots__ = ("joiner", "words")

    def __init__(self, joiner: str, words: list[str]) -> None:
        self.joiner = joiner
        self.words = words


def cached(parser: Callable[[str], Parsed]) -> Callable[[str], Parsed]:
    """Several readers ask about each command, so it is parsed once. None of them may change what it is given."""
    results: dict[str, Parsed] = {}

    def parse_once(command: str) -> Parsed:
        command = command[:LONGEST_COMMAND]
        result = results.get(command)
        if result is None:
            if len(results) >= _MOST_CACHED:
                results.clear()
            result = results[command] = parser(command)
        return result

    return parse_once


def end_of_substitution(command: str, start: int) -> int:
    """Just past the `$(...)` that opens at `start`."""
    depth = 0
    for at in range(start + 1, len(command)):
        if command[at] == "(":
            depth += 1
        elif command[at] == ")":
            depth -= 1
            if depth == 0:
                return at + 1
    return len(command)


def _end_of_quote(command: str, start: int) -> int:
    """Just past the quoted text that opens at `start`."""
    quote = command[start]
    end = command.find(quote, start + 1)
    while end > 0 and quote == '"' and command[end - 1] == "\\":
        end = command.find(quote, end + 1)
    return end + 1 if end > 0 else len(command)


def _end_of_line(command: str, start: int) -> int:
    end = command.find("\n", start)
    return end if end >= 0 else len(command)


def _end_of_here_document(command: str, opening: int) -> int:
    """The end of the line that closes the here-document whose `<<` is at `opening`."""
    first_line_end = _end_of_line(command, opening)
    named = command[opening + 2 : first_line_end].lstrip("-").replace(";", " ").replace("|", " ").split()
    delimiter = named[0].strip("'\"\\") if named else ""
    at = first_line_end
    while at < len(command):
        end = _end_of_line(command, at + 1)
        if command[at:end].strip() == delimiter:
            return end
        at = end
    return len(command)


def _operator_at(command: str, at: int, word: str, whole: bool) -> str:
    pair = command[at : at + 2]
    character = command[at]
    if pair in ("&&", "||") or (whole and pair == "|&"):
        return pair
    if character in "|;\n":
        return character
    if not whole:
        return ""
    if character == "&" and pair != "&>" and not word.endswith((">", "<")):
        return character
    if (character == "(" and not word) or (character == ")" and word.count("(") <= word.count(")")):
        return character
    return ""


def tokens(command: str, whole: bool = True, longest: int = LONGEST_COMMAND) -> list[str]:
    """Words and operators, without comments and the bodies of here-documents.

    Unless `whole`, it stops at a here-document and leaves `&` and brackets in the words. Stored fingerprints of
    failures are made from that form.
    """
    command = command[:longest].replace("\\\n", " ")
    marks = command.encode("ascii", "replace").translate(_SPECIAL) + b"\0"
    found: list[str] = []
    word = ""
    here_document = -1  # where this line's `<<` is
    at = 0
    while at < len(command):
        character = command[at]
        end = at + 1
        if marks[at]:
            end = marks.find(0, at)
        elif character in " \t\r":
            if word:
                found.append(word)
            word = ""
            at = end
            continue
        elif whole and command.startswith('"$(cat <<', at):  # its body may hold any quotes
            end = command.find('"', _end_of_here_document(command, at + 7)) + 1 or len(command)
        elif character in "'\"":
            end = _end_of_quote(command, at)
        elif command.startswith("$(", at):
            end = end_of_substitution(command, at)
        elif character == "\\":
            end = at + 2
        elif character == "#" and not word:
            at = _end_of_line(command, at)
            continue
        elif whole and command.startswith("<<<", at):
            end = at + 3
        elif command.startswith("<<", at):
            here_document = at
        elif operator := _operator_at(command, at, word, whole):
            if word:
                found.append(word)
            found.append(operator)
            word = ""
            at += len(operator)
            if operator == "\n" and here_document >= 0:
                at = _end_of_here_document(command, here_document) if whole else len(command)
                here_document = -1
            continue
        word += command[at:end]
        at = end
    if word:
        found.append(word)
    return found


@cached
def steps(command: str) -> list[Step]:
    """The steps of a command line. A here-document's body, and all after it, is left out."""
    found = [Step("", [])]
    for token in tokens(command, whole=False):
        if token not in ("&&", "||", "|", ";", "\n"):
            found[-1].words.append(token)
        elif found[-1].words:
            found.append(Step(token.replace("\n", ";"), []))
    return [step for step in found if step.words]


@cached
def working_steps(command: str) -> list[list[str]]:
    """The words of each step that does the work: no `cd`, no filter after a pipe, no redirected stderr."""
    found = []
    for step in steps(command):
        if step.joiner == "|" or step.words[0] in ("cd", "pwd"):
            continue
        if words := _without_silencing(step.words):
            found.append(words)
    return found


def piped_steps(command: str) -> list[list[str]]:
    """The words of each step that reads from a pipe."""
    piped = (_without_silencing(step.words) for step in steps(command) if step.joiner == "|")
    return [words for words in piped if words]


def folder_of(command: str) -> str:
    """Where its first `cd` leads; empty if it has none."""
    return next((" ".join(step.words[1:]) for step in steps(command) if step.words[0] == "cd"), "")


def _without_silencing(words: list[str]) -> list[str]:
    return [word for word in words if not word.startswith(("2>", "&>", ">/dev/null"))]
