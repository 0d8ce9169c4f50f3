"""Checking a tool call against the rules, before it runs."""

from __future__ import annotations

import os
import time

from hippo import agents
from hippo.base import Busy, HippoError
from hippo.base.lean import digest
from hippo.checks import check
from hippo.checks.calls import Step, breaks, runs_one_of, steps_of_command
from hippo.fixes import refusals
from hippo.memories import is_project_path, memory_table, quotes
from hippo.memories.memory_lines import line
from hippo.project import locate
from hippo.project.checkouts import Checkouts
from hippo.shell.runs import UNKNOWN_BRANCH
from hippo.store import switches
from hippo.text import clip, context, day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.turn import Turn
    from hippo.memories import Memory
    from hippo.store.workspace import Workspace

_TAILS = (256 << 10, 8 << 20)  # bytes of a transcript to look at: a little, and if that does not tell, more
_LAG = 0.15  # seconds by which a transcript may trail the call that has just ended
_LARGEST_COMPARED = 2 << 20  # bytes of a file that is about to be written over
_MOST_NAMED = 3
_LONGEST_RULE = 1500


def checked_rules(ws: Workspace) -> list[Memory]:
    today = day_of(ws.now)
    rules = {rule.text: rule for store in reversed(ws.stores()) for rule in memory_table.with_checks(store)}
    checked_out = [rule for rule in rules.values() if not rule.cautions.not_checked_out]
    return [rule for rule in checked_out if not rule.until or rule.until >= today]


def settle_hints(ws: Workspace) -> None:
    """Tell the hook's shell script which calls are worth starting Python for."""
    for store in ws.stores():
        if memory_table.with_checks(store) or switches.is_on(store.folder, switches.CHECKS):
            try:
                with store.write():
                    check.set_hints(store, [rule.checks for rule in memory_table.with_checks(store)])
            except Busy:
                continue


class Now:
    """The situation of a call that is about to run in `cwd`. `transcript` is the session's, and `own` a subagent's."""

    def __init__(self, ws: Workspace, cwd: str, transcript: str, own: str = "") -> None:
        self._ws = ws
        self._cwd = cwd or ws.project.checkout
        self._transcript = transcript
        self._own = own

    def _whole(self, *paths: str) -> str:
        return os.path.join(self._cwd, *map(os.path.expanduser, paths))

    def relative(self, path: str, folder: str) -> str:
        checkouts = Checkouts(self._ws.project.root)
        whole = self._whole(folder, path)
        forms = (checkouts.relative(form) for form in (whole, os.path.realpath(whole)))
        return next((form for form in forms if is_project_path(form) and "$" not in folder), "")

    def branch(self, step: Step) -> str:
        folder = self._whole(step.folder if step.run else os.path.dirname(step.path))
        if step.run:
            if step.run.checked_out and not os.path.lexists(os.path.join(folder, step.run.checked_out)):
                return step.run.checked_out
            if step.run.branch or "$" in step.folder:
                return step.run.branch or UNKNOWN_BRANCH
        return locate(folder, launched_here=True).branch

    def text_of(self, path: str) -> str:
        from hippo.base.files import read_text

        whole = self._whole(path)
        try:
            return read_text(whole, _LARGEST_COMPARED) if os.path.isfile(whole) else ""
        except (OSError, HippoError):
            return ""

    def has_passed(self, commands: list[list[str]]) -> bool:
        if not os.path.isfile(self._own or self._transcript) and not os.path.isfile(self._transcript):
            return True  # nothing can be known, and a check refuses only on what is
        if self._has_passed(commands):
            return True
        time.sleep(_LAG)
        return self._has_passed(commands)

    def _has_passed(self, commands: list[list[str]]) -> bool:
        from hippo.agents.files import transcript_size
        from hippo.agents.formats import latest_turns

        helpers = agents.of_transcript(self._transcript).subagent_transcripts(self._transcript)
        transcripts = list(dict.fromkeys(filter(os.path.isfile, [self._transcript, self._own, *helpers])))
        for most_bytes in _TAILS:
            tails = {path: latest_turns(self._ws.project.root, path, most_bytes) for path in transcripts}
            cut = [tail for path, tail in tails.items() if transcript_size(path) > most_bytes]
            known_from = max((tail[0].moment if tail else float("inf") for tail in cut), default=0.0)
            turns = sorted((turn for tail in tails.values() for turn in tail), key=lambda turn: turn.moment)
            for turn in reversed(turns):
                verdict = self._verdict_of(turn, commands)
                if verdict is not None and (turn.moment >= known_from or most_bytes == _TAILS[-1]):
                    return verdict
            if not cut:
                return False
        return True  # the last edit is too far back to tell

    def _verdict_of(self, turn: Turn, commands: list[list[str]]) -> bool | None:
        """True if the turn is one of the commands passing, False if it is one failing or an edit, or else None."""
        from hippo.agents.turn import COMMAND, EDIT
        from hippo.shell.output import EXIT_ZERO, FAILED, REFUSED

        if turn.kind == EDIT:
            return False if self.relative(turn.text, turn.cwd) else None
        if turn.kind != COMMAND or turn.ending == REFUSED:
            return None
        for step in reversed(steps_of_command(turn.text)):
            if step.path and self.relative(os.path.join(step.folder, step.path), turn.cwd):
                return False
            if runs_one_of(commands, [step]):
                if turn.ending == EXIT_ZERO and turn.outcome.status != FAILED:
                    return True
                if turn.outcome.check_status == FAILED:
                    return False
        return None


def broken_by(rules: list[Memory], steps: list[Step], situation: Now) -> list[Memory]:
    return [rule for rule in rules if breaks(rule.checks, steps, situation)]


def note_refusal(ws: Workspace, rules: list[Memory], attempt: str) -> bool:
    """Whether the attempt is new. It is on record first, since a refusal that was forgotten would be made for ever."""
    with ws.store.write():
        new = [r for r in rules if refusals.add(ws.store, ws.session, digest(r.id + attempt), r, ws.now, of_rule=True)]
    for rule in new:
        store = ws.store_of(rule.scope)
        try:
            with store.write():
                memory_table.count_refusal(store, rule.id)
        except Busy:
            continue
    return bool(new)


def _with_words(ws: Workspace, rule: Memory) -> str:
    lines = [line(rule)[:_LONGEST_RULE]]
    for quote in quotes.behind(ws.store_of(rule.scope), rule)[-1:]:
        lines.append(f'  The user said, on {day_of(quote.time)}: "{context.inert(clip(quote.text, 400))}"')
    return "\n".join(lines)


def refusal(ws: Workspace, rules: list[Memory], can_ask: bool) -> str:
    """For the agent."""
    ending = "If the user has just asked for this very thing, make the same call again, and they will decide."
    if not can_ask:
        ending = "Only if the user has just asked for this very thing, make the same call again."
    named = [_with_words(ws, rule) for rule in rules[:_MOST_NAMED]]
    # The host shows the user only the first line, so that has the first rule.
    opening = f"{context.SIGN} Not run, because it breaks the rule {named[0].removeprefix('- ')}"
    return "\n".join([opening, *named[1:], f"Keep the rule. {ending}"])


def question(rules: list[Memory]) -> str:
    """For the user."""
    named = "; ".join(f'"{clip(rule.text, 300)}" ({rule.id})' for rule in rules[:_MOST_NAMED])
    return f"hippo refused this once, and the agent insists. It breaks the rule {named}."
