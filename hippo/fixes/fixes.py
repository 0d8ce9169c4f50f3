"""A fix: its record, its words, and which failures it answers.

A fix is a JSON object: in a step that runs `program`, take out `removed` and put in `added`, or run `first` before
it, perhaps in another `folder`. It answers a failure whose telling line has its `signature`.
`before`, `after` and `line` are the case it was learned from, and `where` is the folder that it changed to.
`quoting`, `mender` (the variant of a check that mends) and `trap` (see traps.py) mark three kinds.
`safety` is the verdict of harm.py when it was learned, and `why` is the agent's reason. 0.1.0 stored neither.
"""

from __future__ import annotations

from hippo.base.lean import digest, dumps
from hippo.fixes import error_kinds, traps
from hippo.fixes.traps import BRACKETS, TRAPS
from hippo.shell.error_lines import signature
from hippo.shell.parsing import all_steps
from hippo.shell.programs import (
    bare,
    head_of,
    is_flag,
    is_particular,
    is_short_flags,
    names,
    parts_of,
    program_of,
    unquoted,
    values_of,
    words_of,
)
from hippo.text import bare_words, clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.fixes.attempts import OpenAttempt

    Fix = dict[str, Any]

_SHORT_STEP = 40  # characters
_FETCHING = frozenset("install i add get require --with cp ln touch mkdir chmod create createdb".split())
_FORMATTING = frozenset(
    "format formatter formatted formatting reformat reformatted fmt gofmt prettier --fix --write".split()
)


def short_paths(text: str) -> str:
    return " ".join(w if len(w) < 60 or "/" not in w else f"…/{w.rpartition('/')[2]}" for w in text.split(" "))


def code(words: list[str]) -> str:
    return f"`{short_paths(' '.join(words))}`"


def in_folder(folder: str) -> str:
    return "in the project's root" if folder == "." else f"in `{folder}`"


def brief(words: list[str], changed: list[str]) -> list[str]:
    """A long step as its first words and the changed ones."""
    if len(" ".join(words)) <= 90:
        return words
    kept = [
        word if at < 2 or word in changed or (at < 4 and word.lstrip("-").isalpha()) else "…"
        for at, word in enumerate(words)
    ]
    return [word for word, previous in zip(kept, ["", *kept]) if word != "…" or previous != "…"]


def _subject(fix: Fix) -> list[str]:
    """The failing step without its arguments, but with the flags that the fix is about."""
    before: list[str] = fix["before"]
    if len(" ".join(before)) <= _SHORT_STEP and not any(map(is_particular, before[1:])):
        return before
    about = [word for word in fix.get("removed", ()) if is_flag(word)]
    after, added = fix.get("after", []), fix.get("added", ())
    about += [flag for flag, word in zip(after, after[1:]) if is_flag(flag) and word in added and flag in before]
    return list(dict.fromkeys([*head_of(before), *about]))


def _few(words: list[str]) -> list[str]:
    return words if len(words) <= 5 else [*words[:4], "…"]


def _change(fix: Fix) -> str:
    removed, added, after = _few(fix.get("removed", [])), _few(fix.get("added", [])), fix.get("after", [])
    if fix.get("first", "").startswith("cd "):
        return f"Run it {in_folder(fix['first'][3:])}"
    if fix.get("first"):
        return f"Run `{fix['first']}` first"
    if fix.get("quoting"):
        return f"Quote it as {code(added[:1] or brief(after, []))}"
    if removed and added:
        return f"Use {code(added)} in place of {code(removed)}"
    if added and after[: len(added)] == added:
        return f"Add {code(added)} in front"
    if added == ["--"] and "--" in after[:-1] and is_flag(after[after.index("--") + 1]):
        return f"Put `--` before `{after[after.index('--') + 1]}`"
    if added:
        flag = after[after.index(added[0]) - 1] if added[0] in after else ""
        return f"Add {code(added)} after `{flag}`" if is_flag(flag) and not is_flag(added[0]) else f"Add {code(added)}"
    return f"Drop {code(removed)}" if removed else f"The order matters: {code(brief(after, []))}"


def _error(fix: Fix) -> str:
    return clip(short_paths(fix["line"]), 140).removesuffix(".")


def lesson_text(fix: Fix) -> str:
    if fix.get("trap") == BRACKETS and "/" not in " ".join(fix["after"]):  # a package's extras, say
        return f"zsh expands brackets in a word. Quote it as {code(fix['after'][-1:])}."
    return report_text(fix) if fix.get("safety") == "unsure" else advice_text(fix)


def advice_text(fix: Fix) -> str:
    if fix.get("trap"):
        return TRAPS[fix["trap"]][1]
    subject = code(_subject(fix))
    if fix.get("mender"):
        mend = f"`{fix['first']}`" if fix.get("first") else code(brief(fix["after"], fix.get("added", [])))
        return f"When {subject} fails on formatting or other fixable findings, {mend} mends them."
    place = f", {in_folder(fix['folder'])}" if fix.get("folder") else ""
    reason = f' The reason given: "{fix["why"]}"' if fix.get("why") else ""
    return f'{subject} fails with "{_error(fix)}". {_change(fix)}{place}.{reason}'


def report_text(fix: Fix) -> str:
    """For a change that may be harmful. It tells what happened, and recommends nothing."""
    if fix.get("first"):
        sequel = f'It passed after "{fix["first"]}" was run'
    else:
        sequel = f'Then "{short_paths(" ".join(brief(fix["after"], fix.get("added", []))))}" passed'
    return f'{code(_subject(fix))} once failed with "{_error(fix)}". {sequel}; whether that is safe is not known.'


def record_text(fix: Fix) -> str:
    """What happened on the day, for a failure to which the fix may or may not carry over."""
    changed = [*fix.get("removed", ()), *fix.get("added", ())]
    if fix.get("first", "").startswith("cd "):
        sequel = f"It then worked {in_folder(fix['first'][3:])}"
    elif fix.get("first"):
        sequel = f"It worked after `{fix['first']}`"
    else:
        place = f" {in_folder(fix['folder'])}" if fix.get("folder") else ""
        sequel = f"Then {code(brief(fix['after'], changed))} worked{place}"
    return f'{code(brief(fix["before"], changed))} failed with "{_error(fix)}". {sequel}.'


def is_about_formatting(output: str) -> bool:
    lowered = output.lower()
    fixable = " safe fix" in lowered or ("fixable" in lowered and "unsafe fix" not in lowered)
    if not (fixable or any(word in lowered for word in _FORMATTING)):
        return False
    return fixable or not _FORMATTING.isdisjoint(bare_words(lowered))


def is_fix(value: Any) -> bool:
    """A mirror or an import can put anything into a memory's data."""
    return (
        isinstance(value, dict)
        and all(isinstance(value.get(name), str) for name in ("program", "line", "signature"))
        and all(isinstance(value.get(name, ""), str) for name in ("first", "folder", "where", "why", "safety", "trap"))
        and all(
            isinstance(words := value.get(name, []), list) and all(isinstance(word, str) and word for word in words)
            for name in ("removed", "added", "before", "after")
        )
        and bool(value.get("before") and (value.get("first") or value.get("after")))
        and ("trap" not in value or (value["trap"] in traps.TRAPS and not value.get("first")))
    )


def safety(fix: Fix) -> str:
    """Judged again whenever it is used, since 0.1.0 or a stranger may have stored it."""
    from hippo.fixes import harm

    before, line = fix["before"], fix["line"]
    verdicts = [fix["safety"]] if fix.get("safety") in harm.VERDICTS else []
    if fix.get("trap"):
        return harm.worst(*verdicts)
    if fix.get("first"):
        verdicts += [harm.of_first_step(step, before, line) for step in all_steps(fix["first"])]
        verdicts.append(harm.HARMFUL if harm.is_harmful(before) else harm.HARMLESS)
    else:
        after = [*fix["after"], *(word for word in fix.get("added", ()) if word not in fix["after"])]
        verdicts.append(harm.of_change(before, after, line))
    return harm.worst(*verdicts)


def identity(fix: Fix) -> str:
    """The same for the same change, whatever the arguments were."""
    if fix.get("trap"):
        return digest(fix["trap"])
    if fix.get("mender"):
        return digest(dumps([fix["program"], fix["before"][:3]]))
    said = words_of(fix["line"])
    removed = [word for word in fix.get("removed", ()) if not is_particular(word)]
    added = [word for word in fix.get("added", ()) if is_flag(word) or not (is_particular(word) or names(said, word))]
    return digest(dumps([fix["program"], removed, added, fix.get("first", "")]))


def renamed(fix: Fix, line: str) -> dict[str, str]:
    """Where this error is the fix's own but for some words: each old word, and the one now in its place."""
    old, new = fix["line"].split(), line.split()
    return {bare(one): bare(other) for one, other in zip(old, new) if one != other} if len(old) == len(new) else {}


def _is_argument(word: str, step: list[str]) -> bool:
    return bool(word) and not is_flag(word) and word in map(unquoted, step[1:])


def _is_same_error(fix: Fix, step: list[str], line: str) -> bool:
    """The two may differ in an argument that each quotes from its command, or in a name that the fix repeats."""
    if signature(line) == fix["signature"]:
        return True
    if fix.get("first"):
        return False
    kept = [word for word in fix["before"] if word not in fix.get("removed", ())]
    changes = renamed(fix, line)
    if 0 < len(changes) <= 2 and all(
        old in fix.get("added", ()) or (_is_argument(old, kept) and _is_argument(new, step))
        for old, new in changes.items()
    ):
        return True
    # A program that misreads its arguments quotes one, and what it says after that depends on the argument.
    for at, (old, new) in enumerate(zip(fix["line"].split(), line.split())):
        if at > 1 and _is_argument(bare(old), kept) and _is_argument(bare(new), step):
            return line.startswith(fix["program"] + ":") and "''" in fix.get("added", ())
        if old != new:
            break
    return False


def _is_similar_error(fix: Fix, step: list[str], line: str) -> bool:
    """The same obstacle about another name, where the fix does not depend on that name."""
    has_the_very_words = bool(fix.get("removed")) and all(word in step[1:] for word in fix["removed"])
    if not error_kinds.are_alike(fix["line"], fix["before"], line, step, fewest=1 if has_the_very_words else 3):
        return False
    change = [*fix.get("added", ()), *fix.get("first", "").split()]
    if any(word in _FETCHING and not is_flag(following) for word, following in zip(change, change[1:])):
        return False
    if is_respelling(fix):
        return True
    gone = {part for part in parts_of(fix["line"]) if len(part) > 2}.difference(parts_of(line))
    gone -= {part for word in fix["before"] if "/" in word for part in parts_of(word)}
    if swap := swapped_name(fix):
        return holds_name(line, swap[0])
    return not any(part in word.lower() for part in gone for word in change if fix.get("first") or "/" not in word)


def has_port(word: str) -> bool:
    return any(piece[:2].isdigit() for piece in word.split(":")[1:])


def _runs(text: str) -> list[str]:
    """The text, cut wherever a name begins or ends."""
    runs = [""]
    for previous, character in zip(" " + text, text):
        if (previous.isalnum() or previous in "_-") != (character.isalnum() or character in "_-"):
            runs.append("")
        runs[-1] += character
    return runs


def holds_name(text: str, name: str) -> bool:
    return name in _runs(text) or name.lower() in words_of(text)


def with_name(word: str, old: str, new: str) -> str:
    return "".join(new if run == old else run for run in _runs(word))


def swapped_name(fix: Fix) -> tuple[str, str] | None:
    """The one name in which the changed argument differs: `main` and `trunk`, for `main..HEAD` and `trunk..HEAD`."""
    removed, added = fix.get("removed", []), fix.get("added", [])
    if not (len(removed) == len(added) == 1) or is_flag(removed[0]) or removed[0] == fix["before"][0]:
        return None
    old, new = _runs(removed[0]), _runs(added[0])
    differing = [(one, other) for one, other in zip(old, new) if one != other]
    return differing[0] if len(old) == len(new) and len(differing) == 1 and differing[0][0][:1].isalnum() else None


def is_respelling(fix: Fix) -> bool:
    """Whether an argument kept its words and changed its form, as `a/b.py` does in `-m a.b`."""
    removed = fix.get("removed", [])
    if len(removed) != 1 or is_flag(removed[0]) or removed[0] == fix["before"][0]:
        return False
    new = sorted(part for word in fix.get("added", ()) if not is_flag(word) for part in parts_of(word))
    old = parts_of(removed[0])
    without_extension = old[:-1] if removed[0].endswith(f".{''.join(old[-1:])}") and "-m" in fix["after"] else old
    return bool(new) and new == sorted(without_extension)


def counterpart(word: str, fix: Fix, step: list[str]) -> str:
    """The word of this step that stands for a removed one: itself, or its flag with another value or other letters."""
    if word in step:
        return word
    if is_flag(word) and "=" in word:
        return next((other for other in step if other.startswith(word.partition("=")[0] + "=")), "")
    if (swap := swapped_name(fix)) and holds_name(fix["line"], swap[0]) and word != swap[0] and "/" not in swap[0]:
        return next((other for other in step[1:] if swap[0] in _runs(other)), "")
    lost = [letter for letter in word[1:] if letter not in "".join(filter(is_short_flags, fix.get("added", ())))]
    if is_short_flags(word) and len(lost) == 1:
        return next((other for other in step if is_short_flags(other) and lost[0] in other), "")
    return ""


def _has_the_mistake(fix: Fix, step: list[str]) -> bool:
    if fix.get("quoting") or is_respelling(fix):
        return bool(step != fix["after"])
    if fix.get("added") and all(word in step for word in fix["added"]):
        return False
    said = words_of(fix["line"])
    removed = fix.get("removed", [])
    own = [word for word in removed if word not in values_of(removed, fix["before"]) and not word[1:].isdigit()]
    essential = [word for word in own if is_flag(word) or word == fix["before"][0] or names(said, word)]
    is_extended = len(removed) == 1 and any(removed[0] in word for word in fix.get("added", ()))
    if is_extended and not essential and removed[0] not in fix["line"] and error_kinds.is_obstacle(fix["line"]):
        return not fix.get("mender") or removed[0] in step  # any argument may lack the same, as `@latest`
    return all(counterpart(word, fix, step) for word in essential or removed)


def step_for(fix: Fix, command: str, line: str, formatting: bool, similar: bool = False) -> list[str]:
    """The step of a failed command that this fix would mend; empty if it is about something else.

    With `similar`, the error need only be like the fix's own.
    """
    is_its_error = _is_similar_error if similar else _is_same_error
    if fix.get("first") and fix["first"] in command:
        return []
    found = []
    for step in all_steps(command):
        if fix.get("trap"):
            applies = traps.sprung(step, line) == fix["trap"]
        elif program_of(step) != fix["program"]:
            applies = False
        elif fix.get("mender"):
            applies = formatting and step[:2] == fix["before"][:2] and _is_same_check(fix, step)
        elif fix.get("first", "").startswith("cd "):
            applies = is_its_error(fix, step, line) and all(path in step for path in _paths_not_found(fix))
        else:
            applies = is_its_error(fix, step, line) and _has_the_mistake(fix, step)
        if applies:
            found.append(step)
    # Of `git add -A && git push`, the one that is most like the step it was learned from.
    return max(found, key=lambda step: len(set(step) & set(fix["before"])), default=[])


def _paths_not_found(fix: Fix) -> list[str]:
    """The arguments that the error quotes. That one file was in another folder says nothing of the next."""
    return [word for word in fix["before"][1:] if is_particular(word) and names(words_of(fix["line"]), word)]


def answered_step(fix: Fix, failure: OpenAttempt) -> list[str]:
    """`step_for`, for a failure that was watched."""
    cause = error_kinds.cause_of(failure["line"], failure.get("excerpt", ""))
    found = (step_for(fix, failure["command"], line, failure["formatting"]) for line in (failure["line"], cause))
    return next(filter(None, found), [])


def _is_same_check(fix: Fix, step: list[str]) -> bool:
    task = [word for word in fix["before"][2:3] if not (is_flag(word) or is_particular(word))]
    return step[2 : 2 + len(task)] == task and _has_the_mistake(fix, step)
