"""Working memory ages by prompts."""

import pytest

from hippo.base import HippoError
from hippo.project.settings import Settings
from hippo.sessions import checkpoint, ledger_table
from hippo.store import sessions


def at_prompt(ws, prompts):
    session = sessions.new("s1", ws.now)
    session.prompts = prompts
    sessions.save(ws.store, session.row())


def add(ws, name, importance="minor", session="s1"):
    checkpoint.save(ws, session, milestone={"importance": importance, "detail": f"{name} in full", "summary": name})


def journey(ws, session="s1"):
    return [milestone["text"] for milestone in checkpoint.load(ws, session)["journey"]]


@pytest.mark.parametrize(
    ("age", "expected"),
    [
        (4, ["small in full", "big in full"]),
        (5, ["small", "big in full"]),
        (10, ["small", "big"]),
        (14, ["small", "big"]),
        (15, ["big"]),
        (500, ["big"]),
    ],
)
def test_milestones_shrink_and_leave(ws, age, expected):
    at_prompt(ws, 1)
    add(ws, "small")
    add(ws, "big", "major")
    at_prompt(ws, 1 + age)
    assert journey(ws) == expected


def test_with_no_hooks_saves_advance_the_clock(ws):
    add(ws, "small")
    for n in range(5):
        checkpoint.save(ws, "s1", task=f"task {n}")
    assert journey(ws) == ["small"] and checkpoint.load(ws, "s1")["current_task"] == "task 4"


def test_overflow_takes_minor_milestones_first_and_the_old_names_of_settings_hold(ws, monkeypatch):
    monkeypatch.setenv("HIPPOCAMPUS_MAX_ENTRIES", "2")
    monkeypatch.setenv("HIPPOCAMPUS_MAX_SESSIONS", "9")
    monkeypatch.setenv("HIPPO_MAX_SESSIONS", "2")
    ws.settings = Settings()
    for name, importance in (("a", "major"), ("b", "minor"), ("c", "major")):
        add(ws, name, importance)
    assert journey(ws) == ["a in full", "c in full"]
    add(ws, "d", "major")
    assert journey(ws) == ["c in full", "d in full"]
    add(ws, "x", session="s2")
    add(ws, "x", session="s3")
    assert [entry["session_id"] for entry in checkpoint.listed(ws)] == ["s3", "s2"]


def test_with_persist_off_nothing_reaches_the_disk(ws, monkeypatch):
    monkeypatch.setenv("HIPPO_PERSIST", "false")
    ws.settings = Settings()
    add(ws, "small")
    assert journey(ws) == ["small in full"] and ledger_table.all_working(ws.store) == {}


def test_the_commands(box):
    box.run("checkpoint", "save", "--session", "abcdef", "--task", "Parquet", "--milestone", "Schema agreed")
    assert box.json("checkpoint", "list")["sessions"][0]["current_task"] == "Parquet"
    assert "Schema agreed" in box.run("checkpoint", "show", "abc").stdout
    box.run("checkpoint", "delete", "abc", "--entry", "e1")
    assert "Schema agreed" not in box.run("checkpoint", "show").stdout
    box.run("checkpoint", "delete", "abc")
    assert "no checkpoint" in box.run("checkpoint", "show", "abc", check=False).stderr


def test_an_empty_or_oversized_save_is_refused(ws):
    for given in ({}, {"task": "x" * 2001}, {"milestone": {"detail": " "}}):
        with pytest.raises(HippoError):
            checkpoint.save(ws, "s1", **given)
    assert checkpoint.listed(ws) == []
