"""Running a command's work, and printing what it reports in a way that suits both a terminal and a pipe.

It imports click only for a terminal, so that a plain `hippo recall` can do without.
"""

from __future__ import annotations

import gc
import os
import sys

from hippo import agents
from hippo.base import HippoError
from hippo.memories.memory_lines import marks
from hippo.project import locate
from hippo.store.workspace import Workspace
from hippo.text import clean, day_of
from hippo.upkeep.refresh import refresh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import IO, Any

    from hippo.memories import Memory


class Report:
    """What a command returns: `data` for `--json`, `lines` for a person, `errors` for stderr, and whether to exit 1."""

    def __init__(self, data: Mapping[str, object], lines: str | Iterable[str], failed: bool = False) -> None:
        self.data = data
        self.lines = [lines] if isinstance(lines, str) else lines
        self.failed = failed
        self.errors: list[str] = []


def run(work: Callable[[Workspace], Report | None], as_json: bool, writes: bool, refreshes: bool, quick: bool) -> int:
    """Do the work in this folder's project, print its report, and return the exit status."""

    def attempt() -> Report | None:
        if refreshes:
            refresh(ws, quick)
        return work(ws)

    if not gc.isenabled():
        gc.freeze()  # the modules stay for good, so no collection, not even the last, need look at them
        gc.enable()
    ws = Workspace(locate(os.getcwd()), agents.session_in_shell(), create=writes)
    try:
        try:
            report = attempt()
        except Exception as error:
            if not ws.recover(error):
                raise
            note("The store was damaged. It has been set aside and rebuilt from the backup and the mirrors.")
            report = attempt()
        if report:
            _print(report, as_json)
        return 1 if report and report.failed else 0
    finally:
        ws.close()


def _print(report: Report, as_json: bool) -> None:
    if as_json:
        import json

        _write(json.dumps(report.data, indent=2 if sys.stdout.isatty() else None) + "\n", sys.stdout)
    else:
        for line in report.lines:
            _write(line + "\n", sys.stdout)
    for line in report.errors:
        note(line)


def _write(text: str, stream: IO[str]) -> None:
    if stream.isatty():
        import click

        click.echo(text, stream, nl=False)  # it knows Windows' console
    else:
        print(text, end="", file=stream, flush=True)


def note(text: str) -> None:
    """A remark for the person, kept out of a pipe's data."""
    _write(text + "\n", sys.stderr)


def progress(text: str) -> None:
    """A line that the next one overwrites, on a terminal only. An empty text clears it."""
    if sys.stderr.isatty():
        _write(f"\r\x1b[K{clean(text)[: width() - 1]}", sys.stderr)


def styled(text: str, **style: Any) -> str:
    """Colour, for a terminal only."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    import click

    return click.style(text, **style)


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
    if memory.rule:
        labels.append("rule")
    if memory.kind != "note":
        labels.append(memory.kind)
    facts = styled(" · ".join([*labels, *marks(memory), *(f"#{tag}" for tag in memory.tags)]), dim=True)
    return f"{styled(memory.id, fg='cyan')}  {facts}\n{wrapped(memory.text)}"


def text_argument(words: Iterable[str]) -> str:
    """The words of a command line as one text; a lone `-` reads it from standard input."""
    text = " ".join(words)
    if text != "-":
        return text
    from hippo.base.decoding import decode

    text = decode(sys.stdin.buffer.read(4 << 20))
    if "\0" in text:
        raise HippoError("Standard input is not text.", "Pipe in plain text.")
    return text
