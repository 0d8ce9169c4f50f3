"""Answering one hook event, in a process of its own or inside the MCP server. This is the hooks' error boundary."""

from __future__ import annotations

import os

from hippo import agents
from hippo.base import Busy, HippoError, UnknownInput
from hippo.base.lean import digest, dumps
from hippo.hooks.notices import pass_on_news, show_the_repositorys_rules, warn_of_problems
from hippo.memories import memory_table, stamp_of
from hippo.memories.injection import Injection
from hippo.project import locate
from hippo.sessions import spool
from hippo.store import sessions
from hippo.store.workspace import Workspace
from hippo.text import day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents import Host
    from hippo.agents.instructions import Instructions
    from hippo.agents.records import Record
    from hippo.memories import Memory
    from hippo.store.writes import Write

# event: the module of this package whose `handle` takes it
HANDLERS = {
    "SessionStart": "start", "UserPromptSubmit": "prompt", "UserPromptExpansion": "slash", "PreCompact": "pre_compact",
    "PostCompact": "post_compact", "PostToolUseFailure": "failure", "SessionEnd": "end", "SubagentStart": "subagent",
    "PostToolUse": "after_tool", "PreToolUse": "before_tool",
}  # fmt: skip
TIMEOUT = 0.1  # seconds that a hook waits for another writer
_TELLS_EVENTS_APART = ("prompt", "source", "trigger", "tool_use_id", "reason", "agent_id")


class Call(Injection):
    """One firing of a hook: its payload, and what its handler wants said, written and started."""

    def __init__(self, ws: Workspace, host: Host, hook: str, payload: Record) -> None:
        agent = _name(payload, "agent_id", 100)
        session = sessions.get(ws.store, ws.session) or sessions.new(ws.session, ws.now)
        super().__init__(ws, session, spool.current_window(ws, agent), hook, agent)
        self.host = host
        self.payload = payload
        self.notices: list[str] = []  # for the user
        self.plain = ""  # a reply that is not JSON
        self.decision = ""  # on the tool call that is about to run: "deny", "ask" or "allow"
        self.reason = ""
        self.wants_worker = False
        self.prompted = False  # the user asked something
        self.ended = False
        self._instructions: dict[str, Instructions] = {}

    def field(self, name: str) -> str:
        return _field(self.payload, name)

    @property
    def tool_input(self) -> Record:
        given = self.payload.get("tool_input")
        return given if isinstance(given, dict) else {}

    def decide(self, decision: str, reason: str) -> None:
        self.decision = decision
        self.reason = reason

    def not_loaded(self, candidates: list[Memory], file: str = "") -> list[Memory]:
        if candidates and file not in self._instructions:
            from hippo.agents.instructions import Instructions

            self._instructions[file] = Instructions(self.host.instructions(self.ws.project, self.payload, file))
        return [memory for memory in candidates if not self._instructions[file].hold(memory.text, memory.origin.file)]

    def output(self) -> str:
        event = self.host.own_name(self.hook)
        reply: dict[str, object] = {}
        if self.notices:
            reply["systemMessage"] = self.host.worded("\n".join(self.notices))
        if self.parts:
            reply["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": self.text}
        if self.decision:
            reply["hookSpecificOutput"] = {
                "hookEventName": event,
                "permissionDecision": self.decision,
                "permissionDecisionReason": self.reason,
            }
        return self.plain or (dumps(reply) if reply else "")

    def all_writes(self) -> list[Write]:
        """The session's, the window's and the handler's. A subagent leaves its parent's session as it is."""
        session = self.session
        writes: list[Write] = []
        if not self.agent or not sessions.get(self.ws.store, session.id):
            writes.append(
                {
                    "kind": "visit",
                    "visit": {
                        "session": session.id,
                        "transcript": session.transcript,
                        "host": session.host,
                        "time": self.ws.now,
                        "ended": self.ended,
                        "prompted": self.prompted,
                        "prompts": 0,
                    },
                }
            )
        if self.window.changed:
            writes.append({"kind": "context", "session": session.id, "agent": self.agent, "change": self.window.change})
        return [*writes, *self.writes]


def _field(payload: Record, name: str) -> str:
    value = payload.get(name)
    return value if isinstance(value, str) else ""


def _name(payload: Record, field: str, longest: int) -> str:
    """A field that will be a key or a path."""
    value = _field(payload, field)
    return value if len(value) <= longest and value.isprintable() else ""


def session_of(payload: Record) -> str:
    return _name(payload, "session_id", 200)


def workspace_for(payload: Record, agent: Host | None = None) -> Workspace:
    start = (agent or agents.usual()).launch_folder() or _name(payload, "cwd", 4096) or os.getcwd()
    return Workspace(locate(start, launched_here=True), session_of(payload), timeout=TIMEOUT)


def respond(
    ws: Workspace, event: str, payload: Record, route: str, host: str, agent: Host | None = None
) -> tuple[str, bool]:
    """What to print, and whether the worker is wanted. `host` is the id of the agent's process. Never raises."""
    try:
        return _respond(ws, event, payload, route, agent or agents.usual(), host)
    except Exception as error:
        from hippo.project import log

        log.record(event, ws.project.root, error)
        try:
            return "", ws.recover(error)
        except Exception:
            return "", False


def _end_expired(ws: Workspace) -> None:
    if any(memory_table.ended_before(store, day_of(ws.now)) for store in ws.stores()):
        from hippo.memories.status import end_expired

        end_expired(ws)


def _follow_checkout(ws: Workspace) -> None:
    """A branch's rewording of a rule ends when the branch is left, and does not wait for the worker."""
    for name, stamp in memory_table.repositorys_mirrors(ws.store):
        try:
            if stamp_of(os.lstat(os.path.join(ws.store.folder, name))) != stamp:
                from hippo.memories.sync import take_in

                with ws.store.write():
                    take_in(ws, ws.store, name)
        except (OSError, Busy):
            continue


def _respond(ws: Workspace, event: str, payload: Record, route: str, host: Host, process: str) -> tuple[str, bool]:
    if not ws.session:
        raise HippoError("The hook's input names no session.", "Only an agent should run hooks.")
    if event not in HANDLERS:
        raise UnknownInput(f"There is no hook for the event {event[:40]!r}.")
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
        ws.store.wait_at_most(0)  # the wait is spent, so later writes go straight to the spool
    if ws.has_stand_in():
        from hippo.memories.sync import fill_stand_in

        fill_stand_in(ws)
    if event in ("SessionStart", "UserPromptSubmit", "UserPromptExpansion"):
        _end_expired(ws)
    if event in ("SessionStart", "UserPromptSubmit", "PreToolUse"):
        _follow_checkout(ws)
    ws.work_in(_name(payload, "cwd", 4096))
    call = Call(ws, host, event, payload)
    call.session.host = process or call.session.host
    call.session.transcript = transcript or call.session.transcript
    __import__(f"hippo.hooks.{HANDLERS[event]}", fromlist=["handle"]).handle(call)
    if event in ("SessionStart", "UserPromptSubmit") and not call.agent:
        warn_of_problems(call)
        show_the_repositorys_rules(call)
        pass_on_news(call)
        call.wants_worker = call.wants_worker or ws.needs_refilling()
    if not call.agent and call.window.notes.get("checkout", ws.project.root) != ws.project.checkout:
        call.window.note({"checkout": ws.project.checkout})  # for the MCP server, which is told of no move
    call.set_meta(f"hook:{event}", ws.now)
    if event == "SessionStart":
        call.set_meta(f"started:{host.name}", ws.now)
    try:
        spool.commit(ws, call.all_writes())
    except Exception as error:  # a full disk loses the bookkeeping, which is no reason to lose the answer too
        from hippo.project import log

        log.record(event, ws.project.root, error)
        call.wants_worker = ws.recover(error)
    return call.output(), call.wants_worker
