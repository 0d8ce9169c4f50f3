"""push and pull."""

from __future__ import annotations

from dataclasses import asdict

import click

from hippo.cli.archive import report_problems, unsearchable, working
from hippo.cli.common import command
from hippo.cli.reports import Report, note, progress
from hippo.store.workspace import Workspace
from hippo.text import count


@command("push")
@click.argument("remote", default="")
@click.option("--masked", multiple=True, metavar="SESSION", help="Send this held-back session with its secrets masked.")
def push_command(ws: Workspace, remote: str, masked: tuple[str, ...]) -> Report:
    """Send the sessions and the memories, global ones too, to a private git remote.

    REMOTE is a URL, a path or one of the project's remotes, which stands for its push URL. The default is the one
    last used. Whoever can read it can read the transcripts, so the code's own remote is refused.

    \b
    hippo push git@example.com:me/shop-history.git
    """
    from hippo.upkeep.push import push

    with working():
        done = push(
            ws, remote, progress, lambda address: note(f"Pushing transcripts and memories to {address}"), masked
        )
    lines = [f"Held back {name}: {', '.join(findings)}." for name, findings in done.held.items()]
    if done.held:
        lines.append(f"`hippo push --masked {next(iter(done.held))}` sends a copy of one with its secrets masked.")
    what = f"{count(len(done.sessions), 'session')} and {count(done.memories, 'memory', 'memories')}"
    sent = f"{done.remote} has {what} from this machine, on the branch {done.branch}."
    return Report(asdict(done), [*lines, sent if done.branch else "There is nothing else to send."])


@command("pull", writes=True)
@click.argument("remote", default="")
def pull_command(ws: Workspace, remote: str) -> Report:
    """Bring in the sessions and memories that your other machines pushed.

    \b
    hippo pull git@example.com:me/shop-history.git
    """
    from hippo.upkeep.pull import pull

    with working():
        done = pull(ws, remote, progress)
    took = f"Pulled {count(len(done.sessions), 'session')} from {done.remote}; indexed {count(done.turns, 'turn')}."
    if done.memories:
        took += f" {count(done.memories, 'memory is', 'memories are')} new or changed."
    lines = [
        took if done.sessions or done.memories else f"Nothing new at {done.remote}.",
        *unsearchable(done.unsearchable),
    ]
    return Report(asdict(done), lines, report_problems(done.problems))
