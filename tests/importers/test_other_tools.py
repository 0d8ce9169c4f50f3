"""Stores of hippo-memory and hippocampus-mcp, and moving over from the first."""

import hashlib
import json
import os
import sqlite3
from contextlib import closing

import pytest

REJECTED = "Flaky tests are fixed by adding sleep(5)"
COLUMNS = "id, content, tags_json, pinned, source, superseded_by, outcome_negative, created, half_life_days"
ROWS = [
    ("mem_pin", "Never push to main", '["path:home", "git"]', 1, "cli", None, 0),
    ("mem_old", "The timeout is 30 seconds", "[]", 0, "cli", "mem_new", 0),
    ("mem_new", "The timeout is 60 seconds", "[]", 0, "cli", None, 0),
    ("mem_bad", "The mailer sends 14 a second", '["error"]', 0, "cli", None, 1),
    ("mem_cut", "run the migration on production", "[]", 0, "capture", None, 0),
]
LIVE = {"Never push to main", "The timeout is 60 seconds", "The mailer sends 14 a second"}


def foreign_store(folder):
    (folder / "episodic").mkdir(parents=True)
    (folder / "config.json").write_text('{"theirs": true}')
    with closing(sqlite3.connect(folder / "hippo.db", isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(f"CREATE TABLE memories({COLUMNS})")
        db.executemany("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, '2026-01-05T10:00:00.123Z', 7)", ROWS)
        db.execute("CREATE TABLE rejected_values(digest, reason)")
        db.execute(
            "INSERT INTO rejected_values VALUES (?, 'a race')", [hashlib.sha256(REJECTED.lower().encode()).hexdigest()]
        )
    return folder


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_store_comes_in_with_its_verdicts_and_is_not_touched(box):
    box.remember(REJECTED)
    store = foreign_store(box.home / "theirs")
    before = contents(store)
    box.run("import", store)
    found = {memory["id"]: memory for memory in box.json("list", "--status", "all")["memories"]}
    assert set(box.texts()) == LIVE
    assert (found["mem_pin"]["pinned"], found["mem_pin"]["tags"]) == (True, ["git"])
    assert (found["mem_old"]["status"], found["mem_old"]["successor"]) == ("superseded", "mem_new")
    assert (found["mem_bad"]["kind"], found["mem_bad"]["bad"], found["mem_cut"]["status"]) == ("lesson", 1, "dormant")
    assert box.json("import", store / "hippo.db")["imported"] == 0
    assert contents(store) == before


def test_a_rejection_that_is_only_a_digest_holds_through_an_export(box):
    box.run("import", foreign_store(box.home / "theirs"))
    box.run("export", box.home / "all.jsonl")
    other = type(box)(box.home / "other", box.home)
    other.run("import", box.home / "all.jsonl")
    assert "a race" in other.run("remember", REJECTED.upper() + ".", check=False).stderr


def test_what_is_still_in_its_write_ahead_log_comes_too(box):
    with closing(sqlite3.connect(foreign_store(box.home / "theirs") / "hippo.db", isolation_level=None)) as db:
        db.execute("INSERT INTO memories(id, content) VALUES ('mem_late', 'Written a moment ago')")
        box.run("import", box.home / "theirs")
    assert "Written a moment ago" in box.texts()


def test_an_old_schema_and_a_clone_with_only_mirrors_are_read(box):
    with closing(sqlite3.connect(box.home / "old.db", isolation_level=None)) as db:
        db.execute("CREATE TABLE memories AS SELECT 'mem_a' id, 'Old' content, '[]' tags_json, -1.0 outcome_score")
    (mirrors := box.home / "clone/episodic").mkdir(parents=True)
    (mirrors / "mem_b.md").write_text('---\nid: mem_b\ntags: [ops, "path:x"]\npinned: true\n---\n\nSteps:\n---\ntag it')
    (mirrors / "mem_c.md").write_text("no front matter")
    [problem] = box.json("import", box.home / "old.db", box.home / "clone", check=False)["problems"]
    assert problem["place"] == "episodic/mem_c.md"
    found = [(memory["text"], memory["tags"], memory["bad"]) for memory in box.json("list")["memories"]]
    assert found == [("Steps:\n---\ntag it", ["ops"], 0), ("Old", [], 1)]


@pytest.mark.parametrize("flags", [(), ("--global",)])
def test_moving_over_keeps_the_original_and_takes_the_folder(box, flags):
    folder = foreign_store(box.home / ".hippo" if flags else box.store)
    before = contents(folder)
    box.remember("Ours from before the move", *flags)
    box.run("config", "budget", "900")
    assert "--move-over" in box.run("doctor").stdout
    box.run("import", "--move-over", *flags)
    assert contents(folder / "hippo-memory") == before
    assert (folder / "hippo.db").exists() and not (folder / "next").exists()
    assert set(box.texts()) == LIVE | {"Ours from before the move"}
    assert "900" in box.run("config", "budget").stdout
    assert "hippo-memory" not in box.run("doctor").stdout
    assert "no store of hippo-memory" in box.run("import", "--move-over", *flags).stdout
    assert box.git("status", "--porcelain") == ""


def test_moving_over_removes_its_hooks_and_its_block_and_nothing_else(box):
    foreign_store(box.store)
    mine = {"type": "command", "command": "hippo sleep"}
    theirs = ["hippo session-end --log-file /x.log", "hippo context --pinned-only --include-recent 5"]
    groups = [{"hooks": [mine, {"command": theirs[0]}]}, {"hooks": [{"command": theirs[1]}]}]
    (settings := box.home / ".claude/settings.json").parent.mkdir()
    settings.write_text(json.dumps({"hooks": {"SessionEnd": groups}}))
    (guide := box.project / "CLAUDE.md").write_text("# Mine\n\n<!-- hippo:start -->\nTheirs\n<!-- hippo:end -->\n")
    assert "Would remove" in box.run("import", "--move-over", "--dry-run").stdout
    box.run("import", "--move-over", "--keep-hooks")
    assert "Theirs" in guide.read_text() and "session-end" in settings.read_text()
    box.run("import", "--move-over")
    assert json.loads(settings.read_text()) == {"hooks": {"SessionEnd": [{"hooks": [mine]}]}}
    assert guide.read_text() == "# Mine\n"


def test_a_move_that_was_killed_is_reported_and_finished(box):
    foreign_store(box.store)
    box.run("import", box.store)
    os.rename(box.store, box.project / ".hippo.moving")
    assert "cut short" in box.run("doctor", check=False).stdout
    box.run("import", "--move-over")
    assert set(box.texts()) == LIVE and (box.store / "hippo-memory/hippo.db").exists()


def test_hippocampus_gives_this_projects_sessions_only(box, monkeypatch):
    journey = [
        {"importance": "major", "detail": "Added the rate limit"},
        {"importance": "minor", "detail": "Renamed x"},
    ]
    sessions = {
        "here": {"project_dir": str(box.project), "current_task": "Harden login", "journey": journey},
        "there": {"project_dir": str(box.home), "current_task": "Another project's task"},
    }
    (box.home / "kept.json").write_text(json.dumps({"version": 1, "sessions": sessions}, indent=2))
    assert ".hippocampus" in box.run("import", "--hippocampus", check=False).stderr
    monkeypatch.setenv("HIPPOCAMPUS_STORAGE_PATH", str(box.home / "kept.json"))
    assert "1 session of other projects" in box.run("import", "--hippocampus").stdout
    assert set(box.texts()) == {"Task: Harden login.", "Added the rate limit"}
    assert box.texts("--status", "dormant") == ["Renamed x"]
    assert box.json("import", "--hippocampus")["imported"] == 0
    stranger = type(box)(box.home.parent / "third", box.home)
    assert "no session of this project" in stranger.run("import", "--hippocampus", check=False).stderr
