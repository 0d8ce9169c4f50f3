"""A memory's status, mark, origin and anchors."""

import ast
import sqlite3
import tarfile
import uuid
from contextlib import closing

import pytest

from tests.support import ROOT

MARCH = "2025-03-02T07:20:00Z"
RULE = "Never edit the generated client by hand"
FRIDAYS = "Deploys go out on Fridays"


def teach(box, turn):
    """Import the rule as a turn taught it, under an id of its own each time."""
    origin = {"session": "s1", "turns": [turn], "time": MARCH, "branch": "billing"}
    record = {"id": uuid.uuid4().hex, "text": RULE, "source": "transcript", "created": MARCH, "rule": True}
    return box.import_records(record | {"taught": 1, "origin": origin})


def test_nothing_else_assigns_a_stored_memorys_status():
    """A draft is not stored yet, and `self` is some other record."""
    assigning = set()
    for path in (ROOT / "hippo").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            assigns = isinstance(node, ast.Attribute) and node.attr == "status" and isinstance(node.ctx, ast.Store)
            if assigns and ast.unparse(node.value) not in ("draft", "self"):
                assigning.add(path.name)
    assert assigning == {"status.py", "outcome.py"}  # the second is a command's status


def fade(box, memory):
    box.set_working_days(5000)
    box.run("sleep")


def delete_mirror(box, memory):
    (box.store / f"memories/{memory}.md").unlink()


def forget(box, memory):
    box.run("forget", memory)


def merge(box, memory):
    longer = box.add(f"{FRIDAYS}. Nobody is on call at weekends.", "user")
    box.run("sleep")
    return longer


def supersede(box, memory):
    return box.json("supersede", memory, "Releases wait for Monday")["id"]


def reject(box, memory):
    box.run("reject", memory, "--reason", "untrue")


@pytest.mark.parametrize(
    ("change", "status", "reason", "revision", "ends", "link", "logged"),
    [
        (fade, "dormant", "faded", 0, False, [], "dormant: faded"),
        (delete_mirror, "dormant", "mirror deleted", 0, True, [], "deleted"),
        (forget, "dormant", "forgotten", 1, True, [], "forgotten"),
        (merge, "dormant", "merged", 1, True, ["summarises"], "merged into"),
        (supersede, "superseded", "", 1, True, ["supersedes"], "superseded"),
        (reject, "rejected", "untrue", 1, True, [], "rejected"),
    ],
)
def test_what_follows_from_a_status(box, change, status, reason, revision, ends, link, logged):
    old = box.remember(FRIDAYS)
    mirror = box.store / f"memories/{old}.md"
    before = mirror.read_text()
    successor = change(box, old)
    record = next(record for record in box.json("export")["memories"] if record["id"] == old)
    assert (record["status"], record["reason"], record["revision"]) == (status, reason, revision)
    assert (bool(record["valid_to"]), record["successor"]) == (ends, successor or "")
    if change is delete_mirror:
        assert not mirror.exists()
    else:
        assert (mirror.read_text() != before) == bool(revision)
    assert [other["relation"] for other in box.show(old)["links"]] == link
    assert logged in box.events("judged", old)[0]["why"]
    assert [memory["id"] for memory in box.json("recall", "fridays")["memories"]] == ([successor] if link else [])
    box.run("muse", "fridays")
    assert (box.show(old)["status"] == "live") == (reason == "faded")


def test_a_rejection_covers_other_punctuation_but_not_another_flag(box):
    safe = box.remember("Clean up with git branch -d")
    box.run("reject", box.remember("Clean up with git branch -D"), "--reason", "it loses work")
    assert box.remember("Clean up with git branch -d") == safe
    assert {record["id"]: record["revision"] for record in box.json("export")["memories"]}[safe] == 0
    assert "it loses work" in box.run("remember", "clean up, with `git branch -D`.", check=False).stderr


def marks(box):
    return {record["id"]: record.get("mark", "") for record in box.json("export")["memories"]}


def test_a_mark_outlives_the_log_until_the_memory_is_restored(box):
    name = box.remember(RULE)
    box.run("outcome", "--bad", name)
    box.sql("DELETE FROM events")
    assert marks(box) == {name: "bad"}
    box.run("restore", name)
    assert marks(box) == {name: ""}


def test_a_rule_keeps_its_date_and_each_turn_counts_once(box):
    for turn in ("t1", "t1", "t2"):
        teach(box, turn)
    [rule] = box.json("list", "--rules")["memories"]
    assert (rule["created"], rule["taught"]) == (MARCH, 2)
    assert (rule["origin"]["turns"], rule["origin"]["branch"]) == (["t1", "t2"], "billing")


def test_a_new_turn_does_not_bring_back_what_was_forgotten(box):
    box.run("forget", teach(box, "t1")["memories"][0]["id"])
    assert "forgotten" in teach(box, "t2")["refused"][0]["why"]
    assert box.texts() == []


def test_a_memory_is_found_by_both_names_of_its_file_and_a_correction_keeps_them(box):
    old = box.add(RULE, "user", anchors=[{"path": "api/client.py", "renamed_to": "sdk/client.py"}])
    new = box.json("supersede", old, "Regenerate the client with make sdk")["id"]
    for path in ("api/client.py", "sdk/client.py"):
        assert [memory["id"] for memory in box.json("why", path)["memories"]] == [new]
    box.run("forget", new, "--purge")
    assert box.sql("SELECT * FROM memory_paths WHERE memory = ?", new) == []


def test_a_backup_of_format_1_restores_with_its_marks(box, tmp_path):
    path = tmp_path / "old.db"
    with tarfile.open(ROOT / "tests/fixtures/format-1.tar.gz") as fixture:
        path.write_bytes(fixture.extractfile("shop/.hippo/hippo.db").read())
    logged = {"marked": "marked bad", "failed": "its fix failed", "pruned": ""}
    with closing(sqlite3.connect(path, isolation_level=None)) as old:
        old.execute("DELETE FROM memories WHERE n > 3")
        for row, (name, why) in enumerate(logged.items(), 1):
            old.execute(
                "UPDATE memories SET id = ?, source = 'failure', good = 0, bad = 1, session = 's1' WHERE n = ?",
                (name, row),
            )
            if why:
                old.execute("INSERT INTO events VALUES (NULL, 1, 'judged', '', ?, ?)", (name, f'{{"why":"{why}"}}'))
    assert box.json("backup", "--restore", path)["restored"] == 3
    assert marks(box) == {"marked": "bad", "failed": "", "pruned": "bad"}
    assert box.show("marked")["origin"]["session"] == "s1"
