"""Changing a setting in the user's config.json."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from hippo.base import HippoError
from hippo.fixes import guard
from hippo.project import registry, settings
from hippo.store.places import project_id
from hippo.store.workspace import Workspace


def settle_path(ws: Workspace) -> None:
    """Before a choice is filed under the project's path: it takes a store to know the project after a rename."""
    with suppress(OSError, HippoError):  # the choice holds at this path in any case
        ws.make_store()
        if ws.store.folder:
            project_id(ws)


def configure(ws: Workspace, name: str, value: Any, this_project: bool = False) -> None:
    """None returns it to its default."""
    if this_project:
        settle_path(ws)
    with registry.editing("config.json") as config:
        section = config.setdefault("projects", {}).setdefault(ws.project.root, {}) if this_project else config
        section.pop(name, None)
        if value is not None:
            section[name] = value
    ws.settings = settings.Settings(ws.project.root)
    if name == "guard":
        guard.set_switch(ws)
