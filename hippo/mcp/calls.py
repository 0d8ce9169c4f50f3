"""Running a tool call: the project and session that it belongs to, and the server's error boundary."""

from __future__ import annotations

import os
import sys

from hippo import agents
from hippo.base import HippoError, explain
from hippo.base.lean import loads
from hippo.memories.status import end_expired
from hippo.project import git_folder, is_in_plugin_cache, locate, log, packages, user_home
from hippo.project.background import start_worker
from hippo.project.settings import Settings
from hippo.store import sessions, switches
from hippo.store.workspace import Workspace
from hippo.text import clip
from hippo.tools import running

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.tools.tool import JsonObject

HOOK_TOOL = "hook"
_TIMEOUT = 10.0
_MOST_MIRRORS_SCANNED = 500


class Calls:
    """The stores stay open between calls. All else is looked up afresh, because other processes change it."""

    def __init__(self, folder: str = "") -> None:
        """`folder` is in the project to serve. By default it is the one that the client started the server in."""
        named = folder or agents.usual().launch_folder()
        self._folder = named or os.getcwd()
        self._is_named = bool(named)
        self.started_as_plugin = bool(os.environ.get("CLAUDE_PLUGIN_ROOT")) or is_in_plugin_cache(self._folder)
        self.started_in_project = bool(named) or (not is_in_plugin_cache(self._folder) and _is_in_project(self._folder))
        self._caller = ""  # the session, where the client names it
        self._ws: Workspace | None = None
        self._own_session = f"mcp-{os.urandom(4).hex()}"
        self._unhooked = False

    def _workspace(self, timeout: float) -> Workspace:
        ws = self._ws
        if ws and any(store.replaced or not store.folder for store in ws.opened()):
            ws.close()
            ws = None
        if ws:
            ws.settings = Settings(ws.project.root)
        else:
            project = locate(self._folder, launched_here=True)
            ws = self._ws = Workspace(project, create=False)
        ws.timeout = timeout
        for store in ws.opened():
            store.wait_at_most(timeout)
            store.revisit()
        return ws

    def _session(self, ws: Workspace) -> str:
        """The session in the server's environment is stale after /clear, so ask what the hooks of its host saw."""
        if self._caller:
            known = sessions.get(ws.store, self._caller)
            self._unhooked = not (known and known.transcript)
            return self._caller
        processes = (process for process in (str(os.getppid()), agents.usual().process_id()) if process)
        hooked = next((found for process in processes if (found := sessions.of_host(ws.store, process))), None)
        self._unhooked = not hooked
        return hooked.id if hooked else agents.session_in_shell() or self._own_session

    def _follow_caller(self, meta: JsonObject) -> None:
        """An agent that starts the server outside the project says with each call whose it is."""
        callers = (host.caller(meta) for host in agents.every()) if meta else ()
        self._caller, folder = next((caller for caller in callers if caller[0]), ("", ""))
        if folder and folder != self._folder and not self._is_named and os.path.isdir(folder):
            self._serve(folder)
            self.started_in_project = True

    def _serve(self, folder: str) -> None:
        self.close()
        self._ws = None
        self._folder = folder

    def call(self, name: str, arguments: object, meta: JsonObject | None = None) -> tuple[str, bool]:
        """The text, and whether it is an error. Never raises."""
        try:
            if name == HOOK_TOOL:
                return self._hook(arguments if isinstance(arguments, dict) else {}), False
            self._follow_caller(meta or {})
            return self._tool(name, arguments), False
        except HippoError as error:
            return str(error), name != HOOK_TOOL
        except Exception as error:
            log.record("mcp", self._ws.project.root if self._ws else "", error)
            try:
                if self._ws and self._ws.recover(error):
                    start_worker(self._ws.project, self._ws.settings)
            except Exception:
                self._ws = None
            failed = str(explain(error) or f"This is a bug in hippo ({type(error).__name__}). Details: {log.path()}")
            return ("", False) if name == HOOK_TOOL else (failed, True)

    def _tool(self, name: str, arguments: object) -> str:
        tool, given = running.resolve(name, arguments)
        if tool.name == "project" and "path" in given:
            self._move_to(given["path"])
        if is_in_plugin_cache(self._folder):
            remedy = 'Call `more` with {"tool": "project", "arguments": {"path": its absolute path}}.'
            raise HippoError("hippo was not told which project this is.", remedy)
        ws = self._workspace(_TIMEOUT)
        if tool.name == "doctor":  # it must answer when the store cannot be opened
            return running.perform(ws, tool, given)
        ws.session = self._session(ws)
        ws.work_in(sessions.window(ws.store, ws.session).notes.get("checkout", self._folder))
        end_expired(ws)
        if ws.store.meta.get("lost") and packages.available():  # as after `git clean` in mid-session
            from hippo.upkeep.refresh import refresh

            refresh(ws, quick=True)
        if self._unhooked and ws.store.folder and not ws.settings["paused"]:
            from hippo.memories.sync import sync

            sync(ws, ws.store, _MOST_MIRRORS_SCANNED)  # no session start has sent the worker to look at the mirrors
        return running.perform(ws, tool, given)

    def _move_to(self, folder: str) -> None:
        """A server that has a project keeps it, because projects do not see each other's memories."""
        folder = os.path.expanduser(folder)
        if not (os.path.isabs(folder) and os.path.isdir(folder)):
            raise HippoError(f"There is no folder {clip(folder, 200)!r}.", "Give the project's absolute path.")
        current = locate(self._folder, launched_here=True).root
        if locate(folder, launched_here=True).root == current:
            return
        if self.started_in_project:
            raise HippoError(f"This server stays with its project, {current}.", "`link` lets recall read another.")
        self._serve(folder)

    def _hook(self, given: JsonObject) -> str:
        """A hook served with no process start. The host hands over the payload's fields as strings."""
        from hippo.hooks import runner

        payload = {name: value for name, value in given.items() if value != f"${{{name}}}"}
        payload["tool_input"] = _tool_input(payload)
        payload["is_interrupt"] = given.get("is_interrupt") == "true"
        event = str(payload.get("hook_event_name"))
        try:
            ws = self._workspace(runner.TIMEOUT)
            if not switches.has_work(ws.project.folder, event, str(payload.get("tool_name"))):
                return ""
            if not ws.settings["paused"]:
                ws.make_store()
        except HippoError as error:
            log.record(event, self._ws.project.root if self._ws else "", error)
            return ""
        ws.session = runner.session_of(payload)
        event, payload = agents.usual().event(event, payload)
        output, wants_worker = runner.respond(ws, event, payload, "resident", str(os.getppid()))
        if wants_worker:
            _reap()
            start_worker(ws.project, ws.settings)
        return output

    def close(self) -> None:
        """With no hooks, the server's end is the session's end, and the only time for a sleep."""
        if ws := self._ws:
            worked = self._unhooked and any(store.folder for store in ws.opened()[:1])
            ws.close()
            if worked and os.path.isdir(ws.project.folder) and not ws.settings["paused"]:
                start_worker(ws.project, ws.settings)


def _tool_input(payload: JsonObject) -> JsonObject:
    """The host hands an object over as JSON text."""
    try:
        given = loads(str(payload.get("tool_input")))
    except ValueError:
        given = None
    return given if isinstance(given, dict) else {name: payload.get(name) for name in ("command", "file_path")}


def _is_in_project(folder: str) -> bool:
    """Whether the folder is in a git checkout or has a store. The user's home folder is nobody's choice of project."""
    project = locate(folder, launched_here=True)
    if project.root == os.path.realpath(user_home()):
        return False
    return bool(git_folder(project.checkout)) or os.path.isdir(project.folder)


def _reap() -> None:
    """Workers that have finished are this process's children until it asks after them."""
    try:
        while sys.platform != "win32" and os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        pass
