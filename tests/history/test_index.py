import shutil
import sqlite3
from contextlib import closing

import pytest

from hippo.history import extraction, indexing
from tests.archive.support import recalled, take, use_the_pool
from tests.support import assistant, bash, call, compaction, edit, user


def contents(box):
    with closing(sqlite3.connect(box.private / "history.db")) as db:
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in ("turns", "words", "transcripts")]


def conversation(box):
    return [
        user("why does the heron test fail?"),
        *bash("pytest tests/heron", "collected 3 items\nE  KeyError: 'beak'\nteardown done", failed=True),
        *edit(f"{box.project}/src/heron.py"),
        *edit(f"{box.project}/src/heron.py", cwd=f"{box.project}/src"),
        *call("Read", {"file_path": "/etc/hosts"}, "the body of a file"),
        *bash("hippo recall heron", "[hippo] Memories: our own words"),
        *compaction("A summary that repeats things."),
        *bash("pytest | tail -1", "FAILED tests/heron.py::wings"),
        *bash("git commit -m 'Mend the beak'", "[main 1a2b3c4] Mend the beak\n 1 file changed"),
        assistant("The beak was missing."),
    ]


def test_what_is_kept_of_a_conversation(box):
    records = conversation(box)
    take(box, "s1", *records, *records[:3])
    take(box, "fork", *records)
    assert [row[-1] for row in contents(box)[0]] == [
        "why does the heron test fail?",
        "$ pytest tests/heron\n→ failed\nE  KeyError: 'beak'",
        "edited src/heron.py",
        "read /etc/hosts",
        "$ pytest | tail -1\n→ exit 0, but\nFAILED tests/heron.py::wings",
        "$ git commit -m 'Mend the beak'\n→ ok\n[main 1a2b3c4] Mend the beak",
        "The beak was missing.",
    ]


@pytest.mark.parametrize("helper", ["none", "working", "dying"])
def test_a_rebuild_from_the_archive_alone_equals_the_index_kept_line_by_line(box, monkeypatch, helper):
    for record in conversation(box)[: 9 if helper != "none" else None]:
        take(box, "s1", record)
    kept = contents(box)
    shutil.rmtree(box.transcripts)
    (box.private / "history.db").unlink()
    monkeypatch.setattr(indexing, "_BATCH_CHARACTERS", 0)
    monkeypatch.setattr(extraction, "_BATCH_BYTES", 0)
    if helper != "none":
        use_the_pool(monkeypatch, dying=helper == "dying")
    if helper == "working":
        monkeypatch.setattr(extraction, "_Extractor", None)
    box.run("index")
    assert contents(box) == kept


@pytest.mark.parametrize("mender", [("sleep",), ("recall", "heron")])
@pytest.mark.parametrize("damage", ["garbage", "cut short", "another format"])
def test_a_damaged_index_is_rebuilt(box, damage, mender):
    take(box, "s1", user("heron"))
    sound, path = contents(box), box.private / "history.db"
    if damage == "another format":
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("UPDATE meta SET value = 99 WHERE key = 'format'")
    else:
        path.write_bytes(b"garbage" * 999 if damage == "garbage" else path.read_bytes()[:9000])
    box.run(*mender)
    assert contents(box) == sound


def test_it_comes_back_after_git_clean(box):
    take(box, "s1", user("heron"))
    shutil.rmtree(box.transcripts)
    box.git("clean", "-fdx")
    box.run("sleep")
    assert recalled(box, "heron") == ["heron"]


def test_it_is_never_written_through_a_link(box, tmp_path):
    box.remember("so that the store exists")
    (victim := tmp_path / "victim").write_text("mine")
    for name in ("history.db", "history.db-wal"):
        (box.store / name).symlink_to(victim)
    assert recalled(box, "heron") == []
    take(box, "s1", user("heron"))
    assert (victim.read_text(), recalled(box, "heron")) == ("mine", ["heron"])


def test_the_end_of_a_very_long_turn_is_found(box):
    take(box, "s1", user("filler words " * 5000 + "zanzibar"))
    assert recalled(box, "zanzibar")[0].endswith("words zanzibar")
