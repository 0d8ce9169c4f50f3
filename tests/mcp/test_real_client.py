"""What the real client lets hippo's tools and slash commands do."""

import json

import pytest

from tests.host.mock_api import tool

pytestmark = pytest.mark.slow

RULE = "mcp__plugin_hippo_memory"
MEMORY = "Invoices are kept in integer cents"


def results(host):
    """The tool results in the newest request that reached the model."""
    contents = [message["content"] for message in host.api.bodies()[-1]["messages"]]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    return [block for block in blocks if block["type"] == "tool_result"]


def test_reading_works_in_plan_mode_and_writing_does_not(host, plugin):
    memory = json.loads(plugin("remember", MEMORY, "--json"))["id"]
    with host.session("--permission-mode", "plan", "--allowedTools", RULE) as session:
        session.send(
            "make a plan",
            tool(f"{RULE}__recall", query="invoices"),
            tool(f"{RULE}__read", tool="show", arguments={"reference": memory}),
            tool(f"{RULE}__load_memory"),
            tool(f"{RULE}__revise", action="forget", id=memory),
            tool(f"{RULE}__remember", text="The office is on floor 3"),
        )
    recalled, shown, loaded, revised, remembered = results(host)
    assert MEMORY in json.dumps(recalled) and MEMORY in json.dumps(shown) and not loaded.get("is_error")
    assert revised["is_error"] and remembered["is_error"] and MEMORY in plugin("list")
    assert "long-term memory" in json.dumps(host.api.bodies()[-1])


def test_slash_commands_need_no_grant(host, plugin):
    memory = json.loads(plugin("remember", MEMORY, "--json"))["id"]
    turns = {
        "/recall invoices": tool(f"{RULE}__read", tool="show", arguments={"reference": memory}),
        "/remember that one": tool(f"{RULE}__revise", action="supersede", id=memory, text="Invoices are in pence"),
        "/hippo:doctor": tool("Bash", command="hippo doctor"),
    }
    with host.session() as session:
        assert session.send("drop it", tool(f"{RULE}__revise", action="forget", id=memory))["permission_denials"]
        for command, call in turns.items():
            assert session.send(command, call)["permission_denials"] == [], command
    assert "in pence" in plugin("list")


def test_doctor_finds_and_clears_a_failed_start_of_the_server(host, plugin):
    [program] = host.config.glob("plugins/cache/hippo/hippo/*/bin/hippo")
    sound = program.read_bytes()
    program.write_text("#!/bin/sh\nexit 1\n")
    with host.session() as session:
        session.send("hello")
    program.write_bytes(sound)
    assert "failed to start" in plugin("doctor", "--fix")
    with host.session() as session:
        session.send("hello")
    assert f"{RULE}__remember" in json.dumps(host.api.bodies()[-1])
