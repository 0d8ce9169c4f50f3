"""Asking git about a project's branches: where each is, and whose work another has taken in."""

from __future__ import annotations

from functools import cached_property

from hippo.project import USUAL_TRUNKS
from hippo.project.git import ask
from hippo.project.git_heads import is_hash

_OPTIONS = ("-c", "log.showSignature=false", "--literal-pathspecs")
_PATCH = ("-U0", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--full-index")
_MOST_FILES = 200  # of a branch, and
_MOST_COMMITS = 200  # that touch them, in the search for a squash
_SQUASHED = 0.9  # the share of a branch's changed lines that has to turn up; a review or a conflict may alter a few


class Branches:
    """Every method may raise NoAnswer."""

    def __init__(self, root: str, checkouts: list[str]) -> None:
        self._root = root
        self._checkouts = checkouts
        self._moved_to: dict[str, set[str]] = {}
        self.local: dict[str, str] = {}  # name: commit, the latest first
        self.remote: dict[str, str] = {}  # by the name without the remote's
        default = ""
        fields = "--format=%(objectname) %(refname) %(symref)"
        for row in self._ask(
            "for-each-ref", "--sort=-committerdate", fields, "refs/heads", "refs/remotes"
        ).splitlines():
            commit, ref, target = row.split(" ")
            if ref.startswith("refs/heads/"):
                self.local[ref.removeprefix("refs/heads/")] = commit
            elif ref == "refs/remotes/origin/HEAD":
                default = target.removeprefix("refs/remotes/origin/")
            else:
                self.remote.setdefault(ref.split("/", 3)[-1], commit)
        self.trunk = next((name for name in (default, *USUAL_TRUNKS) if name in self.local), "")

    def last_tip(self, branch: str, seen_at: list[str]) -> str:
        """Where a deleted branch last was: the newest commit of it that is known and that git still has."""
        known = [self._left_at.get(branch, ""), self.remote.get(branch, ""), *seen_at]
        commits = [commit for commit in dict.fromkeys(known) if is_hash(commit)]
        if not commits:
            return ""
        return self._ask("rev-list", "--no-walk", "--ignore-missing", *commits, "--").partition("\n")[0]

    @cached_property
    def _left_at(self) -> dict[str, str]:
        """The commit at which a checkout last switched away from each branch. Git does not translate these entries."""
        found: dict[str, str] = {}
        for checkout in self._checkouts:
            entries = ask(checkout, *_OPTIONS, "log", "-g", "--ignore-missing", "--format=%H %gs", "HEAD", "--")
            rows = [entry.split(" ") for entry in entries.splitlines()]
            for row, before in zip(rows, rows[1:]):
                if row[1:4] == ["checkout:", "moving", "from"]:
                    found.setdefault(row[4], before[0])
        return found

    def moved_to(self, branch: str) -> set[str]:
        """The commits that a local branch has been at, without the one that it was started from."""
        if branch not in self._moved_to:
            entries = self._ask("log", "-g", "--ignore-missing", "--format=%H %gs", f"refs/heads/{branch}", "--")
            rows = (entry.partition(" ") for entry in entries.splitlines())
            self._moved_to[branch] = {commit for commit, _, what in rows if not what.startswith("branch: Created")}
        return self._moved_to[branch]

    def lacking(self, here: str, tip: str) -> set[str]:
        """The commits up to `tip` that are not in the history of the commit `here`."""
        return set(self._ask("rev-list", tip, f"^{here}", "--").split())

    def is_squashed(self, tip: str, here: str) -> bool:
        """Whether other commits have made the branch's changes here, as a squash, a rebase or cherry-picks do."""
        base = self._ask("merge-base", tip, here).strip()
        if base in ("", here):
            return False
        files = self._ask("diff-tree", "-r", "-z", "--name-only", base, tip).split("\0")[:-1][:_MOST_FILES]
        if not files:
            return False
        commits = self._ask("rev-list", "--reverse", "--no-merges", f"{base}..{here}", "--", *files).split()
        if not commits:
            return False
        wanted = _changes(self._ask("diff", *_PATCH, base, tip, "--", *files))
        made = _changes(self._ask("show", "--format=", *_PATCH, *commits[:_MOST_COMMITS], "--", *files))
        return bool(wanted) and len(wanted & made) >= _SQUASHED * len(wanted)

    def _ask(self, *args: str) -> str:
        return ask(self._root, *_OPTIONS, *args)


def _changes(patch: str) -> set[tuple[str, str]]:
    """Each added or removed line with its file. A binary file counts as one line: the hash of its new content."""
    changes = set()
    file = content = ""
    in_hunk = False
    for line in patch.split("\n"):
        if line.startswith("diff --git "):
            file = line
            in_hunk = False
        elif line.startswith("index "):
            content = line.partition("..")[2]
        elif line.startswith("Binary files "):
            changes.add((file, content))
        elif line.startswith("@@"):
            in_hunk = True
        elif in_hunk and line.startswith(("+", "-")):
            changes.add((file, line.rstrip()))
    return changes
