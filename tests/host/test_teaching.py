"""In the real Claude Code: what is taught is cited, and reaches a later session, a subagent and a file's reader."""

import json

import pytest

from tests.host.mock_api import SUBAGENT, say, tool
from tests.support import ROOT

pytestmark = pytest.mark.slow

MCP = "mcp__plugin_hippo_memory__"
SAID = "why are you still using npm? we moved to pnpm"
RULE = "Use pnpm, never npm"
SNAPSHOT = "It is a snapshot: add a migration instead"


def delegate(host, *steps):
    host.api.sub_steps.extend([*steps, say("Done.")])
    return tool("Agent", description="look", prompt=f"{SUBAGENT} look around", run_in_background=False)


def assert_delivered(host):
    reading = tool("Read", file_path=str(host.project / "schema.sql"))
    host.env["HIPPO_RECENT"] = "0"
    with host.session() as session:
        session.send("hello")
        assert RULE in host.seen() and SNAPSHOT not in host.seen()
        session.send("go on", delegate(host, reading))
        first, last = (json.dumps(host.api.bodies("sub")[at]["messages"]) for at in (0, -1))
        assert RULE in first and SNAPSHOT not in first and SNAPSHOT in last
        session.send("go on", reading, reading)
    assert (host.seen().count(RULE), host.seen().count(SNAPSHOT)) == (1, 1)


def test_a_rule_is_cited_and_reaches_a_later_session_a_subagent_and_a_files_reader(host, plugin):
    (host.project / "schema.sql").write_text("CREATE TABLE invoices(id);\n")
    by_shell = tool("Bash", command=f'hippo remember "{SNAPSHOT}" --file schema.sql')
    with host.session("--allowedTools", f"Bash,{MCP}remember") as session:
        session.send(SAID, tool(f"{MCP}remember", text=RULE, rule=True), by_shell)
        assert "worth remembering" in host.seen()
    plugin("sleep")
    saved = json.loads(plugin("list", "--json"))["memories"]
    assert [memory["origin"]["session"] for memory in saved] == [session.id] * 2
    assert all(SAID in plugin("show", memory["id"]) for memory in saved)
    assert_delivered(host)


@pytest.mark.parametrize("flags", [(), ("--resident",)])
def test_the_settings_hooks_deliver_the_same(host, flags):
    hippo = ROOT / "bin/hippo"
    (host.project / "schema.sql").write_text("CREATE TABLE invoices(id);\n")
    host.run(hippo, "hook", "install", "claude-code", *flags)
    host.run(hippo, "remember", RULE, "--rule")
    host.run(hippo, "remember", SNAPSHOT, "--file", "schema.sql")
    assert_delivered(host)


@pytest.mark.parametrize("mode", ["manual", "plan"])
def test_reflect_and_review_read_with_no_grant(host, plugin, mode):
    with host.session() as session:
        session.send(SAID)
    plugin("sleep")
    page = tool(f"{MCP}read", tool="reflect", arguments={})
    with host.session("--permission-mode", mode) as session:
        # In plan mode, this client starts no subagent against the mock.
        steps = [page, delegate(host, page)] if mode == "manual" else [page]
        assert session.send("/hippo:reflect", *steps)["permission_denials"] == []
        assert SAID in host.seen()
        assert mode == "plan" or SAID in json.dumps(host.api.bodies("sub")[-1]["messages"])
        assert session.send("/hippo:review", tool(f"{MCP}read", tool="review"))["permission_denials"] == []
        assert "No memory needs review" in host.seen()
    assert "searchable" in json.dumps(session.events) and "searchable" not in host.seen()
