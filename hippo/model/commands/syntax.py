"""A command line as a tree: chains of pipelines of stages, where a stage may hold further chains."""

from __future__ import annotations

from hippo.model.commands.shell import OPERATORS, cached, tokens

_CLOSERS = {"(": ")", "{": "}", "if": "fi", "for": "done", "while": "done", "until": "done", "case": "esac"}
_INNER_KEYWORDS = ("then", "else", "elif", "do")
_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell", "powershell.exe")
_DEEPEST = 20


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
