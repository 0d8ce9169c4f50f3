"""Bringing in other machines' sessions. They are a stranger's data: only segments that prove sound are taken."""

from __future__ import annotations

from dataclasses import dataclass, field

from hippo.archive import proof, versions
from hippo.archive.manifest import Manifest, session_of
from hippo.archive.opening import Meter, Progress, archive_of, forgotten_in, locked, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.archive.remote import Remote
from hippo.archive.repository import Commit, Repository
from hippo.base import HippoError, limits
from hippo.history import index
from hippo.journal import upkeep
from hippo.rules.enforcing import settle_hints
from hippo.store.workspace import Workspace
from hippo.text.dates import moment_of
from hippo.upkeep import machines, vectors
from hippo.upkeep.forget_sessions import expiry_cutoff


@dataclass
class Pulled:
    remote: str
    sessions: list[str] = field(default_factory=list)
    turns: int = 0
    memories: int = 0  # new or changed
    unsearchable: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def pull(ws: Workspace, given: str = "", progress: Progress = None) -> Pulled:
    ws.require_unpaused()
    archive = archive_of(ws)
    with locked(archive, create=True):
        remote = Remote(archive, given, ws.project.root)
        forgotten = forgotten_in(archive)
        if progress:
            progress(f"Fetching from {remote.shown}…")
        branches = remote.fetch()
        done = Pulled(remote.shown)
        state = archive.state()
        if not branches:
            raise HippoError(f"{remote.shown} holds no archive.", "Run `hippo push` on the other machine first.")
        left_out = set(forgotten)
        for commit in branches.values():
            expired = _expired(archive, commit, expiry_cutoff(ws))
            left_out |= expired
            _merge(archive, commit, forgotten | expired, done, progress)
            _merge_stores(ws, archive, commit, forgotten, done)
        archive.note(remote=remote.url)
        if (own := branches.get(state.get("branch", ""))) and not done.problems:
            archive.note(offered=state.get("offered", {}) | {remote.name: [own]})
        if (
            left_out or done.problems or any(store.meta.get("purged") for store in ws.stores())
        ):  # the fetch may have brought objects that must not stay
            archive.drop_refs(remote.fetched)
            archive.erase_unreachable()
        indexed = index.update(ws, archive, progress)
        archive.tidy()
        if archive.head():
            ws.store.set("learned:archive", 1)  # tells a search that finds no index that there should be one
        vectors.catch_up(ws, progress)
    settle_hints(ws)
    upkeep.catch_up(ws, progress)
    done.turns = indexed.turns
    done.unsearchable = indexed.unsearchable
    done.sessions = sorted(set(done.sessions))
    return done


def _merge_stores(ws: Workspace, archive: Repository, fetched: str, forgotten: set[str], done: Pulled) -> None:
    with snapshot_of(archive, fetched) as theirs:
        for path in (machines.PROJECT, machines.GLOBAL, machines.READ):
            try:
                if path in theirs.files:
                    content = theirs.objects.read(theirs.files[path], limits.IMPORT_BYTES)
                    done.memories += machines.merge(ws, path, content, forgotten)
            except HippoError as error:
                done.problems.append(f"Left out of the pull: {error.message}")


def _expired(archive: Repository, fetched: str, cutoff: float) -> set[str]:
    """Their sessions that ended before the cutoff. One that this machine still has is left to the next sleep."""
    if not cutoff:
        return set()
    old: set[str] = set()
    kept = set(map(session_of, archive.files()))
    with snapshot_of(archive, fetched) as theirs:
        for path in theirs.paths():
            if session_of(path) not in kept:
                (old if 0 < _ended(theirs, path) < cutoff else kept).add(session_of(path))
    return old - kept


def _ended(theirs: Snapshot, path: str) -> float:
    """0 if that cannot be told. The merge reports damage."""
    try:
        manifest = theirs.manifest(path)
        times = [versions.last_time(theirs, manifest, at) for at in range(len(manifest.generations))]
    except HippoError:
        return 0.0
    return max(times, default=0.0) or moment_of(manifest.modified)


def _merge(archive: Repository, fetched: str, left_out: set[str], done: Pulled, progress: Progress) -> None:
    meter = Meter(progress, "Checking", 0)
    with snapshot_of(archive) as ours, archive.committing("Pull") as commit:
        theirs = Snapshot(ours.objects, archive.files(fetched))
        for path in theirs.paths():
            if session_of(path) in left_out or ours.files.get(path) == theirs.files[path]:
                continue
            try:
                other = theirs.manifest(path)
                if fault := next(proof.faults(theirs, other, meter.advance), ""):
                    raise HippoError(fault)
                blank = Manifest(other.session, other.transcript, other.modified)
                own = ours.manifest(path) if path in ours.files else blank
                if _take(own, theirs, other, _wanted(ours, own, theirs, other), commit):
                    done.sessions.append(own.session)
            except HippoError as error:
                done.problems.append(f"Left out of the pull: {error.message}")


def _wanted(ours: Snapshot, own: Manifest, theirs: Snapshot, other: Manifest) -> list[int]:
    """Their generations, but for masked copies of what this machine has."""
    offered = list(range(len(other.generations)))
    if not (other.masked and own.generations):
        return offered
    held = {line for generation in range(len(own.generations)) for line in ours.open(own, generation)}
    return [
        at for at in offered if not versions.has_every_record(held, versions.lines_in(theirs, other, at), masked=True)
    ]


def _take(own: Manifest, theirs: Snapshot, other: Manifest, wanted: list[int], commit: Commit) -> bool:
    """A generation of theirs that goes on from one of ours extends it. One that differs is added beside ours."""
    before = own.encode()
    for generation in wanted:
        segments = other.generations[generation]
        if any(kept[: len(segments)] == segments for kept in own.generations):
            continue
        continued = (at for at, kept in enumerate(own.generations) if kept and segments[: len(kept)] == kept)
        at = next(continued, len(own.generations))
        own.generations[at : at + 1] = [segments]
        own.masked = own.masked or other.masked
        for segment in segments:
            if not segment.gap:
                commit.link(own.path_of(at, segment), theirs.files[other.path_of(generation, segment)])
    if changed := own.encode() != before:
        commit.write(own.path, own.encode())
    return changed
