"""Setting hippo up in a project and on a machine, and taking away exactly what that added."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hippo.base import HippoError
from hippo.base.files import read_bytes, write_text
from hippo.importers.found import OWN_BLOCK
from hippo.memories.mirrors import keep_formatters_out
from hippo.project import Project, foreign_files, git_folder, global_folder, locate, registry
from hippo.project.git import git
from hippo.project.git_guard import exclude_private_files
from hippo.setup import invocation, schedule, wiring
from hippo.store import CLOSED_IGNORE
from hippo.store.places import data_folder
from hippo.store.workspace import Workspace
from hippo.upkeep.refresh import refresh

OPEN_IGNORE = """# Only memories/ is committed. The database and local/ stay on this machine.
*
!/.gitignore
!/memories/
!/memories/*.md
!/.prettierrc
!/.markdownlint.json
"""
GUIDE = """
## Memory (hippo)

This section applies only where the hippo command is installed. If it is not, skip the section, and do not install it.

- Before work that may have been done or gone wrong before: `hippo recall "<topic>"`.
- Save what the next session could not work out for itself: `hippo remember "<whole sentence>"`,
  with `--error` for a mistake and its fix. Never save secrets, or what the code or this file already says.
- When a memory proves wrong: `hippo supersede <id> "<what holds now>"`, or `hippo reject <id> --reason "<why>"`.
"""
_NOT_SEARCHED = ("node_modules", "venv", "vendor", "__pycache__", "site-packages")


@dataclass
class Step:
    """One thing that was done, found done, passed over or failed."""

    name: str
    outcome: str  # "done", "unchanged", "skipped" or "failed"
    text: str


def attempt(name: str, work: Callable[[], tuple[str, str]], on_error: str = "failed") -> Step:
    """One step's failure must not keep the others from being done."""
    try:
        return Step(name, *work())
    except HippoError as error:
        return Step(name, on_error, str(error))
    except OSError as error:
        return Step(name, on_error, f"{error.filename or name}: {error.strerror}. Check its permissions.")


def open_project(ws: Workspace) -> tuple[str, str]:
    """Create the store, list the project for the daily run, and let git see memories/."""
    refresh(ws)
    data_folder(ws)
    folder = ws.store.folder
    ignore = os.path.join(folder, ".gitignore")
    held = read_bytes(ignore).decode(errors="replace").splitlines() if os.path.lexists(ignore) else []
    opening = held in (
        [],
        CLOSED_IGNORE.splitlines(),
        OPEN_IGNORE.splitlines()[:-2],
    )  # the last is an earlier release's
    keep_formatters_out(ws.store)
    if opening:
        write_text(ignore, OPEN_IGNORE, 0o644)
    outcome = "done" if opening else "unchanged"
    if not git_folder(ws.project.checkout):
        return outcome, f"The store is {folder}."
    exclude_private_files(ws.project)
    if rule := git(ws.project.root, "check-ignore", "--", os.path.join(folder, "memories", "any.md")):
        rule = git(ws.project.root, "check-ignore", "-v", "--", rule.strip()).partition("\t")[0]
        return outcome, f"The store is {folder}. To commit its memories/, drop the rule that ignores it ({rule})."
    return outcome, f"The store is {folder}. Commit its memories/ and .gitignore to share them."


def guides(project: Project) -> list[str]:
    """The project's instruction files. One that a clone has linked to somewhere outside is not ours to write."""
    names = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"), "AGENTS.md")
    paths = (os.path.join(project.checkout, name) for name in names)
    inside = os.path.join(os.path.realpath(project.checkout), "")
    return [path for path in paths if os.path.isfile(path) and os.path.realpath(path).startswith(inside)]


def add_guide(project: Project) -> tuple[str, str]:
    if not (found := guides(project)):
        return "skipped", "There is no CLAUDE.md or AGENTS.md, and none was made."
    changed = foreign_files.put_block(found[0], OWN_BLOCK, GUIDE)
    foreign_files.note("guides", found[0], True)
    return ("done", f"Added a marked block to {found[0]}.") if changed else ("unchanged", f"{found[0]} has the block.")


def add_hooks(project: Project) -> tuple[str, str]:
    if wiring.plugin_is_on(project) and wiring.plugin_has_a_shell():
        return "skipped", "The plugin is on, and brings its own hooks."
    return install_hooks(wiring.is_resident())


def install_hooks(resident: bool) -> tuple[str, str]:
    kind = "resident hooks" if resident else "hooks"
    if not wiring.install(resident):
        return "unchanged", f"The {kind} are in {wiring.settings_path()}."
    server = f", and the MCP server that answers them to {wiring.servers_path()}" if resident else ""
    return "done", f"Added the {kind} to {wiring.settings_path()}{server}. They start with the next session."


def remove_hooks() -> tuple[str, str]:
    if wiring.uninstall():
        return "done", f"Removed hippo's hooks from {wiring.settings_path()}."
    return "unchanged", f"{wiring.settings_path()} has no hooks of hippo's."


def add_schedule() -> tuple[str, str]:
    when = f"at {schedule.HOUR}:{schedule.MINUTE}"
    if schedule.install():
        return "done", f"Added a daily run {when} to {schedule.scheduler()}."
    return "unchanged", f"The daily run {when} is in {schedule.scheduler()}."


def repositories(top: str) -> Iterator[Project]:
    """Each git repository at or below a folder, once, however many worktrees it has there."""
    seen = set()
    for folder, below, _ in os.walk(top):
        below[:] = sorted(name for name in below if not name.startswith(".") and name not in _NOT_SEARCHED)
        if git_folder(folder) and (project := locate(folder)).root not in seen:
            seen.add(project.root)
            yield project


def take_away(project: Project) -> list[Step]:
    """Undo every `hippo init` on this machine. No memory is touched."""

    def unschedule() -> tuple[str, str]:
        if schedule.uninstall():
            return "done", f"Removed the daily run from {schedule.scheduler()}."
        return "unchanged", "There is no daily run."

    def cut(path: str) -> Step:
        def work() -> tuple[str, str]:
            was_there = foreign_files.cut_block(path, OWN_BLOCK)
            foreign_files.note("guides", path, False)
            return ("done", f"Removed the block from {path}.") if was_there else ("unchanged", f"{path} has no block.")

        return attempt("guide", work)

    steps = [attempt("hooks", remove_hooks), attempt("schedule", unschedule)]
    steps += [cut(path) for path in foreign_files.recorded("guides")]
    if all(step.outcome != "failed" for step in steps):
        invocation.remove_stand_in()
    if wiring.plugin_is_on(project):
        steps.append(Step("plugin", "skipped", "The plugin is still on: `/plugin uninstall hippo@hippo` removes it."))
    return steps


def places_kept(project: Project) -> list[str]:
    """The folders that hold memories, archives and backups."""
    stores = [Project(root).folder for root in [project.root, *registry.known_projects()]]
    return [
        folder for folder in dict.fromkeys([*stores, global_folder(), registry.data_root()]) if os.path.isdir(folder)
    ]
