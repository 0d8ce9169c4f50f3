"""Judging a command that has ended, from its steps' exit statuses and from what it printed."""

from __future__ import annotations

from hippo.shell import exits
from hippo.shell.checks import checking_steps
from hippo.shell.error_lines import is_trouble, lines_of, telling_line
from hippo.shell.exits import Exits
from hippo.shell.output import (
    BUILD,
    BUILD_PASSED,
    ERROR,
    EXIT_NONZERO,
    EXIT_ZERO,
    FAILED,
    FAILING,
    NOT_RUN,
    PASSED,
    RUN_FAILED,
    TEST,
    TESTS_FAILED,
    TESTS_PASSED,
    UNKNOWN,
    is_diagnostic,
    is_misuse,
    is_one_passing_test,
    is_overall_success,
    meaning_of,
    read_summary,
    reports_an_exit,
)
from hippo.shell.parsing import Stage, commands_in, commands_of, parse
from hippo.shell.programs import check_kind, does_work, is_search, name_of, without_prefixes

# What a host puts in place of the output, for records that do not say so in a field.
_REFUSALS = (
    "The user doesn't want", "Permission to use", "Permission for this", "<tool_use_error>", "User rejected",
    "Claude requested permissions",
)  # fmt: skip
_SHELL_NAMES = ("(eval):", "zsh:", "bash:", "/bin/bash:", "/usr/bin/bash:", "sh:")
_INTERRUPTS = ("Interrupted", "Exit code 130")


class Run:
    """A command that has ended, with its output."""

    def __init__(self, command: str, output: str, ending: str) -> None:
        self._output = output
        self._ending = ending
        self._chains = parse(command)
        self._commands = commands_in(self._chains)
        self._work = [stage for stage in self._commands if does_work(stage.words)]
        self._kinds = {stage: check_kind(stage.words) for stage in self._work}
        # What only reads is judged by its first lines.
        self._lines = lines_of(output if self._work or ending == EXIT_NONZERO else output[:600])
        self._exits = Exits(self._chains, ending, self._lines)
        self._meanings: list[str] | None = None
        self._statuses: dict[tuple[Stage, ...], str] = {}  # the work and the checks are often the same steps

    def status(self) -> str:
        """How the command went as a whole."""
        if self._ending == EXIT_NONZERO:
            return self._status_of_failure()
        if self._only_showed_help():
            return UNKNOWN
        if not self._work:
            return self._status_of_reading()
        # An echoed failure counts only for checks: with other programs, `&& echo yes || echo no` may be a question.
        for stages in self._exits.failures:
            suspects = self._suspects(stages)
            if suspects and all(map(self._kinds.get, suspects)) and not self._ends_in_a_fallback():
                return FAILED
        status = self._status_of(self._work)
        if status == FAILED and self._ends_in_a_fallback():
            return UNKNOWN
        return status

    def check_status(self) -> str:
        """How the steps that run tests, or else a build, went."""
        kind, checks = checking_steps(self._commands)
        if not checks or (self._ending == EXIT_NONZERO and self._was_cut_short()):
            return self.status()
        if kind == TEST and self._has_mixed_results(checks):
            return UNKNOWN
        may_have_failed = False
        for stages in self._exits.failures:
            suspects = self._suspects(stages)
            if suspects and all(stage in checks for stage in suspects):
                return FAILED
            if any(stage in checks for stage in suspects):
                may_have_failed = True
        if self._could_not_start(checks[0]):
            return NOT_RUN
        if self._ends_in_a_fallback() and self._work[-1] in checks and self._ending == EXIT_ZERO:
            return UNKNOWN
        status = self._status_of(checks)
        if status == PASSED and may_have_failed and self._work[-1] in checks:
            return UNKNOWN  # the tests' summary is good, but nothing ran after them that could have failed
        return status

    def _has_mixed_results(self, runs: list[Stage]) -> bool:
        """Of several runs one passed and one failed, perhaps on purpose. In `a && b`, a failure is not expected."""
        if len(runs) < 2:
            return False
        chains = [chain for chain in self._chains if any(stage in runs for stage in commands_in([chain]))]
        if len(chains) == 1 and self._ending == EXIT_NONZERO:
            return False
        return TESTS_PASSED in self._read() and TESTS_FAILED in self._read()

    def _only_showed_help(self) -> bool:
        """As in `claude --help | head`, where the usage line is what was asked for."""
        asking = [stage for stage in self._commands if {"--help", "-h"} & set(stage.words)]
        unproven = [stage for stage in asking if stage not in self._exits.zero]
        if not unproven or any(stage not in asking for stage in self._work):
            return False
        output = self._output[:2000].lower()
        return output.lstrip().startswith("usage:") and "error:" not in output

    def _was_cut_short(self) -> bool:
        output = self._output
        return output.startswith(_REFUSALS + _INTERRUPTS) or "[Request interrupted" in output[:200]

    def _status_of_failure(self) -> str:
        if self._was_cut_short():
            return NOT_RUN if self._output.startswith(_REFUSALS) else UNKNOWN
        if not self._commands and self._output.startswith(("No files found", "No matches found")):
            return UNKNOWN  # a search tool of the host's, which has no command
        searched = any(is_search(stage.words) for stage in self._last_steps())
        if not searched or self._output.partition("\n")[0].strip() != "Exit code 1":
            return FAILED
        for line in self._lines[:50]:
            if is_misuse(line) or any(sign in line.lower() for sign in ("no such file", "error", "fatal")):
                return FAILED
        return FAILED if self._work and self._status_of(self._work) == FAILED else UNKNOWN

    def _last_steps(self) -> list[Stage]:
        """The first and the last step of the last pipeline."""
        last = commands_of(self._chains[-1].pipelines[-1:]) if self._chains else []
        return last[:1] + last[-1:]

    def _status_of_reading(self) -> str:
        """An error that is being read is not one that has happened. A reader's own complaint comes first."""
        if all(stage in self._exits.zero for stage in self._commands):
            return PASSED if self._ending == EXIT_ZERO else UNKNOWN
        first = self._lines[0] if self._lines else ""
        if not is_misuse(first) or first.partition(":")[0].isdigit():  # a number opens a search's result
            return UNKNOWN
        if "usage:" in self._output[:2000].lower():
            return FAILED
        if len(self._lines) >= 4:
            return UNKNOWN
        if first.startswith(_SHELL_NAMES) or any(map(self._complained, self._commands)):
            return FAILED
        return UNKNOWN if exits.files_shown(self._commands) else FAILED

    def _complained(self, stage: Stage) -> bool:
        """Whether the program, or the shell on its behalf, printed an error under its name."""
        name = name_of(stage.words[0])
        for line in self._lines:
            if (f"{name}:" in line[:40] or line.endswith(f": {name}")) and (is_trouble(line) or is_misuse(line)):
                return True
        return False

    def _suspects(self, stages: list[Stage]) -> list[Stage]:
        """Of steps of which one has failed, those that may be it. A search fails silently; housekeeping does not."""
        work = [stage for stage in stages if stage in self._work and stage not in self._exits.zero]
        if not work:
            return []
        others = [stage for stage in stages if stage.words and stage not in self._work]
        return work + [stage for stage in others if is_search(stage.words) or self._complained(stage)]

    def _could_not_start(self, check: Stage) -> bool:
        """As in `cd missing && pytest`."""
        if self._ending != EXIT_NONZERO or len(self._lines) > 2:
            return False
        earlier = self._commands[: self._commands.index(check)]
        return any(stage in self._exits.failures[-1] and self._complained(stage) for stage in earlier)

    def _ends_in_a_fallback(self) -> bool:
        """Its last step, after `||`, does work of its own. `|| true` and `|| echo` only swallow the exit status."""
        last = self._chains[-1].pipelines[-1] if self._chains else None
        return last is not None and last.joiner == "||" and any(stage in self._work for stage in commands_of([last]))

    def _read(self) -> list[str]:
        """What each line of the output means. The command's own echoes mean nothing."""
        if self._meanings is None:
            echoes = [stage.words[1:] for stage in self._commands if stage.words[0] == "echo"]
            echoed = {" ".join(word.strip("\"'") for word in words) for words in echoes}
            self._meanings = ["" if line in echoed else meaning_of(line) for line in self._lines]
        return self._meanings

    def _status_of(self, steps: list[Stage]) -> str:
        if tuple(steps) not in self._statuses:
            self._statuses[tuple(steps)] = self._judge(steps)
        return self._statuses[tuple(steps)]

    def _judge(self, steps: list[Stage]) -> str:
        unproven = [stage for stage in steps if stage not in self._exits.zero]
        if not unproven:
            return UNKNOWN if self._is_contradicted(steps) else PASSED
        written = {exits.file_written(stage) for stage in self._commands}
        written.update(stage.words[-1] for stage in self._commands if stage.words[0] == "tee")
        shown = exits.files_shown(self._commands)
        heard = [stage for stage in unproven if exits.file_written(stage) in ("", *shown)]
        if self._shows_failure(unproven, heard, has_other_text=not written.issuperset(shown)):
            return FAILED
        return PASSED if heard == unproven and self._shows_success(unproven) else UNKNOWN

    def _is_contradicted(self, steps: list[Stage]) -> bool:
        """A script may swallow its runner's exit status, and leave the failing summary as its last word."""
        if self._commands[-1] not in steps or not self._kinds[self._commands[-1]]:
            return False
        for line in reversed(self._lines[-6:]):
            if meaning := read_summary(line):
                return meaning in (TESTS_FAILED, RUN_FAILED)
        return False

    def _shows_failure(self, steps: list[Stage], heard: list[Stage], has_other_text: bool) -> bool:
        kinds = {self._kinds[stage] for stage in steps}
        if has_other_text and not any(self._kinds[stage] for stage in heard):
            return False
        if kinds == {""}:
            return any(map(_is_complaint, self._edges()))
        meanings = self._read()
        others = [stage for stage in self._work if stage not in steps and stage not in self._exits.zero]
        if TESTS_FAILED in meanings and TEST in kinds:
            return True
        if others:  # what does not name tests may be theirs
            is_only_build = BUILD in kinds and not any(self._kinds[stage] for stage in others)
            return is_only_build and any(map(is_diagnostic, self._lines))
        passed = [at for at, meaning in enumerate(meanings) if meaning in (TESTS_PASSED, BUILD_PASSED)]
        if TESTS_FAILED in meanings or (RUN_FAILED in meanings and self._failed_after_tests(len(steps))):
            return True
        # Passing tests print errors too. With one step, a good summary outweighs them.
        if passed and (len(steps) == 1 or TESTS_PASSED in meanings[-3:]):
            return False
        if TEST in kinds and len(self._lines) > 3 and any(self._is_cut(stage) for stage in steps):
            return False
        if has_other_text:
            return False
        return any(map(_is_complaint, self._lines if kinds == {BUILD} else self._edges()))

    def _failed_after_tests(self, step_count: int) -> bool:
        """A diagnostic above a lone step's good test summary was printed by a test, or is a warning."""
        verdicts = [meaning for meaning in self._read() if meaning in (RUN_FAILED, TESTS_PASSED)]
        return step_count > 1 or verdicts[-1] == RUN_FAILED

    def _edges(self) -> list[str]:
        """A program that fails says so first or last."""
        return self._lines if len(self._lines) < 8 else [*self._lines[:3], *self._lines[-4:]]

    def _shows_success(self, steps: list[Stage]) -> bool:
        """Each step needs a summary of its own kind, with no trouble after the last of them."""
        kinds = {self._kinds[stage] for stage in steps}
        is_alone = len(self._work) == 1
        if ("" in kinds and not is_alone) or any(self._is_cut(stage) for stage in steps):
            return False
        meanings = self._read()
        if TESTS_PASSED not in meanings and BUILD_PASSED not in meanings:
            return False
        if TESTS_FAILED in meanings or any("KeyboardInterrupt" in line for line in self._lines[-5:]):
            return False
        if is_alone and TEST not in kinds and ERROR in meanings:
            return False
        if is_alone and any(map(reports_an_exit, self._lines)):
            return False
        wanted = {BUILD_PASSED if kind == BUILD else TESTS_PASSED for kind in kinds}
        if is_alone and (BUILD in kinds or any(map(is_overall_success, self._lines))):
            wanted = {TESTS_PASSED, BUILD_PASSED}
        elif not wanted.issubset(meanings):
            return False
        found = [at for at, meaning in enumerate(meanings) if meaning in wanted]
        # One runner may print several lines together.
        blocks = [at for at in found if at == 0 or meanings[at - 1] != meanings[at]]
        runners = {tuple(without_prefixes(stage.words)[:2]) for stage in steps}
        if len(found) < len(steps) or len(blocks) < len(runners):
            return False
        if self._work[-1] not in steps:  # the rest of the output is a later step's
            return RUN_FAILED not in meanings or TEST in kinds
        return not any(map(_is_doubt, self._lines[found[-1] + 1 :]))

    def _is_cut(self, stage: Stage) -> bool:
        if exits.ends_a_cut_list(stage, self._output):
            return True
        if not exits.may_be_cut(stage, self._output):
            return False
        # A line with counts and the run's time is a whole summary, whatever was left out around it.
        is_whole = len(self._lines) == 1 and " passed" in self._lines[0] and " in " in self._lines[0]
        return not (is_whole and not self._lines[0].startswith("test result"))


def _is_complaint(line: str) -> bool:
    meaning = meaning_of(line)
    if meaning:
        is_log_entry = meaning == ERROR and line.startswith("[") and line.partition("] ")[2][:1].isdigit()
        return meaning in FAILING and not is_log_entry
    if is_one_passing_test(line) or "warn" in line[:40].lower() or line.startswith(("=", "-")):
        return False
    return is_misuse(line) or " failed" in line[:24].replace("0 failed", "")


def _is_doubt(line: str) -> bool:
    """A line after a good summary that may take it back."""
    if line.startswith(("?", "ok ")) or meaning_of(line) in (TESTS_PASSED, BUILD_PASSED):
        return False
    if meaning_of(line) in FAILING or is_trouble(line):
        return True
    return any(sign in line.lower() for sign in ("abort", "killed", " fault", "interrupt", "not met"))


def hidden_line(command: str, output: str) -> str:
    """The telling line of a command that exited 0 only because a pipe or a later step hid its failure."""
    return telling_line(output) if Run(command, output, EXIT_ZERO).status() == FAILED else ""


def is_worth_recording(command: str, error: str) -> bool:
    """Not an interrupt, a refused permission or a search that found nothing."""
    return Run(command, error, EXIT_NONZERO).status() == FAILED
