"""A fix: which failures it answers, and how it is put into words.

A fix is a JSON object: in a step that runs `program`, take out `removed` and put in `added`, or run `first` before
it, perhaps in another `folder`. It answers a failure whose telling line has its `signature`.
`before`, `after` and `line` are the case it was learned from.
"""

from __future__ import annotations

from hippo.model.commands.failures import signature
from hippo.model.commands.shell import working_steps
from hippo.runtime.lean import digest, dumps
from hippo.words.text import bare_words, clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.model.commands.attempts import OpenAttempt

    Fix = dict[str, Any]

CUE = "fix:"
_FORMATTING = frozenset(
    "format formatter formatted formatting reformat reformatted fmt gofmt prettier --fix --write".split()
)


def program_of(words: list[str]) -> str:
    return next((word for word in words if "=" not in word), words[0]).rpartition("/")[2][:60]


def is_about_formatting(output: str) -> bool:
    lowered = output.lower()
    fixable = " safe fix" in lowered or ("fixable" in lowered and "unsafe fix" not in lowered)
    return fixable or not _FORMATTING.isdisjoint(bare_words(lowered))


def is_particular(word: str) -> bool:
    """A path, a number or a quoted argument: something of this one occasion."""
    return not word.startswith("-") and not word.replace("-", "").replace(":", "").rstrip("0123456789.").isalpha()


def is_fix(value: Any) -> bool:
    """A mirror or an import can put anything into a memory's data."""
    return (
        isinstance(value, dict)
        and all(isinstance(value.get(name), str) for name in ("program", "line", "signature"))
        and all(isinstance(value.get(name, ""), str) for name in ("first", "folder"))
        and all(
            isinstance(words := value.get(name, []), list) and all(isinstance(word, str) for word in words)
            for name in ("removed", "added", "before", "after")
        )
        and bool(value.get("before") and (value.get("first") or value.get("after")))
    )


def identity(fix: Fix) -> str:
    """The same for the same change against the same error, whatever the arguments were."""
    if fix.get("mender"):
        return digest(dumps([fix["program"], fix["before"][:3]]))
    change = [[word for word in fix.get(name, ()) if not is_particular(word)] for name in ("removed", "added")]
    return digest(dumps([fix["program"], fix["signature"], change, fix.get("first", "")]))


def cues(command: str) -> list[str]:
    return list(dict.fromkeys(CUE + program_of(words) for words in working_steps(command)[:8]))


def step_for(fix: Fix, command: str, line: str, formatting: bool) -> list[str]:
    """The step of a failed command that this fix would mend; empty if it is about something else."""
    if not (formatting if fix.get("mender") else signature(line) == fix["signature"]):
        return []
    needed = [] if fix.get("quoting") else fix.get("removed", [])
    for words in working_steps(command):
        if program_of(words) != fix["program"] or (fix.get("mender") and words[:3] != fix["before"][:3]):
            continue
        present = all(
            word in words for word in needed if not is_particular(word) or word in line or word in fix["line"]
        )
        applied = fix.get("added") and all(word in words for word in fix["added"])
        if present and not applied and not (fix.get("first") and fix["first"] in command):
            return words
    return []


def was_tried(fix: Fix, failure: OpenAttempt, retry: str) -> bool:
    """Is this command the failed one with the fix applied?"""
    old, new = working_steps(failure["command"]), working_steps(retry)
    if fix.get("first"):
        return new[-len(old) :] == old and any(fix["first"] in command for command in (*failure["since"], retry))
    step = step_for(fix, failure["command"], failure["line"], failure["formatting"])
    return (_rewritten(fix, step) or fix["after"]) in new


def _rewritten(fix: Fix, step: list[str]) -> list[str]:
    """The step with the fix applied, where that can be done without guessing."""
    removed, added, before, after = (fix.get(name, []) for name in ("removed", "added", "before", "after"))
    if step == before and "…" not in after:
        return list(after)
    if fix.get("quoting") or not step or any(word not in step for word in removed):
        return []
    kept = [word for word in step if word not in removed]
    if not added:
        return kept
    if after[: len(added)] == added:
        return [*added, *kept]
    at = step.index(removed[0]) if removed else len(kept) if after[-len(added) :] == added else after.index(added[0])
    return [*kept[:at], *added, *kept[at:]]


def _code(words: list[str]) -> str:
    return f"`{_short_paths(' '.join(words))}`"


def _short_paths(text: str) -> str:
    return " ".join(w if len(w) < 60 or "/" not in w else f"…/{w.rpartition('/')[2]}" for w in text.split(" "))


def _in(folder: str) -> str:
    return "in the project's root" if folder == "." else f"in `{folder}`"


def _change(fix: Fix) -> str:
    removed, added = fix.get("removed", []), fix.get("added", [])
    if fix.get("first", "").startswith("cd "):
        return f"Run it {_in(fix['first'][3:])}"
    if fix.get("first"):
        return f"Run `{fix['first']}` first"
    if fix.get("quoting"):
        return f"Quote it as {_code(added or fix['after'])}"
    if removed and added:
        return f"Use {_code(added)} in place of {_code(removed)}"
    return f"Add {_code(added)}" if added else f"Drop {_code(removed)}"


def brief(words: list[str], changed: list[str]) -> list[str]:
    """A long step as its first words and the changed ones."""
    if len(" ".join(words)) <= 90:
        return words
    kept = [
        word if at < 2 or word in changed or (at < 4 and word.lstrip("-").isalpha()) else "…"
        for at, word in enumerate(words)
    ]
    return [word for word, previous in zip(kept, ["", *kept]) if word != "…" or previous != "…"]


def lesson_text(fix: Fix) -> str:
    changed = [*fix.get("removed", ()), *fix.get("added", ())]
    before, after = _code(brief(fix["before"], changed)), _code(brief(fix.get("after", []), changed))
    if fix.get("mender"):
        mend = f"`{fix['first']}`" if fix.get("first") else after
        return f"When {before} fails on formatting or other fixable findings, {mend} mends them."
    worked = "" if fix.get("first") else f": {after} works"
    worked += f" {_in(fix['folder'])}" if fix.get("folder") else ""
    return f'{before} fails with "{clip(_short_paths(fix["line"]), 140)}". {_change(fix)}{worked}.'


def advice(fix: Fix, step: list[str]) -> str:
    """What to run now, if the lesson's own example is not already that."""
    mended = [] if fix.get("first") or step == fix["before"] else _rewritten(fix, step)
    return f" Here: `{command}`" if 0 < len(command := " ".join(mended)) < 400 else ""
