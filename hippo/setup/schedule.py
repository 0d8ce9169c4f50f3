"""The daily run at 6:15, in cron, launchd or Task Scheduler."""

from __future__ import annotations

import os
import plistlib
import shlex
import subprocess
import sys

from hippo.base import HippoError, programs
from hippo.base.files import remove, write_text
from hippo.project import user_home
from hippo.setup import invocation
from hippo.text import clip

HOUR, MINUTE = 6, 15
_NAME = "hippo.daily"
_CRON_MARK = f" # {_NAME}".encode()
# A scheduler starts with next to no environment, and these say where hippo's files are.
_PLACES = ("HIPPO_HOME", "HIPPO_PYTHON", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_DATA_HOME")
_BY_HAND = "Have your own scheduler run `hippo daily`, or do without: hippo also sleeps after each session."


def scheduler() -> str:
    return {"darwin": "launchd", "win32": "Task Scheduler"}.get(sys.platform, "cron")


def install() -> bool:
    """False if it was already there. Raises if this machine has no scheduler, or it refuses."""
    _, change = _SCHEDULERS[scheduler()]
    return change(True)


def uninstall() -> bool:
    """False if there was none."""
    program, change = _SCHEDULERS[scheduler()]
    return bool(programs.find(program)) and change(False)


def _run(*command: str, stdin: bytes = b"", check: bool = True) -> subprocess.CompletedProcess[bytes]:
    if not (program := programs.find(command[0])):
        raise HippoError(f"There is no {command[0]} on this machine.", _BY_HAND)
    try:
        env = os.environ | {"LC_ALL": "C"}
        done = subprocess.run([program, *command[1:]], input=stdin, capture_output=True, timeout=60, env=env)
    except subprocess.TimeoutExpired:
        raise HippoError(f"{command[0]} did not answer.", _BY_HAND) from None
    if check and done.returncode:
        raise _refusal(command[0], done)
    return done


def _refusal(program: str, done: subprocess.CompletedProcess[bytes]) -> HippoError:
    said = clip((done.stderr or done.stdout).decode("utf-8", "replace"), 200).rstrip(".")
    return HippoError(f"{program} refused: {said or f'exit code {done.returncode}'}.", _BY_HAND)


def _environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _PLACES if os.environ.get(name)}


def _cron_line() -> bytes:
    settings = [f"{name}={shlex.quote(value)}" for name, value in _environment().items()]
    command = " ".join([*settings, shlex.join([*invocation.command(), "daily"])])
    if "\n" in command:
        raise HippoError("cron cannot hold a path with a line break in it.", _BY_HAND)
    escaped = command.replace("%", "\\%")
    return os.fsencode(f"{MINUTE} {HOUR} * * * {escaped} >/dev/null 2>&1") + _CRON_MARK + b"\n"


def _set_cron(wanted: bool) -> bool:
    listed = _run("crontab", "-l", check=False)
    # Any other failure leaves us not knowing what the table holds, and writing one would replace it.
    said = listed.stderr.lower()
    if listed.returncode and said.strip() and not (b"no crontab" in said or b"no such file" in said):
        raise _refusal("crontab", listed)
    lines = [line + b"\n" for line in listed.stdout.splitlines()]
    own = [line for line in lines if line.rstrip().endswith(_CRON_MARK)]
    new = [_cron_line()] if wanted else []
    if own == new:
        return False
    _run("crontab", "-", stdin=b"".join([line for line in lines if line not in own] + new))
    return True


def _set_launchd(wanted: bool) -> bool:
    path = os.path.join(user_home(), "Library", "LaunchAgents", f"{_NAME}.plist")
    existed = os.path.exists(path)
    domain = f"gui/{os.getuid()}"
    if existed:
        _run("launchctl", "bootout", f"{domain}/{_NAME}", check=False)
        remove(path)
    if not wanted:
        return existed
    program, *args = invocation.command()
    job = {
        "Label": _NAME,
        "ProgramArguments": ["/bin/sh" if program == "sh" else program, *args, "daily"],
        "EnvironmentVariables": _environment(),
        "StartCalendarInterval": {"Hour": HOUR, "Minute": MINUTE},
        "ProcessType": "Background",
    }
    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_text(path, plistlib.dumps(job).decode(), 0o644)
    _run("launchctl", "bootstrap", domain, path, check=False)  # over SSH there is no GUI domain; login will load it
    return not existed


def _set_task(wanted: bool) -> bool:
    existed = _run("schtasks", "/Query", "/TN", _NAME, check=False).returncode == 0
    if wanted:
        command = subprocess.list2cmdline([*invocation.command(with_shell=False), "daily"])
        _run("schtasks", "/Create", "/F", "/TN", _NAME, "/SC", "DAILY", "/ST", f"{HOUR:02}:{MINUTE}", "/TR", command)
    elif existed:
        _run("schtasks", "/Delete", "/F", "/TN", _NAME)
    return existed != wanted


_SCHEDULERS = {
    "cron": ("crontab", _set_cron),
    "launchd": ("launchctl", _set_launchd),
    "Task Scheduler": ("schtasks", _set_task),
}
