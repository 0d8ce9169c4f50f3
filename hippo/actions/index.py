"""Keeping history.db level with the archive, from the archive alone."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hippo.actions import meaning
from hippo.actions.archives import Meter, Progress, archive_of, locked, snapshot_of
from hippo.actions.workspace import Workspace
from hippo.archive.manifest import MAIN, Manifest, end_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Damaged, Repository
from hippo.dates import parse_moment
from hippo.errors import HippoError
from hippo.lean import digest
from hippo.model import passages
from hippo.model.numbering import ASSISTANT, ROLES, USER
from hippo.store import history, indexing
from hippo.store.history import KEY_DIGITS, History, Unusable
from hippo.store.indexing import Reading, Writer
from hippo.transcripts import turn as kinds
from hippo.transcripts.formats import AnyReader
from hippo.transcripts.turn import Turn

_FILE_VERBS = {kinds.EDIT: "edited", kinds.READ: "read"}
_MERGE_AFTER = 20_000  # turns


@dataclass
class Indexed:
    turns: int = 0
    unsearchable: list[str] = field(default_factory=list)  # the sessions whose format is not known
    problems: list[str] = field(default_factory=list)


def rebuild(ws: Workspace, progress: Progress = None) -> Indexed:
    archive = archive_of(ws)
    with locked(archive):
        done = update(ws, archive, progress, afresh=True)
        meaning.catch_up(ws, progress)
    return done


def is_current(ws: Workspace, archive: Repository) -> bool:
    """Cheap: it starts no process."""
    if not history.exists(ws.store.folder):
        return not archive.head()
    try:
        with History(ws.store.folder) as index:
            return (index.meta.get("archive"), index.meta.get("head")) == (archive.path, archive.head())
    except sqlite3.DatabaseError:
        return False


def update(ws: Workspace, archive: Repository, progress: Progress = None, afresh: bool = False) -> Indexed:
    """Read what the index lacks. The caller holds the archive's lock."""
    folder, done = ws.store.folder, None
    with snapshot_of(archive) as snapshot:
        if not afresh and history.exists(folder):
            try:
                done = _extend(folder, archive, snapshot, progress)
            except sqlite3.DatabaseError as error:
                if not history.needs_rebuilding(error):
                    raise
        if done is None:
            indexing.create(folder)
            done = _extend(folder, archive, snapshot, progress)
    return done


def _extend(folder: str, archive: Repository, snapshot: Snapshot, progress: Progress) -> Indexed:
    done = Indexed()
    with History(folder) as index:
        known = {Manifest(reading.session, reading.name).path: reading for reading in indexing.readings(index)}
        if known and (index.meta.get("archive") != archive.path or not known.keys() <= snapshot.files.keys()):
            raise Unusable("the index holds what the archive does not")
        changed = []
        for path in snapshot.paths():
            try:
                if path not in known or known[path].manifest != snapshot.files[path]:
                    changed.append(snapshot.manifest(path))
            except HippoError as error:
                done.problems.append(error.message)
        read = sum(place["offset"] for m in changed if m.path in known for place in known[m.path].generations)
        meter = Meter(progress, "Indexing", sum(end_of(g) for m in changed for g in m.generations) - read)
        writer, before = Writer(index), index.meta.get("turns", 0)
        index.meta["archive"] = archive.path
        last = max((reading.n for reading in known.values()), default=0)
        for manifest in sorted(changed, key=lambda manifest: (manifest.modified, manifest.path)):
            last += manifest.path not in known
            reading = known.get(manifest.path) or Reading(
                last, manifest.session, manifest.transcript, moment_of(manifest.modified)
            )
            try:
                for generation in range(len(manifest.generations)):
                    _read(snapshot, manifest, generation, reading, writer, meter)
                reading.manifest = snapshot.files[manifest.path]
                if not any(place["reader"] for place in reading.generations):
                    done.unsearchable.append(manifest.session)
            except Damaged as error:
                done.problems.append(error.message)
            writer.save(reading)
        writer.commit(head=archive.head())
        done.turns = index.meta["turns"] - before
        if done.turns > max(_MERGE_AFTER, before // 4):
            writer.merge()
            writer.commit()
    return done


def _read(
    snapshot: Snapshot, manifest: Manifest, generation: int, reading: Reading, writer: Writer, meter: Meter
) -> None:
    segments = manifest.generations[generation]
    if generation == len(reading.generations):
        reading.generations.append({"offset": 0, "reader": None, "previous": "", "segments": 0, "seen": digest("[]")})
    place: dict[str, Any] = reading.generations[generation]
    if place["seen"] != digest(repr(segments[: place["segments"]])):
        raise Unusable("the archive was changed behind the index")
    place |= {"segments": len(segments), "seen": digest(repr(segments))}
    reader, previous = AnyReader(place["reader"]), place["previous"]
    for start, end, line in snapshot.lines(manifest, generation, place["offset"]):
        for turn in reader.turns(line):
            for piece, (text, file) in enumerate(passages_of(turn)):
                if file and text == previous:
                    continue  # one more edit of the same file
                previous = text if file else ""
                key = key_of(manifest, start, turn, piece, text)
                time = moment_of(turn.time) or reading.last or reading.modified
                writer.add(
                    reading, role_in(manifest, turn), (key, turn.kind, time, file, generation + 1, start, end, text)
                )
        meter.advance(len(line))
        place["offset"] = end
        if writer.full:
            place |= {"reader": reader.state(), "previous": previous}
            writer.save(reading)
            writer.commit()
    place |= {"reader": reader.state(), "previous": previous}


def role_in(manifest: Manifest, turn: Turn) -> int:
    """A subagent's prompt is the agent's writing, not the user's."""
    role = ROLES.index(turn.role)
    return ASSISTANT if role == USER and (turn.sidechain or manifest.transcript != MAIN) else role


def key_of(manifest: Manifest, start: int, turn: Turn, piece: int, text: str) -> int:
    """The same wherever a record is repeated or copied."""
    return int(digest(f"{turn.id or turn.time or (manifest.folder, start)} {piece} {text}")[:KEY_DIGITS], 16)


def passages_of(turn: Turn) -> Iterator[tuple[str, str | None]]:
    """The passages of a turn, masked, each with the name of the file that it touched, if any."""
    if turn.kind == kinds.COMMAND:
        yield passages.command_text(turn.text, turn.output, turn.failed), None
    elif turn.kind in _FILE_VERBS:
        path = passages.file_path(turn.text, turn.cwd)
        if ".hippo/" not in path:
            yield f"{_FILE_VERBS[turn.kind]} {path}", path.rpartition("/")[2].lower()
    elif turn.kind == kinds.PULL_REQUEST:
        yield from ((f"pull request {piece}", None) for piece in passages.prose(turn.text))
    elif turn.role != "tool":
        yield from ((piece, None) for piece in passages.prose(turn.text))


def moment_of(time: str) -> float:
    with suppress(HippoError):
        return min(max(parse_moment(time), 0.0), 1e11) if time else 0.0
    return 0.0
