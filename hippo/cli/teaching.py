"""reflect and review."""

from __future__ import annotations

import click

from hippo.actions.workspace import Workspace
from hippo.cli.common import Report, command
from hippo.errors import HippoError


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
    from hippo.actions.learning import proposals, reflect

    if sum(map(bool, (after, known, done or decline))) > 1:
        raise HippoError("--after and --known each go alone.", "Run the command once for each.")
    if done or decline:
        closed = proposals.close(ws, done, decline)
        return Report({"done": closed.pages, "declined": [m.public() for m in closed.declined]}, closed.sentence())
    if known:
        found = proposals.known(ws)
        data = {"memories": [m.public() for m in found.held], "declined": [m.public() for m in found.declined]}
        return Report(data, proposals.known_text(found))
    page = reflect.next_page(ws, after)
    lines = [reflect.page_text(page)]
    if page["messages"]:
        onward = f"`hippo reflect --after {page['page']}` goes on; " if page["remaining"] else ""
        lines.append(f"{onward}`hippo reflect --done {page['page']}` marks this page as read.")
    return Report(page, lines)
