"""The MCP server: JSON-RPC over stdio, a message a line. Every request gets an answer; it ends when stdin does."""

from __future__ import annotations

import sys

from hippo.base import limits
from hippo.base.lean import dumps, loads
from hippo.mcp.calls import Calls
from hippo.mcp.protocol import INVALID_REQUEST, PARSE_ERROR, error_reply, is_id, reply_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

    from hippo.tools.tool import JsonObject


def _id_of_oversized(head: bytes, tail: bytes) -> int | str | None:
    """Clients put the id first or last. Without it they would wait for an answer for ever."""
    after_first_id = head[:200].partition(b'"params"')[0].partition(b'"id"')[2]
    after_last_id = tail[-200:].rpartition(b'"id"')[2]
    for piece in (after_first_id, after_last_id):
        try:
            found = loads(piece.lstrip(b" :").replace(b"}", b",").partition(b",")[0].decode())
        except ValueError:
            continue
        if is_id(found):
            return found  # type: ignore[no-any-return]
    return None


def _answer(calls: Calls, line: bytes, source: IO[bytes]) -> JsonObject | list[JsonObject] | None:
    if len(line) > limits.MCP_MESSAGE_BYTES:
        tail = line[-200:]
        while not tail.endswith(b"\n") and (more := source.readline(1 << 16)):
            tail = (tail + more)[-200:]
        cause = f"A message holds at most {limits.MCP_MESSAGE_BYTES:,} bytes."
        return error_reply(_id_of_oversized(line, tail), INVALID_REQUEST, cause)
    try:
        message = loads(line.decode("utf-8", "replace"))
    except ValueError as error:
        return error_reply(None, PARSE_ERROR, f"The line is not JSON ({error}).")
    if isinstance(message, list) and message:
        return [reply for each in message if (reply := reply_to(calls, each))]
    return reply_to(calls, message)


def serve(folder: str = "") -> None:
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    calls = Calls(folder)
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
