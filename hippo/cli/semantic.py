"""semantic."""

from __future__ import annotations

import click

from hippo.actions.workspace import Workspace
from hippo.cli.archive import working
from hippo.cli.common import Report, command, note, progress
from hippo.text import count


@command("semantic")
@click.argument("switch", required=False, type=click.Choice(["on", "off"]))
def semantic_command(ws: Workspace, switch: str | None) -> Report:
    """Turn search by meaning on or off, or say how it stands.

    Turning it on installs a small local model, once. The setting holds for every project.

    \b
    hippo semantic on
    """
    from hippo import packages
    from hippo.actions import meaning
    from hippo.actions.archives import archive_of, locked
    from hippo.actions.configure import configure

    made = 0
    if switch == "on":
        packages.require(meaning.GROUP, note)
    if switch:
        configure(ws, "semantic", switch == "on")
        if "semantic" in ws.settings.of_project:
            configure(ws, "semantic", None, this_project=True)
    on, installed = ws.settings["semantic"], meaning.model_is_installed()
    if on and switch and ws.store.folder:
        with working(), locked(archive_of(ws)):
            made = meaning.catch_up(ws, progress)
    lines = [f"Search by meaning is {'on' if on else 'off'}." + f" Made {count(made, 'vector')}." * bool(made)]
    if switch and on != (switch == "on"):
        lines.append("HIPPO_SEMANTIC in the environment overrides the setting.")
    elif on and not installed:
        lines.append("Its model is not installed, so only words are matched. `hippo semantic on` installs it.")
    return Report({"semantic": on, "installed": installed, "model": meaning.MODEL, "vectors_made": made}, lines)
