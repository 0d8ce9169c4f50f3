"""outcome, supersede, reject, forget, restore, conflicts, pin and share."""

from __future__ import annotations

import os
import sys
from dataclasses import asdict

import click

from hippo.base import HippoError
from hippo.cli.common import command
from hippo.cli.reports import Report, memory_entry, note, styled, text_argument
from hippo.memories import correct, mirrors
from hippo.project.git import git
from hippo.store.workspace import Workspace
from hippo.text import count
from hippo.text.periods import moment_named


@command("outcome")
@click.argument("ids", nargs=-1)
@click.option("--good", is_flag=True, help="They helped.")
@click.option("--bad", is_flag=True, help="They misled. Two such marks withhold a memory, and one a learned one.")
def outcome_command(ws: Workspace, ids: tuple[str, ...], good: bool, bad: bool) -> Report:
    """Say whether memories helped; with no ids, those of the last recall.

    It changes only their rank and trust. To be rid of one, use `forget`, or `reject` if it is wrong.

    \b
    hippo outcome --bad m3f9a1c2e
    """
    if good == bad:
        raise HippoError("An outcome is either --good or --bad.", "Give one of the two.")
    judged = correct.outcome(ws, ids, good)
    lines = correct.outcome_lines(judged, good)
    return Report({"outcome": "good" if good else "bad", "memories": [memory.public() for memory in judged]}, lines)


@command("supersede")
@click.argument("id")
@click.argument("text", nargs=-1, required=True)
def supersede_command(ws: Workspace, id: str, text: tuple[str, ...]) -> Report:
    """Replace a memory with a corrected one.

    \b
    hippo supersede m3f9a1c2e "The gateway times out after 60 s"
    """
    old, new = correct.supersede(ws, id, text_argument(text))
    return Report(new.public() | {"supersedes": old.id}, f"{old.id} is superseded by {new.id}.")


@command("reject")
@click.argument("id")
@click.option("--reason", default="", help="Why it is wrong; shown to whoever tries to save it again.")
@click.option("--undo", is_flag=True, help="Lift the rejection.")
def reject_command(ws: Workspace, id: str, reason: str, undo: bool) -> Report:
    """Retire a wrong memory, and bar its value from coming back.

    For one that is only no longer needed, use `forget`.

    \b
    hippo reject m3f9a1c2e --reason "sleep(5) only hides the race"
    """
    memory = correct.unreject(ws, id) if undo else correct.reject(ws, id, reason)
    said = f"is {memory.status} again" if undo else "is rejected, and its value cannot be saved again"
    return Report(memory.public(), f"{memory.id} {said}.")


@command("forget")
@click.argument("id", required=False)
@click.option("--purge", is_flag=True, help="Erase it from the database, mirrors and backups, for good.")
@click.option("--session", default="", metavar="ID", help="Erase this session here. A pushed copy is not erased.")
@click.option("--before", default="", metavar="DATE", help="Erase the sessions that ended before this day.")
@click.option("--yes", is_flag=True, help="With --before: do not ask, and take a day that has not come yet.")
def forget_command(ws: Workspace, id: str | None, purge: bool, session: str, before: str, yes: bool) -> Report:
    """Make a memory dormant, or erase a memory or sessions for good.

    For one that is wrong and must not come back, use `reject`. For one that only misled once, `outcome --bad`.

    \b
    hippo forget m3f9a1c2e
    hippo forget --before 2026-01-01
    """
    if sum(map(bool, (id, session, before))) != 1:
        raise HippoError("Say what to forget.", "Give a memory's id, or --session, or --before: one of the three.")
    if not id:
        from hippo.upkeep.forget_sessions import forget

        moment = moment_named(before, ws.now)
        if moment > ws.now and not yes:
            raise HippoError(
                f"{before} has not come yet, so every session would go. Nothing was erased.",
                "Check the date. If you do mean all of them, add --yes.",
            )
        erased = forget(ws, session, moment, _ask_to_erase if before and not yes else None)
        said = f"Erased {count(len(erased.sessions), 'session')} here. A pushed copy is not erased."
        return Report(asdict(erased), [said, *erased.remarks()])
    if purge:
        return _purged(ws, id)
    from hippo.rules.managing import retire

    memory, said = retire(ws, id)
    return Report(memory.public(), said)


def _ask_to_erase(chosen: int, held: int) -> None:
    said = f"This erases {chosen:,} of {count(held, 'session')} for good."
    if sys.stdin.isatty() and sys.stderr.isatty():
        click.confirm(f"{said} Go on?", abort=True, err=True)
    else:
        note(said)


def _purged(ws: Workspace, given: str) -> Report:
    from hippo.upkeep.purge import purge

    done = purge(ws, given)
    lines = [f"{done['id']} is erased from the database, the mirrors and the backups."]
    lines += [
        f"Archived session {name} still has its words: `hippo forget --session {name}`." for name in done["sessions"]
    ]
    if done["in_git_history"]:
        lines.append("Commit the deletion of its mirror. Git's history will still have it.")
    if done["commit"]:
        lines.append(f"It was learned from commit {done['commit'][:8]}, whose message history search still finds.")
    lines += [f"{path} was set aside as damaged and may still have it." for path in done["damaged_copies"]]
    return Report(done, lines)


@command("restore")
@click.argument("id")
def restore_command(ws: Workspace, id: str) -> Report:
    """Wake a dormant memory.

    \b
    hippo restore m3f9a1c2e
    """
    memory = correct.restore(ws, id)
    return Report(memory.public(), f"{memory.id} is live.")


@command("conflicts")
def conflicts_command(ws: Workspace) -> Report:
    """List live facts that give two values for one thing.

    \b
    hippo conflicts
    """
    from hippo.memories.conflicts import conflicts

    found = conflicts(ws)
    lines = [f"{styled(c.why, bold=True)}\n{memory_entry(c.older)}\n{memory_entry(c.newer)}\n" for c in found]
    ending = "Settle each with `hippo forget`, `supersede` or `reject`." if found else "No memories conflict."
    pairs = [{"memories": [c.older.public(), c.newer.public()], "why": c.why} for c in found]
    return Report({"conflicts": pairs}, [*lines, ending])


@command("pin")
@click.argument("id")
@click.option("--off", is_flag=True, help="Unpin it.")
def pin_command(ws: Workspace, id: str, off: bool) -> Report:
    """Keep a memory in every context.

    It is for a fact to keep in view. For how to work, use `remember --rule`.

    \b
    hippo pin m3f9a1c2e
    """
    memory = correct.pin(ws, id, not off)
    return Report(memory.public(), f"{memory.id} is {'no longer pinned' if off else 'pinned'}.")


@command("share")
@click.argument("id")
def share_command(ws: Workspace, id: str) -> Report:
    """Make an automatic or imported memory committable.

    \b
    hippo share m3f9a1c2e
    """
    memory = correct.share(ws, id)
    path = mirrors.path_of(ws.store, mirrors.name_of(memory))
    said = f"Its mirror is now {os.path.relpath(path)}."
    if git(ws.project.root, "check-ignore", path):
        said += " Git ignores that folder until you run `hippo init`."
    return Report(memory.public() | {"mirror": path}, said)
