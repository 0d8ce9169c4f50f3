"""Sleep's work on memories."""

import pytest

from hippo.memories import Memory, correct, links, memory_table
from hippo.memories.consolidate import consolidate
from hippo.memories.remember import remember

NOTHING = {"merged": 0, "faded": 0, "evicted": 0}
SHORT, LONG = "Restart the pods after a flag changes.", "Restart the pods after a flag changes. Flags are read once."


def add(ws, text, source="import", **fields):
    return remember(ws, Memory(text, source, **fields)).memory.id


def mirrors(box):
    return {path: path.read_bytes() for path in box.store.glob("*/*.md")}


def test_a_repeat_is_merged_once_and_its_source_is_kept(ws):
    short, long = add(ws, SHORT, tags=("ops",)), add(ws, LONG)
    assert consolidate(ws, ws.store, dry_run=True) == consolidate(ws, ws.store) == NOTHING | {"merged": 1}
    repeat = memory_table.get(ws.store, short)
    assert (repeat.text, repeat.status, repeat.successor) == (SHORT, "dormant", long)
    assert memory_table.get(ws.store, long).tags == ("ops",)
    assert [link[:2] for link in links.around(ws.store, short)] == [(long, "summarises")]
    assert consolidate(ws, ws.store) == NOTHING


@pytest.mark.parametrize("fields", [{"pinned": True}, {"importance": 0.9}, {"source": "user"}, {"shared": True}])
def test_a_memory_of_higher_standing_is_not_merged_away(ws, fields):
    add(ws, SHORT, **fields), add(ws, LONG)
    assert consolidate(ws, ws.store) == NOTHING


def test_nothing_is_merged_into_a_retired_memory(ws):
    correct.forget(ws, add(ws, LONG)), add(ws, SHORT)
    assert consolidate(ws, ws.store) == NOTHING


def test_age_nominates_retention_decides_and_no_mirror_changes(box, ws):
    add(ws, "weak", "summary"), add(ws, "plain", "user"), add(ws, "useful", "user", uses=9)
    add(ws, "pinned", "summary", pinned=True), add(ws, "vital", "summary", importance=0.8)
    before = mirrors(box)
    assert consolidate(ws, ws.store) == NOTHING
    for day, dormant in ((70, ["weak"]), (5000, ["plain", "weak"])):
        ws.store.set("day", day)
        assert consolidate(ws, ws.store, dry_run=True) == consolidate(ws, ws.store) == NOTHING | {"faded": 1}
        assert sorted(box.texts("--status", "dormant")) == dormant
    assert mirrors(box) == before
