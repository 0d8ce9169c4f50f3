"""Putting an archived session back where its agent looks for it, so that it can be resumed."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass, field
from typing import NamedTuple

from hippo import agents
from hippo.agents.files import open_transcript
from hippo.agents.records import records
from hippo.archive import versions
from hippo.archive.manifest import MAIN, WITHHELD, Manifest, session_named, session_of
from hippo.archive.opening import archive_of, forgotten_in, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.base import HippoError
from hippo.base.files import write_bytes
from hippo.base.lean import dumps
from hippo.project import locate
from hippo.secrets import MASK
from hippo.store.workspace import Workspace
from hippo.text import count, day_of

_FIRST_LINES = 200


@dataclass
class Reopened:
    session: str
    command: str = ""
    folder: str = ""  # in which to run it
    files: list[str] = field(default_factory=list)  # those written
    missing: list[str] = field(default_factory=list)  # why words are missing from it

    def sentences(self) -> list[str]:
        done = f"Put back {count(len(self.files), 'file')}." if self.files else "Its agent still has that session."
        return [done, *self.missing, f"Resume it with: cd {shlex.quote(self.folder)} && {self.command}"]


class _Restored(NamedTuple):
    """The generation of a transcript that is put back."""

    content: bytes
    lines: set[bytes]  # as they are archived
    gaps: set[str]  # the reasons for them
    masked: bool
    ended: float
    versions: int  # how many generations have records that the others lack


def _bridge(before: bytes, after: bytes, length: int) -> bytes:
    """What fills a gap. Claude Code follows each record's parent back, and would stop at one that is missing."""
    earlier = (record for line in reversed(before.splitlines()) for record in records(line))
    later = (record for line in after.splitlines() for record in records(line))
    last = next((record for record in earlier if record.get("uuid")), {})
    following = next((record for record in later if record.get("parentUuid")), {})
    line = b""
    if last and following and following["parentUuid"] != last["uuid"]:
        link = {"type": "system", "subtype": "informational", "content": "Left out.", "parentUuid": last["uuid"]}
        line = dumps(link | {"uuid": following["parentUuid"], "timestamp": last.get("timestamp")}).encode()
    return (line if len(line) < length else b"").ljust(length - 1) + b"\n"  # as long as it was, so that offsets hold


def _restored(snapshot: Snapshot, manifest: Manifest) -> _Restored:
    distinct = versions.distinct(snapshot, manifest)
    generation = distinct[-1]
    gaps = [segment for segment in manifest.generations[generation] if segment.gap]
    bridged = bytearray(snapshot.open(manifest, generation).read())
    for gap in gaps:
        bridged[gap.start : gap.end] = _bridge(
            bytes(bridged[: gap.start]), bytes(bridged[gap.end :]), gap.end - gap.start
        )
    content = bytes(bridged)
    if manifest.masked:
        others = (other for other in range(len(manifest.generations)) if other != generation)
        content = versions.unmasked(content, (line for other in others for line in snapshot.open(manifest, other)))
    is_masked = manifest.masked and MASK.encode() in content
    ended = versions.last_time(snapshot, manifest, generation)
    lines = versions.lines_in(snapshot, manifest, generation)
    return _Restored(content, lines, {gap.gap for gap in gaps}, is_masked, ended, len(distinct))


def _has_it(path: str, manifest: Manifest, restored: _Restored) -> bool:
    """Whether the agent's file has every record that would be put back."""
    with open_transcript(path) as file:
        return versions.has_every_record(set(file), restored.lines, manifest.masked)


def _agent_and_folder(ws: Workspace, content: bytes) -> tuple[agents.Host, str]:
    """The session's launch folder if this project has it, and otherwise this checkout."""
    first = [record for line in content.split(b"\n", _FIRST_LINES)[:_FIRST_LINES] for record in records(line)]
    host = next(filter(None, map(agents.of_record, first)), None)
    if not host or not host.resume_command(""):
        raise HippoError(
            "Only sessions of Claude Code and Codex can be reopened.", "`hippo recall --session` reads it."
        )
    launched = next(filter(None, (host.header(record)[1] for record in first)), "")
    is_here = os.path.isdir(launched) and locate(launched, launched_here=True).root == ws.project.root
    return host, launched if is_here else ws.project.checkout


def _what_is_missing(transcripts: dict[str, _Restored]) -> list[str]:
    gaps = {gap for restored in transcripts.values() for gap in restored.gaps}
    said = (
        ["What was said while hippo was paused, or was forgotten since, is missing from it."]
        if WITHHELD in gaps
        else []
    )
    if gaps - {WITHHELD}:
        said.append("A part that was lost to damage is missing from it.")
    if any(restored.masked for restored in transcripts.values()):
        said.append("It was pushed with its secrets masked.")
    main = transcripts[MAIN]
    if main.versions > 1:
        said.append(
            f"The archive has {main.versions} versions of it that went on differently. This is the one that was "
            f"written to last, on {day_of(main.ended)}. `hippo recall --session` searches them all."
        )
    return said


def reopen(ws: Workspace, given: str) -> Reopened:
    """Nothing is written unless all of it can be, and no file is ever overwritten."""
    archive = archive_of(ws)
    with snapshot_of(archive) as snapshot:
        session = session_named(given, set(map(session_of, snapshot.paths())) - forgotten_in(archive))
        manifests = [snapshot.manifest(path) for path in snapshot.paths() if session_of(path) == session]
        transcripts = {manifest.transcript: _restored(snapshot, manifest) for manifest in manifests}
    if MAIN not in transcripts:
        raise HippoError("The archive has only the subagents of that session.", "`hippo recall --session` reads them.")
    host, folder = _agent_and_folder(ws, transcripts[MAIN].content)
    done = Reopened(session, host.resume_command(session), folder)
    files: dict[str, bytes] = {}
    for manifest in manifests:
        subagent = "" if manifest.transcript == MAIN else manifest.transcript
        restored = transcripts[manifest.transcript]
        wanted = host.files_to_resume(session, subagent, restored.content, folder)
        there = [path for path in wanted if os.path.lexists(path)]
        if not subagent and not there:  # Codex finds a thread wherever it lies
            there = [path for path in host.copies_of(session) if host.finds_sessions_anywhere]
        if not (wanted or subagent):
            raise HippoError(f"hippo cannot tell where {host.title} would look for it.", "Start it here once first.")
        if there and not _has_it(host.copies_of(session)[-1] if len(wanted) > 1 else there[-1], manifest, restored):
            raise HippoError(
                f"{there[-1]} differs from the archive's copy, so it was left alone.", "Move it away first."
            )
        if not there:
            files |= wanted
            done.missing = _what_is_missing(transcripts)
    for path, content in files.items():
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        write_bytes(path, content)
    done.files = list(files)
    return done
