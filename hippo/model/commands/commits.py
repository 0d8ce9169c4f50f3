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
