"""From archived bytes to masked passages. For a large backlog this runs in a second process, beside the indexing."""

from __future__ import annotations

import gc
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from hippo.archive.manifest import MAIN, Manifest
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Damaged, Repository
from hippo.errors import HippoError
from hippo.model.history import passages
from hippo.model.history.numbering import ASSISTANT, KEY_DIGITS, NARRATION, ROLES, USER
from hippo.runtime.lean import digest
from hippo.transcripts import turn as kinds
from hippo.transcripts.formats import AnyReader
from hippo.transcripts.turn import Turn
from hippo.words.dates import parse_moment

_FILE_VERBS = {kinds.EDIT: "edited", kinds.READ: "read"}
_BATCH_BYTES = 500_000
_HELPER = "import sys; sys.path[:] = sys.argv[1:]; from hippo.archive.extraction import serve; serve()"


class Passage(NamedTuple):
    key: int  # the same wherever a record is repeated or copied
    role: int
    kind: str
    time: float  # 0 if the record has none
    file: str | None  # the name of the file that it touched
    start: int
    end: int
    text: str  # empty for a compaction


class Job(NamedTuple):
    """`place` is where an earlier reading of the generation stopped; it is JSON, and empty for none."""

    manifest: Manifest
    generation: int
    place: dict[str, Any]


class Batch(NamedTuple):
    job: int
    found: list[Any]
    place: dict[str, Any]
    size: int
    last: bool = False
    problem: str = ""
    unread: int = 0

    def passages(self) -> Iterator[Passage]:
        """The last touches are left to the process that indexes, because the helper is the busier of the two."""
        for name, role, kind, time, file, start, end, text in self.found:
            role = NARRATION if kind == kinds.REPLY and passages.is_narration(text) else role
            yield Passage(
                int(digest(f"{name} {text}")[:KEY_DIGITS], 16), role, kind, moment_of(time), file, start, end, text
            )


def moment_of(time: str) -> float:
    try:
        return min(max(parse_moment(time), 0.0), 1e11) if time else 0.0
    except HippoError:
        return 0.0


def _texts(turn: Turn, root: str) -> list[tuple[str, str | None]]:
    if turn.kind == kinds.COMMAND:
        return [(passages.command_text(turn.text, turn.output, turn.failed), None)]
    if turn.kind in _FILE_VERBS:
        path = passages.file_path(turn.text, root)
        return [] if ".hippo/" in path else [(f"{_FILE_VERBS[turn.kind]} {path}", path.rpartition("/")[2].lower())]
    if turn.kind == kinds.PULL_REQUEST:
        return [(f"pull request {piece}", None) for piece in passages.prose(turn.text)]
    if turn.kind == kinds.COMPACTION:
        return [("", None)]
    return [] if turn.role == "tool" else [(piece, None) for piece in passages.prose(turn.text)]


def _batches(snapshot: Snapshot, number: int, job: Job) -> Iterator[Batch]:
    offset, previous = job.place.get("offset", 0), job.place.get("previous", "")
    reader, found, size, problem = AnyReader(job.place.get("reader")), list[Any](), 0, ""
    root = job.place.get("root", "")  # the first working folder: later ones follow `cd`

    def place() -> dict[str, Any]:
        return {"offset": offset, "reader": reader.state(), "previous": previous, "root": root}

    try:
        for start, offset, line in snapshot.lines(job.manifest, job.generation, job.place.get("offset", 0)):
            for turn in reader.turns(line):
                role, root = ROLES.index(turn.role), root or turn.cwd
                if role == USER and (turn.sidechain or job.manifest.transcript != MAIN):
                    role = ASSISTANT  # a subagent's prompt is the agent's writing
                for piece, (text, file) in enumerate(_texts(turn, root)):
                    if not (file and text == previous):  # or it is one more edit of the same file
                        name = f"{turn.id or turn.time or (job.manifest.folder, start)} {piece}"
                        found.append((name, role, turn.kind, turn.time, file, start, offset, text))
                    previous = text if file else ""
            size += len(line)
            if size > _BATCH_BYTES:
                yield Batch(number, found, place(), size)
                found, size = [], 0
    except Damaged as error:
        problem = error.message
    yield Batch(number, found, place(), size, True, problem, reader.unread)


def extract(snapshot: Snapshot, jobs: list[Job]) -> Iterator[Batch]:
    """Each job's batches in turn. A damaged segment ends its job, and the others go on."""
    for number, job in enumerate(jobs):
        yield from _batches(snapshot, number, job)


def extract_aside(archive: Repository, snapshot: Snapshot, jobs: list[Job]) -> Iterator[Batch]:
    """The same, from a helper process that ends with its pipe. If it cannot finish, this one takes over."""
    jobs, done = list(jobs), 0
    command = [sys.executable, "-I", "-S", "-c", _HELPER, *sys.path]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with suppress(OSError, EOFError, pickle.UnpicklingError), subprocess.Popen(command, **pipes) as helper:
        assert helper.stdin and helper.stdout
        _widen(helper.stdout.fileno())
        pickle.dump((archive.path, snapshot.files, jobs), helper.stdin)
        helper.stdin.close()
        while done < len(jobs):
            batch = pickle.load(helper.stdout)
            jobs[done], done = jobs[done]._replace(place=batch.place), done + batch.last
            yield batch
    for number in range(done, len(jobs)):
        yield from _batches(snapshot, number, jobs[number])


def _widen(pipe: int) -> None:
    """A roomier pipe lets the helper work ahead while the index commits. Only Linux offers one."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, getattr(fcntl, "F_SETPIPE_SZ", 1031), 1 << 20)


def serve() -> None:
    gc.disable()  # parsed JSON has no cycles to look for
    path, files, jobs = pickle.load(sys.stdin.buffer)
    with Repository(path).reading() as objects:
        for batch in extract(Snapshot(objects, files), jobs):
            pickle.dump(batch, sys.stdout.buffer)
            sys.stdout.buffer.flush()
