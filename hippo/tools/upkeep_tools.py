"""sleep and doctor, for clients that have no shell."""

from __future__ import annotations

import os
import sys

import hippo
from hippo.base import HippoError
from hippo.project import packages
from hippo.store.workspace import Workspace
from hippo.tools.tool import CHANGES, READS, SWITCH, Tool, signed

_WAIT_SECONDS = 45  # clients commonly give up on a call after a minute


def run_command(ws: Workspace, *arguments: str) -> tuple[int | None, list[str]]:
    """The exit status and the output of a hippo command; the status is None if it is still running.

    The command has a process of its own, because it needs the packages and the server must not. It writes to a file
    and not to a pipe, so that it can outlast the wait and the server.
    """
    import subprocess
    import tempfile

    script = os.path.join(os.path.dirname(os.path.abspath(hippo.__file__)), "__main__.py")
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", script, *arguments],
            cwd=ws.project.checkout,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            status = process.wait(_WAIT_SECONDS)
        except subprocess.TimeoutExpired:
            return None, [f"`hippo {' '.join(arguments)}` is taking long, and goes on in the background."]
        output.seek(0)
        return status, output.read().decode("utf-8", "replace").splitlines()


def _sleep(ws: Workspace, dry_run: bool = False) -> str:
    if not dry_run:
        ws.make_store()
        ws.stores()  # outside git, a command takes the nearest store, and that must be this project's
    status, lines = run_command(ws, "sleep", "--dry-run") if dry_run else run_command(ws, "sleep")
    if status:
        raise HippoError(signed(lines))
    return signed(lines)


def _doctor(ws: Workspace, fix: bool = False) -> str:
    from hippo.setup.doctor import examine
    from hippo.text.finding import worded

    if fix:
        return signed(run_command(ws, "doctor", "--fix")[1])
    if packages.available():
        return signed(run_command(ws, "doctor")[1])
    return signed(worded(examine(ws)))  # in this process, since the packages are what is wrong


_DOCTOR = "Check the installation, the stores and the hooks."
TOOLS = [
    Tool(
        "sleep",
        "Do all pending work now: catch up, learn, consolidate, archive, back up.",
        CHANGES,
        _sleep,
        {"dry_run": SWITCH},
    ),
    Tool(
        "doctor",
        f"{_DOCTOR} fix makes the repairs that lose nothing.",
        CHANGES,
        _doctor,
        {"fix": SWITCH},
        reading_form=Tool("doctor", _DOCTOR, READS, _doctor),
    ),
]
