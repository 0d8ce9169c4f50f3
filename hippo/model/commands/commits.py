"""The commits that a command made, read from git's own lines."""

from __future__ import annotations

from hippo.model.commands.shell import steps
from hippo.secrets import hide_private, mask
from hippo.words.text import clip

_HEX = frozenset("0123456789abcdef")
_MESSAGE_FLAGS = ("-m", "-am", "-qm", "-qam", "-aqm", "-sm", "--message")
_COMMITTING_WORDS = ("commit", "cherry-pick", "revert", "--continue")


class Commit:
    """`hash` has seven characters. It is empty for a quiet commit whose hash was never printed."""

    __slots__ = ("hash", "subject")

    def __init__(self, hash: str, subject: str) -> None:
        self.hash = hash
        self.subject = subject


def _is_hash(word: str) -> bool:
    return len(word) >= 7 and _HEX.issuperset(word)


def _announced(output: str) -> list[Commit]:
    """Git announces a commit as `[main 1a2b3c4] Subject`."""
    found = []
    for line in output.split("\n"):
        if not line.startswith("["):
            continue
        inside, closed, subject = line.partition("] ")
        branch, _, name = inside.rpartition(" ")
        if closed and branch and _is_hash(name):
            found.append(Commit(name[:7], mask(subject[:1000].strip())))
    return found


def _given_subject(command: str) -> str:
    """The first line of the message given to `git commit`."""
    after = command.partition("git commit")[2] or command.partition(" commit ")[2]
    if "<<" in after:
        return after.partition("\n")[2].strip().partition("\n")[0]
    words = steps("git " + after)[0].words
    for flag, word in zip(words, words[1:]):
        if flag in _MESSAGE_FLAGS:
            return word.strip("\"'").strip().partition("\n")[0]
    return ""


def commits_made(command: str, output: str, passed: bool) -> list[Commit]:
    """A commit that git did not announce counts only if the command is known to have passed."""
    if "git" not in command or not any(word in command for word in _COMMITTING_WORDS):
        return []
    found = _announced(hide_private(output))
    if found or not passed or "nothing to commit" in output:
        return found
    if not any("git" in step.words[:3] and "commit" in step.words[:7] for step in steps(command)):
        return []
    subject = clip(_given_subject(command), 100)
    if not subject:
        return []
    for line in output.split("\n"):  # a `git log --oneline` may follow
        name = line.partition(" ")[0]
        if subject[:30] in line and _is_hash(name):
            return [Commit(name[:7], subject)]
    return [Commit("", subject)]


def commits_reset(command: list[list[str]], made: list[str]) -> int:
    """How many of a session's commits, counted from its last, a `git reset` among these steps takes back."""
    for words in command:
        if "commit" in words[:3]:
            break  # a later reset undoes this command's own
        if words[:2] != ["git", "reset"]:
            continue
        named = [word.strip("\"'") for word in words[2:] if not word.startswith("-") or word == "--"]
        target = named[0] if len(named) == 1 else ""  # with paths, it only unstages them
        if target[:7] in made:
            return len(made) - 1 - made.index(target[:7])
        if target.startswith(("HEAD~", "HEAD^")):
            back = int(target[5:]) if target[4] == "~" and target[5:].isdecimal() else len(target) - 4
            return min(back, len(made))
    return 0
