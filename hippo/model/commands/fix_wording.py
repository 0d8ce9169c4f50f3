"""Putting a fix into words: the general point, without the arguments of the day on which it was learned."""

from __future__ import annotations

from hippo.model.commands.arguments import head_of, is_flag, is_particular
from hippo.model.commands.traps import BRACKETS, TRAPS
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.commands.fixes import Fix

_SHORT_STEP = 40  # characters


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
