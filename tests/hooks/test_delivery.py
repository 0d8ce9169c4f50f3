"""Rules reach every context, and a memory about a file reaches whoever reads it."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

RULE = "Never add Co-Authored-By lines to commits"
SNAPSHOT = "db/schema.sql is a snapshot: add a migration instead"


def read(box, path, session="s1", **fields):
    given = {"file_path": str(box.project / path)}
    return box.fire("PostToolUse", session, tool_name="Read", tool_input=given, tool_use_id=uuid.uuid4().hex, **fields)


@pytest.fixture
def files(box, monkeypatch):
    monkeypatch.setenv("HIPPO_RECENT", "0")
    (box.project / "db").mkdir()
    for name in ("db/schema.sql", "db/seed.sql", "schema.sql"):
        (box.project / name).write_text(name)
    box.commit()


def test_a_rule_opens_each_context_once(box):
    box.remember(RULE, "--rule")
    assert RULE.lower() in box.fire("SessionStart", source="startup").lower()
    assert "co-authored" not in box.prompt("do commits get Co-Authored-By lines?").lower()
    assert box.fire("SessionStart", source="resume") == ""
    assert RULE.lower() in box.compact().lower()


def test_rules_keep_to_their_budget_the_most_taught_first_and_the_rest_come_by_match(box, monkeypatch):
    monkeypatch.setenv("HIPPO_RULE_BUDGET", "250")
    monkeypatch.setenv("HIPPO_RECENT", "0")
    late = "Stripe webhook handlers must be idempotent"
    for text in (RULE, RULE, late, "Write the changelog in the past tense"):
        box.remember(text, "--rule")
    reply = box.reply("SessionStart", source="startup")
    told = reply.model
    assert "did not fit" in reply.user and late in reply.user
    assert len(told) <= 250 and RULE in told.splitlines()[1] and "did not fit" in told
    assert late not in told
    assert box.fire("SessionStart", source="resume") == ""
    assert late in box.prompt("are the Stripe webhook handlers idempotent?")


def test_a_subagent_and_a_client_without_hooks_get_pins_and_rules(box):
    box.remember(RULE, "--rule", "--global")
    box.remember("Never push to main", "--pin", "--rule")
    box.fire("SessionStart", source="startup")
    box.prompt("release the exporter")
    for told in (box.fire("SubagentStart", agent_id="a1"), box.tool("load_memory")):
        assert (told.count(RULE), told.count("Never push to main")) == (1, 1)
    assert RULE not in box.tool("load_memory", session="s1")


def test_a_memory_comes_with_its_file_once_a_context(box, files):
    box.remember(SNAPSHOT)
    assert read(box, "db/seed.sql") == read(box, "schema.sql") == read(box, "/elsewhere/db/schema.sql") == ""
    assert SNAPSHOT in read(box, "db/../db/schema.sql")
    assert read(box, "db/schema.sql") == ""
    assert SNAPSHOT in read(box, "db/schema.sql", agent_id="a1")
    box.compact()
    assert SNAPSHOT in read(box, "db/schema.sql")


def test_it_comes_in_a_worktree_and_through_a_link(box, files, tmp_path):
    box.remember(SNAPSHOT)
    box.git("worktree", "add", "-qb", "other", tmp_path / "tree")
    (tmp_path / "link").symlink_to(box.project)
    for folder in ("tree", "link"):
        assert SNAPSHOT in read(box, tmp_path / folder / "db/schema.sql", folder)


def test_parallel_reads_in_a_folder_give_its_memory_once(box, files):
    assert "about db" in box.fire(
        "UserPromptExpansion", "s0", command_name="hippo:remember", command_args="--file db No DROP"
    )
    with ThreadPoolExecutor() as pool:
        told = list(pool.map(lambda name: read(box, name), ["db/schema.sql", "db/seed.sql"]))
    assert "".join(told).count("No DROP") == 1


def test_a_memory_that_never_fits_is_mentioned_once(box, files):
    box.remember("It is generated. " * 120, "--file", "db/seed.sql")
    assert "did not fit" in read(box, "db/seed.sql")
    assert read(box, "db/seed.sql") == ""


@pytest.mark.parametrize("given", [None, "x", {"file_path": 3}, {"file_path": "a\0b"}, {"file_path": ""}])
def test_an_odd_read_gets_silence(box, files, given):
    box.remember(SNAPSHOT)
    assert box.fire("PostToolUse", tool_name="Read", tool_input=given) == ""
