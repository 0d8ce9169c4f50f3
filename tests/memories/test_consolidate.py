"""Sleep's work on memories."""

import pytest

NOTHING = {"merged": 0, "faded": 0, "evicted": 0}
SHORT, LONG = "Restart the pods after a flag changes.", "Restart the pods after a flag changes. Flags are read once."


def sleep(box, *flags):
    done = box.json("sleep", *flags)
    return {name: done.get(name, 0) for name in NOTHING}


def mirrors(box):
    return {path: path.read_bytes() for path in box.store.glob("*/*.md")}


def test_a_repeat_is_merged_once_and_its_source_is_kept(box):
    short, long = box.add(SHORT, tags=["ops"]), box.add(LONG)
    assert sleep(box, "--dry-run") == sleep(box) == NOTHING | {"merged": 1}
    repeat = box.show(short)
    assert (repeat["text"], repeat["status"], repeat["successor"]) == (SHORT, "dormant", long)
    assert box.show(long)["tags"] == ["ops"]
    assert [(link["id"], link["relation"]) for link in repeat["links"]] == [(long, "summarises")]
    assert sleep(box) == NOTHING


@pytest.mark.parametrize("fields", [{"pinned": True}, {"importance": 0.9}, {"source": "user"}, {"shared": True}])
def test_a_memory_of_higher_standing_is_not_merged_away(box, fields):
    box.add(SHORT, **fields), box.add(LONG)
    assert sleep(box) == NOTHING


def test_nothing_is_merged_into_a_retired_memory(box):
    box.run("forget", box.add(LONG))
    box.add(SHORT)
    assert sleep(box) == NOTHING


def test_age_nominates_retention_decides_and_no_mirror_changes(box):
    box.add("weak", "summary"), box.add("plain", "user"), box.add("useful", "user", uses=9)
    box.add("pinned", "summary", pinned=True), box.add("vital", "summary", importance=0.8)
    before = mirrors(box)
    assert sleep(box) == NOTHING
    for day, dormant in ((70, ["weak"]), (5000, ["plain", "weak"])):
        box.set_working_days(day)
        assert sleep(box, "--dry-run") == sleep(box) == NOTHING | {"faded": 1}
        assert sorted(box.texts("--status", "dormant")) == dormant
    assert mirrors(box) == before
