"""The reply to one MCP message.

Up to 2025-11-25 a client agrees on a version with `initialize`. From 2026-07-28 each request names its own in `_meta`.
"""

from __future__ import annotations

from hippo import __version__
from hippo.mcp.calls import HOOK_TOOL, Calls
from hippo.project import log
from hippo.tools import announced, running

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.tools.tool import JsonObject

HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
PER_REQUEST_VERSIONS = ("2026-07-28",)

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
_SERVER_KEY = "io.modelcontextprotocol/serverInfo"
_SERVER = {"name": "hippo", "version": __version__}
_CACHEABLE_METHODS = ("server/discover", "tools/list")


class _ProtocolError(Exception):
    def __init__(self, code: int, message: str, data: JsonObject | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


def is_id(value: object) -> bool:
    return type(value) in (str, int)


def error_reply(request_id: object, code: int, message: str, data: JsonObject | None = None) -> JsonObject:
    """MCP has no null id, so one that could not be read is left out."""
    reply: JsonObject = {"jsonrpc": "2.0", "error": {"code": code, "message": message}}
    if is_id(request_id):
        reply["id"] = request_id
    if data:
        reply["error"]["data"] = data
    return reply


def reply_to(calls: Calls, message: object) -> JsonObject | None:
    """None for a notification, or for a client's own reply."""
    if not isinstance(message, dict):
        return error_reply(None, INVALID_REQUEST, "A request is a JSON object.")
    request_id = message.get("id")
    method = message.get("method")
    params = message.get("params")
    if "result" in message or "error" in message or ("id" not in message and isinstance(method, str)):
        return None
    if not is_id(request_id) or not isinstance(method, str) or message.get("jsonrpc", "2.0") != "2.0":
        cause = "A request is JSON-RPC 2.0, with a method, and an id that is a string or an integer."
        return error_reply(request_id, INVALID_REQUEST, cause)
    if params is not None and not isinstance(params, dict):
        return error_reply(request_id, INVALID_PARAMS, "params is a JSON object.")
    try:
        return {"jsonrpc": "2.0", "id": request_id, "result": _versioned_result(calls, method, params or {})}
    except _ProtocolError as error:
        return error_reply(request_id, error.code, str(error), error.data)
    except Exception as error:  # such as a late import from a folder that an update has removed
        log.record("mcp", "", error)
        return error_reply(request_id, INTERNAL_ERROR, f"hippo failed ({type(error).__name__}). Details: {log.path()}")


def _versioned_result(calls: Calls, method: str, params: JsonObject) -> JsonObject:
    meta = params.get("_meta")
    if not isinstance(meta, dict):
        meta = {}
    if method == "initialize":
        asked = params.get("protocolVersion")
        version = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[0]
        return {"protocolVersion": version, "serverInfo": _SERVER, **_introduction(calls)}
    if method != "server/discover" and _VERSION_KEY not in meta:
        return _result(calls, method, params)
    _check_version(meta)
    result = {**_result(calls, method, params), "resultType": "complete", "_meta": {_SERVER_KEY: _SERVER}}
    if method in _CACHEABLE_METHODS:  # an update changes the tools, and asking again costs next to nothing
        result.update(ttlMs=0, cacheScope="private")
    return result


def _check_version(meta: JsonObject) -> None:
    asked = meta.get(_VERSION_KEY)
    if not isinstance(asked, str) or not isinstance(meta.get(_CAPABILITIES_KEY), dict):
        raise _ProtocolError(INVALID_PARAMS, f"params._meta needs {_VERSION_KEY} and {_CAPABILITIES_KEY}.")
    if asked not in PER_REQUEST_VERSIONS:
        versions = {"supported": list(PER_REQUEST_VERSIONS), "requested": asked}
        raise _ProtocolError(UNSUPPORTED_VERSION, "hippo does not speak that version of the protocol.", versions)


def _introduction(calls: Calls) -> JsonObject:
    instructions = announced.INSTRUCTIONS
    instructions += announced.WITH_HOOKS if calls.started_as_plugin else announced.WITHOUT_HOOKS
    if not (calls.started_in_project or calls.started_as_plugin):
        instructions += announced.WITHOUT_PROJECT
    return {"capabilities": {"tools": {}}, "instructions": instructions}


def _result(calls: Calls, method: str, params: JsonObject) -> JsonObject:
    if method == "server/discover":
        return {"supportedVersions": list(PER_REQUEST_VERSIONS), **_introduction(calls)}
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": announced.announcements()}
    if method == "tools/call":
        return _call(calls, params.get("name"), params.get("arguments"), params.get("_meta"))
    raise _ProtocolError(NO_SUCH_METHOD, f"hippo has no method {method[:80]}.")


def _call(calls: Calls, name: object, arguments: object, meta: object) -> JsonObject:
    """A malformed call is the client's error. A wrong argument is the model's, so that goes into the result."""
    if not isinstance(name, str) or not (arguments is None or isinstance(arguments, dict)):
        raise _ProtocolError(INVALID_PARAMS, "A call has a tool's name, and its arguments as a JSON object.")
    if name != HOOK_TOOL and not running.find(name):
        raise _ProtocolError(INVALID_PARAMS, str(running.no_such_tool(name)))
    text, failed = calls.call(name, arguments, meta if isinstance(meta, dict) else {})
    return {"content": [{"type": "text", "text": text}], "isError": failed}
