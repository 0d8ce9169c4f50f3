"""init, hook, daily, uninstall, doctor and demo."""

from __future__ import annotations

from dataclasses import asdict

import click

from hippo.base import programs
from hippo.cli.common import command
from hippo.cli.reports import Report, note, styled, wrapped
from hippo.project import Project
from hippo.setup import daily, init, invocation, wiring
from hippo.setup.demo import play
from hippo.setup.doctor import examine
from hippo.setup.init import Step, attempt
from hippo.store.places import hosts_transcripts
from hippo.store.workspace import Workspace
from hippo.text import clean, count
from hippo.text.finding import FIXED, NOTE, OK, PROBLEM, worded

_COLOURS = {"done": "green", "failed": "red"}
_AGENT = click.argument("agent", type=click.Choice(["claude-code"]), default="claude-code")
_FINDING_COLOURS = {OK: "green", FIXED: "green", NOTE: "yellow", PROBLEM: "red"}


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
    steps = _scan(scan) if scan else [_open(ws.project), attempt("guide", lambda: init.add_guide(ws.project))]
    if not no_hooks:
        steps.append(attempt("hooks", lambda: init.add_hooks(ws.project)))
    if not no_schedule:
        steps.append(attempt("schedule", init.add_schedule, on_error="skipped"))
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
        return attempt("store", lambda: init.open_project(ws))
    finally:
        ws.close()


def _scan(top: str) -> list[Step]:
    note(f"Looking for git repositories below {clean(top)}…")
    projects = list(init.repositories(top))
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
    step = Step("hooks", *init.install_hooks(resident))
    both = "The plugin is on too. Nothing is injected twice, but each event is handled twice: one of them is enough."
    return _report([step], both) if wiring.plugin_is_on(ws.project) else _report([step])


@command("uninstall", refreshes=False, group=hook_command)
@_AGENT
def _uninstall(ws: Workspace, agent: str) -> Report:
    """Remove the hooks, and the MCP server that --resident registered.

    \b
    hippo hook uninstall claude-code
    """
    return _report([Step("hooks", *init.remove_hooks())])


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
    steps = init.take_away(ws.project)
    kept = init.places_kept(ws.project)
    closing = ["Memories, archives and backups are kept in:", *(f"  {folder}" for folder in kept)] if kept else []
    return _report(steps, *closing, kept=kept)


@command("doctor", refreshes=False)
@click.option("--fix", is_flag=True, help="Make the repairs that lose nothing.")
def doctor_command(ws: Workspace, fix: bool) -> Report:
    """Check the installation, the stores and the hooks. Exits 1 if something is wrong.

    \b
    hippo doctor --fix
    """
    findings = examine(ws, fix)
    sound = all(finding.level != PROBLEM for finding in findings)
    data = {"ok": sound, "findings": [finding.public() for finding in findings]}
    return Report(data, map(_coloured, worded(findings)), failed=not sound)


def _coloured(line: str) -> str:
    level, gap, rest = line.partition(" ")
    return styled(level, fg=_FINDING_COLOURS[level]) + gap + rest if level in _FINDING_COLOURS else line


@command("demo", refreshes=False)
def demo_command(_: Workspace) -> Report:
    """Play a first hour with hippo through the real hooks, in a temporary project.

    \b
    hippo demo
    """
    scenes = play()
    lines = []
    for number, scene in enumerate(scenes, 1):
        lines += [styled(wrapped(f"{number}. {scene['happens']}", ""), bold=True)]
        lines += [
            styled(wrapped(scene["told"], "   │ "), fg="cyan") if scene["told"] else "   (hippo says nothing)",
            "",
        ]
    ending = "Lines behind │ are what hippo said. The temporary project is gone, and none of yours was touched."
    return Report({"steps": scenes}, [*lines, wrapped(ending, "")])
