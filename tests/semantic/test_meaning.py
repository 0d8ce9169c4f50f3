"""All but the last two tests use a stand-in model, which knows two topics."""

import hashlib
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from hippo.base import HippoError
from hippo.history import search, vectors
from hippo.history.history_db import History
from hippo.memories import meaning
from hippo.semantic import choice as models
from hippo.semantic import sentence_files
from hippo.store.workspace import Workspace
from tests.archive.support import recalled, take
from tests.support import ROOT, Box, user

TOPICS = (("car", "automobile"), ("doctor", "physician"))


def _embed(texts):
    return bytes(any(word in text for word in topic) for text in texts for topic in TOPICS)


def _offline(name):
    raise OSError("no route to host")


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the stand-in has been given."""
    seen = []
    stand_in = SimpleNamespace(
        NAME="stand-in",
        embed=lambda texts: seen.extend(texts) or _embed(texts),
        embed_weighted=lambda words: _embed([" ".join(words)]),
        cosines=lambda query, data: [float(query[0] * a + query[1] * b) for a, b in zip(data[::2], data[1::2])],
    )
    monkeypatch.setattr(models, "for_history", lambda: stand_in)
    monkeypatch.setattr(models, "are_installed", lambda: True)
    monkeypatch.setattr(sentence_files, "_download", _offline)
    monkeypatch.setattr("hippo.project.packages.require", lambda *given, **named: None)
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


def test_a_global_memory_is_embedded_once_and_purged_from_any_project(box, embedded, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    box.remember("Tests need TZ=UTC")
    name = box.remember("The doctor comes on Fridays", "--global")
    box.run("sleep")
    other = Box(box.project.parent / "other", box.home)
    assert [memory["id"] for memory in other.json("recall", "physician")["memories"]] == [name]
    assert embedded.count("The doctor comes on Fridays") == 1
    other.run("forget", name, "--purge")
    with History(str(box.home / ".hippo")) as index:
        assert vectors.of_memories(index) == {}


def test_another_model_for_memories_makes_their_vectors_again_and_leaves_the_historys(box, embedded, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    take(box, "s1", user("the car broke"))
    box.remember("The doctor comes on Fridays")
    box.run("sleep")
    better = SimpleNamespace(**vars(models.for_history()) | {"NAME": "better"})
    monkeypatch.setattr(models, "for_memories", lambda: better)
    box.run("sleep")
    assert embedded == ["the car broke", *["The doctor comes on Fridays"] * 2]


def test_a_failed_download_is_told_and_only_a_person_tries_it_again_at_once(box, embedded, monkeypatch):
    tries = []
    monkeypatch.setattr(sentence_files, "_download", lambda name: tries.append(name) or _offline(name))
    box.remember("The doctor comes on Fridays")
    said = box.run("semantic", "on").stdout
    assert "is on" in said and "no route to host" in said and sentence_files.folder() in said
    box.run("sleep")
    assert len(tries) == 1 and "no route to host" in box.run("doctor", check=False).stdout
    box.run("semantic", "on")
    assert len(tries) == 2 and box.json("recall", "physician")["memories"]


def test_only_the_published_files_are_accepted_however_they_came(monkeypatch):
    folder = Path(sentence_files.folder())
    monkeypatch.setattr(sentence_files, "DIGESTS", {"weights": hashlib.sha256(b"right").hexdigest()})
    monkeypatch.setattr(sentence_files, "_download", lambda name: (folder / name).write_bytes(b"wrong"))
    with pytest.raises(HippoError, match="not the file that was published"):
        sentence_files.require(str)
    assert not sentence_files.are_ready()
    (folder / "weights").write_bytes(b"right")
    sentence_files.require(str)
    assert sentence_files.are_ready()
    (folder / "weights").write_bytes(b"cut")
    assert not sentence_files.are_ready()
    (folder / "weights").write_bytes(b"right")
    sentence_files.require(str)
    (folder / "weights").write_bytes(b"wrong")
    os.utime(folder / "weights", (1, 1))
    assert not sentence_files.are_ready()


def test_doctor_tells_of_a_missing_model_for_as_long_as_it_is_missing(box, embedded):
    box.remember("The doctor comes on Fridays")
    box.run("semantic", "on")
    box.run("sleep")
    assert box.run("doctor", check=False).returncode == 1
    box.run("semantic", "off")
    assert "semantic" not in box.run("doctor").stdout


def test_a_damaged_index_does_not_stop_it_from_being_turned_on(box, embedded):
    take(box, "s1", user("the car broke"))
    (box.private / "history.db").write_bytes(b"not a database" * 999)
    box.run("semantic", "on")
    assert recalled(box, "automobile") == ["the car broke"]


def test_damaged_vectors_are_made_again(box, embedded, monkeypatch):
    monkeypatch.setattr(meaning, "_MOST_ON_THE_SPOT", 1)
    name = box.remember("The doctor comes on Fridays")
    box.remember("Tests need TZ=UTC")
    box.run("semantic", "on")
    with History(str(box.store)) as index:
        ((page,),) = index.rows("SELECT rootpage FROM sqlite_master WHERE name = 'memory_vectors'")
    with (box.private / "history.db").open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"\xff" * 4096)
    box.run("recall", "physician")
    box.run("sleep")
    assert [memory["id"] for memory in box.json("recall", "physician")["memories"]] == [name]


def test_a_purge_takes_the_vector_of_an_earlier_wording_too(box, embedded):
    name = box.remember("The doctor comes on Fridays")
    box.run("semantic", "on")
    box.run("semantic", "off")
    mirror = box.store / "memories" / f"{name}.md"
    mirror.write_text(mirror.read_text().replace("Fridays", "Wednesdays"))
    box.run("forget", name, "--purge")
    with History(str(box.store)) as index:
        assert vectors.of_memories(index) == {}


def test_forgetting_a_session_takes_its_vectors(box, embedded, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    take(box, "s1", user("the car broke"))
    take(box, "s2", user("see a doctor"))
    box.run("forget", "--session", "s1")
    with History(str(box.store)) as index:
        assert [data for _, data in vectors.blocks(index, None)] == [_embed(["doctor"])]


def test_without_the_extra_words_still_work_and_the_lack_is_told(box, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    monkeypatch.setattr("hippo.project.packages.available", lambda group="core": group == "core")
    take(box, "s1", user("the car broke"))
    assert recalled(box, "car") == ["the car broke"]
    assert "not installed" in box.run("semantic").stdout
    assert "wordllama" in box.errors()


def test_off_it_imports_nothing_of_the_extra(box):
    take(box, "s1", user("the car broke"))
    program = "import sys; from hippo.cli.boundary import run_command as run; run(['sleep']); run(['recall', 'car'])"
    program += "; sys.exit('numpy' in sys.modules or 'hippo.semantic.static_model' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", f"import sys; sys.path.append({str(ROOT)!r}); {program}"]).returncode == 0
    )


@pytest.mark.skipif(not find_spec("wordllama"), reason="the `semantic` extra is not installed")
def test_the_real_static_model_finds_a_synonym(box, ws, monkeypatch):
    monkeypatch.setenv("HIPPO_SEMANTIC", "1")
    take(box, "s1", *map(user, ["I saw my doctor about the cough", "The build is slow", "Rename that button", "🙂"]))
    name = box.remember("Park the car behind the office")
    box.remember("Tests need TZ=UTC")
    assert search.search(Workspace(ws.project), "physician \ud83d")[0]["text"] == "I saw my doctor about the cough"
    assert box.json("recall", "automobile parking")["memories"][0]["id"] == name


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("wordllama"), reason="the `semantic` extra is not installed")
def test_the_real_sentence_model_finds_a_memory_that_shares_no_word(box):
    name = box.remember("Passwords are hashed with argon2id; the old bcrypt hashes are upgraded at login")
    box.remember("Thumbnails are generated by a queue worker, never in the upload request")
    if "could not download" in (said := box.run("semantic", "on").stdout):
        pytest.skip(said)
    assert [memory["id"] for memory in box.json("recall", "how credentials are protected")["memories"]] == [name]
    assert box.json("recall", "a good recipe for lentil soup \ud83d")["memories"] == []
    for text in ("Не выкатывать релизы по пятницам", "ห้ามดีพลอยวันศุกร์", "周五不要部署"):
        box.remember(text)
    for query in ("рецепт борща со сметаной", "แมวชอบกินปลา", "我的猫喜欢吃鱼", "😀"):
        assert box.json("recall", query)["memories"] == []
    model = models.for_memories()
    texts = ["The cat sat on the mat", "A kitten is resting on a rug", "Déployez le vendredi " * 200]
    # As ONNX Runtime computes them from the same weights.
    assert model.cosines(model.embed(texts[:1]), model.embed(texts)) == pytest.approx([1, 0.609, 0.032], abs=0.01)
