"""doctor."""

from __future__ import annotations

import click

from hippo.actions.setup.doctor import examine
from hippo.actions.workspace import Workspace
from hippo.cli.common import command
from hippo.cli.reports import Report, styled
from hippo.model.finding import FIXED, NOTE, OK, PROBLEM, worded

_COLOURS = {OK: "green", FIXED: "green", NOTE: "yellow", PROBLEM: "red"}


@command("doctor", refreshes=False)
@click.option("--fix", is_flag=True, help="Make the repairs that lose nothing.")
def doctor_command(ws: Workspace, fix: bool) -> Report:
    """Check the installation, the stores and the hooks. Exits 1 if something is wrong.

    \b
    hippo doctor --fix
    """
    findings = examine(ws, fix)
    sound = all(finding.level != PROBLEM for finding in findings)
    data = {"ok": sound, "findings": [finding.public() for finding in findings]}
    return Report(data, map(_coloured, worded(findings)), failed=not sound)


def _coloured(line: str) -> str:
    level, gap, rest = line.partition(" ")
    return styled(level, fg=_COLOURS[level]) + gap + rest if level in _COLOURS else line
