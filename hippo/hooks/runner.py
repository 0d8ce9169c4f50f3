"""Answering one hook event, in a process of its own or inside the MCP server. This is the hooks' error boundary."""

from __future__ import annotations

import os

from hippo.actions import deferred
from hippo.actions.context.inject import Injection
from hippo.actions.workspace import Workspace
from hippo.errors import Busy, HippoError
from hippo.project import locate
from hippo.runtime.lean import digest, dumps
from hippo.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# event: the module of this package whose `handle` takes it
HANDLERS = {
    "SessionStart": "start", "UserPromptSubmit": "prompt", "UserPromptExpansion": "slash", "PreCompact": "pre_compact",
    "PostCompact": "post_compact", "PostToolUseFailure": "failure", "SessionEnd": "end",
}  # fmt: skip
PATIENCE = 0.1  # seconds that a hook waits for another writer
_TELLS_EVENTS_APART = ("prompt", "source", "trigger", "tool_use_id", "reason")


class Call(Injection):
    """One firing of a hook: its payload, and what its handler wants said, written and started."""

    def __init__(self, ws: Workspace, hook: str, payload: dict[str, Any]) -> None:
        super().__init__(ws, deferred.current_session(ws), hook)
        self.payload, self.notices, self.plain, self.wants_worker = payload, list[str](), "", False

    def field(self, name: str) -> str:
        return _field(self.payload, name)

    def output(self) -> str:
        reply: dict[str, Any] = {"systemMessage": "\n".join(self.notices)} if self.notices else {}
        if self.parts:
            reply["hookSpecificOutput"] = {"hookEventName": self.hook, "additionalContext": self.text}
        return self.plain or (dumps(reply) if reply else "")


def _field(payload: dict[str, Any], name: str) -> str:
    value = payload.get(name)
    return value if isinstance(value, str) else ""


def _name(payload: dict[str, Any], field: str, longest: int) -> str:
    """A field that will be a key or a path."""
    value = _field(payload, field)
    return value if len(value) <= longest and value.isprintable() else ""


def session_of(payload: dict[str, Any]) -> str:
    return _name(payload, "session_id", 200)


def workspace_for(payload: dict[str, Any]) -> Workspace:
    start = os.environ.get("CLAUDE_PROJECT_DIR") or _name(payload, "cwd", 4096) or os.getcwd()
    return Workspace(locate(start, launched_here=True), session_of(payload), patience=PATIENCE)


def respond(ws: Workspace, event: str, payload: dict[str, Any], route: str, host: str) -> tuple[str, bool]:
    """What to print, and whether the worker is wanted. Never raises."""
    try:
        return _respond(ws, event, payload, route, host)
    except Exception as error:
        from hippo import log

        log.record(event, ws.project.root, error)
        try:
            return "", ws.recover(error)
        except Exception:
            return "", False


def _respond(ws: Workspace, event: str, payload: dict[str, Any], route: str, host: str) -> tuple[str, bool]:
    if not ws.session or event not in HANDLERS:
        raise HippoError("The hook's input names no session or no known event.", "Only Claude Code should run hooks.")
    transcript = _name(payload, "transcript_path", 4096)
    if ws.settings["paused"]:
        from hippo.hooks.paused import handle_paused

        return handle_paused(ws, event, payload, transcript), False
    if event == "UserPromptExpansion" and not _field(payload, "command_name").startswith("hippo:"):
        return "", False
    try:
        key = digest("\n".join([ws.session, event, *(_field(payload, name) for name in _TELLS_EVENTS_APART)]))
        if not sessions.claim(ws.store, key, route, ws.now):
            return "", False
    except Busy:
        ws.store.wait_at_most(0)  # it has had its wait
    call = Call(ws, event, payload)
    session = call.session
    session.touched, session.ended = ws.now, 0.0
    session.host, session.transcript = host or session.host, transcript or session.transcript
    __import__(f"hippo.hooks.{HANDLERS[event]}", fromlist=["handle"]).handle(call)
    try:
        deferred.commit(ws, [["session", session.row()], *call.writes, ["meta", f"hook:{event}", ws.now]])
    except Exception as error:  # a full disk loses the bookkeeping, which is no reason to lose the answer too
        from hippo import log

        log.record(event, ws.project.root, error)
        call.wants_worker = ws.recover(error)
    return call.output(), call.wants_worker
