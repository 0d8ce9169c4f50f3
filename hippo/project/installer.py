"""Installing packages into a folder with whatever this machine has: uv, a venv's pip, or the interpreter's own."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from hippo.base import HippoError, programs
from hippo.base.lean import sqlite
from hippo.project import runtime_folder
from hippo.secrets import mask
from hippo.text import clip


def install(target: str, wanted: dict[str, str], seconds: float) -> None:
    """Check, lock, check again, and publish by a rename once every module is seen to import."""
    parent = os.path.dirname(target)
    os.makedirs(parent, 0o700, exist_ok=True)
    # filelock is one of the things being installed. SQLite's lock also dies with its process, on every system.
    lock = sqlite.connect(os.path.join(parent, "install.lock"), timeout=seconds, isolation_level=None)
    try:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite.OperationalError as error:
            raise HippoError(
                f"hippo could not lock {parent} to install its packages ({error}).", "Try again."
            ) from None
        if os.path.isdir(target) and _run(_import_check(target, wanted), 60) == "":
            return
        for name in os.listdir(parent):
            if name.startswith("building-"):  # left by a build that was killed
                shutil.rmtree(os.path.join(parent, name), ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix="building-", dir=parent) as scratch:
            built = _build(scratch, wanted, time.monotonic() + seconds)
            shutil.rmtree(target, ignore_errors=True)
            os.rename(built, target)
    finally:
        lock.close()


def _import_check(folder: str, wanted: dict[str, str]) -> list[str]:
    program = f"import sys; sys.path.append(sys.argv[1]); import {', '.join(wanted)}"
    return [sys.executable, "-I", "-S", "-c", program, folder]


def _run(command: list[str], seconds: float) -> str:
    """Empty on success, else the command's last line."""
    env = os.environ | {"PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}  # either would refuse --target
    try:
        # Our own folder: in a project's or a shared one, a stranger's pip.py or uv.toml would be obeyed.
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=max(1, seconds),
            cwd=runtime_folder(),
            env=env,
        )
    except subprocess.TimeoutExpired:
        return "it took too long"
    except OSError as error:
        return str(error)
    said = (done.stderr or done.stdout).decode("utf-8", "replace").splitlines()
    lines = [line for line in said if line.strip() and not line.startswith("[notice]")]
    if done.returncode == 0:
        return ""
    return lines[-1] if lines else f"{command[0]} exited {done.returncode}"


def _installers(scratch: str) -> Iterator[list[str]]:
    if uv := programs.find("uv"):
        yield [uv, "pip", "install", "--compile-bytecode", "--python", sys.executable]
    pip = ["-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input", "--retries", "1"]
    venv = os.path.join(scratch, "venv")
    if _run([sys.executable, "-I", "-m", "venv", venv], 120) == "":
        yield [os.path.join(venv, "Scripts" if os.name == "nt" else "bin", "python"), *pip]
    else:  # Debian ships Python without ensurepip. Its pip may be the user's own, which -I would hide.
        yield [sys.executable, *pip[1:]]


def _build(scratch: str, wanted: dict[str, str], deadline: float) -> str:
    cause = ""
    for attempt, installer in enumerate(_installers(scratch)):
        folder = os.path.join(scratch, f"packages{attempt}")
        cause = _run([*installer, "--target", folder, *wanted.values()], deadline - time.monotonic())
        if not cause:
            cause = _run(_import_check(folder, wanted), 120)
        if not cause:
            return folder
    first = "Install uv or pip" if "No module named pip" in cause else "Check the network and pip's settings"
    raise HippoError(
        f"hippo could not install its Python packages ({clip(mask(cause), 160)}).",
        f"{first}, then run `hippo doctor`.",
    )
