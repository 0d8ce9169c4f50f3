"""hippo in the real Codex CLI, and work that passes between it and Claude Code."""

import json

import pytest

from tests.host import mock_api as claude_api
from tests.host.codex_api import custom, mcp, say, shell, tool

pytestmark = pytest.mark.slow

WRONG = "git log -1 --no-stat --format=format:subject-%s"
RIGHT = "git log -1 --format=format:subject-%s"
PATCH = json.dumps("*** Begin Patch\n*** Add File: export.py\n+FORMAT = 'parquet'\n*** End Patch")
EDIT = custom("exec", f"text(await tools.apply_patch({PATCH}))")


@pytest.fixture
def trusted(codex, host):
    host.run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "--allow-empty", "-m", "tax")
    codex.trust_hooks()
    return codex


def test_doctor_asks_for_trust_and_using_hippo_does_not_lose_it(codex):
    assert "not yet trusted" in codex.hippo("doctor")
    codex.trust_hooks()
    with codex.session() as session:
        session.send("Show the log", shell("true"), mcp("recall", query="log"), say("There."))
    codex.hippo("sleep")
    assert "its hooks are trusted" in codex.hippo("doctor")
    assert {hook["trustStatus"] for hook in codex.hooks()} == {"trusted"}


def test_pins_rules_matches_and_file_notes_arrive_and_reach_a_subagent(trusted):
    (trusted.project / "tax.py").write_text("RATE = 19\n")
    trusted.hippo("remember", "Invoices are dated in UTC.", "--pin")
    trusted.hippo("remember", "Use pnpm here, never npm.", "--rule")
    trusted.hippo("remember", "Rates are whole percentages.", "--file", "tax.py")
    trusted.hippo("remember", "The staging database refuses connections after midnight.")
    trusted.hippo("config", "recent", "0")
    with trusted.session() as session:
        session.send("Why does the staging database refuse connections?", say("It is late."))
        assert all(text in trusted.seen() for text in ("dated in UTC", "never npm", "after midnight"))
        assert "whole percentages" not in trusted.seen()
        spawn = tool("spawn_agent", namespace="collaboration", task_name="look", message="Look", fork_turns="none")
        wait = tool("wait_agent", namespace="collaboration", timeout_ms=30_000)
        session.send("Look at the rate", shell("sed -n 1,5p tax.py"), spawn, wait, say("It is 19."))
    assert "whole percentages" in trusted.seen()
    assert "never npm" in trusted.seen("sub")


def test_the_hand_over_follows_a_compaction_without_what_was_rewound(trusted):
    with trusted.session() as session:
        session.send("Move the invoice exporter to Parquet", EDIT, shell("python3 -m unittest nothing"), say("Begun."))
        undone = session.send("Also drop the legacy ledger tables", say("Dropped."))
        session.call("thread/revert", threadId=session.id, beforeTurnId=undone["id"])
        session.send("Keep the column order as it is", say("Kept."))
        session.compact()
        session.send("go on", say("Going."))
    hand_over = trusted.seen().rpartition("MOCK SUMMARY")[2]
    assert all(text in hand_over for text in ("to Parquet", "export.py", "unittest nothing", "column order"))
    assert "legacy ledger" not in hand_over
    trusted.hippo("sleep")
    assert "legacy ledger" not in trusted.hippo("recall", "--history", "drop tables")
    assert "MOCK SUMMARY" not in trusted.hippo("recall", "--history", "summary")
    [entry] = json.loads(trusted.hippo("journal", "--json"))["sessions"]
    assert (entry["session"], entry["agent"], entry["files"]) == (session.id, "codex", ["export.py"])


def test_a_fix_is_learned_given_and_guarded(trusted):
    trusted.hippo("config", "guard", "on")
    for _ in range(2):
        with trusted.session() as session:
            session.send("Show the last commit", shell(WRONG), shell(RIGHT), say("There."))
        trusted.hippo("sleep")
    assert f"`{RIGHT}`" in trusted.seen()
    with trusted.session() as session:
        session.send("Show the last commit", shell(WRONG), say("Refused."))
    assert "Not run" in trusted.seen()


def test_a_check_refuses_a_command_and_a_patch_and_a_quotation_is_found(trusted):
    with trusted.session() as session:
        save = mcp("remember", text="Make no marker files", quote="no marker files here", on_command=["touch"])
        session.send("Please, no marker files here", save, say("Saved."))
        assert "Remembered as" in trusted.seen()
    trusted.hippo("remember", "The exporter is generated", "--on-path", "export.py")
    with trusted.session() as session:
        session.send("Go on", shell("touch a"), EDIT, say("Refused."))
    assert trusted.seen().count("breaks the rule") >= 2 and list(trusted.project.glob("[a-z]*")) == []


def test_the_server_finds_the_project_and_the_session_even_untrusted(codex):
    with codex.session() as session:
        session.send("Note the port", mcp("remember", text="The preview server listens on port 4173."), say("Noted."))
    [memory] = json.loads(codex.hippo("list", "--json"))["memories"]
    assert "4173" in memory["text"]
    assert session.id[:13] in codex.hippo("show", memory["id"])
    assert list(codex.config.rglob(".hippo")) == []


def test_sessions_from_before_hippo_are_taken_in(codex):
    with codex.session() as session:
        session.send("Why is the ledger sharded by tenant?", say("Because one tenant has half of all rows."))
    codex.hippo("sleep")
    assert "half of all rows" in codex.hippo("recall", "ledger sharded tenant")


def test_continue_picks_up_the_other_agents_work(host, plugin, trusted):
    host.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-desktop"  # a person's session: a script's is never resumed
    write = claude_api.tool("Write", file_path=str(host.project / "tax.py"), content="RATE = 19\n")
    with host.session("--allowedTools", "Write") as first:
        first.send("Add the reduced VAT rate to the tax module", write, claude_api.say("The rounding is still to do."))
        with trusted.session() as second:  # the first is left open, as when it has met a limit
            second.send("continue", say("I will."))
            assert first.id[:8] in trusted.seen() and "reduced VAT rate" in trusted.seen()
            second.send("Move the invoice exporter to Parquet", EDIT, say("The March backfill is still to do."))
    with host.session() as third:
        third.send("continue", claude_api.say("I will."))
    assert second.id[:8] in host.seen() and "March backfill" in host.seen()
