"""The list of commands. A command's module is imported only when it is run, or when help describes it."""

from __future__ import annotations

from importlib import import_module

import click

from hippo import __version__

# section: {command: the module in this package whose `<command>_command` it is}
SECTIONS = {
    "Every day": {
        "recall": "recall", "remember": "memories", "rules": "rules", "journal": "journal", "why": "recall",
        "reflect": "teaching", "review": "teaching", "dashboard": "dashboard", "doctor": "setup",
        "forget": "corrections",
    },
    "Look closer": {
        "list": "memories", "show": "memories", "context": "recall", "checkpoint": "checkpoint",
        "failures": "accounts", "status": "accounts", "log": "accounts", "demo": "setup",
    },
    "Correct": {
        "outcome": "corrections", "supersede": "corrections", "reject": "corrections",
        "restore": "corrections", "pin": "corrections", "conflicts": "corrections",
    },
    "Associate": {
        "muse": "associations", "dream": "associations", "bridge": "associations", "assist": "associations",
        "fact": "associations", "ask": "associations", "identity": "scopes", "link": "scopes", "semantic": "semantic",
    },
    "History": {
        "capture": "archive", "watch": "archive", "verify": "archive", "index": "archive", "derive": "archive",
        "reopen": "archive", "push": "remotes", "pull": "remotes",
    },
    "Maintain and share": {
        "sleep": "upkeep", "learn": "upkeep", "backup": "upkeep", "share": "corrections", "import": "transfer",
        "export": "transfer",
    },
    "Set up": {
        "config": "config", "pause": "config", "resume": "config", "init": "setup", "hook": "setup",
        "daily": "setup", "uninstall": "setup", "mcp": "config", "completion": "config",
    },
}  # fmt: skip
MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()} | {"help": "main"}
# What `hippo --help` lists. It loads no command, and each line fits 80 columns.
DAILY = {
    "recall": "Search memories, commits and past conversations",
    "remember": "Save a memory, or with --rule a rule",
    "rules": "Show the rules and their checks, or change one",
    "forget": "Stop using a memory, or erase a session",
    "journal": "Show what was done, by day, and what is still open",
    "why": "Show the commits and sessions behind a file or a line",
    "reflect": "Page through what you have said, to find lessons in it",
    "review": "List the memories that need your verdict",
    "dashboard": "Look at it all in the browser",
    "doctor": "Check the installation, and say how to mend it",
}
WHICH_TO_USE = {
    "No longer needed": "forget, which restore undoes",
    "Out of date": "supersede, with what is true now",
    "Wrong": "reject, so that it cannot be saved again",
    "Helped, or misled": "outcome, which changes only its rank and trust",
    "How to work here": "remember --rule; add --global for every project",
    "A fact to keep in view": "pin, which repeats it in a long session",
    "About you": "identity, a few lines for every project",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        command: click.Command = getattr(import_module(f"hippo.cli.{MODULES[cmd_name]}"), f"{cmd_name}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            close = get_close_matches(args[0], MODULES, 1)
            ctx.fail(f"There is no command {args[0]!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Every day"):
            formatter.write_dl(list(DAILY.items()))


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="`hippo help all` has the rest, and `hippo help COMMAND` an example.",
)
@click.version_option(__version__, message="hippo %(version)s")
def hippo() -> None:
    """Memory for Claude Code and Codex."""


@click.command("help")
@click.argument("topic", nargs=-1, metavar="[all | COMMAND]")
@click.pass_context
def help_command(ctx: click.Context, topic: tuple[str, ...]) -> None:
    """List every command by group, or explain one.

    \b
    hippo help all
    """
    if topic != ("all",):
        hippo.main([*topic, "--help"], prog_name="hippo", standalone_mode=False)
        return
    formatter = ctx.make_formatter()
    for title, names in SECTIONS.items():
        commands = {name: command for name in names if (command := hippo.get_command(ctx, name))}
        with formatter.section(title):
            formatter.write_dl([(name.ljust(10), c.get_short_help_str(200)) for name, c in commands.items()])
    with formatter.section("Which to use for a memory"):
        formatter.write_dl(list(WHICH_TO_USE.items()))
    click.echo(formatter.getvalue().strip("\n"))


def dispatch(args: list[str]) -> int:
    """Run a command. A usage error exits 1, not click's 2: from a hook, 2 would block the user's prompt."""
    try:
        status = hippo.main(args or ["--help"], prog_name="hippo", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        if isinstance(error, click.NoSuchOption):
            click.echo("If it is part of your text, put -- before the text.", err=True)
        return 1
    except click.Abort:
        return 130
    return status if isinstance(status, int) else 0
