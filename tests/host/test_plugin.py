"""The plugin in the real Claude Code, installed from a git marketplace into a path with a space."""

import json
import sys
import time
from pathlib import Path

import pytest

from tests.host.mock_api import say, tool
from tests.host.release import INDEX_ENV
from tests.support import ROOT

pytestmark = pytest.mark.slow

PIN = "Money amounts are stored as integer cents"
MATCH = "Stripe webhooks are retried for three days, so the webhook handlers must be idempotent"
TASK = "Migrate the invoice exporter from CSV to Parquet and keep the column order"
MCP = "mcp__plugin_hippo_memory__"


def texts(hippo):
    return [memory["text"] for memory in json.loads(hippo("list", "--json"))["memories"]]


def older_memories(host, hippo, *said):
    """Imported, so that they reach the model only by matching, and not as the latest writes."""
    (host.home / "old.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in said))
    hippo("import", host.home / "old.jsonl")


def test_the_manifests_pass_strict_validation(host):
    for manifest in ("plugin.json", "marketplace.json"):
        assert "passed" in host.claude("plugin", "validate", "--strict", ROOT / ".claude-plugin" / manifest)


def test_a_pin_and_a_matching_memory_reach_the_model_once(host, plugin):
    plugin("remember", PIN, "--pin")
    older_memories(host, plugin, MATCH, "The search index is rebuilt nightly")
    with host.session() as session:
        session.send("Say hello to the new colleague")
        assert PIN in host.seen() and MATCH not in host.seen()
        session.send("Why must the Stripe webhook handlers be idempotent?")
        session.send("And are Stripe webhooks really retried for three days?")
    assert (host.seen().count(PIN), host.seen().count(MATCH)) == (1, 1)
    assert "search index" not in host.seen()
    assert host.run("git", "status", "--porcelain") == ""


def test_slash_commands_need_no_permission_and_meet_no_shell(host, plugin):
    older_memories(host, plugin, MATCH)
    awkward = """The "deploy" script's $(touch ran) and `touch ran` are only text"""
    with host.session() as session:
        result = session.send("""/recall "Stripe" webhooks' retried $(touch ran) `touch ran`""")
        assert MATCH in host.seen() and not result["permission_denials"]
        session.send(f"/remember {awkward}")
        assert "Remembered as" in host.seen()
        session.send("/hippo:doctor")
        assert "the plugin is on" in host.seen() and "Nothing is wrong." in host.seen()
    assert awkward in texts(plugin)
    assert not (host.project / "ran").exists()


@pytest.mark.parametrize("trigger", ["manual", "auto"])
def test_the_task_and_the_pin_are_back_after_a_compaction(host, plugin, trigger):
    plugin("remember", PIN, "--pin")
    with host.session() as session:
        session.send(TASK, say("The writer is done. Next I will backfill the 2024 invoices."))
        session.send("yes, go on", say("Working.", tokens=990_000 if trigger == "auto" else 100))
        if trigger == "manual":
            session.send("/compact")
        session.send("continue")
    assert len(host.api.bodies("compact")) == 1
    assert "MOCK SUMMARY" in host.seen()
    assert TASK in host.seen() and host.seen().count(PIN) == 1


def test_a_resumed_session_is_not_told_again(host, plugin):
    plugin("remember", PIN, "--pin")
    with host.session() as first:
        first.send(TASK)
    with host.session("--resume", first.id) as later:
        later.send("continue")
    assert (later.id, host.seen().count(PIN)) == (first.id, 1)


def test_a_fork_keeps_its_parents_task_through_a_compaction(host, plugin):
    plugin("remember", PIN, "--pin")
    with host.session() as first:
        first.send(TASK)
    with host.session("--resume", first.id, "--fork-session") as fork:
        fork.send("continue")
        fork.send("/compact")
        fork.send("continue")
    assert fork.id != first.id and "MOCK SUMMARY" in host.seen()
    assert TASK in host.seen() and host.seen().count(PIN) == 1


def test_the_mcp_tools_follow_the_session_through_clear(host, plugin):
    with host.session("--allowedTools", f"{MCP}remember", f"{MCP}recall") as session:
        session.send("keep this", tool(f"{MCP}remember", text=PIN))
        before = session.id
        session.send("/clear")
        session.send("keep this too", tool(f"{MCP}remember", text=MATCH), tool(f"{MCP}recall", query="integer cents"))
    assert session.id != before
    assert PIN in json.dumps(host.api.bodies()[-1]["messages"][-2:])
    stored = [event for event in json.loads(plugin("log", "--json"))["events"] if event["kind"] == "stored"]
    assert {event["session"] for event in stored} == {before, session.id}


def test_a_failure_that_returns_is_answered_with_its_fix(host, plugin):
    script = host.project / "migrate.sh"
    script.write_text('[ "$1" = --offline ] || { echo "error: cannot reach the schema registry" >&2; exit 3; }\n')
    with host.session("--allowedTools", "Bash") as session:
        failing, working = tool("Bash", command="sh migrate.sh"), tool("Bash", command="sh migrate.sh --offline")
        session.send("Apply the migrations", failing, working, say("Applied."))
    plugin("sleep")
    with host.session("--allowedTools", "Bash") as session:
        session.send("Do the usual", failing, say("It failed."))
    assert "--offline" not in json.dumps(host.api.bodies()[-2]["messages"])
    assert "sh migrate.sh --offline" in host.seen()


def test_with_the_settings_wired_too_nothing_comes_twice(host, plugin):
    plugin("remember", PIN, "--pin")
    plugin("hook", "install", "claude-code")
    with host.session() as session:
        session.send(TASK)
        assert host.seen().count(PIN) == 1
        session.send("/compact")
        session.send("continue")
    assert len([event for event in session.hook_responses() if event["hook_event"] == "UserPromptSubmit"]) == 4
    assert (host.seen().count(PIN), host.seen().count(TASK)) == (1, 1)


def test_an_update_and_an_uninstall_keep_every_memory(host, plugin, release):
    plugin("remember", PIN, "--pin")
    plugin("remember", MATCH, "--global")
    plugin("hook", "install", "claude-code")
    release.publish("99.0.0")
    host.claude("plugin", "marketplace", "update", "hippo")
    host.claude("plugin", "update", "hippo@hippo")
    assert "/cache/" not in (host.config / "settings.json").read_text()
    assert host.run("sh", host.home / ".hippo/bin/hippo", "--version") == "hippo 99.0.0\n"
    plugin("hook", "uninstall", "claude-code")
    with host.session() as session:
        session.send("Say hello to the new colleague")
    assert PIN in host.seen() and MATCH in host.seen()
    host.claude("plugin", "uninstall", "hippo@hippo")
    assert set(texts(lambda *args: host.run(ROOT / "bin/hippo", *args))) == {PIN, MATCH}


def test_on_a_fresh_machine_the_first_session_works_and_builds_the_packages(host, plugin):
    python = Path(sys.executable).resolve()
    del host.env["HIPPO_PYTHON"], host.env["HIPPO_WORKER"]
    host.env |= INDEX_ENV | {"PATH": f"{python.parent}:{host.env['PATH']}"}
    with host.session() as session:
        session.send(f"/remember --pin {PIN}")
        session.send(TASK)
        session.send("/compact")
        session.send("continue")
    assert "MOCK SUMMARY" in host.seen() and PIN in host.seen() and TASK in host.seen()
    deadline = time.monotonic() + 240
    while not list(host.home.glob(".hippo/runtime/core-*")):
        assert host.errors() == "" and time.monotonic() < deadline
        time.sleep(0.2)
    plugin("sleep")
    assert TASK in plugin("recall", "--history", "invoice exporter Parquet")
    assert "Nothing is wrong." in plugin("doctor")
    while (host.project / ".hippo/worker.wanted").exists() and time.monotonic() < deadline:
        time.sleep(0.2)
