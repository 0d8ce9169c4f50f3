"""remember, list and show."""

from __future__ import annotations

from typing import Any

import click

from hippo.checks.check import PARTS
from hippo.cli.common import check_options, command
from hippo.cli.reports import Report, memory_entry, styled, text_argument
from hippo.history.rows import is_reference
from hippo.memories import KINDS, STATUSES, memory_table, rule_order
from hippo.store.workspace import Workspace


@command("remember", writes=True, quick=True)
@click.argument("text", nargs=-1, required=True)
@click.option("--error", is_flag=True, help="It is a lesson from a mistake, and fades half as fast.")
@click.option("--pin", is_flag=True, help="Keep it in every context.")
@click.option("--rule", is_flag=True, default=None, help="Give it to every session and subagent at its start.")
@click.option("--file", "files", multiple=True, metavar="PATH", help="Give it with this file or glob; may be repeated.")
@click.option("--quote", metavar="WORDS", help="The sentence or clause in which the user said so. It is checked.")
@click.option("--cite", "refs", multiple=True, metavar="REF", help="A turn of history that says so; may be repeated.")
@click.option("--replaces", default="", metavar="ID", help="The memory that it takes the place of.")
@click.option("--until", metavar="DATE", help="It ends after this day.")
@click.option("--global", "everywhere", is_flag=True, help="It holds in every project.")
@click.option("--tag", "tags", multiple=True, help="A tag; may be repeated.")
@click.option("--importance", type=click.FloatRange(0, 1), default=0.5, help="From 0.8 it never fades.")
@check_options
def remember_command(ws: Workspace, text: tuple[str, ...], refs: tuple[str, ...], **options: Any) -> Report:
    """Save a memory. With a check it is a rule, and a call that fits every part of the check is refused.

    \b
    hippo remember "Integration tests need TZ=UTC" --error --tag tests
    hippo remember "Use pnpm, not npm" --rule --on-command "npm install"
    hippo remember "Lint first" --rule --on-command "git commit" --unless-ran "make lint"
    hippo remember "Generated: change the template instead" --file "api/**/*.ts"
    """
    from hippo.rules.saving import Request, save

    if refs:  # in `--cite A B`, click takes B for a word of the text
        refs += tuple(word for word in text if is_reference(word))
        text = tuple(word for word in text if not is_reference(word))
    check = {part: options.pop(part) for part in PARTS}
    saved = save(ws, Request(text_argument(text), refs=refs, check=check, **options))
    return Report(saved.public(), saved.sentences())


@command("list")
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, help="At most this many.")
@click.option("--status", type=click.Choice([*STATUSES, "all"]), default="live", show_default=True, help="Which.")
@click.option("--kind", type=click.Choice(list(KINDS)), help="Only this kind.")
@click.option("--tag", default="", help="Only those with this tag.")
@click.option("--global", "everywhere", is_flag=True, help="Only the global ones.")
@click.option("--rules", is_flag=True, help="Only the rules, the most often taught first.")
def list_command(
    ws: Workspace, limit: int, status: str, kind: str | None, tag: str, everywhere: bool, rules: bool
) -> Report:
    """List memories: pins first, then the newest.

    \b
    hippo list --kind lesson --limit 10
    """
    stores = [store for store in ws.stores() if store.scope == "global" or not everywhere]
    wanted_status = "" if status == "all" else status
    most = min(limit + 1, 1 << 60)  # one more tells whether there are more; SQLite's integers have 64 bits
    found = [m for store in stores for m in memory_table.listed(store, wanted_status, tag, kind or "", most, rules)]
    found.sort(key=rule_order if rules else lambda memory: (not memory.pinned, -memory.created))
    lines = [memory_entry(memory) for memory in found[:limit]]
    if len(found) > limit:
        lines.append(styled("There are more: raise --limit.", dim=True))
    nothing = (
        "No memory fits that."
        if tag or kind or rules or status != "live"
        else 'No memories yet. Try: hippo remember "…"'
    )
    return Report({"memories": [memory.public() for memory in found[:limit]]}, lines or nothing)


@command("show", quick=True)
@click.argument("reference")
def show_command(ws: Workspace, reference: str) -> Report:
    """Show a memory in full, a session's journal entry, or the conversation around a turn.

    \b
    hippo show m3f9a1c2e
    """
    from hippo.rules.show import show

    return Report(*show(ws, reference))
