"""From archived bytes to masked passages. It needs no store, so a process of the pool can do it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from hippo.agents import turn as kinds
from hippo.agents.formats import AnyReader
from hippo.agents.turn import Turn
from hippo.archive.manifest import MAIN, Manifest, end_of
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
from hippo.text.terms import terms

if TYPE_CHECKING:
    from hippo.agents.records import Line

_FILE_VERBS = {kinds.EDIT: "edited", kinds.READ: "read"}
_BATCH_BYTES = 4_000_000
_LARGEST_TASK = 64_000_000  # bytes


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
    archive: str  # its path
    files: dict[str, str]  # the objects of the manifest and its segments, by path

    @property
    def size(self) -> int:
        return end_of(self.manifest.generations[self.generation]) - self.place.offset

    @property
    def suits_the_pool(self) -> bool:
        """The pool hands back all of a job's passages at once, which for a huge one would take too much memory."""
        return self.size <= _LARGEST_TASK


class Batch(NamedTuple):
    passages: list[Passage]
    undone: list[list[int]] | None  # every span of bytes that is rewound by now; None if that has not changed
    place: Place
    size: int
    last: bool
    problem: str
    unread: int


class _Extractor:
    """Reads one generation of one transcript."""

    def __init__(self, job: Job) -> None:
        self._manifest = job.manifest
        self._checkouts = Checkouts(job.root)
        self._paths: dict[tuple[str, str, str], tuple[str, str]] = {}  # a session names few files, often
        self._reader = AnyReader(job.place.reader)
        self._reader.offset = job.place.offset
        self._previous_touch = job.place.previous_touch
        self._launched_in = job.place.launched_in
        self._passages: list[Passage] = []
        self._undone: list[list[int]] | None = None
        self._size = 0  # bytes read since the last batch

    def read_some(self, lines: Iterator[Line], listener: Callable[[Turn], None] | None) -> bool:
        """A batch's worth. Returns whether there may be more."""
        for turn in self._reader.walk(self._some(lines)):
            self._take(turn)
            if listener:
                listener(turn)
        return self._size > _BATCH_BYTES

    def _some(self, lines: Iterator[Line]) -> Iterator[Line]:
        while self._size <= _BATCH_BYTES and (line := next(lines, None)):
            self._size += len(line[2])
            yield line

    def _take(self, turn: Turn) -> None:
        self._launched_in = self._launched_in or turn.cwd
        if turn.kind == kinds.REWIND:
            self._undone = turn.data
            self._previous_touch = ""
            return
        record = turn.id or turn.time or repr((self._manifest.folder, turn.start))
        for passage in self._passages_of(turn, record):
            if not passage.path:
                self._previous_touch = ""
            passage.role = self._role_of(turn, passage.text)
            passage.time = turn.moment
            passage.start = turn.start
            passage.end = turn.end
            passage.branch = clean(turn.branch)
            passage.scripted = turn.scripted
            passage.terms = terms(passage.text)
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
        place = Place(self._reader.offset, self._reader.state(), self._previous_touch, self._launched_in)
        unread = self._reader.unread if last else 0
        batch = Batch(self._passages, self._undone, place, self._size, last, problem, unread)
        self._passages = []
        self._undone = None
        self._size = 0
        return batch


def extract(snapshot: Snapshot, job: Job, listener: Callable[[Turn], None] | None = None) -> Iterator[Batch]:
    """`listener` gets each turn too, so that it need not read them again. A damaged segment ends the job."""
    extractor = _Extractor(job)
    problem = ""
    try:
        lines = snapshot.lines(job.manifest, job.generation, job.place.offset)
        while extractor.read_some(lines, listener):
            yield extractor.batch()
    except Damaged as error:
        problem = error.message
    yield extractor.batch(last=True, problem=problem)


def extract_from_archive(job: Job) -> Iterator[Batch]:
    with Repository(job.archive).reading() as objects:
        yield from extract(Snapshot(objects, job.files), job)
