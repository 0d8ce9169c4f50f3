"""A rewind and a subagent's compaction, in the real client."""

import json

import pytest

from tests.host.mock_api import SUBAGENT, say, tool

pytestmark = pytest.mark.slow

PIN = "Money amounts are stored as integer cents"
TASK = "Migrate the invoice exporter from CSV to Parquet and keep the column order"


def test_a_rewound_prompt_leaves_the_hand_over_and_the_search(host, plugin):
    rule = "From now on use Memcached for every cache in the shop."
    with host.session() as first:
        first.send(TASK, say("Which cache?"))
        kept = [event["uuid"] for event in first.events if event["type"] == "assistant"][-1]
        first.send(rule)
    plugin("sleep")
    assert "Memcached" in plugin("recall", "--history", "Memcached cache")
    with host.session("--resume", first.id, "--resume-session-at", kept) as later:
        later.send("Cache the page in the process with an LRU")
        later.send("/compact")
        later.send("continue")
    assert "Hand-over" in host.seen() and "LRU" in host.seen() and "Memcached" not in host.seen()
    plugin("sleep")
    assert "Memcached" not in plugin("recall", "--history", "Memcached cache")


def test_a_subagent_that_compacts_gets_the_pin_and_not_its_parents_task(host, plugin):
    plugin("remember", PIN, "--pin")
    host.api.summary = f"<summary>MOCK SUMMARY {SUBAGENT}</summary>"
    host.api.sub_steps.extend([tool("Bash", command="echo one"), tool("Bash", tokens=990_000, command="echo two")])
    with host.session("--allowedTools", "Bash", "Agent") as session:
        delegate = tool("Agent", description="Count", prompt=f"{SUBAGENT} Count the files", run_in_background=False)
        session.send(TASK, delegate)
        session.send("Now describe the new format")
    after_compaction = json.dumps(host.api.bodies("sub")[-1]["messages"])
    assert "MOCK SUMMARY" in after_compaction and PIN in after_compaction and "Parquet" not in after_compaction
    assert host.seen().count(PIN) == 1
