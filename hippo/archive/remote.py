"""Talking to a git remote. Each archive has one branch there, which only it writes."""

from __future__ import annotations

import os

from hippo.archive.repository import Repository
from hippo.base import HippoError
from hippo.base.lean import digest
from hippo.project.git import ask
from hippo.secrets import mask
from hippo.text import clip

BRANCHES = "refs/heads/hippo/"


def is_project_remote(project_root: str, given: str) -> bool:
    """Git is not asked about what can only be an address."""
    return (
        bool(given) and ":" not in given and not os.path.isabs(given) and given in ask(project_root, "remote").split()
    )


def _addresses(project_root: str, name: str, *options: str) -> list[str]:
    urls = ask(project_root, "remote", "get-url", *options, "--", name).splitlines()
    paths = [os.path.abspath(os.path.join(project_root, url)) for url in urls]
    return [path if os.path.isdir(path) else url for url, path in zip(urls, paths)]


def _address_of(project_root: str, name: str, pushing: bool) -> str:
    """Where git would push to. A pull looks there too, as that is where the other machine's push went."""
    urls = _addresses(project_root, name, "--push", "--all")
    if pushing and len(urls) > 1:
        raise HippoError(
            f"{name} pushes to {' and '.join(map(mask, urls))}.", "Give the one that may have transcripts."
        )
    if "/" in urls[0] or ":" in urls[0] or "\\" in urls[0]:
        return urls[0]
    if pushing:  # as after `git remote set-url --push upstream no_push`
        raise HippoError(f"Pushing to {name} is turned off: its push URL is {urls[0]!r}.", "Give another remote.")
    return _addresses(project_root, name)[0]


def _plain_address(url: str) -> str:
    """The same for the ssh and the https address of one repository."""
    url = url.removeprefix("file://")
    if not os.path.exists(url) and os.path.exists(f"{url}.git"):  # git tries that too
        url += ".git"
    if os.path.exists(url):
        return os.path.realpath(url).removesuffix(f"{os.sep}.git")
    place = url.partition("://")[2] or url.replace(":", "/", 1)
    host, _, path = place.partition("/")
    return f"{host.rpartition('@')[2].partition(':')[0]}/{path.strip('/')}".lower().removesuffix(".git")


def _code_remotes(project_root: str) -> list[str]:
    """The addresses of `origin`, and of each remote that a branch tracks or pushes to, or that has had our commits."""
    settings = ask(project_root, "config", "--get-regexp", r"^(branch\..*\.(push)?remote|remote\.pushdefault)$")
    names = {"origin", *(line.rpartition(" ")[2] for line in settings.splitlines())}
    related = []  # a remote that is ahead of us lists no commit that we know, but what was fetched from it does
    for first_commit in ask(project_root, "rev-list", "--max-parents=0", "--branches").split()[:10]:
        related += ask(project_root, "branch", "--remotes", "--format=%(refname)", "--contains", first_commit).split()
    found = [project_root]
    for name in ask(project_root, "remote").split():
        if name in names or any(ref.startswith(f"refs/remotes/{name}/") for ref in related):
            found += _addresses(project_root, name, "--all") + _addresses(project_root, name, "--push", "--all")
    return found


def _last_used(archive: Repository, project_root: str) -> str:
    """0.1.0 noted a remote's fetch URL, which may be an upstream that the user never meant."""
    state = archive.state()
    url = str(state.get("remote", ""))
    if url and not state.get("remote_is_for_pushing"):
        for name in ask(project_root, "remote").split():
            if url in _addresses(project_root, name) and url not in _addresses(project_root, name, "--push", "--all"):
                said = f"The remote last used is {mask(url)}, but {name} only fetches from there."
                raise HippoError(said, f"Give the remote: {name}, or an address.")
    return url


def _as_git_would_push(archive: Repository, url: str) -> str:
    """The address after the user's `insteadOf` and `pushInsteadOf` rules."""
    listed = archive.run("-c", f"remote.hippo-target.url={url}", "remote", "-v").splitlines()
    pushes = (line for line in listed if line.startswith("hippo-target\t") and line.endswith(" (push)"))
    return next(pushes, url).removeprefix("hippo-target\t").removesuffix(" (push)")


class Remote:
    def __init__(self, archive: Repository, given: str, project_root: str, pushing: bool = False) -> None:
        given = given.strip() or _last_used(archive, project_root)
        if not given or given.startswith("-") or not given.isprintable():
            raise HippoError(
                "That needs a remote.", "Give a git URL, a path, or the name of one of the project's remotes."
            )
        if is_project_remote(project_root, given):
            given = _address_of(project_root, given, pushing)
        self._archive = archive
        self.url = os.path.abspath(given) if os.path.isdir(given) else given
        if pushing:
            self.url = _as_git_would_push(archive, self.url)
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

    def refuse_if_it_has_the_code(self, project_root: str) -> None:
        """Whoever can read the code could then read the transcripts."""
        is_codes = _plain_address(self.url) in map(_plain_address, _code_remotes(project_root))
        if not is_codes:
            listed = [line.split() for line in self._talk("ls-remote", []).splitlines()]
            tips = [commit for commit, name in listed if not name.startswith(BRANCHES)][:200]
            is_codes = bool(tips and ask(project_root, "rev-list", "--ignore-missing", "--no-walk", *tips))
        if is_codes:
            raise HippoError(
                f"{self.shown} is where this project's code goes, so no transcript was sent there.",
                "Make an empty, private repository for the history, and give its address.",
            )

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
