"""hippo's hooks in Claude Code's settings, for use without the plugin: adding, removing and finding them."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from typing import Any

from hippo.agents.claude import claude_folder
from hippo.base import HippoError, programs
from hippo.project import LEFTOVER_HOOKS, Project, user_home
from hippo.project.foreign_files import editing_json, read_json
from hippo.setup import invocation
from hippo.store.switches import GATED

# Those that ordinary use of any project fires. The rest wait for a subagent, or for something to say about a tool.
USUAL_EVENTS = ("SessionStart", "UserPromptSubmit", "PreCompact", "PostCompact", "PostToolUseFailure", "SessionEnd")
EVENTS = (*USUAL_EVENTS, "SubagentStart", *GATED)
SERVER = "hippo"
_COMMON = ("hook_event_name", "session_id", "transcript_path", "cwd")
# The events that the running MCP server can answer, with their fields. It is not up at launch or at exit.
_RESIDENT = {
    "UserPromptSubmit": ("prompt", "permission_mode"),
    "PreCompact": ("trigger", "agent_id"),
    "PostCompact": ("trigger", "compact_summary", "agent_id"),
    "PostToolUseFailure": ("tool_name", "tool_input.command", "error", "tool_use_id", "is_interrupt", "agent_id"),
    "SubagentStart": ("agent_id", "agent_type"),
    "PostToolUse": ("tool_name", "tool_input", "tool_use_id", "agent_id", "agent_type"),
    "PreToolUse": ("tool_name", "tool_input", "tool_use_id", "agent_id", "permission_mode"),
}
_GONE = '{"systemMessage": "hippo could not start. Install it again and run `hippo init`, or remove it in /hooks."}'
_OWN = re.compile(r"(bin/hippo|hippo/__main__\.py)'? --hook \w+")
_LEFTOVER = re.compile(
    rf"\s*(\S*[/\\])?hippo(\.cmd)? "
    rf"((?P<verb>{'|'.join(sorted(LEFTOVER_HOOKS))}|sleep|capture)(\s|$)|context .*--pinned-only)"
)
Hook = dict[str, Any]  # Claude Code's record, with whatever fields the user gave it


def settings_path() -> str:
    return os.path.join(claude_folder(), "settings.json")


def servers_path() -> str:
    """Where Claude Code keeps the user's MCP servers."""
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or user_home(), ".claude.json")


def settings_paths(project: Project) -> list[str]:
    """The files that apply to a project. A later one overrides an earlier."""
    local = (os.path.join(project.checkout, ".claude", name) for name in ("settings.json", "settings.local.json"))
    return list(dict.fromkeys([settings_path(), *local]))


def plugin_is_on(project: Project) -> bool:
    switches: dict[str, Any] = {}
    for path in settings_paths(project):
        try:
            enabled = read_json(path).get("enabledPlugins")
        except (HippoError, OSError):  # Claude Code passes over such a file too
            continue
        switches |= enabled if isinstance(enabled, dict) else {}
    return any(on for name, on in switches.items() if name.startswith("hippo@"))


def plugin_has_a_shell() -> bool:
    """The plugin's hooks are for sh. On Windows Claude Code looks for Git Bash, and without it uses PowerShell."""
    if sys.platform != "win32":
        return True
    git = programs.find("git")
    beside_git = os.path.join(os.path.dirname(os.path.dirname(git)), "bin", "bash.exe") if git else ""
    return os.path.isfile(os.environ.get("CLAUDE_CODE_GIT_BASH_PATH") or beside_git) or bool(programs.find("sh"))


def is_own(hook: Hook) -> bool:
    if invocation.is_stand_in(hook.get("args")):
        return True
    return (hook.get("server"), hook.get("tool")) == (SERVER, "hook") or bool(_OWN.search(str(hook.get("command"))))


def is_leftover(hook: Hook) -> bool:
    """Did hippo-memory put it there? Its older releases called `hippo sleep`, which a user of ours may too."""
    command = str(hook.get("command"))
    found = _LEFTOVER.match(command)
    if found and found["verb"] in ("sleep", "capture"):
        return "--log-file" in command or "--last-" in command
    return bool(found)


def _groups(settings: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    events = settings.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group in groups if isinstance(groups, list) else ():
            if isinstance(group, dict) and isinstance(group.get("hooks"), list):
                yield event, group


def hooks_in(settings: dict[str, Any], wanted: Callable[[Hook], bool]) -> list[tuple[str, Hook]]:
    return [
        (e, hook)
        for e, group in _groups(settings)
        for hook in group["hooks"]
        if isinstance(hook, dict) and wanted(hook)
    ]


def _take_out(settings: dict[str, Any], wanted: Callable[[Hook], bool]) -> int:
    """Remove these hooks, and only those groups and lists that this leaves empty."""
    removed = 0
    for event, group in list(_groups(settings)):
        kept = [hook for hook in group["hooks"] if not (isinstance(hook, dict) and wanted(hook))]
        if len(kept) == len(group["hooks"]):
            continue
        removed += len(group["hooks"]) - len(kept)
        group["hooks"] = kept
        if not kept:
            settings["hooks"][event].remove(group)
        if not settings["hooks"][event]:
            del settings["hooks"][event]
    if removed and not settings["hooks"]:
        del settings["hooks"]
    return removed


def remove_hooks(path: str, wanted: Callable[[Hook], bool]) -> int:
    with editing_json(path) as settings:
        return _take_out(settings, wanted)


def _hook(event: str, switch: str, resident: bool) -> Hook:
    if resident and event in _RESIDENT:
        given = {name.rpartition(".")[2]: f"${{{name}}}" for name in (*_COMMON, *_RESIDENT[event])}
        return {"type": "mcp_tool", "server": SERVER, "tool": "hook", "input": given, "timeout": 10}
    if invocation.needs_no_shell():
        program, *args = invocation.hook_without_shell()
        return {"type": "command", "command": program, "args": [*args, "--hook", event], "timeout": 10}
    # Python and sh exit 2 for a missing script, and 2 would block the user's prompt.
    otherwise = f" || echo {shlex.quote(_GONE)}" if event == "SessionStart" else ""
    command = f"{shlex.join(invocation.command())} --hook {event} 2>/dev/null{otherwise}; exit 0"
    if switch and (gate := invocation.gate()):
        command = f"hippo_switch={switch}; command . {shlex.quote(gate)} 2>/dev/null; {command}"
    return {"type": "command", "command": command, "timeout": 10}


def install(resident: bool = False) -> bool:
    """Wire every event, in place of any earlier wiring of ours. False if that is how it already was."""
    path = settings_path()
    groups = [(event, tools, switch) for event in EVENTS for tools, switch in GATED.get(event, {"": ""}).items()]
    wanted = [(event, _hook(event, switch, resident)) for event, _, switch in groups]
    with editing_json(path) as settings:
        events = settings.get("hooks", {})
        if not isinstance(events, dict) or not all(isinstance(events.get(event, []), list) for event in EVENTS):
            raise HippoError(f'"hooks" in {path} is not an object of lists.', "Mend it; hippo has not changed it.")
        changed = _register_server() if resident else _unregister_server()
        if sorted(hooks_in(settings, is_own), key=repr) == sorted(wanted, key=repr):
            return changed
        _take_out(settings, is_own)
        for (event, hook), (_, tools, _) in zip(wanted, groups):
            matcher = {"matcher": tools} if tools else {}
            settings.setdefault("hooks", {}).setdefault(event, []).append({**matcher, "hooks": [hook]})
    return True


def uninstall() -> bool:
    had_hooks = remove_hooks(settings_path(), is_own) > 0
    had_server = _unregister_server()
    return had_hooks or had_server


def _is_own_server(server: object) -> bool:
    args = server.get("args") if isinstance(server, dict) else None
    if not isinstance(args, list) or len(args) < 2:
        return False
    return args[-1] == "mcp" and (str(args[-2]).endswith(("/hippo", "/__main__.py")) or invocation.is_stand_in(args))


def server_is_registered() -> bool:
    try:
        servers = read_json(servers_path()).get("mcpServers")
    except HippoError:
        return False
    return isinstance(servers, dict) and _is_own_server(servers.get(SERVER))


def _register_server() -> bool:
    program, *args = invocation.command(with_shell=not invocation.needs_no_shell())
    server = {"type": "stdio", "command": program, "args": [*args, "mcp"], "alwaysLoad": True}
    with editing_json(servers_path()) as config:
        servers = config.setdefault("mcpServers", {})
        if not isinstance(servers, dict) or (SERVER in servers and not _is_own_server(servers[SERVER])):
            raise HippoError(
                f"{servers_path()} already has another MCP server named {SERVER}.",
                f"Remove it with `claude mcp remove {SERVER}`, or leave out --resident.",
            )
        changed: bool = servers.get(SERVER) != server
        servers[SERVER] = server
    return changed


def _unregister_server() -> bool:
    if not server_is_registered():
        return False
    with editing_json(servers_path()) as config:
        del config["mcpServers"][SERVER]
        if not config["mcpServers"]:
            del config["mcpServers"]
    return True


def is_resident() -> bool:
    return any(hook.get("type") == "mcp_tool" for _, hook in hooks_in(read_json(settings_path()), is_own))


def missing_files(hook: Hook) -> list[str]:
    """The files that one of our command hooks would run, and that are gone."""
    try:
        words = shlex.split(str(hook.get("command", "")).rpartition(" --hook ")[0])
        if isinstance(hook.get("args"), list):
            words = [str(word) for word in (hook.get("command"), *hook["args"])]
    except ValueError:
        return []
    return [word for word in words if os.path.isabs(word) and not os.path.exists(word)]
