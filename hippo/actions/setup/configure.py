"""Changing a setting in the user's config.json."""

from __future__ import annotations

from typing import Any

from hippo import registry, settings
from hippo.actions.context import guard
from hippo.actions.workspace import Workspace


def configure(ws: Workspace, name: str, value: Any, this_project: bool = False) -> None:
    """None returns it to its default."""
    with registry.editing("config.json") as config:
        section = config.setdefault("projects", {}).setdefault(ws.project.root, {}) if this_project else config
        section.pop(name, None)
        if value is not None:
            section[name] = value
    ws.settings = settings.Settings(ws.project.root)
    if name == "guard":
        guard.set_switch(ws)
