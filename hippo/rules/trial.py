"""Trying a check on the project's past, so that one that is too wide is seen at once."""

from __future__ import annotations

import os
from itertools import groupby
from typing import NamedTuple

from hippo.agents.files import open_transcript
from hippo.agents.records import as_object, as_string, blocks_in, records, whole_lines
from hippo.agents.turn import EDIT
from hippo.checks import globs
from hippo.checks.calls import EDIT_TOOLS, Step, breaks, runs_one_of, steps_of_command, steps_of_edit
from hippo.history.lookup import look_up
from hippo.history.rows import TRANSCRIPT_SHIFT, Row
from hippo.memories import is_project_path
from hippo.project.checkouts import Checkouts
from hippo.shell.output import PASSED, UNKNOWN
from hippo.shell.runs import runs_in, words_of
from hippo.store import sessions
from hippo.store.workspace import Workspace
from hippo.text import clip, count, day_of
from hippo.text.context import inert

_MOST_EXAMPLES = 3


class Trial(NamedTuple):
    refused: int
    examples: list[str]  # the latest that differ, each with its day
    untried: int  # edits whose text is no longer at hand

    def sentences(self) -> list[str]:
        if self.refused:
            lines = [f"It would have refused {count(self.refused, 'call')} in this project's history, such as:"]
            lines += [f"  {inert(example)}" for example in self.examples]
        else:
            lines = ["It would have refused no call in this project's history."]
        if self.untried:
            lines.append(f"{count(self.untried, 'edit')} could not be tried, as the text is no longer at hand.")
        return lines


class _Then:
    """The situation of each call of one transcript, as it is read in order."""

    def __init__(self, checkouts: Checkouts) -> None:
        self._checkouts = checkouts
        self.current_branch = ""
        self.passed: list[Step] = []  # since the last edit

    def relative(self, path: str, folder: str) -> str:
        path = self._checkouts.relative(path, folder)
        return path if is_project_path(path) else ""

    def branch(self, step: Step) -> str:
        return (step.run and (step.run.checked_out or step.run.branch)) or self.current_branch

    def text_of(self, path: str) -> str:
        return ""

    def has_passed(self, commands: list[list[str]]) -> bool:
        return runs_one_of(commands, self.passed)


def _edits_in(transcript: str) -> list[list[Step]]:
    """The steps of each edit. The index has an edit's path, and only the transcript has its text."""
    found = []
    with open_transcript(transcript) as file:
        for _, _, line in whole_lines(file, 0):
            for record in records(line) if b'"tool_use"' in line else ():
                message = as_object(record.get("message")) if record.get("type") == "assistant" else {}
                for block in blocks_in(message.get("content")):
                    if as_string(block.get("name")) in EDIT_TOOLS:
                        found.append(steps_of_edit(block["name"], as_object(block.get("input"))))
    return found


class _Replay:
    def __init__(self, ws: Workspace, check: dict[str, list[str]]) -> None:
        self._check = check
        self._checkouts = Checkouts(ws.project.root)
        self._transcripts = sessions.transcripts(ws.store)
        self._needs_text = "on_command" not in check and bool(check.keys() & {"containing", "lacking"})
        self.offences: list[tuple[float, str]] = []
        self.untried = 0

    def read(self, rows: list[Row]) -> None:
        then = _Then(self._checkouts)
        edits: list[list[Step]] | None = None
        for row in rows:
            then.current_branch = row.branch
            if row.kind == EDIT:
                shown = f"an edit of {row.path}"
                steps = [Step(None, path=row.path)]
                if self._needs_text and any(globs.matches(g, row.path) for g in self._check.get("on_path", ["*"])):
                    edits = self._edits_of(row) if edits is None else edits
                    steps = self._take_edit(edits, row.path)
            else:
                shown = row.text.removeprefix("$ ").partition("\n→ ")[0]
                steps = steps_of_command(shown)
            if breaks(self._check, steps, then):
                self.offences.append((row.time, clip(shown, 120)))
            if row.kind == EDIT and is_project_path(row.path):
                then.passed = []
            elif row.status in (PASSED, UNKNOWN):
                then.passed += steps

    def _edits_of(self, row: Row) -> list[list[Step]]:
        transcript = self._transcripts.get(row.session, "")
        return _edits_in(transcript) if row.transcript == "main" and os.path.isfile(transcript) else []

    def _take_edit(self, edits: list[list[Step]], path: str) -> list[Step]:
        for steps in edits:
            if steps and f"/{steps[0].path}".replace("\\", "/").endswith(f"/{path}"):
                edits.remove(steps)
                return [Step(step.text, path=path, old_text=step.old_text) for step in steps]
        self.untried += 1
        return []


def try_on_the_past(ws: Workspace, check: dict[str, list[str]]) -> Trial:
    commands = [*check.get("on_command", ()), *check.get("unless_ran", ())]
    programs = [runs_in(words)[0].program if runs_in(words) else words_of(words)[0] for words in commands]
    if "on_command" not in check:
        programs += [">", "tee ", "sed ", "perl ", "cp ", "mv "] if "on_path" in check else [" "]
    replay = _Replay(ws, check)
    rows = look_up(ws, lambda index: index.commands_and_edits(programs)) or []
    for _, of_one_transcript in groupby(rows, key=lambda row: row.n >> TRANSCRIPT_SHIFT):
        replay.read(list(of_one_transcript))
    latest: dict[str, float] = {}
    for moment, shown in sorted(replay.offences, reverse=True):
        latest.setdefault(shown, moment)
    examples = [f"{day_of(moment)}: {shown}" for shown, moment in latest.items()][:_MOST_EXAMPLES]
    return Trial(len(replay.offences), examples, replay.untried)
