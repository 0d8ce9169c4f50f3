"""The shapes of the journal's records. All are JSON, and all text is masked. Only type checkers import this module."""

from __future__ import annotations

from typing import Literal, TypedDict

OpenKind = Literal["task", "check", "next step", "interrupted", "unpushed", "unmerged"]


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
    request: str  # the first that names something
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


class Commit(TypedDict):
    hash: str  # seven characters; empty if git never printed it
    subject: str


class OpenItem(TypedDict):
    kind: OpenKind
    text: str
    command: str  # of a check
    time: float  # when that last failed


class ClosedItem(OpenItem):
    by: str  # what shows that it is done, such as "commit 1a2b3c4"


class Entry(TypedDict):
    session: str
    agent: str  # the format of its transcript, such as "claude" or "codex"
    start: float
    end: float
    branch: str  # the last that it was on
    folder: str  # where it was launched
    first_turn: str
    scripted: bool  # a script, a schedule or another agent drove it, and no person
    title: str  # the host's
    goal: str
    asked: str  # the first request, which may be vaguer than the goal
    said: list[str]  # the user's later messages, oldest first
    plan: list[str]  # the steps of the plan that the user approved
    outcome: str
    answers: str  # the request that the outcome answers, if that is not the first
    days: list[Day]  # empty if it was all on one
    last_words: str  # the agent's last reply, if that is not the outcome
    commits: list[Commit]
    pull_requests: list[str]
    files: list[str]  # those edited, from the root of the checkout
    done: list[str]
    passes: dict[str, float]  # when each check last passed, by its command
    aside: bool  # a quick question that changed nothing
    open: list[OpenItem]
    # What later sessions and git showed:
    closed: list[ClosedItem]
    merged: bool
    later_commits: list[Commit]  # to its files, newest first
