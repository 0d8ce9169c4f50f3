"""Deciding whether the command that worked is a fix for the one that failed, and whether that fix will last."""

from __future__ import annotations

from hippo.model.commands.failures import is_misuse, reads_only, signature
from hippo.model.commands.fixes import brief, is_particular, program_of
from hippo.model.commands.shell import steps, working_steps
from hippo.runtime.lean import dumps
from hippo.secrets import MASK
from hippo.words.text import bare_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.commands.attempts import OpenAttempt
    from hippo.model.commands.fixes import Fix

_BYPASSES = frozenset(
    "sudo doas -f -ff -rf -fr -D -k --hard --no-check --passWithNoTests --exit-zero --deselect -DskipTests --admin "
    "--update-snapshots --updateSnapshot 777 +e".split()
)
_BYPASS_OPENINGS = ("HUSKY=", "LEFTHOOK=", "CI=", "core.hooksPath", "GIT_SSL", "NODE_TLS", "--no-gpg", "commit.gpgsign")
# As a part of a flag, a variable or a task's name, each of these turns a safeguard off.
_BYPASS_PARTS = frozenset(
    "force skip ignore disable insecure unsafe dangerously break loss allow accept bypass reset drop wipe destroy "
    "purge prune noverify".split()
)
_SAFEGUARDS = ("verify", "check", "lock", "frozen", "strict", "sandbox", "ssl", "tls", "hooks", "audit", "validat")
# With these the command passes by doing less, or nothing.
_DOING_LESS = frozenset(
    "-n -h --help --version --dry-run --collect-only -run --filter -t --grep --exclude --lf".split()
)
_STRICTNESS = tuple("--strict --check -Werror --frozen --locked --fail --error-on --max-warnings -race".split())
# Variables that set a command's surroundings. Any other has to be named by the error, or the retry may be luck.
_SURROUNDINGS = (
    "TZ", "LANG", "LC_", "PYTHON", "NODE_", "MSYS", "GO", "CGO_", "JAVA_", "LD_", "DYLD_", "PKG_", "PATH", "DISPLAY",
    "QT_", "RAILS_ENV", "MIX_ENV", "DOCKER_",
)  # fmt: skip
_DESTRUCTIVE = ("rm", "kill", "pkill", "killall", "reset", "stash", "checkout", "restore", "clean", "mv", "cp", "touch")
# What a step put in front does, when it is worth doing every time.
_PREPARING = frozenset(
    "install ci sync tidy download generate gen codegen build migrate init update up start activate source . export "
    "use trust pull fetch setup bootstrap prepare link".split()
)
# Something that the command needs is not there yet.
_UNPREPARED = (
    "cannot find", "not found", "no such", "missing", "refused", "rejected", "out of date", "outdated", "not running",
    "pending", "not initialized", "does not exist", "no module", "cannot connect", "not trusted",
)  # fmt: skip
_MISPLACED = ("no such file", "directory", "not found", "cannot find", "could not find", "no go files", "enoent")
_MOST_CHANGED = 4


def _is_bypass(word: str) -> bool:
    if word in _BYPASSES or word.startswith(_BYPASS_OPENINGS) or MASK in word:  # with a secret, nobody could follow it
        return True
    parts = "".join(c if c.isalnum() else " " for c in word.lower()).split()
    negated = "no" in parts or ("=" in word and parts[-1:] in (["0"], ["false"], ["off"]))
    return not _BYPASS_PARTS.isdisjoint(parts) or (negated and any(guard in word.lower() for guard in _SAFEGUARDS))


def _hides_more(failed: str, retry: str) -> bool:
    """Could the retry have failed just the same, unseen?"""

    def hiding(command: str) -> list[int]:
        joiners = [step.joiner for step in steps(command)]
        return [joiners.count("||"), "|" in joiners, joiners.count(";"), command.count("/dev/null")]

    return any(now > before for before, now in zip(hiding(failed), hiding(retry)))


def _is_mender(word: str) -> bool:
    """`lint:fix`, `--write`, `fmt`: the variant of a check that mends what it finds."""
    return not {"fix", "write", "format", "fmt"}.isdisjoint(word.replace(":", "-").replace("_", "-").split("-"))


def _is_misplaced(line: str) -> bool:
    return any(sign in line.lower() for sign in _MISPLACED)


def _unquoted(words: list[str]) -> str:
    return "".join(c for c in " ".join(words) if c not in "\"'\\")


def _changed_step(failure: OpenAttempt, old: list[str], new: list[str]) -> tuple[Fix, bool] | None:
    removed, added = [word for word in old if word not in new], [word for word in new if word not in old]
    line, common = failure["line"], len(old) - len(removed)
    requoted = old != new and _unquoted(old) == _unquoted(new)
    swapped = (
        len(removed) == 1
        and 0 < len(added) <= 3
        and new[len(added) :] == old[1:]
        and removed[0] == old[0]
        and old[0] in line
    )
    if not (requoted or swapped or (common and 0 < len(removed + added) <= min(_MOST_CHANGED, common + 1))):
        return None
    if program_of(new) in _DESTRUCTIVE or not _DOING_LESS.isdisjoint(word.partition("=")[0] for word in added):
        return None
    if any(map(_is_bypass, added)) or (any(word.startswith(_STRICTNESS) for word in removed) and not is_misuse(line)):
        return None
    fix: Fix = {"program": program_of(old), "removed": removed, "added": added, "before": old, "after": new}
    named = bare_words(line.replace("=", " "))
    blamed = [word for word in removed if word.partition("=")[0].strip("\"'").lower() in named]
    if requoted:
        return fix | {"quoting": True}, is_misuse(line) or "syntax error" in line
    if failure["formatting"] and any(map(_is_mender, added)) and not any(map(_is_mender, old)):
        return fix | {"mender": True}, True
    if "=" in new[0] and new[0] in added and _unquoted(new[1:]) == _unquoted(old):  # a variable set in front
        name = new[0].partition("=")[0]
        return fix | {"removed": [], "added": new[:1]}, name.startswith(_SURROUNDINGS) or name in line
    if is_misuse(line):
        if old[len(removed) :] == new or new[len(added) :] == old:  # a wrapper dropped or added
            return fix, not any(map(is_particular, added))
        if "ignored" in line and not added and all(any(w.startswith(n) for n in named if "/" in n) for w in removed):
            return fix, True
        if not (blamed or not removed) or not (swapped or new[0] == old[0]):
            return None
        # More was changed than the error asked for, or the mistake was a typo, or of this one occasion.
        exact = (
            all(word in blamed or not word.startswith("-") for word in removed) and "did you mean" not in line.lower()
        )
        return fix, bool(blamed) and exact and not any(map(is_particular, blamed + added))
    if not removed and all(word.startswith("--") and len(word) > 2 for word in added):
        return fix, any(word.partition("=")[0] in failure["hints"] for word in added)
    # Another test, another file or another subcommand that passes says nothing about this failure.
    relocated = removed and all("/" in word or "." in word for word in removed + added) and len(added) == len(removed)
    same_file = relocated and removed[0].rpartition("/")[2] == added[0].rpartition("/")[2]
    flagged = not removed and all(word.startswith("-") for word in added)
    return (fix, False) if same_file or flagged or (not removed and _is_misplaced(line)) else None


def _put_in_front(failure: OpenAttempt, old: list[list[str]], first: list[list[str]]) -> tuple[Fix, bool] | None:
    first = [words for words in first if words[0] == "cd" or not reads_only(words)]
    every = [word for words in first for word in words]
    if not 0 < len(first) <= 2 or len(every) > 12 or any(_is_bypass(w) or w in _DESTRUCTIVE for w in every):
        return None
    if "login" in every:  # its arguments are credentials, in too many shapes to be sure of masking
        return None
    mender = failure["formatting"] and any(map(_is_mender, every))
    preparing = _PREPARING.intersection(word.rpartition(":")[2] for word in every)
    line = failure["line"].lower()
    if not (mender or preparing or is_misuse(line) or every[0] == "cd"):
        return None
    blamed = next((words for words in old if not reads_only(words)), old[0])
    fix = {"program": program_of(blamed), "first": " && ".join(map(" ".join, first)), "before": blamed}
    asked_for = is_misuse(line) or any(sign in line for sign in (*_UNPREPARED, *preparing))
    return (fix | {"mender": True}, True) if mender else (fix, bool(preparing and asked_for))


def _changed_steps(failure: OpenAttempt, old: list[list[str]], new: list[list[str]]) -> tuple[Fix, bool] | None:
    """With fewer steps, the failing one may simply have been dropped. More may have been run in the same breath."""
    if len(new) < len(old):
        return None
    changes = [_changed_step(failure, before, after) for before, after in zip(old, new) if before != after]
    return changes[0] if changes and all(changes) else None


def _folder(command: str) -> list[str]:
    return next((step.words for step in steps(command) if step.words[0] == "cd"), [])


def infer(failure: OpenAttempt, retry: str) -> tuple[Fix, bool] | None:
    """The fix that turned a failure into this success, and whether it is sure to last. None if there is no fix.

    `failure` has the `command`, its telling `line`, whether its output was about `formatting`, the flags that the
    output gave as `hints`, and the commands that have succeeded `since`.
    """
    old, new = working_steps(failure["command"]), working_steps(retry)
    if not (old and new) or "<<" in failure["command"] or _hides_more(failure["command"], retry):
        return None
    here = _folder(failure["command"])
    moved = next(
        (folder for command in (retry, *failure["since"]) if (folder := _folder(command)) not in ([], here)), []
    )
    if new[-len(old) :] != old:
        found = _changed_steps(failure, old, new)
        if found and moved:  # the folder may explain it as well as the change does
            found = found[0] | {"folder": " ".join(moved[1:])}, found[1] and is_misuse(failure["line"])
    elif moved:
        misplaced = _is_misplaced(failure["line"])
        found = _put_in_front(failure, old, [moved]) if misplaced and not here and not reads_only(old[0]) else None
    else:
        between = [words for command in failure["since"] for words in working_steps(command)]
        found = _put_in_front(failure, old, between + new[: -len(old)])
    if not found:
        return None
    fix: Fix = found[0] | {"line": failure["line"], "signature": signature(failure["line"])}
    if len(dumps(fix)) > 1200:
        changed = [*fix.get("removed", ()), *fix.get("added", ())]
        fix |= {name: brief(fix[name], changed) for name in ("before", "after") if name in fix}
    return (fix, found[1]) if len(dumps(fix)) <= 1500 else None
