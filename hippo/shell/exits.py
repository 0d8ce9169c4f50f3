"""What is known of each step's own exit status, and whether the output could show its failure after pipes."""

from __future__ import annotations

from hippo.shell.output import EXIT_NONZERO, EXIT_ZERO
from hippo.shell.parsing import Chain, Pipeline, Stage, commands_in, commands_of
from hippo.shell.programs import does_work, name_of, shows_a_log

_STATUS_OF_FIRST_STAGE = ("${PIPESTATUS[0]}", "${pipestatus[1]}", "$pipestatus[1]", "$LASTEXITCODE")
_PRINTERS = ("echo", "Write-Host", "Write-Output")
_KEEPING_THE_END = ("tail", "cat", "tee", "less", "more", "tr", "out-string", "tee-object")
_FILE_READERS = ("cat", "head", "tail", "sed", "grep", "rg", "diff", "get-content")


def _echoed(pipeline: Pipeline) -> str:
    """The text that the pipeline prints, if that is all that it does."""
    words = pipeline.stages[0].words
    if not words or pipeline.stages[0].filters or ">" in words or ">>" in words:
        return ""
    if words[0] in _PRINTERS:
        return " ".join(word.strip("\"'") for word in words[1:]).strip()
    return words[0].strip('"') if len(words) == 1 and "$LASTEXITCODE" in words[0] else ""


def _gives_up(pipeline: Pipeline) -> bool:
    """Whether it ends the command with a failure, as the second half of `make || exit 1` does."""
    commands = commands_of([pipeline])
    words = commands[-1].words if commands else []
    return words == ["false"] or (words[:1] == ["exit"] and words[1:] != ["0"])


class Exits:
    """`zero` holds the steps that exited with 0. Each list in `failures` holds steps of which one did not."""

    def __init__(self, chains: list[Chain], ending: str, lines: list[str]) -> None:
        self.zero: set[Stage] = set()
        self.failures: list[list[Stage]] = []
        self._lines = lines
        self._strict: set[Stage] = set()  # run under `set -e`
        self._pipefail: set[Stage] = set()
        self._find_options(chains, strict=False, pipefail=False)
        self._read_echoes(chains)
        if ending == EXIT_ZERO:
            for chain in self._deciding(chains, proven=True):
                self._chain_passed(chain.pipelines)
        elif ending == EXIT_NONZERO:
            self.failures.append(self._suspects_in(chains))

    def _find_options(self, chains: list[Chain], strict: bool, pipefail: bool) -> None:
        for chain in chains:
            for pipeline in chain.pipelines:
                for stage in pipeline.stages:
                    if stage.words[:1] == ["set"]:
                        for option, following in zip(stage.words[1:], [*stage.words[2:], ""]):
                            if option[0] in "-+" and ("e" in option or following == "errexit"):
                                strict = option[0] == "-"
                            if following == "pipefail":
                                pipefail = option[0] == "-"
                    if strict:
                        self._strict.add(stage)
                    if pipefail:
                        self._pipefail.add(stage)
                    self._find_options(stage.body, strict=False, pipefail=pipefail)

    def _deciding(self, chains: list[Chain], proven: bool) -> list[Chain]:
        """The chains that can make the list fail or, if `proven`, that are sure to when they fail themselves."""
        found = []
        for chain in chains:
            # `set -e` lets a failure before `&&` go by.
            stops = chain.pipelines[0].stages[0] in self._strict and not (proven and len(chain.pipelines) > 1)
            if not chain.in_background and (stops or chain is chains[-1]):
                found.append(chain)
        return found

    def _deciding_stages(self, pipeline: Pipeline) -> list[Stage]:
        return pipeline.stages if pipeline.stages[0] in self._pipefail else pipeline.stages[-1:]

    def _stage_passed(self, stage: Stage) -> None:
        if stage.hides_status:
            return
        self.zero.add(stage)
        for chain in self._deciding(stage.body, proven=True):
            self._chain_passed(chain.pipelines)

    def _chain_passed(self, pipelines: list[Pipeline]) -> None:
        for pipeline in reversed(pipelines):
            if pipeline.joiner == "||":
                if _gives_up(pipeline):
                    continue
                return
            if not pipeline.stages[0].hides_status:
                for stage in self._deciding_stages(pipeline):
                    self._stage_passed(stage)

    def _suspects(self, pipelines: list[Pipeline]) -> list[Stage]:
        found = []
        for pipeline in pipelines:
            for stage in self._deciding_stages(pipeline):
                if stage.hides_status and stage.body:
                    found += commands_in(stage.body)
                elif stage.body:
                    found += self._suspects_in(stage.body)
                elif stage.words and stage not in self.zero:
                    found.append(stage)
        return found

    def _suspects_in(self, chains: list[Chain]) -> list[Stage]:
        return [stage for chain in self._deciding(chains, proven=False) for stage in self._suspects(chain.pipelines)]

    def _read_echoes(self, chains: list[Chain]) -> None:
        """Read `make && echo OK`, `make || echo FAILED` and `make; echo EXIT=$?`."""
        printed = [_echoed(pipeline) for chain in chains for pipeline in chain.pipelines]
        previous: list[Pipeline] = []
        for chain in chains:
            for at, pipeline in enumerate(chain.pipelines):
                text = _echoed(pipeline)
                before = chain.pipelines[:at] or previous
                if text and before and "$" in text:
                    self._read_status(text, before, printed.count(text))
                elif text and at > 0 and text in self._lines and printed.count(text) == 1:
                    if pipeline.joiner == "&&":
                        self._chain_passed(before)
                    else:
                        self.failures.append(self._suspects(before))
                for stage in pipeline.stages:
                    if not stage.hides_status:
                        self._read_echoes(stage.body)
            previous = [] if chain.in_background else chain.pipelines

    def _read_status(self, text: str, before: list[Pipeline], times_echoed: int) -> None:
        variable = next((name for name in (*_STATUS_OF_FIRST_STAGE, "$?") if name in text), "")
        if not variable:
            return
        start, _, end = text.partition(variable)
        codes = []
        for line in self._lines:
            code = line[len(start) : len(line) - len(end)]
            if code.isdigit() and line.startswith(start) and line.endswith(end):
                codes.append(code)
        if len(codes) != times_echoed or len(set(codes)) > 1:  # there is no telling which is this step's
            return
        first = before[-1].stages[0]
        if codes[0] == "0":
            self._chain_passed(before)
            if variable != "$?" and not any(does_work(stage.words) for stage in before[-1].stages[1:]):
                self._stage_passed(first)
        elif variable == "$?":
            self.failures.append(self._suspects(before))
        else:
            self.failures.append([*self._suspects(before[:-1]), first])


def _line_limit(words: list[str]) -> int:
    """How many lines `head` lets through. With a limit in bytes, any output may have been cut."""
    if any(word.startswith(("-c", "--bytes")) for word in words):
        return 0
    for word in words[1:]:
        number = word.rpartition("=")[2].lstrip("-n")
        if number.isdecimal():
            return int(number[:9])
    return 10


def _may_drop_a_failure(words: list[str], line_count: int) -> bool:
    program = name_of(words[0]) if words else ""
    if program == "head" or (program == "select-object" and "-First" in words):
        return line_count >= _line_limit(words)
    if program in _KEEPING_THE_END or program == "select-object":
        return False
    if program not in ("grep", "egrep", "rg", "select-string"):
        return True
    flags = "".join(word for word in words if word[0] == "-" and word[1:2] != "-" and len(word) < 5)
    pattern = " ".join(words[1:]).lower()
    if "o" in flags or "m" in flags:
        return True
    names_failures = "fail" in pattern or "error" in pattern
    if "v" in flags:
        return names_failures
    return not names_failures


def may_be_cut(stage: Stage, output: str) -> bool:
    """Whether a line that reports a failure may have been left out."""
    if output.startswith("<persisted-output>"):  # the host kept only the start
        return True
    line_count = output.count("\n") + 1
    if stage.filters:
        line_count += 2  # the host strips blank lines at either end
    return any(_may_drop_a_failure(later.words, line_count) for later in stage.filters)


def ends_a_cut_list(stage: Stage, output: str) -> bool:
    """Some runners list their failures just above a bare `5 passed (3s)`, and `tail` cuts off the list's heading."""
    if not any(later.words[:1] == ["tail"] for later in stage.filters):
        return False
    before, _, last = output[-1000:].rstrip().rpartition("\n")
    words = last.split()
    is_bare = len(words) == 3 and words[1] == "passed" and words[2].startswith("(")
    return is_bare and (not before or bool(before.rpartition("\n")[2].strip()))


def file_written(stage: Stage) -> str:
    """The file that the step's output goes to, if any."""
    for word, following in zip(stage.words, [*stage.words[1:], ""]):
        if word.startswith((">", "&>", "1>")) and not word.endswith(">&2"):
            return word.lstrip("&1").lstrip(">") or following
    return ""


def files_shown(commands: list[Stage]) -> list[str]:
    """The files and logs whose text is in the output."""
    found = []
    for stage in commands:
        if stage.is_piped_into or file_written(stage):
            continue
        if name_of(stage.words[0]) in _FILE_READERS or shows_a_log(stage.words):
            found.append(next(word for word in reversed(stage.words) if ">" not in word or word is stage.words[0]))
    return found
