"""Talking to a git remote. Each archive has one branch there, which only it writes."""

from __future__ import annotations

import os

from hippo.archive.repository import Repository
from hippo.errors import HippoError
from hippo.git import git
from hippo.runtime.lean import digest
from hippo.secrets import mask
from hippo.words.text import clip

BRANCHES = "refs/heads/hippo/"


class Remote:
    def __init__(self, archive: Repository, given: str, project_root: str) -> None:
        given = given.strip() or archive.state().get("remote", "")
        if not given or given.startswith("-") or not given.isprintable():
            raise HippoError(
                "That needs a remote.", "Give a git URL, a path, or the name of one of the project's remotes."
            )
        if given in git(project_root, "remote").split():
            given = git(project_root, "remote", "get-url", "--", given).strip()
            given = os.path.join(project_root, given) if os.path.isdir(os.path.join(project_root, given)) else given
        self._archive = archive
        self.url = os.path.abspath(given) if os.path.isdir(given) else given
        self.shown = mask(self.url)
        self.name = digest(self.url)
        # What was last sent and fetched. The next exchange carries only the difference.
        self.sent = f"refs/sent/{self.name}"
        self.fetched = f"refs/fetched/{self.name}/"

    def _talk(self, command: str, options: list[str], *refs: str) -> str:
        status, out, said = self._archive.attempt(command, *options, "--", self.url, *refs)
        if status:
            lines = [line for line in said.decode("utf-8", "replace").splitlines() if line.strip()]
            telling = [line for line in lines if not line.startswith(("To ", "hint:", "Please", "and the"))]
            cause = clip(mask("; ".join(telling[:3])), 300).rstrip(".")
            raise HippoError(f"git {command} to {self.shown} failed ({cause}).", "Check the address and your access.")
        return out.decode("utf-8", "replace")

    def tip(self, branch: str) -> str:
        listed = (line.split() for line in self._talk("ls-remote", [], branch).splitlines())
        return next((commit for commit, name in listed if name == branch), "")

    def send(self, branch: str, replacing: str) -> None:
        options = ["-q", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"]
        self._talk("push", [*options, f"--force-with-lease={branch}:{replacing}"], f"{self.sent}:{branch}")

    def fetch(self) -> dict[str, str]:
        """The commit of each archive's branch, by the branch's name."""
        options = ["-q", "--no-tags", "--prune", "--no-recurse-submodules"]
        self._talk("fetch", options, f"+{BRANCHES}*:{self.fetched}*")
        listed = self._archive.run("for-each-ref", "--format=%(refname) %(objectname)", self.fetched).splitlines()
        return {BRANCHES + ref[len(self.fetched) :]: commit for ref, commit in map(str.split, listed)}


def own_branch(archive: Repository) -> str:
    """It is named at random, so a new archive can never overwrite the branch of one that was lost."""
    if not archive.state().get("branch"):
        archive.note(branch=BRANCHES + os.urandom(4).hex())
    return str(archive.state()["branch"])
