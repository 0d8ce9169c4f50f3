"""muse, dream, bridge and assist."""

from __future__ import annotations

import click

from hippo.actions.workspace import Workspace
from hippo.cli.common import command
from hippo.cli.reports import Report, memory_entry, styled, text_argument, wrapped


@command("muse", quick=True)
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 200), default=10, show_default=True, help="At most this many.")
def muse_command(ws: Workspace, query: tuple[str, ...], limit: int) -> Report:
    """Wander from a query along links, waking faded memories on the way.

    \b
    hippo muse flaky checkout tests
    """
    from hippo.actions.memories.muse import muse

    found = muse(ws, text_argument(query), limit)
    lines = [f"{memory_entry(one.memory)}\n{styled(wrapped(one.route()), dim=True)}" for one in found]
    return Report({"memories": [one.public() for one in found]}, lines or "Nothing matches that to start from.")


@command("dream")
@click.option("--limit", type=click.IntRange(1, 200), default=5, show_default=True, help="At most this many.")
def dream_command(ws: Workspace, limit: int) -> Report:
    """Propose bridges between memories that share a neighbour.

    \b
    hippo dream --limit 3
    """
    from hippo.actions.memories.dream import dream

    found = dream(ws, limit)
    lines = [
        f"{memory_entry(b.one)}\n{memory_entry(b.other)}\n"
        + styled(f"Both are linked to {b.through.id}: hippo bridge accept|reject {b.one.id} {b.other.id}\n", dim=True)
        for b in found
    ]
    return Report({"bridges": [bridge.public() for bridge in found]}, lines or "There is no bridge to propose.")


@command("bridge", quick=True)
@click.argument("verdict", type=click.Choice(["accept", "reject"]))
@click.argument("ids", nargs=2, metavar="ID ID")
def bridge_command(ws: Workspace, verdict: str, ids: tuple[str, str]) -> Report:
    """Accept or reject a bridge between two memories.

    \b
    hippo bridge accept m3f9a1c2e m77b0d415
    """
    from hippo.actions.memories.dream import decide

    said = decide(ws, *ids, verdict == "accept")
    return Report({"ids": [ws.find(given).id for given in ids], "accepted": verdict == "accept"}, said)


@command("assist", quick=True)
@click.argument("message", nargs=-1, required=True)
def assist_command(ws: Workspace, message: tuple[str, ...]) -> Report:
    """Say what a message calls for. It reads, and only suggests writes.

    \b
    hippo assist "From now on we deploy on Tuesdays"
    """
    from hippo.actions.memories.assist import assist

    advice = assist(ws, text_argument(message))
    return Report(advice.public(), advice.lines())
