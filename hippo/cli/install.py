"""init, hook, daily and uninstall: using hippo without the plugin."""

from __future__ import annotations

from dataclasses import asdict

import click

from hippo import programs
from hippo.actions.places import hosts_transcripts
from hippo.actions.setup import daily, invocation, wiring
from hippo.actions.setup import init as set_up
from hippo.actions.setup.init import Step, attempt
from hippo.actions.workspace import Workspace
from hippo.cli.common import command
from hippo.cli.reports import Report, note, styled
from hippo.project import Project
from hippo.words.text import clean, count

_COLOURS = {"done": "green", "failed": "red"}
_AGENT = click.argument("agent", type=click.Choice(["claude-code"]), default="claude-code")


def _report(steps: list[Step], *closing: str, **more: object) -> Report:
    lines = [f"{styled(step.outcome.ljust(9), fg=_COLOURS.get(step.outcome))} {clean(step.text)}" for step in steps]
    data = {"steps": [asdict(step) for step in steps], **more}
    return Report(data, [*lines, *map(clean, closing)], failed=any(step.outcome == "failed" for step in steps))


@command("init", refreshes=False)
@click.option("--no-hooks", is_flag=True, help="Leave Claude Code's settings alone.")
@click.option("--no-schedule", is_flag=True, help="Install no daily run.")
@click.option(
    "--scan",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="Set up every git repository below DIR instead of this one, and edit no CLAUDE.md.",
)
def init_command(ws: Workspace, no_hooks: bool, no_schedule: bool, scan: str | None) -> Report:
    """Set up this project: its store, shared memories, CLAUDE.md, hooks and a daily run.

    \b
    hippo init --no-schedule
    """
    steps = _scan(scan) if scan else [_open(ws.project), attempt("guide", lambda: set_up.add_guide(ws.project))]
    if not no_hooks:
        steps.append(attempt("hooks", lambda: set_up.add_hooks(ws.project)))
    if not no_schedule:
        steps.append(attempt("schedule", set_up.add_schedule, on_error="skipped"))
    closing = []
    if ws.project.foreign_store and not scan:
        closing.append("hippo-memory has a store here. `hippo import --move-over` brings it in.")
    if not scan and not ws.store.meta.get("slept_at") and (earlier := len(hosts_transcripts(ws.project))):
        closing.append(f"`hippo sleep` takes in {count(earlier, 'earlier session')} now; else the next session does.")
    if not (no_hooks or programs.find("hippo") or wiring.plugin_is_on(ws.project)):
        closing.append(f"`hippo` is not on PATH, where the agent will look for it. It is {invocation.command()[-1]}.")
    return _report(steps, *closing)


def _open(project: Project) -> Step:
    ws = Workspace(project)
    try:
        return attempt("store", lambda: set_up.open_project(ws))
    finally:
        ws.close()


def _scan(top: str) -> list[Step]:
    note(f"Looking for git repositories below {clean(top)}…")
    projects = list(set_up.repositories(top))
    steps = []
    for number, project in enumerate(projects, 1):
        note(f"[{number}/{len(projects)}] {clean(project.root)}")
        steps.append(_open(project))
    return steps or [Step("store", "skipped", f"There is no git repository below {top}.")]


@click.group("hook")
def hook_command() -> None:
    """Add or remove hippo's hooks in Claude Code's settings.

    \b
    hippo hook install claude-code --resident
    """


@command("install", refreshes=False, group=hook_command)
@_AGENT
@click.option("--resident", is_flag=True, help="Have the running MCP server answer, with no process start.")
def _install(ws: Workspace, agent: str, resident: bool) -> Report:
    """Add the hooks, or renew them.

    \b
    hippo hook install claude-code
    """
    step = Step("hooks", *set_up.install_hooks(resident))
    both = "The plugin is on too. Nothing is injected twice, but each event is handled twice: one of them is enough."
    return _report([step], both) if wiring.plugin_is_on(ws.project) else _report([step])


@command("uninstall", refreshes=False, group=hook_command)
@_AGENT
def _uninstall(ws: Workspace, agent: str) -> Report:
    """Remove the hooks, and the MCP server that --resident registered.

    \b
    hippo hook uninstall claude-code
    """
    return _report([Step("hooks", *set_up.remove_hooks())])


@command("daily", refreshes=False)
def daily_command(ws: Workspace) -> Report:
    """Learn from commits and sleep in every known project, as the daily run does.

    \b
    hippo daily
    """
    steps = [Step(step.name, step.outcome, f"{step.name}: {step.text}") for step in daily.daily()]
    done = sum(step.outcome == "done" for step in steps)
    return _report(steps, f"Slept in {count(done, 'project')}." if steps else "No project is known yet: `hippo init`.")


@command("uninstall", refreshes=False)
def uninstall_command(ws: Workspace) -> Report:
    """Remove all that `init` and `hook install` added. Every memory is kept.

    \b
    hippo uninstall
    """
    steps = set_up.take_away(ws.project)
    kept = set_up.places_kept(ws.project)
    closing = ["Memories, archives and backups are kept in:", *(f"  {folder}" for folder in kept)] if kept else []
    return _report(steps, *closing, kept=kept)
