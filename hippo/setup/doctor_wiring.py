"""The doctor's checks of what runs hippo: the plugin, hooks in settings, PATH, and how each hook has fared."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from hippo import agents as hosts
from hippo.agents.claude import claude_folder
from hippo.agents.records import as_object
from hippo.base import HippoError, programs
from hippo.base.files import read_object, write_text
from hippo.base.lean import sqlite
from hippo.project import hippo_home, log, packages, sessions_folder
from hippo.project.foreign_files import read_json
from hippo.setup import move_over, wiring
from hippo.store.workspace import Workspace
from hippo.text.finding import NOTE, OK, PROBLEM, Finding
from hippo.upkeep.databases import set_aside_in

_OWN_PROGRAM = (b"hippo.entry", b"hooks/launch.sh", b"the hippo plugin")


_FAILURE_IS_KEPT = 15 * 60  # seconds


def routes(ws: Workspace) -> Iterator[Finding]:
    own: list[tuple[str, wiring.Hook]] = []
    disabled_in = ""
    for path in wiring.settings_paths(ws.project):
        try:
            settings = read_json(path)
        except HippoError as error:
            yield Finding("wiring", PROBLEM, error.message, "Mend it: Claude Code runs no hook of a file like that.")
            continue
        own += wiring.hooks_in(settings, wiring.is_own)
        if "disableAllHooks" in settings:
            disabled_in = path if settings["disableAllHooks"] else ""
    plugin = wiring.plugin_is_on(ws.project) or bool(os.environ.get("CLAUDE_PLUGIN_ROOT"))
    if not (plugin or own) and any(host.is_installed() for host in hosts.every()):
        return
    if not (plugin or own):
        said = "Neither the plugin nor the hooks are on, so Claude Code does not call hippo."
        yield Finding("wiring", NOTE, said, "Install the plugin, or run `hippo init`.")
    elif disabled_in:
        yield Finding("wiring", PROBLEM, f"{disabled_in} turns all hooks off.", 'Remove "disableAllHooks" from it.')
    elif plugin and not wiring.plugin_has_a_shell():
        said = "The plugin's hooks need Git Bash, and there is none."
        remedy = "Install Git for Windows. Or run `hippo init`, whose hooks need no shell, and turn the plugin off."
        yield Finding("wiring", NOTE if own else PROBLEM, said, remedy)
    elif plugin and own:
        said = "Both the plugin and hooks in the settings are on. Nothing is injected twice, but both are started."
        yield Finding("wiring", NOTE, said, "`hippo hook uninstall claude-code` leaves the plugin's.")
    else:
        yield Finding("wiring", OK, "the plugin is on" if plugin else "the hooks are in Claude Code's settings")
    if own:
        yield from _own_hooks(own)


def _failed_server_start(now: float) -> Iterator[Finding]:
    """Claude Code does not try a server again for a while after it has failed to start, even in a new session."""
    path = os.path.join(claude_folder(), "mcp-needs-auth-cache.json")
    try:
        cached = read_object(path)
    except (HippoError, OSError):
        return
    for name in ("plugin:hippo:memory", "hippo"):
        failed_at = as_object(cached.get(name)).get("timestamp")
        if isinstance(failed_at, (int, float)) and now - failed_at / 1000 < _FAILURE_IS_KEPT:
            said = "hippo's MCP server failed to start, and Claude Code leaves its tools out for 15 minutes after that."
            remedy = "`hippo doctor --fix` clears that note of Claude Code's. Then start a new session."
            others = json.dumps({key: value for key, value in cached.items() if key != name})
            yield Finding("wiring", PROBLEM, said, remedy, partial(write_text, path, others))


def agents(ws: Workspace) -> Iterator[Finding]:
    yield from _failed_server_start(ws.now)
    meta = _meta(ws)
    for host in hosts.every():
        yield from host.findings(ws.project, meta.get(f"started:{host.name}", 0.0))


def _own_hooks(own: list[tuple[str, wiring.Hook]]) -> Iterator[Finding]:
    resident = any(hook.get("type") == "mcp_tool" for _, hook in own)
    repair = partial(wiring.install, resident)
    if absent := [event for event in wiring.EVENTS if event not in dict(own)]:
        remedy = "`hippo hook install claude-code` puts them back."  # not by itself: the user may have meant it
        yield Finding("wiring", NOTE, f"The settings have no hook for {', '.join(absent)}.", remedy)
    if gone := sorted({path for _, hook in own for path in wiring.missing_files(hook)}):
        yield Finding("wiring", PROBLEM, f"The hooks run {gone[0]}, which is gone.", repair=repair)
    if resident and not wiring.server_is_registered():
        yield Finding("wiring", PROBLEM, "The resident hooks' MCP server is not registered.", repair=repair)


def _is_own_program(path: str) -> bool:
    with open(path, "rb") as file:
        content = file.read(1 << 20)
    return any(sign in content for sign in _OWN_PROGRAM) or b"pyenv" in content  # a shim says nothing of its target


def on_path(_: Workspace) -> Iterator[Finding]:
    found = list(programs.on_path("hippo"))
    others = [path for path in dict.fromkeys(found) if not _is_own_program(path)]
    remedy = "If it is hippo-memory's: `npm uninstall -g hippo-memory`. Otherwise put this hippo before it on PATH."
    if others and others[0] == found[0]:
        said = f"`hippo` on PATH is another program, {others[0]}, so the agent's commands go there."
        yield Finding("path", PROBLEM, said, remedy)
    elif others:
        yield Finding("path", NOTE, f"Another `hippo` comes later on PATH: {others[0]}.")


def hippo_memory(ws: Workspace) -> Iterator[Finding]:
    remedy = "`hippo import --move-over{}` imports its store, keeps the original, and removes its hooks."
    if ws.project.foreign_store:
        said = f"It has a store in {ws.project.foreign_store}, which is left untouched. Ours works beside it."
        yield Finding("hippo-memory", NOTE, said, remedy.format(""))
    if move_over.has_foreign_store(hippo_home()):
        yield Finding("hippo-memory", NOTE, f"It has a global store in {hippo_home()}.", remedy.format(" --global"))
    settings, guides = move_over.leftovers(ws.project, is_global=False)
    for path in (*settings, *guides):
        said = f"Its {'hooks are' if path in settings else 'block is'} still in {path}."
        yield Finding("hippo-memory", NOTE, said, "`hippo import --move-over` removes what it left.")
    for folder, flag in ((os.path.join(ws.project.root, ".hippo"), ""), (hippo_home(), " --global")):
        if os.path.isdir(aside := move_over.aside_of(folder)):
            said = f"A move from it was cut short, and left {aside}."
            yield Finding("hippo-memory", PROBLEM, said, f"Run `hippo import --move-over{flag}` again.")


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(max(0.0, moment)))


def _meta(ws: Workspace) -> dict[str, Any]:
    """Empty if the project's store cannot be read, which has a check of its own."""
    meta: dict[str, Any] = {}
    for store in (store for store in ws.opened() if store.scope == "project"):
        try:
            store.refresh()
            meta = store.meta
        except sqlite.Error:
            continue
    return meta


def _successes(ws: Workspace) -> dict[str, float]:
    """When each hook, and the worker, last ran to its end."""
    meta = _meta(ws)
    named = {key.removeprefix("hook:"): value for key, value in meta.items() if key.startswith("hook:")}
    return named | ({"worker": meta["slept_at"]} if "slept_at" in meta else {})


def _sleep(ws: Workspace) -> None:
    packages.require(progress=str)
    from hippo.upkeep.sleep import sleep

    sleep(ws)


def activity(ws: Workspace) -> Iterator[Finding]:
    successes = _successes(ws)
    errors = log.last_errors(ws.project.root)
    errors.pop("semantic", None)  # it has a check of its own
    if passed := errors.pop(log.PASSED_OVER, None):
        yield Finding("hooks", NOTE, f"Passed over on {_when(passed['time'])}: {passed['error']}")
    # A rebuilt store has forgotten its successes, and the errors from before it were those of the damaged one.
    rebuilt = max(
        (os.stat(path).st_ctime + 1 for path in set_aside_in(sessions_folder(ws.project.folder))), default=0.0
    )
    for name in dict.fromkeys([*wiring.EVENTS, *successes, *errors]):
        is_hook = name[:1].isupper()
        success = successes.get(name, 0.0) if is_hook or name == "worker" else max(successes.values(), default=0.0)
        said = f"last ran {_when(success)}" if success else "has not run to its end"
        if error := errors.get(name):
            said += f"; last error {_when(error['time'])}: {error['error']}"
        if error and error["time"] > max(success, rebuilt):
            clears = "when it next runs without one" if is_hook else "with the next `hippo sleep` that succeeds"
            repair = None if is_hook else partial(_sleep, ws)
            yield Finding(name, PROBLEM, said, f"Details are in {log.path()}. This clears {clears}.", repair)
        elif success or error:
            yield Finding(name, OK, said)
    if idle := [event for event in wiring.USUAL_EVENTS if event not in successes and event not in errors]:
        yield Finding("hooks", NOTE, f"Not run in this project yet: {', '.join(idle)}.")
