"""The write path as a whole."""

import pytest

from tests.support import Box, mended_mistake, user

KNOWN = "The exporter writes its manifest last, so a partial export is easy to detect"
SHORTER = "The exporter writes its manifest last, so a partial export is detected"


def summarise(box, lesson):
    """A compaction's summary lists the lesson, which is a write that nobody chose."""
    box.fire("PostCompact", trigger="auto", compact_summary=f"Lasting lessons:\n- {lesson}")


def test_a_predictable_automatic_write_is_refused_and_the_log_says_why(box):
    known = box.remember(KNOWN)
    summarise(box, SHORTER)
    [refusal] = box.events("refused")
    assert f"adds nothing to {known}" in refusal["why"] and "surprise" in refusal["why"]
    assert box.texts() == [KNOWN]


@pytest.mark.parametrize("source", ["user", "agent", "transcript", "import"])
def test_chosen_words_are_never_refused_as_predictable(box, source):
    box.remember(KNOWN)
    if source == "user":
        box.remember(SHORTER)
    elif source == "agent":
        box.tool("remember", text=SHORTER)
    elif source == "import":
        box.import_records({"text": SHORTER})
    else:
        box.add(SHORTER, source)
    assert {memory["text"]: memory["source"] for memory in box.json("list")["memories"]}[SHORTER] == source


def test_a_fix_is_never_refused_as_predictable(box, home):
    def learn(project, session):
        project.append(session, user("Run the tests"), mended_mistake())
        project.run("sleep")
        return [memory["text"] for memory in project.json("list")["memories"] if memory["source"] == "failure"]

    [fix] = learn(Box(home.parent / "other", home), "elsewhere")
    box.remember(f"{fix} That is easy to detect.")
    assert learn(box, "s1") == [fix]


@pytest.mark.parametrize("change", [("writes", "never writes"), ("its", "its 2nd"), ("its", "its parquet")])
def test_the_gate_lets_a_negation_number_or_name_through(box, change):
    box.remember(KNOWN)
    summarise(box, KNOWN.replace(*change))
    assert box.texts() == [KNOWN.replace(*change), KNOWN]


def test_the_near_identical_reinforces_its_twin(box):
    twin = box.remember("Don't edit the generated client")
    box.set_working_days(40)
    assert box.show(twin)["strength"] < 1
    summarise(box, "Please do not edit generated client")
    assert box.texts() == ["Don't edit the generated client"] and box.events("refused") == []
    assert box.show(twin)["strength"] == 1


def test_importing_again_strengthens_nothing(box):
    [twin] = box.import_records({"text": KNOWN})["memories"]
    box.set_working_days(40)
    faded = box.show(twin["id"])["strength"]
    assert box.import_records({"text": KNOWN})["known"] == 1
    assert box.show(twin["id"])["strength"] == faded < 1


def test_filler_does_not_defeat_a_rejection_or_a_forgetting(box):
    box.run("reject", box.remember("Add a sleep to the flaky test"), "--reason", "hides the race")
    box.run("forget", box.remember("Vendor the web font files"))
    assert "hides the race" in box.run("remember", "Please add sleep to flaky test", check=False).stderr
    summarise(box, "Vendor web font files")
    assert "forgotten" in box.events("refused")[0]["why"]
    assert box.texts() == []


def test_a_global_rejection_holds_in_the_project(box):
    box.run("reject", box.remember("Skip the hooks", "--global"), "--reason", "no")
    assert "rejected" in box.import_records({"text": "skip the hooks!"})["refused"][0]["why"]
    assert box.texts() == []


def test_a_write_is_measured_and_linked(box):
    first = box.remember(KNOWN)
    near = box.json("remember", "A partial export keeps its manifest in the temporary folder")
    far = box.json("remember", "Lunch is at noon")
    assert near["novelty"] < 0.9 < far["novelty"]
    assert [(link["id"], link["relation"]) for link in box.show(first)["links"]] == [(near["id"], "related")]


def test_the_cap_evicts_the_lowest_retention_and_never_the_protected(box, monkeypatch):
    box.remember("pinned", "--pin", "--importance", 0)
    box.add("vital", "summary", importance=0.8)
    box.add("doubtful", "summary")
    box.remember("solid")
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
