"""Pausing and resuming. See `pauses` for how words are kept out."""

from __future__ import annotations

import glob
import os
import shutil
from contextlib import suppress

from hippo.agents import withheld
from hippo.agents.files import transcript_size
from hippo.agents.withheld import name_of
from hippo.base import HippoError
from hippo.base.files import read_text
from hippo.project import absorbed_roots, pauses
from hippo.project.moving import editing_pauses, refile_private
from hippo.setup.configure import configure, settle_path
from hippo.store import places
from hippo.store.places import transcripts_to_pause
from hippo.store.workspace import Workspace


def _sizes(transcripts: set[str]) -> dict[str, int]:
    subagents = [path for transcript in transcripts for path in places.subagent_transcripts(transcript)]
    # The files of one transcript share a name, and the last of them has the size of the whole.
    return dict(sorted((name_of(path), transcript_size(path)) for path in (*transcripts, *subagents)))


def pause(ws: Workspace, everywhere: bool = False) -> None:
    scope = pauses.EVERYWHERE if everywhere else ws.project.root
    if not everywhere:
        settle_path(ws)
    sizes = _sizes(transcripts_to_pause(ws, everywhere, []))
    with editing_pauses() as state:
        state["open"].setdefault(scope, {"since": pauses.precise(ws.now), "sizes": sizes})
    with suppress(HippoError):  # config.json may be broken, and the pause holds without it
        configure(ws, "paused", True, this_project=not everywhere)


def resume(ws: Workspace, everywhere: bool = False) -> None:
    """The spans are recorded before the setting changes, so that no hook can read in between."""
    if not everywhere:
        settle_path(ws)
        for former in absorbed_roots(ws.project.root):
            refile_private(former, ws.project.root)
    scope = pauses.EVERYWHERE if everywhere else ws.project.root
    folder = pauses.seen_folder(scope)
    with editing_pauses() as state:
        if ended := state["open"].pop(scope, None):
            noted = [read_text(path) for path in glob.glob(os.path.join(glob.escape(folder), "*"))]
            _record_spans(state, ended, transcripts_to_pause(ws, everywhere, noted))
            state["times"].append((scope, ended["since"], pauses.precise(ws.now)))
    configure(ws, "paused", None, this_project=not everywhere)
    shutil.rmtree(folder, ignore_errors=True)


def _record_spans(state: pauses.Pauses, ended: pauses.OpenPause, transcripts: set[str]) -> None:
    grown = set()
    for name, size in _sizes(transcripts).items():
        before = max(0, ended["sizes"].get(name, 0))
        if size > before:
            state["spans"].setdefault(name, []).append((before, size))
            grown.add(name)
    for transcript in transcripts:
        if name_of(transcript) in grown:
            withheld.watch(transcript, pauses.FOREVER)  # the times withhold its records, but a summary may retell them
