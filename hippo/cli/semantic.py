"""semantic."""

from __future__ import annotations

import click

from hippo.base import HippoError
from hippo.cli.archive import working
from hippo.cli.common import command
from hippo.cli.reports import Report, note, progress
from hippo.store.workspace import Workspace
from hippo.text import count


@command("semantic")
@click.argument("switch", required=False, type=click.Choice(["on", "off"]))
def semantic_command(ws: Workspace, switch: str | None) -> Report:
    """Turn search by meaning on or off, or say how it stands.

    Turning it on installs two small local models, once. The setting holds for every project.

    \b
    hippo semantic on
    """
    from hippo.archive.opening import archive_of, locked
    from hippo.history import index
    from hippo.project import packages
    from hippo.semantic import choice as models
    from hippo.semantic import sentence_files
    from hippo.setup.configure import configure
    from hippo.upkeep import vectors

    made = 0
    lack = "The model for memories is not downloaded, so it finds few synonyms. `hippo semantic on` gets it."
    if switch == "on":
        packages.require(models.GROUP, note)
        try:
            sentence_files.require(note)
        except HippoError as error:  # the model for history is there, and is worth having
            lack = str(error)
    if switch:
        configure(ws, "semantic", switch == "on")
        if "semantic" in ws.settings.of_project:
            configure(ws, "semantic", None, this_project=True)
    on = ws.settings["semantic"]
    installed = models.are_installed()
    has_sentence_model = sentence_files.are_ready()
    if on and switch and ws.store.folder:
        with working(), locked(archive := archive_of(ws)):
            if not index.is_current(ws, archive):
                index.update(ws, archive, progress)
            made = vectors.catch_up(ws, progress)
    lines = [f"Search by meaning is {'on' if on else 'off'}."]
    if made:
        lines[0] += f" Made {count(made, 'vector')}."
    if switch and on != (switch == "on"):
        lines.append("HIPPO_SEMANTIC in the environment overrides the setting.")
    elif on and not installed:
        lines.append("Its models are not installed, so only words are matched. `hippo semantic on` installs them.")
    elif on and not has_sentence_model:
        lines.append(lack)
    data = {"semantic": on, "installed": installed, "sentence_model": has_sentence_model, "vectors_made": made}
    return Report(data, lines)
