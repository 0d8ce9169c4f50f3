"""Asking git about the user's project."""

from __future__ import annotations

import os
import subprocess

# Set inside git's own hooks, where they would point every call at the wrong repository.
REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def git(folder: str, *args: str) -> str:
    """The output of a command that only reads; empty if it fails, or there is no git or no repository."""
    env = {name: value for name, value in os.environ.items() if name not in REDIRECTING}
    command = ["git", "--no-optional-locks", "-c", "core.quotepath=off", "-c", "core.fsmonitor=false", *args]
    try:
        done = subprocess.run(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8", "replace") if done.returncode == 0 else ""
