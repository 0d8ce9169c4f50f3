"""From archived bytes to masked passages. For a large backlog this runs in a second process, beside the indexing."""

from __future__ import annotations

import gc
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from hippo.agents import turn as kinds
from hippo.agents.formats import AnyReader
from hippo.agents.turn import Turn
from hippo.archive.manifest import MAIN, Manifest
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Damaged, Repository
from hippo.history import keys
from hippo.history.passages import Passage, command_passage
from hippo.history.rows import ASSISTANT, NARRATION, ROLES, USER
from hippo.project.checkouts import Checkouts
from hippo.secrets import mask
from hippo.shell import outcome
from hippo.shell.output import EXIT_ZERO
from hippo.text import clean
from hippo.text.markdown import is_narration

_FILE_VERBS = {kinds.EDIT: "edited", kinds.READ: "read"}
_BATCH_BYTES = 1_000_000
_HELPER = "import sys; sys.path[:] = sys.argv[1:]; from hippo.history.extraction import serve; serve()"


class Place(NamedTuple):
    """Where the reading of one generation stopped."""

    offset: int = 0
    reader: Any = None  # the reader's own state, as JSON; None until a record gives the format away
    previous_touch: str = ""  # the last turn, if it read or changed a file
    launched_in: str = ""  # the first working folder: later ones follow `cd`


class Job(NamedTuple):
    manifest: Manifest
    generation: int
    place: Place
    root: str  # the project's


class Batch(NamedTuple):
    job: int
    passages: list[Passage]
    undone: list[list[int]] | None  # every span of bytes that is rewound by now; None if that has not changed
    place: Place
    size: int
    last: bool
    problem: str
    unread: int


class _Extractor:
    """Reads one generation of one transcript."""

    def __init__(self, number: int, job: Job) -> None:
        self._number = number
        self._manifest = job.manifest
        self._checkouts = Checkouts(job.root)
        self._paths: dict[tuple[str, str, str], tuple[str, str]] = {}  # a session names few files, often
        self._reader = AnyReader(job.place.reader)
        self._offset = job.place.offset
        self._previous_touch = job.place.previous_touch
        self._launched_in = job.place.launched_in
        self._passages: list[Passage] = []
        self._undone: list[list[int]] | None = None
        self.size = 0  # bytes read since the last batch

    def read(self, line: bytes, start: int, end: int) -> None:
        self._offset = end
        self.size += len(line)
        for turn in self._reader.turns(line, start):
            self._launched_in = self._launched_in or turn.cwd
            if turn.kind == kinds.REWIND:
                self._undone = turn.data
                self._previous_touch = ""
                continue
            record = turn.id or turn.time or repr((self._manifest.folder, start))
            for passage in self._passages_of(turn, record):
                if not passage.path:
                    self._previous_touch = ""
                passage.role = self._role_of(turn, passage.text)
                passage.time = turn.moment
                passage.start = start
                passage.end = end
                passage.branch = clean(turn.branch)
                passage.scripted = turn.scripted
                self._passages.append(passage)

    def _role_of(self, turn: Turn, text: str) -> int:
        role = ROLES.index(turn.role)
        if role == USER and (turn.sidechain or self._manifest.transcript != MAIN):
            return ASSISTANT  # a subagent's prompt is the agent's writing
        if turn.kind == kinds.REPLY and is_narration(text):
            return NARRATION
        return role

    def _passages_of(self, turn: Turn, record: str) -> list[Passage]:
        if turn.kind == kinds.COMMAND:
            command = keys.cut(turn.text.strip(), keys.LONGEST_COMMAND)
            lines = keys.notable_lines(turn.output, turn.failed)
            key = keys.key_of(record, 0, keys.command_key_text(command, lines, turn.failed))
            if "pr create" in command or "mr create" in command:
                lines = [*lines, *map(mask, outcome.pull_requests(turn.output))]
            return [command_passage(key, command, lines, turn.outcome, turn.ending == EXIT_ZERO)]
        if turn.kind in _FILE_VERBS:
            return self._touch(turn, record)
        if turn.kind == kinds.PULL_REQUEST:
            texts = [f"pull request {piece}" for piece in keys.prose(turn.text)]
        elif turn.kind == kinds.COMPACTION:
            texts = [""]
        elif turn.role == "tool" and turn.kind != kinds.RELAYED:
            texts = []
        else:
            texts = keys.prose(turn.text)
        return [Passage(keys.key_of(record, piece, text), turn.kind, text, piece) for piece, text in enumerate(texts)]

    def _touch(self, turn: Turn, record: str) -> list[Passage]:
        """Several edits of one file in a row are one passage."""
        verb = _FILE_VERBS[turn.kind]
        named = (turn.text, turn.cwd, self._launched_in)
        if named not in self._paths:
            from_root = keys.cut(self._checkouts.relative(*named), keys.LONGEST_PATH) or "."
            self._paths[named] = (keys.file_path(turn.text, self._launched_in), from_root)
        path_in_key, path = self._paths[named]
        key_text = f"{verb} {path_in_key}"
        if ".hippo/" in key_text or key_text == self._previous_touch:
            return []
        self._previous_touch = key_text
        return [Passage(keys.key_of(record, 0, key_text), turn.kind, f"{verb} {path}", path=path)]

    def batch(self, last: bool = False, problem: str = "") -> Batch:
        """What was found since the batch before."""
        place = Place(self._offset, self._reader.state(), self._previous_touch, self._launched_in)
        unread = self._reader.unread if last else 0
        batch = Batch(self._number, self._passages, self._undone, place, self.size, last, problem, unread)
        self._passages = []
        self._undone = None
        self.size = 0
        return batch


def _batches(snapshot: Snapshot, number: int, job: Job) -> Iterator[Batch]:
    extractor = _Extractor(number, job)
    problem = ""
    try:
        for start, end, line in snapshot.lines(job.manifest, job.generation, job.place.offset):
            extractor.read(line, start, end)
            if extractor.size > _BATCH_BYTES:
                yield extractor.batch()
    except Damaged as error:
        problem = error.message
    yield extractor.batch(last=True, problem=problem)


def extract(snapshot: Snapshot, jobs: list[Job]) -> Iterator[Batch]:
    """Each job's batches in turn. A damaged segment ends its job, and the others go on."""
    for number, job in enumerate(jobs):
        yield from _batches(snapshot, number, job)


def extract_aside(archive: Repository, snapshot: Snapshot, jobs: list[Job]) -> Iterator[Batch]:
    """The same, from a helper process that ends with its pipe. If it cannot finish, this one takes over."""
    jobs = list(jobs)
    done = 0
    command = [sys.executable, "-I", "-S", "-c", _HELPER, *sys.path]
    with (
        suppress(OSError, EOFError, pickle.UnpicklingError),
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as helper,
    ):
        assert helper.stdin and helper.stdout
        _widen(helper.stdout.fileno())
        pickle.dump((archive.path, snapshot.files, jobs), helper.stdin)
        helper.stdin.close()
        while done < len(jobs):
            batch = pickle.load(helper.stdout)
            jobs[done] = jobs[done]._replace(place=Place() if batch.last else batch.place)
            if batch.last:
                done += 1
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
