"""push and pull."""

from __future__ import annotations

from dataclasses import asdict

import click

from hippo.actions.workspace import Workspace
from hippo.cli.archive import report_problems, unsearchable, working
from hippo.cli.common import command
from hippo.cli.reports import Report, note, progress
from hippo.words.text import count


@command("push", refreshes=False)
@click.argument("remote", default="")
def push_command(ws: Workspace, remote: str) -> Report:
    """Send the archive to a git remote, but for the sessions that hold a secret.

    REMOTE is a URL, a path or one of the project's remotes, which stands for its push URL. The default is the one
    last used. Whoever can read it can read the transcripts, so the code's own remote is refused.

    \b
    hippo push git@example.com:me/shop-history.git
    """
    from hippo.actions.past.push import push

    with working():
        done = push(ws, remote, progress, lambda address: note(f"Pushing transcripts to {address}"))
    lines = [f"Held back {name}: {', '.join(findings)}." for name, findings in done.held.items()]
    sent = f"{done.remote} has {count(len(done.sessions), 'session')} from this machine, on the branch {done.branch}."
    return Report(asdict(done), [*lines, sent if done.branch else "There is nothing else to send."])


@command("pull", writes=True, refreshes=False)
@click.argument("remote", default="")
def pull_command(ws: Workspace, remote: str) -> Report:
    """Bring in the sessions that other machines pushed, and index them.

    \b
    hippo pull git@example.com:me/shop-history.git
    """
    from hippo.actions.past.pull import pull

    with working():
        done = pull(ws, remote, progress)
    took = f"Pulled {count(len(done.sessions), 'session')} from {done.remote}; indexed {count(done.turns, 'turn')}."
    lines = [took if done.sessions else f"Nothing new at {done.remote}.", *unsearchable(done.unsearchable)]
    return Report(asdict(done), lines, report_problems(done.problems))
