"""What hippo adds to every context of the real Claude Code, before any hook has spoken."""

import json

import pytest

from tests.host.mock_api import say, tool

pytestmark = pytest.mark.slow

MCP = "mcp__plugin_hippo_memory__"


def texts_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def test_two_tools_are_always_loaded_and_the_others_can_be_called(host, plugin):
    host.env["ENABLE_TOOL_SEARCH"] = "true"  # as it is by default, but for a mock of the API
    with host.session() as session:
        session.send("hello")
        first = next(request["body"] for request in host.api.requests if request["body"].get("tools"))
        search = tool("ToolSearch", query=f"select:{MCP}read")
        session.send("Any rules?", search, tool(f"{MCP}read", tool="rules"), say("None."))
        assert "no rules" in host.seen().lower()
    loaded = [each for each in first["tools"] if each["name"].startswith(MCP) and not each.get("defer_loading")]
    lines = [line for text in texts_in([first["system"], first["messages"]]) for line in text.split("\n")]
    size = len(json.dumps(loaded, separators=(",", ":"))) + sum(len(line) + 1 for line in lines if "hippo" in line)
    print(f"{size} characters")
    assert [each["name"].removeprefix(MCP) for each in loaded] == ["recall", "remember"]
    assert size < 2500
