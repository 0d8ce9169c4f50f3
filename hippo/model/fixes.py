"""From a failed command and the one that worked to a fix, and from a fix to advice on the next failure.

A fix is a JSON object: in a step that runs `program`, take out `removed` and put in `added`, or run `first` before
it. It answers a failure whose telling line has its `signature`. `before`, `after` and `line` are the case it was
learned from.
"""

from __future__ import annotations

from hippo.lean import digest, dumps
from hippo.model.failures import is_misuse, reads_only, signature
from hippo.model.shell import steps, working_steps
from hippo.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Fix = dict[str, Any]

CUE = "fix:"
_BYPASSES = frozenset(
    "sudo doas -f -ff -rf -fr -D -k --insecure --hard --no-verify --no-gpg-sign --break-system-packages --no-check "
    "--no-check-certificate --legacy-peer-deps --passWithNoTests --exit-zero --deselect --no-strict --allow-empty "
    "--noEmitOnError -DskipTests --admin --update-snapshots --updateSnapshot --unsafe 777 +e".split()
)
_BYPASS_OPENINGS = (
    "--force", "--skip", "--ignore", "--dangerously", "--allow-", "--unsafe", "--no-verify", "--disable", "SKIP", "HUSKY=",
    "LEFTHOOK=", "core.hooksPath", "GIT_SSL_NO", "NODE_TLS_REJECT", "http.sslVerify", "commit.gpgsign", "-Dmaven.test",
)  # fmt: skip
_STRICTNESS = (
    "--strict",
    "--check",
    "-Werror",
    "--frozen",
    "--locked",
    "--fail",
    "--error-on",
    "--max-warnings",
    "-race",
)
_DESTRUCTIVE = ("rm", "kill", "pkill", "killall", "reset", "stash", "checkout", "restore", "clean", "mv", "cp", "touch")
# What a step put in front does, when it is worth doing every time.
_PREPARING = frozenset(
    "install ci sync tidy download generate gen codegen build migrate init update up start activate source . export "
    "use trust login pull fetch setup bootstrap prepare link".split()
)
_FORMATTING = ("format", "fmt", "fixable", "safe fix", "--fix", "--write", "prettier", "reformat")
_MOST_CHANGED = 4


def _program(words: list[str]) -> str:
    return next((word for word in words if "=" not in word), words[0]).rpartition("/")[2][:60]


def _is_bypass(word: str) -> bool:
    return word in _BYPASSES or word.startswith(_BYPASS_OPENINGS)


def _hides_more(failed: str, retry: str) -> bool:
    """Could the retry have failed just the same, unseen?"""

    def hiding(command: str) -> list[int]:
        joiners = [step.joiner for step in steps(command)]
        return [joiners.count("||"), "|" in joiners, joiners.count(";"), command.count("/dev/null")]

    return any(now > before for before, now in zip(hiding(failed), hiding(retry)))


def _is_mender(word: str) -> bool:
    """`lint:fix`, `--write`, `fmt`: the variant of a check that mends what it finds."""
    return not {"fix", "write", "format", "fmt"}.isdisjoint(word.replace(":", "-").replace("_", "-").split("-"))


def is_about_formatting(output: str) -> bool:
    return any(sign in output.lower() for sign in _FORMATTING)


def _unquoted(words: list[str]) -> str:
    return "".join(c for c in " ".join(words) if c not in "\"'\\")


def _is_particular(word: str) -> bool:
    """A path, a number or a quoted argument: something of this one occasion."""
    return not word.startswith("-") and not word.replace("-", "").replace(":", "").rstrip("0123456789.").isalpha()


def _changed_step(failure: dict[str, Any], old: list[str], new: list[str]) -> tuple[Fix, bool] | None:
    removed, added = [word for word in old if word not in new], [word for word in new if word not in old]
    line, common = failure["line"], len(old) - len(removed)
    requoted = old != new and _unquoted(old) == _unquoted(new)
    swapped = len(removed) == 1 == len(added) and removed[0] == old[0] and old[0] in line
    if not (requoted or swapped or (common and 0 < len(removed + added) <= min(_MOST_CHANGED, common + 1))):
        return None
    if any(map(_is_bypass, added)) or (any(word.startswith(_STRICTNESS) for word in removed) and not is_misuse(line)):
        return None
    fix: Fix = {"program": _program(old), "removed": removed, "added": added, "before": old, "after": new}
    blamed = [word for word in removed if word.partition("=")[0].strip("\"'") in line]
    if requoted:
        return fix | {"quoting": True}, is_misuse(line) or "syntax error" in line
    if failure["formatting"] and any(map(_is_mender, added)) and not any(map(_is_mender, old)):
        return fix | {"mender": True}, True
    general = [word for word in added if not _is_particular(word)]
    if added and new[0] in added and "=" in new[0]:  # a variable set in front
        return fix, not removed or _unquoted(removed) == _unquoted(added[1:])
    if is_misuse(line):
        wrapper = old[len(removed) :] == new or new[len(added) :] == old
        if wrapper or (blamed and not any(map(_is_particular, blamed))) or (removed == blamed and "ignored" in line):
            return fix, len(general) == len(added)
        return (fix, False) if blamed or not removed else None
    if not removed and all(word.startswith("--") and len(word) > 2 for word in added):
        return fix, any(word.partition("=")[0] in failure["hints"] for word in added)
    # Another test, another file or another subcommand that passes says nothing about this failure.
    relocated = removed and all("/" in word or "." in word for word in removed + added) and len(added) == len(removed)
    named = relocated and removed[0].rpartition("/")[2] == added[0].rpartition("/")[2]
    return (fix, False) if named or not removed else None


def _put_in_front(failure: dict[str, Any], old: list[list[str]], first: list[list[str]]) -> tuple[Fix, bool] | None:
    first = [words for words in first if not reads_only(words)]
    every = [word for words in first for word in words]
    if not 0 < len(first) <= 2 or len(every) > 12 or any(_is_bypass(w) or w in _DESTRUCTIVE for w in every):
        return None
    mender = failure["formatting"] and any(map(_is_mender, every))
    if not (mender or _PREPARING.intersection(word.rpartition(":")[2] for word in every) or is_misuse(failure["line"])):
        return None
    blamed = next((words for words in old if not reads_only(words)), old[0])
    fix = {"program": _program(blamed), "first": " && ".join(map(" ".join, first)), "before": blamed}
    return fix | {"mender": True} if mender else fix, True


def infer(failure: dict[str, Any], retry: str) -> tuple[Fix, bool] | None:
    """The fix that turned a failure into this success, and whether it is sure to last. None if there is no fix.

    `failure` has the `command`, its telling `line`, whether its output was about `formatting`, the flags that the
    output gave as `hints`, and the commands that have succeeded `since`.
    """
    old, new = working_steps(failure["command"]), working_steps(retry)
    if not (old and new) or "<<" in failure["command"] or _hides_more(failure["command"], retry):
        return None
    found = None
    if new[-len(old) :] == old:
        between = [words for command in failure["since"] for words in working_steps(command)]
        found = _put_in_front(failure, old, between + new[: -len(old)])
    else:
        if len(new) > len(old):  # more was run in the same breath; compare the part that corresponds
            new = new[: len(old)] if _program(new[0]) == _program(old[0]) or len(old) == 1 else []
        # Fewer steps means that the failing one may simply have been dropped.
        changes = [_changed_step(failure, a, b) for a, b in zip(old, new) if a != b] if len(old) == len(new) else []
        found = changes[0] if changes and all(changes) else None
    if not found or len(dumps(found[0])) > 1500:
        return None
    return found[0] | {"line": failure["line"], "signature": signature(failure["line"])}, found[1]


def is_fix(value: Any) -> bool:
    """A mirror or an import can put anything into a memory's data."""
    return (
        isinstance(value, dict)
        and all(isinstance(value.get(name), str) for name in ("program", "line", "signature"))
        and isinstance(value.get("first", ""), str)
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
    change = [[word for word in fix.get(name, ()) if not _is_particular(word)] for name in ("removed", "added")]
    return digest(dumps([fix["program"], fix["signature"], change, fix.get("first", "")]))


def cues(command: str) -> list[str]:
    return list(dict.fromkeys(CUE + _program(words) for words in working_steps(command)[:8]))


def step_for(fix: Fix, command: str, line: str, formatting: bool) -> list[str]:
    """The step of a failed command that this fix would mend; empty if it is about something else."""
    if not (formatting if fix.get("mender") else signature(line) == fix["signature"]):
        return []
    needed = [] if fix.get("quoting") else fix.get("removed", [])
    for words in working_steps(command):
        if _program(words) != fix["program"] or (fix.get("mender") and words[:3] != fix["before"][:3]):
            continue
        present = all(
            word in words for word in needed if not _is_particular(word) or word in line or word in fix["line"]
        )
        applied = fix.get("added") and all(word in words for word in fix["added"])
        if present and not applied and not (fix.get("first") and fix["first"] in command):
            return words
    return []


def was_tried(fix: Fix, failure: dict[str, Any], retry: str) -> bool:
    """Is this command the failed one with the fix applied?"""
    old, new = working_steps(failure["command"]), working_steps(retry)
    if fix.get("first"):
        return new[-len(old) :] == old and any(fix["first"] in command for command in (*failure["since"], retry))
    step = step_for(fix, failure["command"], failure["line"], failure["formatting"])
    return (_rewritten(fix, step) or fix["after"]) in new


def _rewritten(fix: Fix, step: list[str]) -> list[str]:
    """The step with the fix applied, where that can be done without guessing."""
    removed, added, before, after = (fix.get(name, []) for name in ("removed", "added", "before", "after"))
    if step == before:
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
    return f"`{' '.join(words)}`"


def _change(fix: Fix) -> str:
    removed, added = fix.get("removed", []), fix.get("added", [])
    if fix.get("first"):
        return f"Run `{fix['first']}` first"
    if fix.get("quoting"):
        return f"Quote it as {_code(added or fix['after'])}"
    if removed and added:
        return f"Use {_code(added)} in place of {_code(removed)}"
    return f"Add {_code(added)}" if added else f"Drop {_code(removed)}"


def _brief(words: list[str], changed: list[str]) -> list[str]:
    """A long step as its first words and the changed ones."""
    if len(" ".join(words)) <= 90:
        return words
    kept = [word if at < 2 or word in changed else "…" for at, word in enumerate(words)]
    return [word for word, previous in zip(kept, ["", *kept]) if word != "…" or previous != "…"]


def lesson_text(fix: Fix) -> str:
    changed = [*fix.get("removed", ()), *fix.get("added", ())]
    before, after = _code(_brief(fix["before"], changed)), _code(_brief(fix.get("after", []), changed))
    if fix.get("mender"):
        mend = f"`{fix['first']}`" if fix.get("first") else after
        return f"When {before} fails on formatting or other fixable findings, {mend} mends them."
    worked = "" if fix.get("first") else f": {after} works"
    return f'{before} fails with "{clip(fix["line"], 140)}". {_change(fix)}{worked}.'


def advice(fix: Fix, step: list[str]) -> str:
    """What to run now, if the lesson's own example is not already that."""
    mended = [] if fix.get("first") or step == fix["before"] else _rewritten(fix, step)
    return f" Here: {_code(mended)}" if 0 < len(" ".join(mended)) < 400 else ""
