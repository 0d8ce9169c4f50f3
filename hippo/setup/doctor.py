"""Examining an installation and a project. It needs only the standard library, as the packages may be what is wrong."""

from __future__ import annotations

import errno
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from hippo import __version__
from hippo.base import HippoError
from hippo.base.lean import sqlite
from hippo.project import hippo_home, log, packages
from hippo.semantic import choice as models
from hippo.semantic import sentence_files
from hippo.setup import doctor_reading, doctor_store, doctor_wiring
from hippo.store.workspace import Workspace
from hippo.text.finding import FIXED, NOTE, OK, PROBLEM, Finding
from hippo.upkeep import health

_ROOM = 1 << 20  # bytes
_ROUNDS = 3  # one repair may let a check run that could not before


def examine(ws: Workspace, fix: bool = False) -> list[Finding]:
    """All findings. With `fix`, the safe repairs are made, and what they mended comes first."""
    findings = _findings(ws)
    if not fix:
        return findings
    tried: dict[tuple[str, str], Finding] = {}
    for _ in range(_ROUNDS):
        due = [f for f in findings if f.repair and (f.check, f.text) not in tried]
        if not due:
            break
        for finding in due:
            tried[finding.check, finding.text] = _repaired(finding)
        findings = _findings(ws)
    left = {(finding.check, finding.text) for finding in findings}
    mended = [finding for key, finding in tried.items() if key not in left and finding.level == FIXED]
    failed = {key: finding for key, finding in tried.items() if finding.level != FIXED}
    return mended + [failed.get((finding.check, finding.text), finding) for finding in findings]


def _repaired(finding: Finding) -> Finding:
    try:
        if finding.repair:
            finding.repair()
    except (HippoError, OSError, sqlite.Error) as error:
        return replace(finding, remedy=f"The repair failed: {error}", repair=None)
    return replace(finding, level=FIXED, remedy="", repair=None)


def _findings(ws: Workspace) -> list[Finding]:
    checks: dict[str, Callable[[Workspace], Iterable[Finding]]] = {
        "python": _python,
        "packages": _packages,
        "settings": _settings,
        "semantic": _semantic,
        "store": doctor_store.project_store,
        "global store": doctor_store.global_store,
        "disk": health.disk_findings,
        "space": _space,
        "secrets": _secrets,
        "transcripts": doctor_reading.transcripts,
        "unreadable": doctor_reading.unreadable,
        "wiring": doctor_wiring.routes,
        "agents": doctor_wiring.agents,
        "path": doctor_wiring.on_path,
        "hippo-memory": doctor_wiring.hippo_memory,
        "hooks": doctor_wiring.activity,
    }
    findings: list[Finding] = []
    for name, check in checks.items():
        try:
            for finding in check(ws):
                findings.append(finding)
        except HippoError as error:
            findings.append(Finding(name, PROBLEM, error.message, error.remedy))
        except (OSError, sqlite.Error) as error:
            remedy = "Check the permissions and the free space there."
            findings.append(Finding(name, PROBLEM, f"It could not be checked: {error}.", remedy))
    return findings


def _python(_: Workspace) -> Iterator[Finding]:
    yield Finding("python", OK, f"hippo {__version__} on Python {platform.python_version()}, {sys.executable}")
    if has_full_text_search():
        yield Finding("sqlite", OK, f"{sqlite.sqlite_version} with FTS5")
    else:
        remedy = "Install a Python whose SQLite has it, such as python.org's, and set HIPPO_PYTHON to its path."
        yield Finding("sqlite", PROBLEM, f"{sqlite.sqlite_version} has no FTS5, which search needs.", remedy)


def _packages(_: Workspace) -> Iterator[Finding]:
    if packages.available():
        yield Finding("packages", OK, ", ".join(packages.GROUPS[packages.CORE]))
        # It would be repeated at each session start, though another route has installed them since.
        if packages.last_failure():
            yield Finding("packages", NOTE, "An earlier build failed.", repair=packages.forget_failure)
    elif os.environ.get("HIPPO_PYTHON"):
        packages.require()  # raises, with the remedy
    elif failure := packages.last_failure():
        remedy = "Hooks work meanwhile. Any `hippo` command in a terminal tries again."
        yield Finding("packages", PROBLEM, failure, remedy, lambda: packages.require(progress=str))
    else:
        yield Finding("packages", NOTE, "They are being installed in the background. Hooks work meanwhile.")


def _install_models() -> None:
    packages.require(models.GROUP, str)
    sentence_files.require(str)


def _semantic(ws: Workspace) -> Iterator[Finding]:
    if not ws.settings["semantic"]:
        return
    if models.are_installed() and sentence_files.are_ready():
        yield Finding("semantic", OK, "both models are installed")
        return
    lack = "The model for memories is missing." if models.are_installed() else "It is on, but not installed."
    logged = log.last_errors(ws.project.root).get("semantic")
    error = logged["error"] if logged else ""
    remedy = "`hippo semantic on` installs it, and `hippo semantic off` does without."
    yield Finding("semantic", PROBLEM if error else NOTE, f"{lack} {error}".strip(), remedy, _install_models)


def _space(ws: Workspace) -> Iterator[Finding]:
    """A quota can refuse a write on a disk that has room, so this tries one."""
    for folder in (ws.project.folder, hippo_home()):
        try:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                is_full = file.write(bytes(_ROOM)) != _ROOM
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if is_full:
            yield Finding("disk", PROBLEM, f"The disk of {folder} is full, so nothing is saved.", "Free some space.")


def _secrets(ws: Workspace) -> Iterator[Finding]:
    if packages.available():  # it takes them to find the backups
        from hippo.setup.doctor_secrets import left_behind

        yield from left_behind(ws)


def _settings(ws: Workspace) -> Iterator[Finding]:
    for problem in ws.settings.problems:
        yield Finding("settings", PROBLEM, problem.message, problem.remedy)
    if ws.settings["paused"]:
        yield Finding("settings", NOTE, "hippo is paused here.", "`hippo resume` turns it back on.")
    nearest = hippo_home()
    while not os.path.exists(nearest):
        nearest = os.path.dirname(nearest)
    if not os.access(nearest, os.W_OK):
        remedy = "Make it writable, or set HIPPO_HOME to a folder that is."
        yield Finding("settings", PROBLEM, f"{nearest} cannot be written, so there is no archive or backup.", remedy)


def has_full_text_search() -> bool:
    db = sqlite.connect(":memory:")
    try:
        db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    except sqlite.OperationalError:
        return False
    finally:
        db.close()
    return True
