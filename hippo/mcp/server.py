"""The MCP server: JSON-RPC over stdio, a message a line. Every request gets an answer; it ends when stdin does."""

from __future__ import annotations

import os
import sys

from hippo import __version__, limits
from hippo.mcp import tools
from hippo.mcp.calls import Calls
from hippo.runtime.lean import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602


def _error(request: Any, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": message}}


def _initialize(params: dict[str, Any]) -> dict[str, Any]:
    asked = params.get("protocolVersion")
    hooked = tools.WITH_HOOKS if os.environ.get("CLAUDE_PLUGIN_ROOT") else tools.WITHOUT_HOOKS
    return {
        "protocolVersion": asked if asked in VERSIONS else VERSIONS[0],
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "hippo", "version": __version__},
        "instructions": tools.INSTRUCTIONS + hooked,
    }


def reply_to(calls: Calls, message: Any) -> dict[str, Any] | None:
    """None for a notification, or for a client's own reply."""
    if not isinstance(message, dict):
        return _error(None, INVALID_REQUEST, "A request is a JSON object.")
    request, method, params = message.get("id"), message.get("method"), message.get("params") or {}
    if "id" not in message or "result" in message or "error" in message:
        return None
    if type(request) not in (str, int) or not isinstance(method, str):
        return _error(request if type(request) in (str, int) else None, INVALID_REQUEST, "It needs an id and a method.")
    if not isinstance(params, dict):
        return _error(request, INVALID_PARAMS, "params is a JSON object.")
    result: dict[str, Any]
    if method == "initialize":
        result = _initialize(params)
    elif method == "ping":
        result = {}
    elif method == "tools/list":
        result = {"tools": tools.announcements()}
    elif method == "tools/call":
        text, failed = calls.call(str(params.get("name")), params.get("arguments"))
        result = {"content": [{"type": "text", "text": text}], "isError": failed}
    else:
        return _error(request, NO_SUCH_METHOD, f"hippo has no method {method[:80]}.")
    return {"jsonrpc": "2.0", "id": request, "result": result}


def _id_of_oversized(head: bytes, tail: bytes) -> int | str | None:
    """Clients put the id first or last. Without it they would wait for an answer for ever."""
    for piece in (head[:200].partition(b'"params"')[0].partition(b'"id"')[2], tail[-200:].rpartition(b'"id"')[2]):
        try:
            found = loads(piece.lstrip(b" :").replace(b"}", b",").partition(b",")[0].decode())
        except ValueError:
            continue
        if type(found) in (str, int):
            return found  # type: ignore[no-any-return]
    return None


def _answer(calls: Calls, line: bytes, source: IO[bytes]) -> Any:
    if len(line) > limits.MCP_MESSAGE_BYTES:
        tail = line[-200:]
        while not tail.endswith(b"\n") and (more := source.readline(1 << 16)):
            tail = (tail + more)[-200:]
        cause = f"A message holds at most {limits.MCP_MESSAGE_BYTES:,} bytes."
        return _error(_id_of_oversized(line, tail), INVALID_REQUEST, cause)
    try:
        message = loads(line.decode("utf-8", "replace"))
    except ValueError as error:
        return _error(None, PARSE_ERROR, f"The line is not JSON ({error}).")
    if isinstance(message, list) and message:
        return [reply for each in message if (reply := reply_to(calls, each))]
    return reply_to(calls, message)


def serve() -> None:
    source, sink, calls = sys.stdin.buffer, sys.stdout.buffer, Calls()
    sys.stdout = sys.stderr  # a stray print must not break the protocol
    try:
        while line := source.readline(limits.MCP_MESSAGE_BYTES + 1):
            if line.strip() and (reply := _answer(calls, line, source)):
                sink.write(dumps(reply).encode() + b"\n")
                sink.flush()
    except (BrokenPipeError, KeyboardInterrupt):
        pass
    finally:
        calls.close()
