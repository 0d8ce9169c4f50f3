"""Asking git about the user's project, with commands that only read."""

from __future__ import annotations

import os
import subprocess

from hippo.base import HippoError, programs

# Set inside git's own hooks, where they would point every call at the wrong repository.
REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
TIMEOUT = 30  # seconds


class NoAnswer(HippoError):
    """There is a repository, but git is missing, refused to read it, failed or took too long. This is not a "no"."""


def ask(folder: str, *args: str) -> str:
    """The command's output. It is empty if git says no (exit status 1), or if the folder is in no repository.

    Raises NoAnswer otherwise. A revision that does not exist is a failure to git, and so is HEAD before the first
    commit: where that means no, give `--ignore-missing` to `log`, or use `rev-parse --quiet --verify`.
    """
    env = {name: value for name, value in os.environ.items() if name not in REDIRECTING}
    arguments = ["--no-optional-locks", "-c", "core.quotepath=off", "-c", "core.fsmonitor=false"]
    arguments += ["-c", "protocol.allow=never", *args]  # a partial clone would fetch what it lacks
    env["GIT_NO_LAZY_FETCH"] = "1"
    try:
        command = [programs.require("git"), *arguments]
        done = subprocess.run(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT
        )
    except OSError as error:
        cause = f"it cannot be started: {error.strerror}"
    except subprocess.TimeoutExpired:
        cause = f"it took more than {TIMEOUT} seconds"
    else:
        if done.returncode == 0:
            return done.stdout.decode("utf-8", "replace")
        complaint = done.stderr.decode("utf-8", "replace").strip()
        if done.returncode == 1 and not complaint:
            return ""
        cause = complaint.partition("\n")[0].removeprefix("fatal: ") or f"exit status {done.returncode}"
    if not _is_in_repository(folder):
        return ""
    raise NoAnswer(f"Git could not answer in {folder} ({cause}).", "Run `git status` there, and mend what it reports.")


def git(folder: str, *args: str) -> str:
    """`ask`, but empty too if git could not answer. Only for a hint that hippo can do without: conclude nothing."""
    try:
        return ask(folder, *args)
    except NoAnswer:
        return ""


def _is_in_repository(folder: str) -> bool:
    """Judged without git, whose messages are translated, and which may be what is missing."""
    if not os.path.isdir(folder):
        return False
    folder = os.path.realpath(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return False
        folder = parent
    return True
