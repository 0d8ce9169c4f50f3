"""muse, dream, bridge and assist."""

import pytest

CHAIN = (
    "The quokka exporter signs each parcel with the wombat certificate",
    "The wombat certificate is renewed by the numbat scheduler",
    "The numbat scheduler stalls when the dingo volume is full",
)


@pytest.fixture
def chain(box):
    return [box.remember(text) for text in CHAIN]


def found(box, *args):
    return [memory["id"] for memory in box.json(*args)["memories"]]


def test_muse_goes_further_than_recall(box, chain):
    assert found(box, "recall", "quokka") == chain[:1]
    assert [memory["path"] for memory in box.json("muse", "quokka")["memories"]] == [[], chain[:1], chain[:2]]


def test_muse_wakes_the_faded_and_never_the_forgotten(box, chain):
    box.run("forget", chain[2])
    box.set_working_days(5000)
    box.run("sleep")
    assert box.texts() == []
    assert found(box, "muse", "wombat numbat") == [chain[1], chain[0]]
    assert sorted(box.texts()) == sorted(CHAIN[:2])


@pytest.fixture
def ends(box):
    box.remember("The wombat certificate is renewed by the numbat scheduler")
    texts = (
        "The wombat certificate signs each quokka parcel at night",
        "At night the numbat scheduler stalls on dingo",
    )
    return [box.remember(text) for text in texts]


def test_a_bridge_counts_only_once_accepted(box, ends):
    [bridge] = box.json("dream")["bridges"]
    assert {memory["id"] for memory in bridge["memories"]} == set(ends)
    assert found(box, "recall", "quokka") == ends[:1]
    box.run("bridge", "accept", *ends)
    assert found(box, "recall", "quokka") == ends
    assert box.json("dream")["bridges"] == []


def test_a_rejected_bridge_is_gone_and_is_not_proposed_again(box, ends):
    box.run("bridge", "accept", *ends)
    box.run("bridge", "reject", *ends)
    assert found(box, "recall", "quokka") == ends[:1]
    assert box.json("dream")["bridges"] == []


def test_a_bridge_needs_two_known_memories(box, ends):
    assert "no memory 'mnothing'" in box.run("bridge", "accept", ends[0], "mnothing", check=False).stderr
    assert "two memories" in box.run("bridge", "accept", ends[0], ends[0], check=False).stderr


def test_assist_reads_and_only_suggests_writes(box, chain):
    timeout = box.remember("The API timeout is 30 seconds")
    advice = box.json("assist", "Who renews the certificate? The API timeout is 90 seconds. We always squash merges.")
    assert (advice["reading"], advice["memories"][0]["id"]) == ("answer", chain[1])
    assert [(one["action"], one["id"]) for one in advice["suggestions"]] == [("supersede", timeout), ("remember", "")]
    assert len(box.texts()) == 4
    assert box.show(chain[1])["uses"] == 0
    assert found(box, "assist", "I am stuck on the quokka exporter") == chain
    assert box.json("assist", "ok, thanks") == {"reading": "", "memories": [], "suggestions": []}
