"""The shapes of a session's stored state. All of it is JSON. Only type checkers import this module."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from hippo.fixes.attempts import OpenAttempt
    from hippo.memories.purges import Erased


class Place(TypedDict):
    """Where in its session something happened."""

    offset: int  # of its line in the transcript
    compactions: int  # how many came before it


class Said(Place):
    """A message of the user's."""

    kind: str  # the kind of its turn
    short: str
    long: str  # empty if `short` is all of it
    is_request: bool
    turn: str
    time: float
    branch: str


class _Amendment(TypedDict, total=False):
    amends: list[str]  # the hashes that it replaced


class Commit(Place, _Amendment):
    subject: str


class Task(TypedDict):
    text: str
    status: str
    offset: int


class Run(TypedDict):
    """The outcome of a test run or a build."""

    command: str
    status: str
    line: str
    time: float


class OpenFailure(Run):
    tools: list[str]  # each program with its subcommands
    check: str  # "test", "build" or empty
    mentions: str  # the paths in its command and output
    conflict: bool  # it left a merge or a rebase half done
    age: int  # commands since


class Plan(TypedDict):
    gist: str
    steps: list[str]
    text: str  # all of it, in a whole ledger; otherwise empty
    offset: int
    time: float  # when it was approved; 0 if that is not known


class Period(TypedDict):
    start: float
    end: float


class Reading(TypedDict):
    """How far the transcript has been read."""

    offset: int
    checksum: str  # changes if the bytes already read do
    reader: object  # the reader's own state
    reread: bool  # the ledger should be made again from the start
    floor: int  # what comes before this offset was deleted by the user
    erased: list[Erased]
    learned_to: int  # fixes have been learned up to this offset
    credited: list[str]  # the verdicts that this session has given on lessons


class Ledger(Reading):
    format: int
    whole: bool  # nothing is shortened or left out; such a ledger is never stored
    compactions: int
    boundaries: dict[str, int]  # each compaction's id, with its number
    time: str
    cwd: str  # the launch folder
    branch: str
    goal: str
    task: str  # the latest request
    plan: Plan | None
    question: str  # what the agent last asked
    found: list[str]  # the start of the agent's latest reply that says something
    finding: str  # what that reply reports, on one line
    closing: str  # the last sentence of its latest reply
    answered: bool  # the agent spoke last
    said: list[Said]
    dropped: int  # messages that `said` had no room for
    prompts: int
    scripted: bool  # a program drove some of it
    by_person: bool  # a person spoke in it
    title: str  # the host's
    is_named: bool  # the user chose that title
    passes: dict[str, float]  # when each check last passed, by its command
    private: bool
    commits: dict[str, Commit]
    pulls: dict[str, Place]
    files: dict[str, Place]
    skills: dict[str, Place]
    tasks: dict[str, Task]
    checks: dict[str, Run]  # the latest "test" and "build", and the last test run that "finished"
    unresolved: list[OpenFailure]
    waiting: list[OpenAttempt]
    undone: list[Period]
    story: Story


class NewMilestone(TypedDict, total=False):
    importance: str
    detail: str
    summary: str


class _Dated(TypedDict, total=False):
    time: float  # when it was saved; format 1 did not say


class Milestone(_Dated):
    id: str
    sequence: int  # the session's count of prompts when it was saved
    importance: str
    detail: str
    summary: str


class AgedMilestone(Milestone):
    age: int
    text: str  # the detail or the summary, as its age allows


class Working(_Dated):
    """What the agent saved. `time` is that of the task and next step, and `saved` that of any change."""

    task: str
    next_step: str
    set_at: int  # the count of prompts when those two were saved
    project_dir: str
    saved: float
    ticks: int  # saves that were made with no hooks to count prompts
    made: int  # milestones, ever
    journey: list[Milestone]


class Report(TypedDict):
    """The agent's last full reply to one message of the user's."""

    exchange: int  # how many messages of the user's came before it
    edits: int  # made in answer to that message
    text: str
    request: str  # what it answers


class Day(TypedDict):
    """A session's work on one local day."""

    start: float
    end: float
    request: str  # the one that the report answers, or with no report the first that names something
    report: str  # the start of the last
    files: list[str]
    commits: list[str]  # their subjects


class Story(TypedDict):
    """The part of a ledger that only the journal needs."""

    started: float
    first_turn: str  # its id, which a fork shares
    exchange: int
    edits: int  # since the user's last message
    first_edit: int  # its offset in the transcript; 0 if there is none
    last_edit: float  # its time
    last_commit: float
    last_task_change: float
    steps: int  # commands and reads
    reports: list[Report]
    reported: bool  # a report came after the last edit
    done: list[str]  # the tasks that were ticked off
    request: str  # the one that the agent is working on
    is_answered: bool  # a report has come since
    days: list[Day]
