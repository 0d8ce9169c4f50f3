"""remember, list and show."""

from __future__ import annotations

import click

from hippo.actions.workspace import Workspace
from hippo.cli.common import Report, command, memory_entry, styled, text_argument
from hippo.model.memories.memory import KINDS, STATUSES, Memory
from hippo.store import memories


@command("remember", writes=True, quick=True)
@click.argument("text", nargs=-1, required=True)
@click.option("--error", is_flag=True, help="It is a lesson from a mistake, and fades half as fast.")
@click.option("--pin", is_flag=True, help="Keep it in every context.")
@click.option("--global", "everywhere", is_flag=True, help="It holds in every project.")
@click.option("--tag", "tags", multiple=True, help="A tag; may be repeated.")
@click.option("--importance", type=click.FloatRange(0, 1), default=0.5, help="From 0.8 it never fades.")
def remember_command(
    ws: Workspace,
    text: tuple[str, ...],
    error: bool,
    pin: bool,
    everywhere: bool,
    tags: tuple[str, ...],
    importance: float,
) -> Report:
    """Save a memory.

    \b
    hippo remember "Integration tests need TZ=UTC" --error --tag tests
    """
    from hippo.actions.memories.remember import remember

    draft = Memory(
        text_argument(text), kind="lesson" if error else "note", pinned=pin, tags=tags, importance=importance
    )
    written = remember(ws, draft, ws.global_store if everywhere else ws.store)
    return Report(written.public(), written.sentence())


@command("list")
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, help="At most this many.")
@click.option("--status", type=click.Choice([*STATUSES, "all"]), default="live", show_default=True, help="Which.")
@click.option("--kind", type=click.Choice(list(KINDS)), help="Only this kind.")
@click.option("--tag", default="", help="Only those with this tag.")
@click.option("--global", "everywhere", is_flag=True, help="Only the global ones.")
def list_command(ws: Workspace, limit: int, status: str, kind: str | None, tag: str, everywhere: bool) -> Report:
    """List memories: pins first, then the newest.

    \b
    hippo list --kind lesson --limit 10
    """
    stores = [store for store in ws.stores() if store.scope == "global" or not everywhere]
    wanted_status = "" if status == "all" else status
    most = min(limit + 1, 1 << 60)  # one more tells whether there are more; SQLite's integers have 64 bits
    found = [memory for store in stores for memory in memories.listed(store, wanted_status, tag, kind or "", most)]
    found.sort(key=lambda memory: (not memory.pinned, -memory.created))
    lines = [memory_entry(memory) for memory in found[:limit]]
    if len(found) > limit:
        lines.append(styled("There are more: raise --limit.", dim=True))
    nothing = "No memory fits that." if tag or kind or status != "live" else 'No memories yet. Try: hippo remember "…"'
    return Report({"memories": [memory.public() for memory in found[:limit]]}, lines or nothing)


@command("show", quick=True)
@click.argument("reference")
def show_command(ws: Workspace, reference: str) -> Report:
    """Show a memory in full, or the conversation around a turn of history.

    \b
    hippo show m3f9a1c2e
    """
    from hippo.actions.context.show import show

    return Report(*show(ws, reference))
