"""A store that older rules filled is masked again, and what cannot be is named."""

import json
import sqlite3
from contextlib import closing

import pytest

SECRET = "zq7" + "k4m9x2" * 3
TEXT = f"Staging was set up with CREATE USER app WITH PASSWORD '{SECRET}'"
UNMARK = "DELETE FROM meta WHERE key = 'masked'"  # the row that has the version of the rules


@pytest.fixture
def planted(box):
    """The id of a memory that holds the secret, as do its mirror, the index and each record of a session."""
    name = box.remember("Staging was set up")
    box.run("checkpoint", "save", "--session", "s1", "--task", "TASK")
    box.fail("make", "Exit code 2\nerror: no rule")
    value = json.dumps({"value": SECRET})
    box.sql("UPDATE memories SET text = ?, terms = terms || ?, data = ?", TEXT, f" {SECRET}", value)
    box.sql("INSERT INTO memory_terms(memory_terms) VALUES ('rebuild')")
    box.sql("UPDATE working SET data = replace(data, 'TASK', ?)", TEXT)
    box.sql("INSERT INTO ledgers(session, offset, data) VALUES ('s0', 0, ?)", json.dumps({"a": {TEXT: 1}}))
    box.sql("UPDATE failures SET command = ?, line = ?", TEXT, TEXT)
    box.sql("INSERT INTO events VALUES (NULL, 1, 'refused', '', '', ?)", json.dumps({"why": TEXT}))
    box.run("pin", name, "--off")  # which writes the mirror again
    return name


@pytest.fixture
def old_id(box, planted):
    """The store is as the older rules left it: the secret is everywhere, and `meta` has no version."""
    box.sql(UNMARK)
    return planted


def holding(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes())


def test_no_byte_of_the_secret_is_left(box, old_id):
    assert {"hippo.db", f"{old_id}.md", "sessions.db"} <= {*holding(box.store), *holding(box.private)}
    assert box.texts() == [TEXT.replace(f"'{SECRET}'", "[masked]")]
    assert holding(box.store) == holding(box.private) == []
    assert box.import_records({"text": TEXT})["known"] == 1 and box.remember(TEXT) == old_id


def test_a_store_is_masked_only_once(box, old_id):
    box.run("list")
    box.sql("UPDATE memories SET text = ?", TEXT)
    assert box.texts() == [TEXT]


def test_any_command_masks_the_store(box, old_id):
    assert SECRET not in box.run("list").stdout
    assert holding(box.store) == []


def test_a_tracked_mirror_is_named_and_not_rewritten(box, old_id):
    box.git("add", "-f", ".hippo/memories")
    box.commit()
    assert SECRET not in box.run("recall", "staging").stdout
    assert box.git("status", "--short") == ""
    said = box.run("doctor", check=False).stdout
    assert f"{old_id}.md. hippo masks it" in said and "Git's history has a secret" in said and SECRET not in said
    box.run("doctor", "--fix", check=False)
    assert holding(box.store) == []


def test_an_old_backup_is_named_and_brings_no_secret_back(box, planted):
    path = box.json("backup")["backup"]
    with closing(sqlite3.connect(path, isolation_level=None)) as backup:
        backup.execute(UNMARK)
    box.sql(UNMARK)
    assert path in box.run("doctor", check=False).stdout
    box.sql("DELETE FROM memories")
    box.sql("DELETE FROM mirrors")
    box.sql("INSERT INTO memory_terms(memory_terms) VALUES ('rebuild')")
    (box.store / f"memories/{planted}.md").unlink()
    assert box.json("backup", "--restore", path)["restored"] == 1
    assert holding(box.store) == [] and holding(box.home) != []
    box.run("doctor", "--fix", check=False)
    assert holding(box.home) == []
