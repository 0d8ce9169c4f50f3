"""Pausing and resuming. See `pauses` for how what was said meanwhile is kept out."""

from __future__ import annotations

import glob
import os
import shutil

from hippo import pauses, registry
from hippo.actions import places
from hippo.actions.setup.configure import configure
from hippo.actions.workspace import Workspace
from hippo.files import read_text, size_of
from hippo.project import claude_folder


def _sizes(ws: Workspace, everywhere: bool, noted: list[str]) -> dict[str, int]:
    found = {*places.followed_transcripts(ws).values(), *places.hosts_transcripts(ws.project), *noted}
    if everywhere:
        found.update(glob.glob(os.path.join(glob.escape(claude_folder()), "projects", "*", "*.jsonl")))
    found.update([path for transcript in found for path in places.subagent_transcripts(transcript)])
    return {pauses.name_of(path): size_of(path) for path in found}


def pause(ws: Workspace, everywhere: bool = False) -> None:
    scope = pauses.EVERYWHERE if everywhere else ws.project.root
    with registry.editing(pauses.FILE) as state:
        begun = {"since": pauses.precise(ws.now), "sizes": _sizes(ws, everywhere, [])}
        state.setdefault("open", {}).setdefault(scope, begun)
    configure(ws, "paused", True, this_project=not everywhere)


def resume(ws: Workspace, everywhere: bool = False) -> None:
    """The spans are recorded before the setting changes, so that no hook can read in between."""
    scope = pauses.EVERYWHERE if everywhere else ws.project.root
    folder = pauses.seen_folder(scope)
    with registry.editing(pauses.FILE) as state:
        if ended := state.get("open", {}).pop(scope, None):
            noted = [read_text(path) for path in glob.glob(os.path.join(glob.escape(folder), "*"))]
            for name, size in _sizes(ws, everywhere, noted).items():
                if size > (before := max(0, ended["sizes"].get(name, 0))):
                    state.setdefault("spans", {}).setdefault(name, []).append([before, size])
            state.setdefault("times", []).append([scope, ended["since"], pauses.precise(ws.now)])
    configure(ws, "paused", None, this_project=not everywhere)
    shutil.rmtree(folder, ignore_errors=True)
