"""Asking git what became of files and folders that a checkout no longer has."""

from __future__ import annotations

import os
from collections import Counter
from typing import NamedTuple

from hippo.project.git import ask

# Without -l0, git gives up on a large commit and reports its renames as deletions.
_WITH_RENAMES = ("-z", "--name-status", "-M", "-l0", "--diff-filter=DR")
_PATHS_A_CALL = 200
_LONGEST_CHAIN = 20


class Move(NamedTuple):
    to: str  # empty if it was deleted
    commit: str  # empty if the change is only staged


class Moves:
    """One checkout's history. Every method may raise NoAnswer."""

    def __init__(self, checkout: str) -> None:
        self._checkout = checkout
        self.head = ask(checkout, "rev-parse", "--quiet", "--verify", "HEAD").strip()
        self._removals: dict[str, dict[str, str]] = {}

    def staged(self) -> dict[str, str]:
        """The renames that await a commit. A staged deletion may be half of one, so it does not count yet."""
        return {old: new for old, new in self._removed_by("").items() if new} if self.head else {}

    def of(self, paths: list[str]) -> dict[str, Move]:
        """Where each path ended up, through any number of renames. One of which git knows nothing is left out.

        That may be a file of another branch, an untracked one, or one that went before a shallow clone begins.
        """
        found = self._last_moves(paths) if self.head else {}
        following = list(found)
        for _ in range(_LONGEST_CHAIN):
            following = [path for path in following if found[path].to and not self.has(found[path].to)]
            further = self._last_moves([found[path].to for path in following])
            following = [path for path in following if found[path].to in further]
            for path in following:
                found[path] = further[found[path].to]
        return found

    def has(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self._checkout, path))

    def _last_moves(self, paths: list[str]) -> dict[str, Move]:
        found = {}
        for start in range(0, len(paths), _PATHS_A_CALL):
            batch = paths[start : start + _PATHS_A_CALL]
            # What git still tracks is not gone: the checkout may be sparse, or the deletion not committed.
            tracked = self._ask("ls-files", "-z", "--", *batch).split("\0")
            batch = [path for path in batch if not any(_is_under(file, path) for file in tracked)]
            committed = self._ask("ls-tree", "-z", "--name-only", "HEAD", "--", *batch).split("\0") if batch else []
            for path in batch:
                if to := _destination(path, self.staged()):
                    found[path] = Move(to, "")
            for path, commit in self._last_removals([p for p in batch if p not in committed]).items():
                found.setdefault(path, Move(_destination(path, self._removed_by(commit)), commit))
        return found

    def _last_removals(self, paths: list[str]) -> dict[str, str]:
        """The newest commit that took away each path, or a file in it."""
        if not paths:
            return {}
        options = ("-z", "--full-history", "--date-order", "--no-renames", "--diff-filter=D", "--name-only")
        plain = ("-c", "log.follow=false", "-c", "log.showSignature=false")
        listing = self._ask(*plain, "log", *options, "--format=/%H", "HEAD", "--", *paths)
        found: dict[str, str] = {}
        commit = ""
        for entry in listing.split("\0"):
            if entry.startswith("/"):  # as no path does
                commit = entry[1:]
                continue
            for path in paths:
                if _is_under(entry.removeprefix("\n"), path):
                    found.setdefault(path, commit)
        return found

    def _removed_by(self, commit: str) -> dict[str, str]:
        """From each file that a commit, or else the index, took away to its new name, which is empty if it has none."""
        if commit not in self._removals:
            command = ("diff-tree", "-r", "--no-commit-id") if commit else ("diff-index", "--cached")
            fields = iter(self._ask(*command, *_WITH_RENAMES, commit or "HEAD", "--").split("\0")[:-1])
            removed = {}
            for status in fields:
                old = next(fields)
                removed[old] = next(fields) if status.startswith("R") else ""
            self._removals[commit] = removed
        return self._removals[commit]

    def _ask(self, *args: str) -> str:
        return ask(self._checkout, "--literal-pathspecs", *args)


def _is_under(file: str, path: str) -> bool:
    return file == path or file.startswith(f"{path}/")


def _destination(path: str, removed: dict[str, str]) -> str:
    """A folder went where at least half of its files did, under the same names."""
    if path in removed:
        return removed[path]
    inside = {old[len(path) :]: new for old, new in removed.items() if _is_under(old, path)}
    folders = Counter(new.removesuffix(rest) for rest, new in inside.items() if new.endswith(rest))
    return next((folder for folder, files in folders.most_common(1) if 2 * files >= len(inside)), "")
