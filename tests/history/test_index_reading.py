"""What the index makes of a session: outcomes, rewinds, paths, and references that outlive an upgrade."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hippo.history import extraction, keys
from hippo.history.lookup import turn_counts
from hippo.memories.memory_table import find_memory
from hippo.project import Project, background
from hippo.recall.answer import Query, answer
from hippo.store.workspace import Workspace
from hippo.text.markdown import announces, is_narration
from hippo.upkeep.redate import redate
from tests.archive.support import archive_of, recalled, take
from tests.support import assistant, bash, call, edit, user

MARCH = 1772445600  # the time of the records that tests.support makes


def hits(box, *query):
    return box.json("recall", "--history", *query)["history"]


def chain(parent, *records):
    for record in records:
        record["parentUuid"] = parent and parent["uuid"]
        parent = record
    return records


def change(path, sql, *given):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql, given).fetchall()


@pytest.fixture
def ws(box):
    with closing(Workspace(Project(str(box.project)))) as workspace:
        yield workspace


@pytest.mark.parametrize(
    ("records", "status", "shown"),
    [
        (bash("make heron"), "passed", "→ ok"),
        (bash("make heron", "error: no beak", failed=True), "failed", "→ failed"),
        (bash("pytest heron | head -1", "collecting"), "unknown", "→ unknown"),
        (bash("pytest heron | tail -1", "=== 2 failed, 1 passed in 0.2s ==="), "failed", "2 failed"),
        (bash("make heron", "Command running in background with ID: b1"), "unknown", "→ unknown"),
        (call("Bash", {"command": "make heron"}, "The user doesn't want to proceed.", True), "not run", "→ not run"),
    ],
)
def test_a_command_says_how_it_went(box, records, status, shown):
    take(box, "s1", *records)
    (hit,) = hits(box, "heron")
    assert (hit["status"], hit["branch"]) == (status, "main")
    assert shown in hit["text"]


def test_the_timeline_counts_by_status_and_not_by_words(box):
    take(box, "s1", *bash("echo '\n→ failed'"), *bash("pytest | tail", "FAILED a.py::b\n=== 1 failed in 0.1s ==="))
    assert "ran 2 commands (1 failed)" in "".join(box.json("derive", "--session", "s1")["pages"])
    take(box, "s2", *bash("pytest | tail", "FAILED a.py::b\n=== 1 failed in 0.1s ==="))
    assert "ran 1 command (1 failed)" in "".join(box.json("derive", "--session", "s2")["pages"])


def test_what_is_rewound_after_it_was_indexed_opens_only_by_its_reference(box):
    start = chain(None, user("Plan the pond"), assistant("It is planned."))
    undone = chain(start[-1], user("Stock it with piranhas"), assistant("The piranhas are in."))
    take(box, "s1", *start, *undone)
    ref = hits(box, "stock piranhas")[0]["ref"]
    instead = chain(start[-1], user("Stock it with carp"), assistant("The carp are in."))
    take(box, "s1", *instead)
    for _ in ("extended", "rebuilt"):
        assert recalled(box, "piranhas") == []
        assert len(hits(box, "--session", "s1")) == 4
        assert "piranhas" not in str(box.json("show", hits(box, "carp")[0]["ref"]))
        assert "piranhas" not in str(box.json("derive", "--session", "s1"))
        assert box.json("show", ref)["undone"]
        box.run("index")
    take(box, "s1", *chain(undone[-1], user("Feed them")))
    assert (len(recalled(box, "piranhas")), recalled(box, "carp")) == (2, [])


def test_a_rewound_turn_stands_if_a_fork_went_on_from_it(box, ws):
    records = chain(None, user("Plan the pond"), assistant("Planned."), user("Add piranhas"), assistant("Added."))
    take(box, "s1", *records)
    take(box, "fork", *records)
    take(box, "s1", *chain(records[1], user("Add carp")))
    assert recalled(box, "piranhas") == ["Add piranhas"]
    take(box, "strange", {"type": "turn_v2", "body": "words"})
    assert turn_counts(ws) == {"s1": 5, "fork": 4, "strange": 0}


def test_a_file_is_found_from_any_folder_and_is_not_its_namesake(box, monkeypatch):
    for name in ("api", "web", "idle"):
        (box.project / name / "src").mkdir(parents=True)
        (box.project / name / "src/index.ts").touch()
    for name in ("api", "web"):
        take(box, name, *edit(f"{box.project}/{name}/src/index.ts", cwd=f"{box.project}/{name}"))

    def paths(file):
        return sorted(hit["path"] for hit in hits(box, "--file", file))

    assert paths("api/src/index.ts") == paths(f"{box.project}/api/src/index.ts") == ["api/src/index.ts"]
    assert paths("src/index.ts") == ["api/src/index.ts", "web/src/index.ts"]
    assert paths("idle/src/index.ts") == []
    monkeypatch.chdir(box.project / "web")
    ws = Workspace(Project(str(box.project)))
    with closing(ws):
        for given, found in (("src/index.ts", "web"), ("../api/src/index.ts", "api")):
            assert [hit["session"] for hit in answer(ws, Query("", file=given)).turns] == [found]


def test_keys_do_not_change(box):
    records = [user("A heron", uuid="u1"), *bash("make heron", "error: no beak", failed=True, uuid="u2")]
    take(box, "s1", *records, *edit("/pond/src/heron.py", uuid="u3", cwd="/pond"))
    assert sorted(hit["ref"] for hit in hits(box, "heron")) == ["s1:02455a7", "s1:baa3a4c", "s1:d07770a"]


def test_a_reference_outlives_a_change_of_masking_and_then_the_index(box, monkeypatch):
    records = [user("heron " + "word " * 2000 + "plover"), user("A heron and a plover")]
    take(box, "s1", *records)
    take(box, "fork", *records)
    refs = sorted(hit["ref"] for hit in hits(box, "--session", "s1"))
    change(box.private / "history.db", "UPDATE meta SET value = 1 WHERE key = 'format'")
    monkeypatch.setattr(keys, "mask", lambda text: text.replace("plover", "[masked]"))
    for _ in range(3):
        found = hits(box, "--session", "s1")
        assert sorted(hit["ref"] for hit in found) == refs
        assert "plover" not in str(found)
        assert [box.json("show", hit["ref"])["text"] for hit in found] == [hit["text"] for hit in found]
        (box.private / "history.db").unlink()
    box.run("forget", "--session", "s1")
    assert change(Path(archive_of(box)).parent / "references.db", "SELECT * FROM keys") == []


def test_a_reference_to_what_is_no_longer_a_turn_opens_the_nearest(box, monkeypatch):
    take(box, "s1", user("A heron"), assistant("An egret"))
    ref = hits(box, "egret")[0]["ref"]
    monkeypatch.setattr(extraction.keys, "prose", lambda text: [text] if "heron" in text else [])
    box.run("index")
    assert box.json("show", ref)["text"] == "A heron"


@pytest.mark.parametrize("damage", ["missing", "garbage", "old"])
def test_a_caller_that_cannot_wait_leaves_the_index_to_the_worker(box, ws, monkeypatch, damage):
    take(box, "s1", user("A heron"))
    box.remember("The heron eats carp")
    path = box.private / "history.db"
    if damage == "missing":
        path.unlink()
    elif damage == "garbage":
        path.write_bytes(b"garbage" * 999)
    else:
        change(path, "UPDATE meta SET value = 1 WHERE key = 'format'")
    started = []
    monkeypatch.setattr(background, "start_worker", lambda *given: started.append(given))
    text = answer(ws, Query("heron"), wait=False).text
    assert "eats carp" in text and "being indexed" in text
    assert "Nothing" not in answer(ws, Query("heron", history_only=True), wait=False).text
    assert started and turn_counts(ws) is None
    box.run("sleep")
    assert [turn["text"] for turn in answer(ws, Query("heron"), wait=False).turns] == ["A heron"]
    assert answer(ws, Query("zebra"), wait=False).notes == []


def test_dates_move_back_to_when_it_happened(box, ws):
    later = "2026-03-02T10:05:00.000Z"
    failing = bash("make heron", "error: no beak", failed=True)
    take(box, "s1", user("Herons eat carp only."), *failing, *bash("make beak heron", time=later))
    names = {}
    for text, source in (
        ("Herons eat carp only.", "transcript"),
        ("Make the beak first", "failure"),
        ("Egrets nest high", "transcript"),
    ):
        names[text] = box.remember(text)
        sql = "UPDATE memories SET source = ?, session = 's1', created = 2e9, valid_from = 2e9 WHERE id = ?"
        change(box.store / "hippo.db", sql, source, names[text])
    sql = """INSERT INTO failures(fingerprint, command, line, first, last, sessions, lesson)
    VALUES (?, 'make heron', 'error: no beak', 2e9, 2e9, ?, ?)"""
    change(box.private / "sessions.db", sql, "known", '["s1"]', names["Make the beak first"])
    change(box.private / "sessions.db", sql, "partly known", '["s1", "gone"]', "")
    redate(ws)
    assert [find_memory(ws, name).created for name in names.values()] == [MARCH, MARCH + 300, 2e9]
    sql = "SELECT first, last FROM failures WHERE fingerprint LIKE '%known' ORDER BY fingerprint"
    assert change(box.private / "sessions.db", sql) == [(MARCH, MARCH), (MARCH, 2e9)]


def test_narration():
    assert all(map(is_narration, ["Now the tests:", "Good, let me look.", "I’ll run it", "On it!"]))
    assert not any(map(is_narration, ["It was the cache, now cleared.", "Nextcloud is down.", "Let me " + "x" * 200]))
    assert announces("Great! Let me add the index.")
    assert not announces("Now the index is used.")
