"""The shapes of the journal's records. All are JSON, and all text is masked. Only type checkers import this module."""

from __future__ import annotations

from typing import Literal, TypedDict

from hippo.sessions.records import Day

OpenKind = Literal["task", "check", "next step", "interrupted", "unpushed", "unmerged"]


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
