"""All but the last test use a stand-in model, which knows two topics."""

import subprocess
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from hippo.actions import history, meaning
from hippo.actions.workspace import Workspace
from hippo.store import vectors
from hippo.store.history import History
from tests.archive.support import recalled, take
from tests.support import ROOT, user

TOPICS = (("car", "automobile"), ("doctor", "physician"))


def _embed(texts):
    return bytes(any(word in text for word in topic) for text in texts for topic in TOPICS)


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the stand-in has been given."""
    seen = []
    stand_in = SimpleNamespace(
        embed=lambda texts: seen.extend(texts) or _embed(texts),
        embed_weighted=lambda words: _embed([" ".join(words)]),
        cosines=lambda query, data: [float(query[0] * a + query[1] * b) for a, b in zip(data[::2], data[1::2])],
    )
    monkeypatch.setattr(meaning, "model", lambda: stand_in)
    monkeypatch.setattr(meaning, "model_is_installed", lambda: True)
    monkeypatch.setattr("hippo.packages.require", lambda *given, **named: None)
    return seen


def test_one_command_turns_it_on_and_history_is_found_by_meaning(box, embedded):
    take(box, "s1", user("the car broke"), user("see a doctor"))
    assert (recalled(box, "automobile"), embedded) == ([], [])
    assert box.json("semantic", "on")["vectors_made"] == 2
    (hit,) = box.json("recall", "--history", "automobile")["history"]
    assert (hit["text"], hit["weak"]) == ("the car broke", False)
    assert recalled(box, "automobile", "--session", "other") == []
    box.run("semantic", "off")
    assert recalled(box, "automobile") == []


def test_each_vector_is_made_once(box, embedded, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    take(box, "s1", user("the car broke"))
    take(box, "s1", user("see a doctor"))
    box.remember("The doctor comes on Fridays")
    box.run("sleep")
    box.run("sleep")
    assert embedded == ["the car broke", "see a doctor", "The doctor comes on Fridays"]


def test_memories_are_found_before_any_sleep_and_a_purge_takes_the_vector(box, embedded, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    name = box.remember("The doctor comes on Fridays")
    box.remember("The car is in the yard")
    assert [memory["id"] for memory in box.json("recall", "physician")["memories"]] == [name]
    box.run("sleep")
    monkeypatch.delenv("HIPPO_SEMANTIC")
    box.run("forget", name, "--purge")
    with History(str(box.store)) as index:
        assert list(vectors.of_memories(index).values()) == [_embed(["car"])]


def test_forgetting_a_session_takes_its_vectors(box, embedded, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    take(box, "s1", user("the car broke"))
    take(box, "s2", user("see a doctor"))
    box.run("forget", "--session", "s1")
    with History(str(box.store)) as index:
        assert [data for _, data in vectors.blocks(index, None)] == [_embed(["doctor"])]


def test_without_the_extra_words_still_work_and_the_lack_is_told(box, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    monkeypatch.setattr("hippo.packages.available", lambda group="core": group == "core")
    take(box, "s1", user("the car broke"))
    assert recalled(box, "car") == ["the car broke"]
    assert "not installed" in box.run("semantic").stdout
    assert "wordllama" in box.errors()


def test_off_it_imports_nothing_of_the_extra(box):
    take(box, "s1", user("the car broke"))
    program = "import sys; from hippo.cli.boundary import run_command as run; run(['sleep']); run(['recall', 'car'])"
    program += "; sys.exit('numpy' in sys.modules or 'hippo.embedding' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", f"import sys; sys.path.append({str(ROOT)!r}); {program}"]).returncode == 0
    )


@pytest.mark.skipif(not find_spec("wordllama"), reason="the `semantic` extra is not installed")
def test_the_real_model_finds_a_synonym(box, ws, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    take(box, "s1", *map(user, ["I saw my doctor about the cough", "The build is slow", "Rename that button", "🙂"]))
    name = box.remember("Park the car behind the office")
    box.remember("Tests need TZ=UTC")
    assert history.search(Workspace(ws.project), "physician \ud83d")[0]["text"] == "I saw my doctor about the cough"
    assert box.json("recall", "automobile parking")["memories"][0]["id"] == name
