"""What every command shares: its workspace, `--json`, and printing that suits both a terminal and a pipe."""

from __future__ import annotations

import functools
import gc
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

from hippo import hosts
from hippo.actions.upkeep.refresh import refresh
from hippo.actions.workspace import Workspace
from hippo.errors import HippoError
from hippo.model.context import marks
from hippo.model.memories.memory import Memory
from hippo.project import locate
from hippo.words.text import clean, day_of


class Report:
    """What a command returns: `data` for `--json`, `lines` for a person, `errors` for stderr, and whether to exit 1."""

    def __init__(self, data: Mapping[str, object], lines: str | Iterable[str], failed: bool = False) -> None:
        self.data = data
        self.lines = [lines] if isinstance(lines, str) else lines
        self.failed = failed
        self.errors: list[str] = []


def command(
    name: str, writes: bool = False, refreshes: bool = True, quick: bool = False, group: click.Group | None = None
) -> Callable[[Callable[..., Report | None]], click.Command]:
    """Make a command of a function that takes a workspace, then its options, and returns a report.

    Only a command that `writes` creates a store. Before it runs, changed mirrors are read, unless `refreshes` is off;
    a `quick` command leaves very large mirror folders to the others.
    """

    def decorate(function: Callable[..., Report | None]) -> click.Command:
        def attempt(ws: Workspace, options: Mapping[str, object]) -> Report | None:
            if refreshes:
                refresh(ws, quick)
            return function(ws, **options)

        @functools.wraps(function)
        def run(as_json: bool, **options: object) -> None:
            if not gc.isenabled():
                gc.freeze()  # the modules stay for good, so no collection, not even the last, need look at them
                gc.enable()
            ws = Workspace(locate(os.getcwd()), hosts.session_in_shell(), create=writes)
            try:
                try:
                    report = attempt(ws, options)
                except Exception as error:
                    if not ws.recover(error):
                        raise
                    note("The store was damaged. It has been set aside and rebuilt from the backup and the mirrors.")
                    report = attempt(ws, options)
                if report:
                    _print(report, as_json)
            finally:
                ws.close()

        made = (group.command if group else click.command)(name)(run)
        made.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
        return made

    return decorate


def _print(report: Report, as_json: bool) -> None:
    if as_json:
        import json

        click.echo(json.dumps(report.data, indent=2 if sys.stdout.isatty() else None))
    else:
        for line in report.lines:
            click.echo(line)
    for line in report.errors:
        note(line)
    if report.failed:
        raise click.exceptions.Exit(1)


def note(text: str) -> None:
    """A remark for the person, kept out of a pipe's data."""
    click.echo(text, err=True)


def progress(text: str) -> None:
    """A line that the next one overwrites, on a terminal only. An empty text clears it."""
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{clean(text)[: width() - 1]}", err=True, nl=False)


def styled(text: str, **style: Any) -> str:
    """Colour for a terminal; click strips it from a pipe."""
    return text if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else click.style(text, **style)


def width() -> int:
    import shutil

    return max(30, shutil.get_terminal_size().columns)


def wrapped(text: str, indent: str = "  ") -> str:
    """Indented text, folded to the terminal's width. In a pipe each line stays whole, for grep."""
    lines = clean(text).split("\n")
    if sys.stdout.isatty():
        import textwrap

        fold = textwrap.TextWrapper(width() - len(indent), break_long_words=False, break_on_hyphens=False)
        lines = [piece for line in lines for piece in fold.wrap(line) or [""]]
    return "\n".join(indent + line for line in lines)


def entry(item: str) -> str:
    """A list item, whose later lines are already indented, folded for the terminal."""
    return "-" + wrapped(item[2:].replace("\n  ", "\n"))[1:]


def memory_entry(memory: Memory) -> str:
    labels = [day_of(memory.created)]
    if memory.kind != "note":
        labels.append(memory.kind)
    facts = styled(" · ".join([*labels, *marks(memory), *(f"#{tag}" for tag in memory.tags)]), dim=True)
    return f"{styled(memory.id, fg='cyan')}  {facts}\n{wrapped(memory.text)}"


def text_argument(words: Iterable[str]) -> str:
    """The words of a command line as one text; a lone `-` reads it from standard input."""
    text = " ".join(words)
    if text != "-":
        return text
    from hippo.files import decode

    text = decode(sys.stdin.buffer.read(4 << 20))
    if "\0" in text:
        raise HippoError("Standard input is not text.", "Pipe in plain text.")
    return text
