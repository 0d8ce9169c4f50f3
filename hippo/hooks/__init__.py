"""The hook surface: read the host's event, call an action, print the reply.

This file is a hook as a whole process: a quick start, and exit 0 with no traceback whatever happens.

The imports are late so that they too are inside the error boundary.
"""

from __future__ import annotations

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from hippo.agents import Host
    from hippo.agents.records import Record


def _payload() -> Record:
    from hippo.base import HippoError, limits
    from hippo.base.lean import loads

    raw = sys.stdin.buffer.read(limits.HOOK_INPUT_BYTES + 1)
    if len(raw) > limits.HOOK_INPUT_BYTES:
        while sys.stdin.buffer.read(1 << 20):  # the host reports a broken pipe as the hook's failure
            pass
        raise HippoError(f"The hook's input is over the limit of {limits.HOOK_INPUT_BYTES:,} bytes, and was skipped.")
    try:
        payload = loads(raw.decode("utf-8", "replace"))
    except ValueError as error:
        raise HippoError(f"The hook's input is not JSON ({error}).") from None
    if not isinstance(payload, dict):
        raise HippoError("The hook's input is not a JSON object.")
    return payload


def _answer(event: str, payload: Record, route: str, host: Host) -> None:
    from hippo.hooks import runner
    from hippo.store import switches

    ws = runner.workspace_for(payload, host)
    if not switches.has_work(ws.project.folder, event, str(payload.get("tool_name"))):
        return
    output, wants_worker = runner.respond(ws, event, payload, route, host.process_id(), host)
    sys.stdout.buffer.write(output.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()
    for store in ws.opened()[:1]:
        # After a compaction nobody waits for what a hook says, so that one empties the log for the others.
        store.leave_open(50_000 if event == "PostCompact" else 600_000)
    if wants_worker:
        from hippo.project.background import start_worker

        start_worker(ws.project, ws.settings)


def run(event: str, route: str = "plugin", agent: str = "") -> NoReturn:
    """With no `event`, the payload names it. With no `agent`, its transcript does."""
    folder = "."
    try:
        gc.disable()  # the process is over before its garbage matters
        from hippo import agents
        from hippo.base import UnknownInput

        folder = agents.usual().launch_folder() or folder
        payload = _payload()
        if "conversation_id" in payload or (agent and agent not in agents.NAMES):
            # Cursor runs Claude Code's hooks, with payloads of its own.
            raise UnknownInput("A hook was run by an agent that hippo does not know.")
        host = agents.named(agent) if agent else agents.of_transcript(str(payload.get("transcript_path")))
        event = event or str(payload.get("hook_event_name"))[:40]
        name, payload = host.event(event, payload)
        if name:
            _answer(name, payload, route, host)
    except BaseException as error:
        from hippo.project import locate, log

        log.record(event or "hook", locate(folder, launched_here=True).root, error)
    finally:
        os._exit(0)  # tearing the interpreter down takes longer than the hook's own work
