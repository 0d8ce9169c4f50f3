"""The write path as a whole."""

import pytest

from hippo.base import Refused
from hippo.memories import Memory, correct, links, memory_table
from hippo.memories.remember import remember, remember_all
from hippo.store import events

KNOWN = "The exporter writes its manifest last, so a partial export is easy to detect"
SHORTER = "The exporter writes its manifest last, so a partial export is detected"


def test_a_predictable_automatic_write_is_refused_and_the_log_says_why(ws):
    known = remember(ws, Memory(KNOWN)).memory
    with pytest.raises(Refused, match=f"adds nothing to {known.id}"):
        remember(ws, Memory(SHORTER, "summary"))
    assert "surprise" in events.latest(ws.store, 1, "refused")[0]["why"]


@pytest.mark.parametrize("source", ["user", "agent", "transcript", "failure", "import"])
def test_chosen_words_are_never_refused_as_predictable(ws, source):
    remember(ws, Memory(KNOWN))
    assert remember(ws, Memory(SHORTER, source)).outcome == "stored"


@pytest.mark.parametrize("change", [("writes", "never writes"), ("its", "its 2nd"), ("its", "its parquet")])
def test_the_gate_lets_a_negation_number_or_name_through(ws, change):
    remember(ws, Memory(KNOWN))
    assert remember(ws, Memory(KNOWN.replace(*change), "summary")).outcome == "stored"


def test_the_near_identical_reinforces_its_twin(ws):
    twin = remember(ws, Memory("Don't edit the generated client")).memory
    ws.store.set("day", 40)
    again = remember(ws, Memory("Please do not edit generated client", "transcript"))
    assert (again.outcome, again.memory.id) == ("folded", twin.id)
    assert memory_table.get(ws.store, twin.id).day == 40


def test_importing_again_strengthens_nothing(ws):
    twin = remember(ws, Memory(KNOWN, "import")).memory
    ws.store.set("day", 40)
    remember(ws, Memory(KNOWN, "import"))
    assert memory_table.get(ws.store, twin.id).day == 0


def test_filler_does_not_defeat_a_rejection_or_a_forgetting(ws):
    correct.reject(ws, remember(ws, Memory("Add a sleep to the flaky test")).memory.id, "hides the race")
    correct.forget(ws, remember(ws, Memory("Vendor the font files")).memory.id)
    with pytest.raises(Refused, match="hides the race"):
        remember(ws, Memory("Please add sleep to flaky test"))
    with pytest.raises(Refused, match="forgotten"):
        remember(ws, Memory("Vendor font files", "transcript"))


def test_a_global_rejection_holds_in_the_project(ws):
    correct.reject(ws, remember(ws, Memory("Skip the hooks"), ws.global_store).memory.id, "no")
    with pytest.raises(Refused, match="rejected"):
        remember(ws, Memory("skip the hooks!", "import"))


def test_a_write_is_measured_and_linked(ws):
    first = remember(ws, Memory(KNOWN)).memory
    near = remember(ws, Memory("A partial export keeps its manifest in the temporary folder")).memory
    far = remember(ws, Memory("Lunch is at noon")).memory
    assert near.novelty < 0.9 < far.novelty
    assert [link[:2] for link in links.around(ws.store, first.id)] == [(near.id, "related")]


def test_the_cap_evicts_the_lowest_retention_and_never_the_protected(box, ws, monkeypatch):
    drafts = [Memory("pinned", pinned=True, importance=0), Memory("vital", "summary", importance=0.8)]
    list(remember_all(ws, [*drafts, Memory("doubtful", "summary"), Memory("solid")]))
    monkeypatch.setenv("HIPPO_MAX_MEMORIES", "4")
    box.remember("newest", "--importance", 0)
    assert box.texts("--status", "dormant") == ["doubtful"]
    monkeypatch.setenv("HIPPO_MAX_MEMORIES", "1")
    box.run("sleep")
    assert sorted(box.texts()) == ["pinned", "vital"]


@pytest.mark.parametrize("twins", [("It is called userId", "It is called userID"), ("Cap: 5 Mb", "Cap: 5 MB")])
def test_twins_whose_capitals_matter_stay_apart(box, twins):
    _, wrong = map(box.remember, twins)
    box.run("reject", wrong, "--reason", "wrong")
    assert box.texts() == [twins[0]]
