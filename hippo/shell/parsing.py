"""Just enough shell syntax to compare commands: a flat list of steps, and a tree of chains and pipelines."""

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
_CLOSERS = {"(": ")", "{": "}", "if": "fi", "for": "done", "while": "done", "until": "done", "case": "esac"}
_INNER_KEYWORDS = ("then", "else", "elif", "do")
_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell", "powershell.exe")
_DEEPEST = 20
TRAPPING_SHELLS = ("zsh", "sh", "pwsh")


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


class Stage:
    """A simple command, which has words, or a group, which has a body."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.body: list[Chain] = []
        self.hides_status = False  # a loop, a condition or a negation: its exit status says nothing of what it ran
        self.filters: list[Stage] = []  # the stages that its output is piped through
        self.is_piped_into = False


class Pipeline:
    def __init__(self, joiner: str) -> None:
        self.joiner = joiner  # "&&", "||", or empty for the first of a chain
        self.stages = [Stage()]


class Chain:
    """Pipelines joined by `&&` and `||`."""

    def __init__(self) -> None:
        self.pipelines = [Pipeline("")]
        self.in_background = False


def _is_empty(stage: Stage) -> bool:
    return not stage.words and not stage.body


def _script_given_to_a_shell(words: list[str]) -> str:
    """The quoted script of `bash -c '...'`, also after `docker run` and the like."""
    if not any(word.rpartition("/")[2] in _SHELLS for word in words[:-2]):
        return ""
    for flag, script in zip(words, words[1:]):
        if flag in ("-c", "-lc", "-ic", "-Command") and script[0] in "'\"":
            return script[1:-1]
    return ""


def _read_chains(waiting: list[str], closer: str, depth: int) -> list[Chain]:
    """Takes tokens off the end of `waiting`, up to the one that closes this group."""
    chains = [Chain()]
    while waiting:
        token = waiting.pop()
        chain = chains[-1]
        stages = chain.pipelines[-1].stages
        stage = stages[-1]
        at_start = _is_empty(stage)
        if token == closer and (at_start or token == ")"):
            break
        if at_start and token in _CLOSERS and depth < _DEEPEST:
            if token in ("for", "case"):
                waiting.append(":")  # what follows is a list of values, and no command
            stage.body = _read_chains(waiting, _CLOSERS[token], depth + 1)
            if token not in ("(", "{"):
                stage.hides_status = True
        elif at_start and token == "!":
            stage.hides_status = True
        elif token == "(" and depth < _DEEPEST:  # brackets among the arguments, as in PowerShell
            _read_chains(waiting, ")", depth + 1)
        elif at_start and (token in OPERATORS or token in _INNER_KEYWORDS):
            continue
        elif token in ("|", "|&"):
            stages.append(Stage())
        elif token in ("&&", "||"):
            chain.pipelines.append(Pipeline(token))
        elif token in (";", "\n", "&"):
            chain.in_background = token == "&"
            chains.append(Chain())
        elif token != ")" and not stage.body:
            stage.words.append(token)
    return [chain for chain in chains if not _is_empty(chain.pipelines[0].stages[0])]


def _complete(chains: list[Chain], filters: list[Stage], depth: int) -> None:
    """Open the scripts that are given to a shell, and tell each stage where its output goes."""
    for chain in chains:
        for pipeline in chain.pipelines:
            for at, stage in enumerate(pipeline.stages):
                stage.is_piped_into = at > 0
                stage.filters = pipeline.stages[at + 1 :] + filters
                if depth < _DEEPEST and (script := _script_given_to_a_shell(stage.words)):
                    stage.body = _read_chains(tokens(script)[::-1], "", depth + 1)
                    stage.words = []
                _complete(stage.body, stage.filters, depth + 1)


@cached
def parse(command: str) -> list[Chain]:
    chains = _read_chains(tokens(command)[::-1], "", 0)
    _complete(chains, [], 0)
    return chains


def commands_of(pipelines: list[Pipeline]) -> list[Stage]:
    """The simple commands of these pipelines, in order, those inside groups too."""
    found = []
    for pipeline in pipelines:
        for stage in pipeline.stages:
            if stage.words:
                found.append(stage)
            found += commands_in(stage.body)
    return found


def commands_in(chains: list[Chain]) -> list[Stage]:
    return [stage for chain in chains for stage in commands_of(chain.pipelines)]


def all_steps(command: str) -> list[list[str]]:
    return working_steps(command) + piped_steps(command)
