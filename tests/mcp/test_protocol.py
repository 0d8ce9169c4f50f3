"""Versions, error codes and ids."""

import asyncio
import os

import pytest

from tests.mcp.client import COMMAND

VERSION, CAPABILITIES = "io.modelcontextprotocol/protocolVersion", "io.modelcontextprotocol/clientCapabilities"
META = {VERSION: "2026-07-28", CAPABILITIES: {}}


def test_the_official_client_needs_no_handshake(box):
    mcp = pytest.importorskip("mcp", reason="the MCP SDK needs Python 3.10")

    async def talk():
        server = mcp.StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=dict(os.environ), cwd=box.project)
        async with mcp.Client(server) as session:
            assert session.protocol_version == "2026-07-28" and "long-term memory" in session.instructions
            tools = (await session.list_tools()).tools
            readers = [tool.name for tool in tools if tool.annotations.read_only_hint]
            assert readers == ["recall", "load_memory", "read"]
            assert [tool.name for tool in tools if tool.annotations.destructive_hint] == ["revise", "more"]
            await session.call_tool("remember", {"text": "Thumbnails are rendered by the nightly job"})
            assert "nightly job" in (await session.call_tool("recall", {"query": "thumbnail"})).content[0].text
            with pytest.raises(mcp.MCPError, match="no tool"):
                await session.call_tool("nothing", {})

    asyncio.run(talk())


def test_results_have_the_fields_of_the_version_that_was_asked_for(client):
    found = client.request("server/discover", _meta=META)["result"]
    assert found["supportedVersions"] == ["2026-07-28"] and found["capabilities"] == {"tools": {}}
    assert found["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "hippo"
    assert {"resultType", "ttlMs", "cacheScope"} < client.request("tools/list", _meta=META)["result"].keys()
    assert client.request("tools/list", _meta={"progressToken": 1})["result"].keys() == {"tools"}
    assert client.request("ping")["result"] == {}


def test_an_unknown_version_is_told_the_known_ones(client):
    error = client.request("tools/list", _meta=META | {VERSION: "2099-01-01"})["error"]
    assert error["code"] == -32022 and error["data"] == {"supported": ["2026-07-28"], "requested": "2099-01-01"}


def test_malformed_parameters_are_protocol_errors(client):
    replies = [
        client.request("server/discover"),
        client.request("tools/list", _meta={VERSION: "2026-07-28"}),
        client.request("tools/call"),
        client.request("tools/call", name="nothing"),
        client.request("tools/call", name="recall", arguments=[]),
        client.raw(b'{"jsonrpc": "2.0", "id": 7, "method": "ping", "params": []}'),
    ]
    assert [(reply["id"], reply["error"]["code"]) for reply in replies] == [(7, -32602)] * len(replies)


def test_an_id_comes_back_as_it_was_given_and_is_never_null(client):
    for given, expected in ((b"0", 0), (b'""', ""), (b'"7"', "7"), (b"9007199254740993", 2**53 + 1)):
        assert client.raw(b'{"jsonrpc": "2.0", "id": ' + given + b', "method": "ping"}')["id"] == expected
    for line in (b"{nope", b"{}", b'{"id": null, "method": "ping"}', b'{"id": true, "method": "ping"}'):
        assert client.raw(line).keys() == {"jsonrpc", "error"}
    assert client.raw(b'{"jsonrpc": "1.0", "id": 1, "method": "ping"}')["error"]["code"] == -32600
