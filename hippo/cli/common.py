"""Making a click command of a function, with its workspace and `--json`."""

from __future__ import annotations

import functools
from collections.abc import Callable

import click

from hippo.cli.reports import Report, run
from hippo.history.rows import is_reference

_CHECK_OPTIONS = (
    ("--on-command", "WORDS", "a command begins with these words"),
    ("--on-path", "GLOB", "an edit goes to such a file"),
    ("--containing", "TEXT", "the command or the new text has this"),
    ("--lacking", "TEXT", "it lacks this"),
    ("--on-branch", "NAME", "it would run on this branch"),
    ("--unless-ran", "WORDS", "no such command has passed since the last edit"),
)


class TextCommand(click.Command):
    """Takes a text in several words. An option among them could be one of the words, so that is refused."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given = list(args)
        rest = super().parse_args(ctx, args)
        words = [word for word in ctx.params.get("text") or () if not is_reference(word)]
        if len(words) > 1 and words[0] in given and "--" not in given and not ctx.resilient_parsing:
            options = {name for param in self.params for name in param.opts if name.startswith("-")}
            for word in given[given.index(words[0]) :]:
                if word.partition("=")[0] in options:
                    ctx.fail(f"{word} could be an option or a word of your text. Put the text in quotes.")
        return rest


def command(
    name: str, writes: bool = False, refreshes: bool = True, quick: bool = False, group: click.Group | None = None
) -> Callable[[Callable[..., Report | None]], click.Command]:
    """Make a command of a function that takes a workspace, then its options, and returns a report.

    Only a command that `writes` creates a store. Before it runs, changed mirrors are read, unless `refreshes` is off;
    a `quick` command leaves very large mirror folders to the others.
    """

    def decorate(function: Callable[..., Report | None]) -> click.Command:
        @functools.wraps(function)
        def callback(as_json: bool, **options: object) -> None:
            if status := run(lambda ws: function(ws, **options), as_json, writes, refreshes, quick):
                raise click.exceptions.Exit(status)

        made = (group.command if group else click.command)(name, cls=TextCommand)(callback)
        made.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
        return made

    return decorate


def check_options(function: Callable[..., Report]) -> Callable[..., Report]:
    """The options that make up a rule's check. Each may be repeated."""
    for name, metavar, meaning in reversed(_CHECK_OPTIONS):
        function = click.option(name, multiple=True, metavar=metavar, help=f"Check: {meaning}.")(function)
    return function
