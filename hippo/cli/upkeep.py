"""sleep, learn and backup."""

from __future__ import annotations

import os

import click

from hippo.base import HippoError
from hippo.cli.common import command
from hippo.cli.reports import Report, memory_entry, progress
from hippo.memories import memory_table, mirrors
from hippo.store.workspace import Workspace
from hippo.text import count, size_in_words
from hippo.upkeep import backup
from hippo.upkeep.report import learned_lines, phrases


@command("sleep", writes=True, refreshes=False)
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
def sleep_command(ws: Workspace, dry_run: bool) -> Report:
    """Do all pending work: catch up, learn, consolidate, archive, back up.

    \b
    hippo sleep --dry-run
    """
    from hippo.upkeep.sleep import sleep

    ws.create = not dry_run
    known = memory_table.last_row(ws.store)
    done = sleep(ws, dry_run, progress)
    progress("")
    said = phrases(done)
    if "archived" in done:
        said.append(f"archived {count(done['archived'], 'session')}")
    opening = "A sleep now would have" if dry_run else "Sleep"
    idle = "hippo is paused here, so it did nothing." if ws.settings["paused"] else "Nothing to do."
    broken = [f"{name} was left alone: {problem}." for name, problem in mirrors.problems(ws.store)]
    lines = [f"{opening} {', '.join(said)}." if said else idle]
    if said and "restored" not in done:
        lines += learned_lines(memory_table.learned_after(ws.store, known, 50))
    if len(lines) > 1 or "stale" in done:
        lines.append("`hippo review` lists what needs you.")
    return Report({"dry_run": dry_run, **done}, [*lines, *broken])


@command("learn", writes=True)
@click.option("--git", "from_git", is_flag=True, help="From commits, which is the only source and the default.")
@click.option("--days", type=click.IntRange(1, 36_500), default=7, show_default=True, help="How far back.")
@click.option("--dry-run", is_flag=True, help="Show the lessons, and store none.")
def learn_command(ws: Workspace, from_git: bool, days: int, dry_run: bool) -> Report:
    """Learn from commits that fix, revert or migrate and say why.

    \b
    hippo learn --git --days 30
    """
    from hippo.rules.commit_lessons import learn_commits

    learned = learn_commits(ws, days, dry_run)
    verb = "Would learn" if dry_run else "Learned"
    ending = f"{verb} {count(len(learned), 'lesson')} from {count(days, 'day')} of commits."
    return Report(
        {"memories": [m.public() for m in learned], "dry_run": dry_run}, [*map(memory_entry, learned), ending]
    )


@command("backup", writes=True)
@click.argument("file", required=False)
@click.option("--list", "listing", is_flag=True, help="List the backups, newest first.")
@click.option(
    "--restore", is_flag=True, help="Bring back all that FILE, or the newest backup, has and the store lacks."
)
@click.option("--global", "everywhere", is_flag=True, help="Of the global store.")
def backup_command(ws: Workspace, file: str | None, listing: bool, restore: bool, everywhere: bool) -> Report:
    """Back the store up now, or list or restore backups.

    \b
    hippo backup --restore
    """
    from hippo.upkeep.lock import one_at_a_time

    store = ws.global_store if everywhere else ws.store
    kept = backup.backups(ws, store)
    if listing:
        return Report(
            {"backups": kept}, [f"{p}  {size_in_words(os.path.getsize(p))}" for p in kept] or "No backups yet."
        )
    if file and not restore:
        raise HippoError("A file is given only with --restore.", "To write memories to a file, use `hippo export`.")
    if restore and not (file or kept):
        raise HippoError("There is no backup of this store.", "Each sleep makes one.")
    with one_at_a_time(ws):
        if not restore:
            path = backup.back_up(ws, store, even_if_unchanged=True)
            return Report({"backup": path}, f"Backed up to {path}")
        added = backup.restore(ws, store, file or kept[0])
        mirrors.flush(store)
    return Report({"restored": added}, f"Restored {count(added, 'memory', 'memories')} from {file or kept[0]}")
