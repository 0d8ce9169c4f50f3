"""The MCP server, as a process."""

import asyncio
import json
import os

import pytest

from tests.mcp.client import COMMAND
from tests.support import bash, user


def test_with_the_official_client(box):
    mcp = pytest.importorskip("mcp", reason="the MCP SDK needs Python 3.10")

    async def talk():
        server = mcp.StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=dict(os.environ), cwd=box.project)
        async with mcp.stdio_client(server) as streams, mcp.ClientSession(*streams) as session:
            greeting = await session.initialize()
            names = [tool.name for tool in (await session.list_tools()).tools]
            await session.call_tool("remember", {"text": "Thumbnails are rendered by the nightly job"})
            found = await session.call_tool("recall", {"query": "thumbnail"})
            return greeting.instructions, names, found.content[0].text, await session.call_tool("recall", {"query": 5})

    instructions, names, found, bad = asyncio.run(talk())
    assert names == ["remember", "recall", "revise", "save_memory", "load_memory", "read", "more"]
    assert "load_memory" in instructions and "nightly job" in found and bad.is_error


def test_the_announced_schema_is_small_and_reading_makes_no_store(client, box):
    assert len(json.dumps(client.request("tools/list")["result"]["tools"])) <= 4200
    assert "Nothing" in client.call("recall", query="anything")
    assert not box.store.exists()


def test_every_request_gets_an_answer(client):
    assert client.request("resources/list")["error"]["code"] == -32601
    assert client.request("initialize", protocolVersion="2024-11-05")["result"]["protocolVersion"] == "2024-11-05"
    for line in (b"{nope", b"\xff", b"[" * 100_000):
        assert client.raw(line)["error"]["code"] == -32700
    for line in (b"5", b"[]", b'{"id": 1}', b'{"id": {}, "method": "ping"}'):
        assert client.raw(line)["error"]["code"] == -32600
    assert client.raw(b'{"method": "notifications/initialized"}\n[{"id": 0, "method": "ping"}]')[0]["id"] == 0
    assert client.raw(b'{"id": 2, "method": "tools/call", "params": [1]}')["error"]["code"] == -32602
    huge = b'"method": "tools/call", "params": {"text": "' + b"x" * (3 << 20) + b'"}'
    assert client.raw(b'{"id": 3, ' + huge + b"}")["id"] == 3
    assert client.raw(b"{" + huge + b', "id": "last"}')["id"] == "last"


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("remember", {}, "text is missing"),
        ("remember", {"text": "a b", "tags": [1]}, "must be of type string"),
        ("remember", {"text": "a b", "colour": 1}, "no argument 'colour'"),
        ("recall", {"query": "a", "limit": True}, "limit must be"),
        ("save_memory", {"event": {"importance": "huge"}}, "major, minor"),
        ("revise", {"action": "forget", "id": "m404"}, "no memory"),
        ("more", {"tool": "nothing"}, "no tool"),
    ],
)
def test_bad_arguments_get_a_tool_error(client, name, arguments, cause):
    assert cause in client.call(name, fails=True, **arguments)


def test_a_program_written_for_hippocampus(client):
    event = {"importance": "major", "detail": "The schema was agreed with finance", "summary": "schema agreed"}
    client.call(
        "save_memory", session_id="s", project_dir="/x", current_task="Parquet", next_step="Backfill", event=event
    )
    assert all(text in client.call("load_memory", session_id="s") for text in ("Parquet", "Backfill", "with finance"))
    assert "Parquet" in client.call("list_memories") and "e1" in client.call("list_memories", session_id="s")
    client.call("delete_memory", session_id="s", entry_id="e1")
    assert "finance" not in client.call("load_memory", session_id="s")
    client.call("delete_memory", session_id="s")
    assert "No memory" in client.call("load_memory", session_id="s")


def test_the_session_is_the_one_that_its_hosts_hooks_saw_last(client, box):
    for session, host in (("before", os.getpid()), ("cleared", os.getpid()), ("another-window", 1)):
        box.hook("SessionStart", box.payload("SessionStart", session, source="clear"), CLAUDE_PID=str(host))
    client.call("save_memory", current_task="Parquet")
    client.call("remember", text="Releases are cut on Tuesdays")
    assert "Tuesdays" not in box.prompt("hello", "cleared") and "Tuesdays" in box.prompt("hello", "before")
    assert "Parquet" in box.compact("cleared") and box.compact("before") == ""


def test_revising_and_the_gateway(client, box):
    old = box.remember("The timeout is 30 s")
    client.call("revise", action="supersede", id=old, text="The timeout is 60 s")
    assert "60 s" in client.call("recall", query="timeout")
    client.call("revise", action="bad")
    assert "marked bad" in client.call("recall", query="timeout")
    assert "list_memories(session_id?: string)" in client.call("more")
    assert "superseded" in client.call("more", tool="show", arguments={"reference": old})


def test_it_notices_a_store_that_was_replaced(client, box):
    client.call("remember", text="Releases are cut on Tuesdays")
    box.git("clean", "-fdxq")
    assert "Tuesdays" in client.call("recall", query="releases")
    client.call("remember", text="The office is on floor 3")
    assert box.texts() == ["The office is on floor 3", "Releases are cut on Tuesdays"]


def test_hooks_can_be_served_resident(client, box):
    box.remember("Never push to main", "--pin")
    path = box.append(
        "s1", user("list the diff"), bash("gh pr diff --stat", "unknown flag: --stat", failed=True), bash("gh pr diff")
    )
    common = {"session_id": "s1", "transcript_path": str(path), "agent_id": "${agent_id}"}
    told = client.call("hook", hook_event_name="UserPromptSubmit", prompt="hello", **common)
    assert "Never push" in json.loads(told)["hookSpecificOutput"]["additionalContext"]
    assert client.call("hook", hook_event_name="UserPromptSubmit", prompt="hello there", **common) == ""
    failure = {
        "tool_name": "Bash",
        "command": "gh pr diff --stat",
        "error": "unknown flag: --stat",
        "is_interrupt": "false",
    }
    assert "Drop `--stat`" in client.call("hook", hook_event_name="PostToolUseFailure", **failure, **common)
