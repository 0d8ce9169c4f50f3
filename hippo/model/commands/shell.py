"""Just enough shell syntax to compare commands: steps, their words and what joins them. Nothing is ever run."""

from __future__ import annotations

LONGEST_COMMAND = 4000


class Step:
    """One simple command. Words keep their quotes; `joiner` is the operator before it, empty for the first."""

    __slots__ = ("joiner", "words")

    def __init__(self, joiner: str, words: list[str]) -> None:
        self.joiner, self.words = joiner, words


def _closing(command: str, at: int) -> int:
    """Just past the quote or `$(` that opens at `at`."""
    if command[at] == "$":
        depth = 0
        for end in range(at + 1, len(command)):
            depth += (command[end] == "(") - (command[end] == ")")
            if not depth:
                return end + 1
        return len(command)
    end = command.find(command[at], at + 1)
    while end > 0 and command[at] == '"' and command[end - 1] == "\\":
        end = command.find('"', end + 1)
    return end + 1 or len(command)


def steps(command: str) -> list[Step]:
    """The steps of a command line. A here-document's body, and all after it, is left out."""
    command = command[:LONGEST_COMMAND].replace("\\\n", " ")
    found, word, at, here_document = [Step("", [])], "", 0, False
    while at < len(command):
        c, pair = command[at], command[at : at + 2]
        if c in "'\"" or pair == "$(":
            end = _closing(command, at)
            word, at = word + command[at:end], end
            continue
        here_document |= pair == "<<"
        joiner = pair if pair in ("&&", "||") else c if c in "|;\n" else ""
        if joiner or c in " \t\r":
            found[-1].words += [word] * bool(word)
            word = ""
            if c == "\n" and here_document:
                break
            if joiner and found[-1].words:
                found.append(Step(joiner.replace("\n", ";"), []))
            at += len(joiner) or 1
        else:
            piece = pair if c == "\\" else c
            word, at = word + piece, at + len(piece)
    found[-1].words += [word] * bool(word)
    return [step for step in found if step.words and not step.words[0].startswith("#")]


def _is_plumbing(word: str) -> bool:
    return word.startswith(("2>", "&>", ">/dev/null"))


def working_steps(command: str) -> list[list[str]]:
    """The words of each step that does the work: no `cd`, no filter after a pipe, no redirected stderr."""
    kept = (step.words for step in steps(command) if step.joiner != "|" and step.words[0] not in ("cd", "pwd"))
    return [words for step in kept if (words := [word for word in step if not _is_plumbing(word)])]
