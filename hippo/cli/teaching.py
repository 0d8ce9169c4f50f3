"""reflect and review."""

from __future__ import annotations

from itertools import takewhile

import click

from hippo.base import HippoError
from hippo.cli.common import command
from hippo.cli.reports import Report, text_argument
from hippo.memories import is_id, memory_table
from hippo.memories.memory_table import find_memory
from hippo.store.workspace import Workspace


@command("reflect")
@click.option("--after", default="", metavar="PAGE", help="The page that follows this one.")
@click.option("--known", is_flag=True, help="List what is held already, and what was turned down.")
@click.option("--done", multiple=True, metavar="PAGE", help="Mark this page as read; may be repeated.")
@click.option("--decline", multiple=True, metavar="TEXT", help="Never propose this again; may be repeated.")
def reflect_command(ws: Workspace, after: str, known: bool, done: tuple[str, ...], decline: tuple[str, ...]) -> Report:
    """Page through what you have said here, for an agent to find the lessons in.

    \b
    hippo reflect
    hippo reflect --done p3f9a1c2e
    """
    from hippo.rules import reflect

    if sum(map(bool, (after, known, done or decline))) > 1:
        raise HippoError("--after and --known each go alone.", "Run the command once for each.")
    if done or decline:
        closed = reflect.close(ws, done, decline)
        return Report({"done": closed.pages, "declined": [m.public() for m in closed.declined]}, closed.sentence())
    if known:
        found = reflect.known(ws)
        data = {"memories": [m.public() for m in found.held], "declined": [m.public() for m in found.declined]}
        return Report(data, reflect.known_text(found))
    if reflect.awaits_backfill(ws):
        from hippo.upkeep.sleep import sleep

        ws.make_store()
        sleep(ws)
    page = reflect.next_page(ws, after)
    lines = [reflect.page_text(page)]
    if page["messages"]:
        onward = f"`hippo reflect --after {page['page']}` goes on; " if page["remaining"] else ""
        lines.append(f"{onward}`hippo reflect --done {page['page']}` marks this page as read.")
    return Report(page, lines)


@command("review")
@click.argument("verdict", required=False, type=click.Choice(["keep", "reword", "share", "reject"]))
@click.argument("words", nargs=-1, metavar="[ID... [TEXT]]")
@click.option("--limit", type=click.IntRange(0), default=20, show_default=True, help="At most this many.")
def review_command(ws: Workspace, verdict: str | None, words: tuple[str, ...], limit: int) -> Report:
    """List the memories that need you, with their evidence, or give a verdict.

    \b
    hippo review
    hippo review keep m3f9a1c2e m07be41d9
    hippo review reword m3f9a1c2e "Use pnpm, never npm"
    hippo review reject m3f9a1c2e "we moved back"
    """
    from hippo.rules import review
    from hippo.rules.review import review_text

    if not verdict:
        found = review.review(ws, limit)
        lines = [review_text(found)]
        if found.items:
            lines.append("Settle each with `hippo review keep|reword|share|reject ID [TEXT]`.")
        return Report({"memories": [item.public() for item in found.items], "remaining": found.remaining}, lines)
    ids = list(words)
    text = ""
    if verdict in ("reword", "reject"):
        ids = list(takewhile(lambda word: word == words[0] or _is_whole_id(ws, word), words))
        text = text_argument(words[len(ids) :])
    said = review.settle(ws, verdict, ids, text)
    return Report({"verdict": verdict, "memories": [find_memory(ws, given).public() for given in ids]}, said)


def _is_whole_id(ws: Workspace, word: str) -> bool:
    return is_id(word) and any(memory_table.get(store, word) for store in ws.stores())
