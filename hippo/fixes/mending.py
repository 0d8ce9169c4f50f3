"""Applying a fix to the command at hand, where that can be done without guessing."""

from __future__ import annotations

from hippo.fixes import fixes, harm, traps
from hippo.secrets import MASK
from hippo.shell import parsing
from hippo.shell.parsing import working_steps
from hippo.shell.programs import is_flag, is_short_flags, unquoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.fixes.attempts import OpenAttempt
    from hippo.fixes.fixes import Fix

_PLAIN = frozenset("-_./:@+")


def mended(fix: Fix, step: list[str], line: str = "") -> list[str]:
    """The step with the fix applied. Empty if that takes a guess, or gives a command that hippo must not suggest."""
    if not step or fix.get("first"):
        return []
    if fix.get("trap"):
        words = traps.avoided(fix["trap"], step)
    elif step == fix["before"] and "…" not in fix["after"]:
        words = fix["after"]
    elif fix.get("quoting"):
        words = _requoted(fix, step, line)
    else:
        words = _changed(fix, step)
    for old, new in fixes.renamed(fix, line).items():
        if old in fix.get("added", ()):
            if not new or is_flag(new) or not all(c.isalnum() or c in _PLAIN for c in new):
                return []  # an error's text must not become shell syntax
            words = [new if word == old else word for word in words]
    if not words or words == step or harm.is_harmful(words) or is_too_risky(fix, step):
        return []
    return words


def is_too_risky(fix: Fix, step: list[str]) -> bool:
    """`--context prod` was harmless on the command that it mended, which only read. This step may write."""
    return step != fix["before"] and harm.aims_at_production(fix.get("added", []), step)


def _requoted(fix: Fix, step: list[str], line: str) -> list[str]:
    quoted = {unquoted(word): word for word in fix.get("added", ())}
    words = [quoted.get(word, word) for word in step]
    if words != step:
        return words
    return next((traps.avoided(trap, step) for trap in [traps.sprung(step, line)] if trap), [])


def _changed(fix: Fix, step: list[str]) -> list[str]:
    removed, added = fix.get("removed", []), fix.get("added", [])
    going: list[str] = []
    for word in removed:
        found = fixes.counterpart(word, fix, step)
        if found != word and is_short_flags(found) and len(removed) == 1 and len(added) <= 1:
            return _with_other_letters(step, found, word, "".join(added))
        if found not in ("", word) and (swap := fixes.swapped_name(fix)):
            return [fixes.with_name(other, *swap) if other == found else other for other in step]
        if found != word and added:
            return []  # what takes its place depends on its value
        if not found and going and is_flag(going[-1]) and going[-1] != step[-1]:
            value = step[step.index(going[-1]) + 1]
            found = value if value.isdigit() else ""  # any other value may be what the command is about
        if not found:
            return []
        going.append(found)
    words = [word for word in step if word not in going]
    gap = step.index(going[0]) if going else len(words)
    for previous, word in zip(["", *fix["after"]], fix["after"]):
        if word not in added:
            continue
        if not previous:
            at = 0
        elif previous in added or (previous in words and not going):
            at = words.index(previous) + 1 if previous in words else gap
        else:
            at = gap
        if word == "--" and (following := fix["after"][fix["after"].index(word) + 1 :]) and following[0] in words:
            at = words.index(following[0])
        elif fix["after"][-len(added) :] == added and previous not in added and not going and "--" not in words:
            at = len(words)
        words.insert(at, word)
        gap += 1
    return words


def _with_other_letters(step: list[str], flags: str, old: str, new: str) -> list[str]:
    """What made `-rP` into `-rE` makes `-oP` into `-oE`."""
    if new and not is_short_flags(new):
        return []
    kept = [letter for letter in flags[1:] if letter in new or letter not in old]
    letters = "".join(kept + [letter for letter in new[1:] if letter not in old])
    return [f"-{letters}" if word == flags else word for word in step if word != flags or letters]


def as_text(words: list[str], longest: int = 400) -> str:
    """Empty if the agent could not run it as it stands."""
    text = " ".join(words)
    return text if len(text) <= longest and MASK not in text else ""


def was_tried(fix: Fix, failure: OpenAttempt, retry: str) -> bool:
    """Is this command the failed one with the fix applied?"""
    step = fixes.answered_step(fix, failure)
    if not step:
        return False
    if fix.get("first"):
        commands = (*failure["since"], retry)
        return step in working_steps(retry) and any(fix["first"] in command for command in commands)
    return (mended(fix, step, failure["line"]) or fix["after"]) in parsing.all_steps(retry)
