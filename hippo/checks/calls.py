"""What a tool call would do, in the terms of a check: the programs that it runs and the files that it changes."""

from __future__ import annotations

from hippo.checks import globs
from hippo.shell.runs import runs_in, words_of
from hippo.text import is_unspaced, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from hippo.checks.check import Check
    from hippo.shell.runs import Run

    class Situation(Protocol):
        """What a check needs to know beyond the call. It is asked only when all else holds."""

        def relative(self, path: str, folder: str) -> str:
            """The path from the checkout's root; empty if it is outside the project."""

        def branch(self, step: Step) -> str: ...

        def text_of(self, path: str) -> str:
            """What the file holds before the call; empty if that is not known."""

        def has_passed(self, commands: list[list[str]]) -> bool:
            """Whether one of these has passed since the session's last edit."""


EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit", "apply_patch")
_ONLY_ASKING = frozenset(("--help", "--version", "--collect-only", "--dry-run"))
_PATCH_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


class Step:
    """A program that is run, or a change to the file `path`. A change's `text` is None if it cannot be known."""

    __slots__ = ("is_whole_file", "old_text", "path", "run", "text")

    def __init__(self, text: str | None, run: Run | None = None, path: str = "", old_text: str = "") -> None:
        self.text = text
        self.run = run
        self.path = path
        self.old_text = old_text
        self.is_whole_file = False

    @property
    def folder(self) -> str:
        return self.run.folder if self.run else ""


def steps_of_command(line: str) -> list[Step]:
    steps = []
    for run in runs_in(line):
        steps.append(Step(run.text, run))
        steps += [Step(run.text, run, path) for path in run.written()]
        steps += [Step(None, run, path) for path in run.rewritten()]
    return steps


def _text(given: dict[str, Any], *names: str) -> str:
    return next((given[name] for name in names if isinstance(given.get(name), str)), "")


def steps_of_edit(tool: str, given: dict[str, Any]) -> list[Step]:
    if tool == "apply_patch":
        return _steps_of_patch(_text(given, "command", "input", "patch"))
    path = _text(given, "file_path", "notebook_path")
    if tool == "Write" and path:
        step = Step(_text(given, "content"), path=path)
        step.is_whole_file = True
        return [step]
    edits = given["edits"] if isinstance(given.get("edits"), list) else [given]
    return [
        Step(_text(edit, "new_string", "new_source"), path=path, old_text=_text(edit, "old_string"))
        for edit in edits
        if path and isinstance(edit, dict)
    ]


def _steps_of_patch(patch: str) -> list[Step]:
    files: list[tuple[list[str], list[str]]] = []  # the paths of each, and its lines
    for line in patch.splitlines():
        if line.startswith(_PATCH_HEADINGS):
            if not (files and line.startswith("*** Move to: ")):
                files.append(([], []))
            files[-1][0].append(line.partition(": ")[2].strip())
        elif files:
            files[-1][1].append(line)
    steps = []
    for paths, lines in files:
        added = "\n".join(line[1:] for line in lines if line.startswith("+"))
        removed = "\n".join(line[1:] for line in lines if line.startswith("-"))
        steps += [Step(added, path=path, old_text=removed) for path in paths]
    return steps


def _joins_a_word(edge: str, neighbour: str) -> bool:
    """Whether the character beside a match makes it part of a longer word or option."""
    if not (edge.isalnum() or edge in "_-") or is_unspaced(edge) or is_unspaced(neighbour):
        return False
    return neighbour.isalnum() or neighbour in "_-"


def occurrences(wanted: str, text: str) -> int:
    """In any letter case, and as whole words."""
    wanted = wanted.casefold()
    text = " " + one_line(text.replace("\\n", " ")).casefold() + " "  # in `printf 'a\nb'`, b is a word
    found = 0
    at = text.find(wanted, 1)
    while at >= 0:
        end = at + len(wanted)
        if not (_joins_a_word(wanted[0], text[at - 1]) or _joins_a_word(wanted[-1], text[end])):
            found += 1
        at = text.find(wanted, end)
    return found


def _is_about(check: Check, step: Step, situation: Situation) -> bool:
    if "on_command" in check:
        run = step.run
        return bool(run and not step.path and any(run.begins_with(words_of(words)) for words in check["on_command"]))
    if not step.path:
        return "on_path" not in check and not (step.run and _looks_for_text(step.run))
    path = situation.relative(step.path, step.folder)
    return bool(path) and any(globs.matches(glob, path) for glob in check.get("on_path", ["*"]))


def _looks_for_text(run: Run) -> bool:
    """Getting rid of a word begins with a search for it, and may go on with sed."""
    from hippo.shell.programs import is_search, reads_only

    return run.program == "sed" or is_search(run.words) or reads_only(run.words)


def _text_offends(check: Check, step: Step, situation: Situation) -> bool:
    text = step.text
    if text is None:
        return not check.keys() & {"containing", "lacking"}
    if any(occurrences(wanted, text) for wanted in check.get("lacking", ())):
        return False
    if "containing" not in check:
        return True
    # An edit repeats the lines around its change, and is not to blame for what they hold.
    old_text = situation.text_of(step.path) if step.is_whole_file else step.old_text
    return any(occurrences(wanted, text) > occurrences(wanted, old_text) for wanted in check["containing"])


def breaks(check: Check, steps: list[Step], situation: Situation) -> bool:
    """Whether every part of the check holds for one of a call's steps."""
    for at, step in enumerate(steps):
        if not (_is_about(check, step, situation) and _text_offends(check, step, situation)):
            continue
        if "on_branch" in check and not _is_on(situation.branch(step), check["on_branch"]):
            continue
        if "unless_ran" in check:
            if step.folder and not situation.relative("file", step.folder):
                continue  # it runs outside the project, as in a scratch repository, so these edits are not its
            if _ran_first([words_of(words) for words in check["unless_ran"]], steps[:at], situation):
                continue
        return True
    return False


def _ran_first(commands: list[list[str]], earlier: list[Step], situation: Situation) -> bool:
    """Whether one of the commands comes after the last edit, among the call's earlier steps or before the call."""
    for step in reversed(earlier):
        if step.path and situation.relative(step.path, step.folder):
            return False
        if runs_one_of(commands, [step]):
            return True
    return situation.has_passed(commands)


def _is_on(branch: str, names: list[str]) -> bool:
    return any(branch == name or (name.endswith("*") and branch and branch.startswith(name[:-1])) for name in names)


def runs_one_of(commands: list[list[str]], steps: list[Step]) -> bool:
    for run in (step.run for step in steps if step.run):
        asking = _ONLY_ASKING.intersection(run.words)
        if any(run.runs(words) and asking.issubset(words) for words in commands):
            return True
    return False
