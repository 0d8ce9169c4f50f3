"""config, pause, resume, completion, and the help for mcp."""

from __future__ import annotations

import gc

import click

from hippo.base import HippoError
from hippo.cli.common import command
from hippo.cli.reports import Report, styled, wrapped
from hippo.project import settings
from hippo.setup import pause
from hippo.setup.configure import configure
from hippo.store.workspace import Workspace


def _worded(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value) or '""'


def _setting_names(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    return [name for name in settings.KNOWN if name.startswith(typed)]


@command("config", refreshes=False)
@click.argument("name", required=False, shell_complete=_setting_names)
@click.argument("value", required=False)
@click.option("--project", "this_project", is_flag=True, help="For this project only.")
@click.option("--unset", is_flag=True, help="Return it to its default.")
def config_command(ws: Workspace, name: str | None, value: str | None, this_project: bool, unset: bool) -> Report:
    """List the settings, or read or change one.

    \b
    hippo config budget 1000 --project
    """
    if not name:
        lines = []
        for known, (_, meaning) in settings.KNOWN.items():
            origin = f"  ({ws.settings.origins[known]})" if known in ws.settings.origins else ""
            lines += [f"{known} = {_worded(ws.settings[known])}{origin}", styled(wrapped(meaning), dim=True)]
        lines += [f"Not read: {problem}" for problem in ws.settings.problems]
        return Report({"settings": {known: ws.settings[known] for known in settings.KNOWN}}, lines)
    name = name.lower().replace("-", "_")
    given = None if unset else value
    parsed = settings.parse(name, settings.KNOWN.get(name, ("",))[0] if given is None else given)
    if value is None and not unset:
        return Report({name: ws.settings[name]}, _worded(ws.settings[name]))
    if name == "paused" and parsed:
        pause.pause(ws, everywhere=not this_project)
    elif name == "paused":
        pause.resume(ws, everywhere=not this_project)
    else:
        configure(ws, name, None if unset else parsed, this_project)
    origin = ws.settings.origins.get(name, "")
    overridden = origin == "environment" or (origin == "project" and not this_project)
    remark = f" here, because the {origin} setting comes first" if overridden else ""
    return Report({name: ws.settings[name]}, f"{name} = {_worded(ws.settings[name])}{remark}")


@command("pause", refreshes=False)
@click.option("--global", "everywhere", is_flag=True, help="In every project.")
def pause_command(ws: Workspace, everywhere: bool) -> Report:
    """Stop reading, saving and injecting. What is said meanwhile is never caught up.

    \b
    hippo pause
    """
    pause.pause(ws, everywhere)
    where = "in every project" if everywhere else f"in {ws.project.root}"
    resume = "hippo resume --global" if everywhere else "hippo resume"
    return Report({"paused": True}, f"hippo is paused {where}. `{resume}` turns it back on.")


@command("resume", refreshes=False)
@click.option("--global", "everywhere", is_flag=True, help="End the pause of every project.")
def resume_command(ws: Workspace, everywhere: bool) -> Report:
    """End a pause.

    \b
    hippo resume
    """
    pause.resume(ws, everywhere)
    if ws.settings["paused"]:
        remedy = {"environment": "Unset HIPPO_PAUSED.", "project": "Run `hippo resume` here."}
        raise HippoError("hippo is still paused here.", remedy.get(ws.settings.origins["paused"], "Add --global."))
    return Report({"paused": False}, "hippo is on. What was said during the pause stays out of it.")


@click.command("mcp")
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    metavar="DIR",
    help="Serve this project, wherever the client starts the server.",
)
def mcp_command(project: str | None) -> None:
    """Serve the memory tools over MCP, on standard input and output.

    \b
    claude mcp add hippo -- hippo mcp
    """
    from hippo.mcp.server import serve

    gc.enable()  # it is off while commands are imported
    serve(project or "")


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(ctx: click.Context, shell: str) -> None:
    """Print the script that completes hippo's commands in a shell.

    \b
    eval "$(hippo completion bash)"
    """
    from click.shell_completion import shell_complete

    shell_complete(ctx.find_root().command, {}, "hippo", "_HIPPO_COMPLETE", f"{shell}_source")
