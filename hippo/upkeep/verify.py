"""Proving the archive sound, and rebuilding one that is not."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass, field

from hippo.archive import proof
from hippo.archive.manifest import LOST, WITHHELD, Manifest
from hippo.archive.opening import Meter, Progress, archive_of, forgotten_in, locked, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Damaged, Repository, delete_folder
from hippo.archive.salvage import salvage
from hippo.base import HippoError
from hippo.history.index import rebuild
from hippo.store.workspace import Workspace
from hippo.text import clip
from hippo.upkeep import capture, vectors

_FROM_SOURCE = "`hippo verify --repair` copies it again from {}."
_NO_SOURCE = (
    "`hippo verify --repair` keeps the rest and marks what is lost; `hippo pull` then brings back what was pushed."
)
_REBUILD = "`hippo verify --repair` rebuilds the archive from what can be read and from the transcripts still on disk."


@dataclass
class Problem:
    what: str
    repair: str


@dataclass
class Verified:
    archive: str
    sessions: int = 0
    segments: int = 0
    bytes: int = 0
    withheld: int = 0
    lost: int = 0
    problems: list[Problem] = field(default_factory=list)


def _sources(archive: Repository) -> dict[str, list[str]]:
    """The files that each manifest was captured from, if they are still on disk."""
    found: dict[str, list[str]] = {}
    for path, facts in archive.state().get("sources", {}).items():
        if "manifest" in facts:
            on_disk = found.setdefault(facts["manifest"], [])
            if os.path.isfile(path):
                on_disk.append(path)
    return found


def verify(ws: Workspace, progress: Progress = None) -> Verified:
    archive = archive_of(ws)
    found = Verified(archive.path)
    if archive.exists:
        with locked(archive):
            try:
                with snapshot_of(archive) as snapshot:
                    _check(snapshot, _sources(archive), forgotten_in(archive), found, progress)
            except Damaged as error:
                found.problems.append(Problem(error.message, _REBUILD))
            status, out, said = (0, b"", b"") if found.problems else archive.attempt("fsck", "--no-dangling")
            if status:
                cause = clip((said + out).decode("utf-8", "replace"), 200)
                found.problems.append(Problem(f"git finds its repository damaged: {cause}", _REBUILD))
    return found


def _check(
    snapshot: Snapshot, sources: dict[str, list[str]], forgotten: set[str], found: Verified, progress: Progress
) -> None:
    manifests: list[Manifest] = []
    for path in snapshot.paths():
        try:
            manifests.append(snapshot.manifest(path))
        except HippoError as error:
            found.problems.append(Problem(error.message, _REBUILD if isinstance(error, Damaged) else error.remedy))
    segments = [segment for manifest in manifests for generation in manifest.generations for segment in generation]
    found.sessions = len({manifest.session for manifest in manifests})
    found.segments = len(segments)
    found.bytes, found.withheld, found.lost = (
        sum(segment.end - segment.start for segment in segments if segment.gap == gap) for gap in ("", WITHHELD, LOST)
    )
    meter = Meter(progress, "Verifying", found.bytes)
    for manifest in manifests:
        remedy = _FROM_SOURCE.format(sources[manifest.path][0]) if sources.get(manifest.path) else _NO_SOURCE
        found.problems += [Problem(fault, remedy) for fault in proof.faults(snapshot, manifest, meter.advance)]
    found.problems += [Problem(f"{path} is in no manifest.", _REBUILD) for path in proof.strays(snapshot, manifests)]
    for path in sorted(sources.keys() - snapshot.files.keys()):
        if path.split("/")[1] not in forgotten:
            found.problems.append(Problem(f"{path} is missing.", _REBUILD))
    for session in sorted(forgotten & {manifest.session for manifest in manifests}):
        found.problems.append(
            Problem(f"Erasing {session} was cut short.", f"`hippo forget --session {session}` ends it.")
        )


def _readable(archive: Repository) -> dict[str, str]:
    """The files of the newest commit that can still be listed."""
    try:
        if files := archive.files():
            return files
    except Damaged:
        pass
    listed = archive.attempt("cat-file", "--batch-all-objects", "--batch-check=%(objecttype) %(objectname)")[1]
    best: dict[str, str] = {}
    for commit in (line[7:] for line in listed.decode().splitlines() if line.startswith("commit ")):
        try:
            best = max(best, archive.files(commit), key=len)  # files are only ever added
        except Damaged:
            continue
    return best


def repair(ws: Workspace, progress: Progress = None) -> str:
    """Rebuild the archive if it is damaged. Returns where the damaged one is kept; empty if it was sound."""
    if not verify(ws, progress).problems:
        return ""
    archive = archive_of(ws)
    draft = Repository(archive.path + ".mended")
    kept = f"{archive.path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
    with locked(archive):
        sources = _sources(archive)
        delete_folder(draft.path)
        draft.create()
        with archive.reading() as objects, draft.committing("Rebuild from a damaged archive") as commit:
            meter = Meter(progress, "Rebuilding", 0)
            salvage(Snapshot(objects, _readable(archive)), sources, commit, forgotten_in(archive), meter.advance)
        # It pushes to a branch of its own: the old branch may hold what has been lost here.
        draft.note(remote=archive.state().get("remote", ""))
        os.rename(archive.path, kept)
        os.rename(draft.path, archive.path)
    if ws.store.folder:
        rebuild(ws, progress)
        vectors.catch_up(ws, progress)
        if not ws.settings["paused"]:
            capture.capture(ws, [path for paths in sources.values() for path in paths], progress)
    return kept
