"""checkpoint save, show, list and delete."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo.base import HippoError
from hippo.cli.common import command
from hippo.cli.reports import Report
from hippo.sessions import checkpoint
from hippo.store.workspace import Workspace
from hippo.text import clip, count, day_of
from hippo.text.dates import moment_of

if TYPE_CHECKING:
    from hippo.sessions.records import NewMilestone


@click.group("checkpoint")
def checkpoint_command() -> None:
    """Save or read a session's task, next step, milestones and trail.

    \b
    hippo checkpoint show
    """


def _chosen(ws: Workspace, argument: str | None, option: str) -> str:
    return checkpoint.resolve(ws, argument or option)


_SESSION = click.option("--session", default="", metavar="ID", help="Another session than this, or the latest, one.")


@command("save", writes=True, quick=True, group=checkpoint_command)
@click.option("--task", help="The current task; it replaces the last.")
@click.option("--next", "--next-step", "next_step", help="The next step; it replaces the last.")
@click.option("--milestone", "--detail", "detail", default="", help="Add a milestone with this detail.")
@click.option("--summary", default="", help="The one line that the milestone shrinks to.")
@click.option("--major", is_flag=True, help="The milestone stays until there are too many.")
@_SESSION
def save_command(
    ws: Workspace, task: str | None, next_step: str | None, detail: str, summary: str, major: bool, session: str
) -> Report:
    """Save working memory, which is restored after a compaction.

    \b
    hippo checkpoint save --task "Move the exporter to Parquet" --next "Backfill March"
    """
    if not ws.settings["persist"]:
        raise HippoError("persist is off, so only the MCP server keeps working memory.", "`hippo config persist on`.")
    milestone: NewMilestone = {"importance": "major" if major else "minor", "detail": detail, "summary": summary}
    name = session or checkpoint.resolve(ws, "")
    saved = checkpoint.save(ws, name, task, next_step, milestone if detail or summary else None)
    return Report(saved, f"Saved for session {saved['session_id']}.")


@command("show", quick=True, group=checkpoint_command)
@click.argument("id", required=False)
@_SESSION
def show_command(ws: Workspace, id: str | None, session: str) -> Report:
    """Print a session's whole hand-over.

    \b
    hippo checkpoint show 5f2c81aa
    """
    from hippo.sessions.whole_checkpoint import load_whole

    found = load_whole(ws, _chosen(ws, id, session))
    if not found["text"] and (id or session):
        raise HippoError(
            f"There is no checkpoint of session {clip(id or session, 60)!r}.", "See `hippo checkpoint list`."
        )
    return Report(found, found["text"] or "Nothing is saved for this session yet.")


@command("list", quick=True, group=checkpoint_command)
@click.option("--limit", type=click.IntRange(1, 10_000), default=20, show_default=True, help="At most this many.")
def list_command(ws: Workspace, limit: int) -> Report:
    """List the sessions that have a checkpoint.

    \b
    hippo checkpoint list
    """
    found = checkpoint.listed(ws, limit)
    lines = [
        f"{s['session_id']}  {day_of(moment_of(s['updated']))}  {count(s['entries'], 'milestone')}  "
        f"{clip(s['current_task'], 60)}"
        for s in found
    ]
    return Report({"sessions": found}, lines or "No session has a checkpoint yet.")


@command("delete", quick=True, group=checkpoint_command)
@click.argument("id", required=False)
@click.option("--entry", default="", metavar="ID", help="Only this milestone.")
@_SESSION
def delete_command(ws: Workspace, id: str | None, entry: str, session: str) -> Report:
    """Delete a session's checkpoint, or one milestone.

    \b
    hippo checkpoint delete 5f2c81aa --entry e3
    """
    if not (id or session or ws.session):
        raise HippoError("Say which session's checkpoint to delete.", "`hippo checkpoint list` shows them.")
    done = checkpoint.delete(ws, _chosen(ws, id, session), entry)
    return Report(done, f"Deleted {done['deleted']}.")
