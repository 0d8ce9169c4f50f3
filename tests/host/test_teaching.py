"""In the real Claude Code: what is taught is cited, and reaches a later session, a subagent and a file's reader."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.host.mock_api import SUBAGENT, say, tool
from tests.host.terminal import WITHOUT_NETWORK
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
        assert "When the user teaches" not in host.seen()  # to the host, this session is a script's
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


def test_reflect_runs_apart_and_like_review_needs_no_grant(host, plugin):
    host.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-desktop"  # a person's, and driven as a script is
    with host.session() as session:
        session.send(SAID)
    plugin("sleep")
    page = json.loads(plugin("reflect", "--json"))["page"]
    steps = [
        tool(f"{MCP}read", tool="reflect", arguments={}),
        tool(f"{MCP}remember", text=RULE, rule=True, quote="we moved to pnpm"),
        tool(f"{MCP}more", tool="reflect", arguments={"done": [page]}),
        say("Saved one rule."),
    ]
    with host.session() as session:
        assert session.send("/hippo:reflect", *steps)["permission_denials"] == []
        assert SAID in host.seen() and "Marked 1 page" in host.seen()
        assert session.send("/hippo:review", tool(f"{MCP}read", tool="review"))["permission_denials"] == []
        assert RULE in host.seen() and "Marked 1 page" not in host.seen()
    assert "searchable" in json.dumps(session.events) and "searchable" not in host.seen()


@pytest.mark.parametrize("flags", [None, (), ("--resident",)])
def test_a_check_holds_for_commands_edits_and_subagents(host, request, flags):
    if flags is None:
        request.getfixturevalue("plugin")
    else:
        host.run(ROOT / "bin/hippo", "hook", "install", "claude-code", *flags)
    host.run(ROOT / "bin/hippo", "remember", "Make no marker files", "--on-command", "touch")
    host.run(ROOT / "bin/hippo", "remember", "Leave the generated code alone", "--on-path", "gen/")
    host.run(ROOT / "bin/hippo", "remember", "List first", "--on-command", "mkdir", "--unless-ran", "ls")
    write = tool("Write", file_path=str(host.project / "gen/a.py"), content="x")
    commands = [tool("Bash", command=command) for command in ("touch a", "mkdir c", "ls", "mkdir d")]
    with host.session("--allowedTools", "Bash,Write") as session:
        session.send("go on", write, *commands, delegate(host, tool("Bash", command="touch b")))
    assert [path.name for path in host.project.glob("[a-z]*")] == ["d"]
    assert "Make no marker files" in json.dumps(host.api.bodies("sub")[-1]["messages"][-2:])


def test_a_correction_is_saved_unasked_in_the_next_session_and_holds_in_the_third(host, tmp_path):
    if not (shutil.which("tmux") and shutil.which("unshare")) or subprocess.run([*WITHOUT_NETWORK, "true"]).returncode:
        reason = "it takes tmux, ip and a network namespace"
        (pytest.fail if os.environ.get("CI") and not shutil.which("tmux") else pytest.skip)(reason)
    command = [*WITHOUT_NETWORK, sys.executable, "-m", "tests.host.story", tmp_path / "story"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stdout + done.stderr
