"""Sleep, backups, and getting a lost store back."""

import shutil
import sqlite3
import time

import pytest

from tests.support import Box, assistant, bash, user

RULE = "Never run the migration on production."


def test_it_makes_no_rule_of_the_users_words_and_a_second_sleep_does_nothing(box):
    box.fire("SessionStart", source="startup")
    box.append("s1", user(f"Fix the typo. {RULE}"), assistant("Always check twice before you deploy anything."))
    box.append("s1", user("it always fails on the second run"))
    box.run("sleep")
    assert box.texts() == []
    assert box.json("sleep") == {"dry_run": False}
    assert not (box.home / ".hippo/hippo.db").exists()  # nothing is copied to the global store unasked


def test_learning_can_be_turned_off(box):
    box.run("config", "learn", "off", "--project")
    box.append("s1", user(RULE), bash("gh pr diff --stat", "unknown flag: --stat", failed=True), bash("gh pr diff"))
    box.run("sleep")
    assert box.texts() == []


def test_after_git_clean_the_backup_brings_everything_back(box):
    box.run("reject", box.remember("Add sleep(5) to flaky tests"))
    name = box.remember(RULE, "--pin")
    box.fail("make", "Exit code 2\nerror: no rule")
    box.run("sleep")
    box.git("clean", "-fdxq")
    assert not box.store.exists()
    assert box.texts() == [RULE] and (box.store / f"memories/{name}.md").exists()
    assert box.run("remember", "add sleep(5) to flaky tests", check=False).returncode == 1
    assert box.json("failures")["totals"]["seen"] == 1


@pytest.mark.parametrize("damage", ["emptied", "truncated", "overwritten", "middle"])
def test_a_damaged_store_is_rebuilt_from_backup_and_mirrors(box, damage):
    old = box.remember("The timeout is 30 s")
    box.run("outcome", "--good", box.remember(RULE))
    box.run("sleep")
    box.run("supersede", old, "The timeout is 60 s")
    database = box.store / "hippo.db"
    whole = database.read_bytes()
    garbled = whole[:12288] + b"\xaa" * (len(whole) - 12288)
    database.write_bytes(
        {"emptied": b"", "truncated": whole[:9000], "overwritten": b"x" * 9000, "middle": garbled}[damage]
    )
    found = {memory["text"]: memory["good"] for memory in box.json("list")["memories"]}
    assert found == {RULE: 1, "The timeout is 60 s": 0}
    assert damage == "emptied" or list(box.private.glob("hippo.db.damaged-*"))
    box.run("doctor")


def test_restoring_adds_what_is_missing_and_undoes_nothing(box):
    lost, wrong = box.remember(RULE), box.remember("The timeout is 30 s")
    copy = shutil.copy(box.json("backup")["backup"], box.home / "copy.db")
    box.run("forget", lost, "--purge")
    box.run("reject", wrong)
    assert box.json("backup", "--restore", copy)["restored"] == 1
    assert box.texts() == [RULE]
    (box.home / "junk.db").write_text("junk" * 500)
    assert "not a sound backup" in box.run("backup", "--restore", box.home / "junk.db", check=False).stderr


def test_backups_roll_by_day_even_when_the_clock_goes_back(box, monkeypatch):
    for day in (9, 9, 10, 11, 12, 13, 14, 2):
        monkeypatch.setattr(time, "time", lambda day=day: 1_770_000_000 + day * 86400)
        newest = box.json("backup")["backup"]
    kept = box.json("backup", "--list")["backups"]
    assert len(kept) == 5 and kept[0] == newest


def test_a_moved_project_keeps_its_backups_and_settings_and_a_copy_does_not(box):
    box.remember(RULE)
    box.run("config", "budget", 700, "--project")
    kept = box.json("backup")["backup"]
    copy = Box(shutil.copytree(box.project, box.home.parent / "copy"), box.home, git=False)
    assert copy.json("backup", "--list")["backups"] == []
    moved = Box(box.project.rename(box.home.parent / "moved"), box.home, git=False)
    assert moved.json("backup", "--list")["backups"] == [kept]
    assert moved.json("config", "budget") == {"budget": 700} and moved.texts() == [RULE]


def test_a_store_from_a_newer_release_is_refused_untouched(box):
    box.remember(RULE)
    with sqlite3.connect(box.store / "hippo.db") as db:
        db.execute("UPDATE meta SET value = 99 WHERE key = 'format'")
    db.close()
    before = (box.store / "hippo.db").read_bytes()
    for args in (("list",), ("sleep",), ("remember", "x y")):
        assert "newer hippo" in box.run(*args, check=False).stderr
    assert box.hook("UserPromptSubmit", box.payload("x", prompt="hello")).stdout == b""
    assert (box.store / "hippo.db").read_bytes() == before


def test_the_event_log_is_bounded(box):
    box.run("sleep")
    box.sql(
        "WITH RECURSIVE times(time) AS (SELECT 1 UNION SELECT time + 1 FROM times WHERE time < 50015) "
        "INSERT INTO events SELECT NULL, time, 'stored', '', '', '{}' FROM times"
    )
    box.run("sleep")
    assert box.sql("SELECT count(*), min(time), max(time) FROM events") == [(50_000, 16, 50_015)]


def test_a_backup_whose_only_session_the_store_has_too_is_restored(box):
    box.remember("Deploys go out on Tuesdays")
    box.fire("SessionStart", "s1", source="startup")
    box.run("backup")
    box.run("backup", "--restore")
    assert box.texts() == ["Deploys go out on Tuesdays"]


def test_it_says_that_it_would_erase_old_sessions_and_that_it_has(box):
    box.run("capture", box.append("s1", user("Feed the heron", time="2020-01-01T10:00:00.000Z")))
    box.run("config", "archive_days", 30)
    assert "would have erased 1 session older than" in box.run("sleep", "--dry-run").stdout
    assert "erased 1 session older than" in box.run("sleep").stdout
    assert "Nothing to do" in box.run("sleep", "--dry-run").stdout
