"""Running a tool call: the project and session that it belongs to, and the server's error boundary."""

from __future__ import annotations

import os
import sys

from hippo import log
from hippo.actions.workspace import Workspace
from hippo.background import start_worker
from hippo.errors import HippoError, explain
from hippo.mcp import tools
from hippo.project import locate
from hippo.settings import Settings
from hippo.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOOK_TOOL = "hook"
_PATIENCE = 10.0
_QUICK_SCAN = 500


class Calls:
    """The stores stay open between calls. All else is looked up afresh, because other processes change it."""

    def __init__(self) -> None:
        self._ws: Workspace | None = None
        self._own_session = f"mcp-{os.urandom(4).hex()}"
        self._unhooked = False

    def _workspace(self, patience: float) -> Workspace:
        ws = self._ws
        if ws and any(store.replaced or not store.folder for store in ws.opened()):
            ws.close()
            ws = None
        if ws:
            ws.settings = Settings(ws.project.root)
        else:
            project = locate(os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd(), launched_here=True)
            ws = self._ws = Workspace(project, create=False)
        ws.patience = patience
        for store in ws.opened():
            store.wait_at_most(patience)
            store.revisit()
        return ws

    def _session(self, ws: Workspace) -> str:
        """The server's own CLAUDE_CODE_SESSION_ID is stale after /clear, so ask what the hooks of its host saw."""
        hosts = (host for host in (str(os.getppid()), os.environ.get("CLAUDE_PID")) if host)
        hooked = next((found for host in hosts if (found := sessions.of_host(ws.store, host))), None)
        self._unhooked = not hooked
        return hooked.id if hooked else os.environ.get("CLAUDE_CODE_SESSION_ID") or self._own_session

    def call(self, name: str, arguments: Any) -> tuple[str, bool]:
        """The text, and whether it is an error. Never raises."""
        try:
            if name == HOOK_TOOL:
                return self._hook(arguments if isinstance(arguments, dict) else {}), False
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

    def _tool(self, name: str, arguments: Any) -> str:
        ws = self._workspace(_PATIENCE)
        ws.session = self._session(ws)
        if self._unhooked and ws.store.folder and not ws.settings["paused"]:
            from hippo.actions.memories.sync import sync

            sync(ws, ws.store, _QUICK_SCAN)  # no session start has sent the worker to look at the mirrors
        return tools.run(ws, name, arguments)

    def _hook(self, given: dict[str, Any]) -> str:
        """A hook served with no process start. The host hands over the payload's fields as strings."""
        from hippo.hooks import runner

        payload = {name: value for name, value in given.items() if value != f"${{{name}}}"}
        payload.update(tool_input={"command": given.get("command")}, is_interrupt=given.get("is_interrupt") == "true")
        event = str(payload.get("hook_event_name"))
        try:
            ws = self._workspace(runner.PATIENCE)
            if not ws.settings["paused"]:
                ws.make_store()
        except HippoError as error:
            log.record(event, self._ws.project.root if self._ws else "", error)
            return ""
        ws.session = runner.session_of(payload)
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


def _reap() -> None:
    """Workers that have finished are this process's children until it asks after them."""
    try:
        while sys.platform != "win32" and os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        pass
