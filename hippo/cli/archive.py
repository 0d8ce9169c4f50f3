"""capture, watch, verify, index and derive."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from hippo.base import HippoError
from hippo.cli.common import command
from hippo.cli.reports import Report, note, progress
from hippo.store.workspace import Workspace
from hippo.text import clean, count, size_in_words

if TYPE_CHECKING:
    from hippo.upkeep.intake import Captured


@contextmanager
def working() -> Iterator[None]:
    """Clears the line of progress when the work ends, however it does."""
    try:
        yield
    finally:
        progress("")


def unsearchable(sessions: list[str], lines: int = 0) -> list[str]:
    unknown = [f"{name} is archived but not searchable: its format is not known." for name in dict.fromkeys(sessions)]
    if lines:
        unknown.append(f"Archived but not searchable: {count(lines, 'line')}, damaged or too long.")
    return unknown


def _captured(done: Captured) -> list[str]:
    took = f"Archived {size_in_words(done.bytes)} of {count(len(done.sessions), 'session')}; "
    took += f"indexed {count(done.turns, 'turn')}."
    return [
        took if done.sessions or done.turns else "Nothing new to archive.",
        *(f"{name} was rewritten, so it has a new generation." for name in done.new_generations),
        *(f"{name} was forgotten, so it is not captured again." for name in dict.fromkeys(done.forgotten)),
        *unsearchable(done.unsearchable, done.unread),
    ]


def report_problems(problems: list[str]) -> bool:
    for problem in problems:
        note(f"hippo: {clean(problem)}")
    return bool(problems)


@command("capture", writes=True, refreshes=False)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True))
def capture_command(ws: Workspace, files: tuple[str, ...]) -> Report:
    """Archive and index transcripts, or the folders that hold them.

    It reads Claude Code, pi, oh-my-pi and Codex CLI. Any other file is archived, but cannot be searched.

    \b
    hippo capture ~/.codex/sessions/2026/03/02/rollout-*.jsonl
    """
    from hippo.upkeep.capture import capture, with_subagents
    from hippo.upkeep.watch import transcripts_under

    paths = [found for path in files for found in (transcripts_under(path) if os.path.isdir(path) else [path])]
    if not paths:
        raise HippoError(f"There is no .jsonl file in {clean(files[0])}.", "Name the transcripts themselves.")
    with working():
        done = capture(ws, with_subagents(paths), progress)
    return Report(asdict(done), _captured(done), report_problems(done.problems))


@command("watch", writes=True, refreshes=False)
@click.argument("roots", nargs=-1, type=click.Path(exists=True, file_okay=False))
@click.option(
    "--interval", type=click.FloatRange(0.1, 86_400), default=10, show_default=True, help="Seconds between looks."
)
@click.option("--once", is_flag=True, help="Look once, then stop.")
def watch_command(ws: Workspace, roots: tuple[str, ...], interval: float, once: bool) -> Report:
    """Keep capturing the transcripts under some folders, until stopped.

    The folders are those given, or the setting `watch_roots`. Each session goes to the project that it was begun in.
    An agent that runs hippo's hooks needs no watcher.

    \b
    hippo watch ~/.pi/agent/sessions
    """
    from hippo.upkeep import watch

    folders = watch.roots(ws, roots)
    if once:
        ws.require_unpaused()
    else:
        note(f"Watching {clean(', '.join(folders))}. Ctrl-C stops it.")
    reported: set[str] = set()
    while True:
        with working():
            done = watch.look(ws.project, folders, progress)
        failed = report_problems([problem for problem in done.problems if problem not in reported])
        if once:
            return Report(asdict(done), _captured(done), failed)
        reported.update(done.problems)
        if done.sessions:
            note("\n".join(_captured(done)))
        time.sleep(interval)


@command("verify", refreshes=False)
@click.option("--repair", is_flag=True, help="Rebuild a damaged archive from its sound parts and the transcripts.")
def verify_command(ws: Workspace, repair: bool) -> Report:
    """Prove that the archive holds every byte, and list what is wrong if not.

    \b
    hippo verify --repair
    """
    from hippo.upkeep import verify

    with working():
        kept = verify.repair(ws, progress) if repair else ""
        found = verify.verify(ws, progress)
    lines = [f"Rebuilt the archive. The damaged one is kept at {kept}."] if kept else []
    lines += [f"{clean(problem.what)}\n  Repair: {problem.repair}" for problem in found.problems]
    held = f"{count(found.sessions, 'session')}, {count(found.segments, 'segment')}, {size_in_words(found.bytes)}"
    if found.problems:
        lines.append(f"{count(len(found.problems), 'problem')} in {found.archive}.")
    else:
        lines.append(
            f"The archive is sound: {held}, in {found.archive}." if found.sessions else "Nothing is archived yet."
        )
    if found.withheld:
        lines.append(f"{size_in_words(found.withheld)} said during a pause were withheld.")
    if found.lost:
        lines.append(f"{size_in_words(found.lost)} were lost to earlier damage; `hippo pull` may bring them back.")
    return Report(asdict(found) | {"ok": not found.problems}, lines, bool(found.problems))


@command("index", writes=True, refreshes=False)
def index_command(ws: Workspace) -> Report:
    """Rebuild the search index of history from the archive alone.

    \b
    hippo index
    """
    from hippo.history.index import rebuild
    from hippo.upkeep import vectors

    with working():
        done = rebuild(ws, progress)
        vectors.catch_up(ws, progress)
    failed = report_problems([f"{problem} Run `hippo verify`." for problem in done.problems])
    return Report(
        asdict(done), [f"Indexed {count(done.turns, 'turn')}.", *unsearchable(done.unsearchable, done.unread)], failed
    )


@command("derive", refreshes=False)
@click.option("--session", default="", help="Print this session's pages; the start of its id will do.")
@click.option("--graph", is_flag=True, help="Also list the decisions, and which reversed which.")
def derive_command(ws: Workspace, session: str, graph: bool) -> Report:
    """Write each session's journal entry, key ideas and timeline into the archive, under derived/.

    \b
    hippo derive --session 3f9a1c2e --graph
    """
    from hippo.upkeep.derive import derive

    with working():
        done = derive(ws, session, graph, progress)
    summary = f"Derived {count(done.sessions, 'session')}; {count(done.changed, 'file')} changed under derived/"
    lines = (
        [*done.journal, *done.pages, f"{summary} in {done.archive}."] if done.sessions else ["Nothing is archived yet."]
    )
    return Report(asdict(done), lines, report_problems(done.problems))


@command("reopen")
@click.argument("session")
def reopen_command(ws: Workspace, session: str) -> Report:
    """Put an archived session back for its agent, and print the command that resumes it.

    \b
    hippo reopen 3f9a1c2e
    """
    from hippo.archive.reopen import reopen

    done = reopen(ws, session)
    return Report(asdict(done), done.sentences())
