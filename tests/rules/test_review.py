"""The list of what needs a person, its verdicts, and the report of what sleep learned."""

import pytest

from tests.memories.test_keep_true import THIRTY, rival_facts
from tests.support import mended_mistake, user

SAID = "That footer again. From now on, never add Co-Authored-By lines to commits."


@pytest.fixture
def learned(box):
    """A rule that a pattern of 0.2.0 made, as the upgrade leaves it."""
    box.append("s1", user(SAID))
    box.run("sleep")
    fields = {
        "status": "dormant",
        "reason": "unreviewed",
        "created": 1_740_900_000,
        "origin": {"refs": box.refs("footer")},
    }
    return box.add(SAID.partition(". ")[2], "transcript", rule=True, **fields)


def listed(box):
    return {memory["id"]: memory["reasons"][0]["kind"] for memory in box.json("review")["memories"]}


def test_one_list_has_each_kind_with_its_evidence_the_most_urgent_first(box, learned):
    guess = box.add("The cache is cleared on deploy", "summary")
    box.remember("Lunch is at noon")
    _, newer = rival_facts(box)
    assert list(listed(box).items()) == [(newer, "contradictory"), (guess, "unconfirmed"), (learned, "unconfirmed")]
    text = box.run("review").stdout
    assert SAID in text and THIRTY in text and "Lunch" not in text
    assert box.json("review", "--limit", 1)["remaining"] == 2
    box.run("review", "keep", guess)
    assert guess not in listed(box) and "unconfirmed" not in box.run("show", guess).stdout


@pytest.mark.parametrize(
    ("words", "left"),
    [
        (["keep"], [("never add Co-Authored-By lines to commits.", False)]),
        (["share"], [("never add Co-Authored-By lines to commits.", True)]),
        (["reword", "No trailers in commits"], [("No trailers in commits", False)]),
        (["reject", "only", "that", "day"], []),
    ],
)
def test_each_verdict_takes_it_off_the_list(box, learned, words, left):
    box.run("review", words[0], learned, *words[1:])
    box.run("sleep")
    rules = box.json("list", "--rules")["memories"]
    assert listed(box) == {}
    assert [(rule["text"].removeprefix("From now on, "), rule["shared"]) for rule in rules] == left
    assert all(SAID in box.run("show", rule["id"]).stdout for rule in rules)


def test_a_conflict_stays_unless_both_sides_are_kept_together(box):
    old, new = rival_facts(box)
    assert f"still conflicts with {old}" in box.run("review", "keep", new).stdout and new in listed(box)
    box.run("review", "keep", old, new)
    box.run("sleep")
    assert listed(box) == {} and box.json("conflicts")["conflicts"] == []


@pytest.mark.parametrize(("words", "cause"), [(["keep", "ID", "m0000"], "no memory"), (["reword", "ID"], "new text")])
def test_a_bad_verdict_changes_nothing(box, learned, words, cause):
    done = box.run("review", *(learned if word == "ID" else word for word in words), check=False)
    assert done.returncode and cause in done.stderr and learned in listed(box)


def test_the_reading_gateway_lists_what_the_agent_saved_and_cannot_judge(box):
    box.tool("remember", text="Use pnpm")
    verdict = {"tool": "review", "arguments": {"verdict": "keep", "ids": list(listed(box))}}
    assert "writes" in box.tool("read", fails=True, **verdict)
    assert "saved by the agent" in box.tool("read", tool="review")
    box.tool("more", **verdict)
    assert listed(box) == {}


def test_the_user_is_told_once_what_sleep_learned(box):
    box.append("s1", user("Run the tests"), mended_mistake())
    box.run("sleep")
    assert "1 fix" in box.reply("SessionStart", "s2", source="startup").user
    assert box.reply("SessionStart", "s3", source="startup").user == ""
