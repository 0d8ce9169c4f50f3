"""Many sessions at once: they are read once and newest first, and end as if each had been taken in its turn."""

import os
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from hippo.archive import gate, opening
from hippo.archive.reading import Snapshot
from hippo.history import extraction, indexing
from hippo.sessions import follow, ledger_table
from hippo.text import iso
from hippo.upkeep import intake, transcripts
from hippo.upkeep.sleep import sleep
from tests.archive.support import recalled, take, use_the_pool
from tests.support import assistant, bash, compaction, fake_token, mended_mistake, user


@pytest.fixture(autouse=True)
def a_wave_a_session(monkeypatch):
    monkeypatch.setattr(intake, "_FIRST_WAVE", 0)


def write(box, **sessions):
    """The first is the oldest."""
    for age, (name, records) in enumerate(sessions.items()):
        os.utime(box.append(name, *records), (1.7e9 + age, 1.7e9 + age))


def rows(box, sql):
    with closing(sqlite3.connect(box.private / "history.db")) as db:
        db.execute("CREATE VIRTUAL TABLE temp.held USING fts5vocab(main, turn_terms, instance)")
        return db.execute(sql).fetchall()


def the_index(box):
    tables = ("turns", "words", "transcripts", "copies", "commits", "bookmarks", "held")
    return [sorted(rows(box, f"SELECT * FROM {table}"), key=repr) for table in tables]


def rebuilt_index(box):
    box.run("index")
    return the_index(box)


def a_family(box):
    shared = [user("the heron queue is slow"), *bash("git commit -m Heron", "[main 1a2b3c4] Heron")]
    more = user("so batch the egret writes")
    write(box, original=shared, other=[user("osprey")], fork=[*shared, more], last=[*shared, more, user("kestrel")])


@pytest.mark.parametrize("processes", ["working", "dying"])
def test_the_pool_learns_and_nothing_is_lost_if_it_dies(box, monkeypatch, processes):
    use_the_pool(monkeypatch, dying=processes == "dying")
    if processes == "working":
        monkeypatch.setattr(extraction, "_Extractor", None)
    monkeypatch.setattr(transcripts, "follow_file", None)  # one reading gives the ledger too
    take(box, "s1", user("Cache the product page"), mended_mistake())
    assert ["--parallel" in text for text in box.texts()] == [True]
    assert recalled(box, "product") == ["Cache the product page"]


def test_the_ledger_is_the_one_that_following_the_transcript_gives(box, ws):
    first = user("Cache the product page", parentUuid=None)
    reply = assistant("It is cached now, with a time limit.", parentUuid=first["uuid"])
    undone = user("Now drop the heron table", parentUuid=reply["uuid"])
    path = box.append("s1", first, reply, undone, user("Keep every table", parentUuid=reply["uuid"]), mended_mistake())
    followed = follow.follow(ws, "s1", str(path))[0]
    box.run("sleep")
    assert followed["undone"] and ledger_table.ledger(ws.store, "s1") == followed


def test_an_original_has_the_turns_that_its_forks_repeat_though_they_came_first(box):
    a_family(box)
    box.run("sleep")
    assert [hit["session"] for hit in box.json("recall", "--history", "heron queue")["history"]][:1] == ["original"]
    assert the_index(box) == rebuilt_index(box)


def test_a_fork_from_a_compaction_inherits_from_a_parent_that_is_read_after_it(box, ws):
    compacted = compaction()
    write(box, parent=[user("Cache the product page"), *compacted], fork=[*compacted, user("and the basket page too")])
    box.run("sleep")
    assert ledger_table.ledger(ws.store, "fork")["goal"] == "Cache the product page"


def test_a_lesson_comes_from_the_oldest_session_that_shows_it(box):
    write(box, old=[user("Run the tests"), *mended_mistake()], new=[user("Run them again"), *mended_mistake()])
    box.run("sleep")
    [lesson] = box.json("list")["memories"]
    assert box.json("show", lesson["id"])["origin"]["session"] == "old"


def sleep_until_stopped(ws, monkeypatch, waves):
    """As a kill would stop it, with no step after."""
    copy = intake._Copier.copy
    left = iter(range(waves))

    def stopping(copier, wave):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return copy(copier, wave)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(intake._Copier, "copy", stopping)
        sleep(ws)


def test_the_newest_session_can_be_recalled_first_and_a_kill_loses_nothing(box, ws, monkeypatch):
    a_family(box)
    box.append("last", mended_mistake())
    sleep_until_stopped(ws, monkeypatch, waves=2)
    assert (recalled(box, "kestrel"), recalled(box, "osprey")) == (["kestrel"], [])
    assert ws.store.rows("SELECT session FROM journal") == [("last",)]
    box.run("sleep")
    assert ["--parallel" in text for text in box.texts()] == [True]
    assert the_index(box) == rebuilt_index(box)


def test_forgetting_reads_no_other_session_and_leaves_no_term_of_its_own(box, monkeypatch):
    write(box, gone=[user("the zanzibar queue"), user("zanzibar, zanzibar")], kept=[user("the heron queue")])
    box.run("sleep")
    read = []
    segment = Snapshot.segment
    monkeypatch.setattr(Snapshot, "segment", lambda self, path, part: read.append(path) or segment(self, path, part))
    with closing(sqlite3.connect(box.private / "history.db")) as reader:  # it keeps the write-ahead log in being
        reader.execute("SELECT * FROM meta").fetchall()
        box.run("forget", "--session", "gone")
        assert b"anzibar" not in box.stored()
    assert {path.split("/")[1] for path in read} == {"gone"}
    assert rows(box, "SELECT * FROM words") == [("heron", 1), ("queue", 1)]


def test_forgetting_builds_a_new_index_if_a_term_would_stay(box, monkeypatch):
    write(box, gone=[user("the zanzibar queue")], kept=[user("the heron queue")])
    box.run("sleep")
    monkeypatch.setattr(indexing, "terms", lambda text: ["queue"])
    box.run("forget", "--session", "gone")
    assert b"anzibar" not in box.stored() and recalled(box, "queue") == ["the heron queue"]


def test_a_turn_that_a_fork_repeats_is_still_found_when_its_original_has_expired(box, ws, monkeypatch):
    shared = user("the heron queue is slow", time="2020-01-01T10:00:00.000Z")
    write(box, original=[shared], fork=[shared, user("go on", time=iso(ws.now))])
    box.run("sleep")
    monkeypatch.setenv("HIPPO_ARCHIVE_DAYS", "30")
    box.run("sleep")
    assert [hit["session"] for hit in box.json("recall", "--history", "heron")["history"]] == ["fork"]


def test_a_push_searches_only_the_new_segments_for_secrets(box, tmp_path, monkeypatch):
    box.git("init", "-q", "--bare", tmp_path / "remote")
    take(box, "s1", user(f"heron {fake_token()}"))
    box.run("push", tmp_path / "remote")
    take(box, "s1", user("egret"))
    searched = []
    monkeypatch.setattr(gate, "findings", lambda text: searched.append(text) or [])
    assert box.json("push")["held"] == {"s1": ["GitHub token"]}
    assert "egret" in "".join(searched) and "heron" not in "".join(searched)


@pytest.mark.parametrize("with_pool", [False, True])
def test_a_secret_that_two_segments_share_is_found(box, tmp_path, monkeypatch, with_pool):
    box.git("init", "-q", "--bare", tmp_path / "remote")
    whole = box.append("s1", user(fake_token())).read_bytes()
    box.transcript().write_bytes(whole[: whole.index(b"ghp_") + 9])
    box.run("capture", box.transcript())
    assert box.json("push", tmp_path / "remote")["held"] == {}
    box.transcript().write_bytes(whole)
    box.run("capture", box.transcript())
    shutil.rmtree(box.transcripts)
    if with_pool:
        use_the_pool(monkeypatch)
    assert box.json("push")["held"] == {"s1": ["GitHub token"]}


def test_the_whole_ledger_has_a_repeated_message_once(box, ws):
    path = box.append("s1", user("Cache the product page"), *[user("Mind the heron limit") for _ in range(3)])
    with path.open("rb") as file:
        whole = follow.read_whole(ws, "s1", follow.follow(ws, "s1", str(path))[0], file)
    assert [said["short"] for said in whole["said"]] == ["Cache the product page", "Mind the heron limit"]


def test_progress_says_how_long_is_left(monkeypatch):
    clock = SimpleNamespace(monotonic=iter([0, 0.5, 10, 300]).__next__)
    monkeypatch.setattr(opening, "time", clock)
    said = []
    meter = opening.Meter(said.append, "Indexing", 40_000_000)
    for _ in range(3):
        meter.advance(5_000_000)
    assert said == [
        "Indexing: 5 of 40 MB",
        "Indexing: 10 of 40 MB, about 30 s left",
        "Indexing: 15 of 40 MB, about 8 min left",
    ]
