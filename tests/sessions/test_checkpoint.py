"""Working memory ages by prompts."""

import pytest

from tests.mcp.client import Client


def at_prompt(box, prompts):
    box.sql("UPDATE sessions SET prompts = ?", prompts)


def milestone(name, importance="minor"):
    return {"importance": importance, "detail": f"{name} in full", "summary": name}


def add(box, name, importance="minor", session="s1"):
    box.tool("save_memory", session_id=session, event=milestone(name, importance))


def journey(box):
    return [entry["text"] for entry in box.json("checkpoint", "show", "s1")["journey"]]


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
def test_milestones_shrink_and_leave(box, age, expected):
    box.prompt("hello")
    add(box, "small")
    add(box, "big", "major")
    at_prompt(box, 1 + age)
    assert journey(box) == expected


def test_with_no_hooks_saves_advance_the_clock(box):
    add(box, "small")
    for n in range(5):
        box.tool("save_memory", session_id="s1", current_task=f"task {n}")
    assert journey(box) == ["small"] and box.json("checkpoint", "show", "s1")["current_task"] == "task 4"


def test_overflow_takes_minor_milestones_first_and_the_old_names_of_settings_hold(box, monkeypatch):
    monkeypatch.setenv("HIPPOCAMPUS_MAX_ENTRIES", "2")
    monkeypatch.setenv("HIPPOCAMPUS_MAX_SESSIONS", "9")
    monkeypatch.setenv("HIPPO_MAX_SESSIONS", "2")
    for name, importance in (("a", "major"), ("b", "minor"), ("c", "major")):
        add(box, name, importance)
    assert journey(box) == ["a in full", "c in full"]
    add(box, "d", "major")
    assert journey(box) == ["c in full", "d in full"]
    add(box, "x", session="s2")
    add(box, "x", session="s3")
    assert [entry["session_id"] for entry in box.json("checkpoint", "list")["sessions"]] == ["s3", "s2"]


def test_with_persist_off_nothing_reaches_the_disk(box, monkeypatch):
    monkeypatch.setenv("HIPPO_PERSIST", "false")
    server = Client()
    with server.process:
        server.call("save_memory", session_id="s1", event=milestone("small"))
        assert "small in full" in server.call("list_memories", session_id="s1")
        assert box.sql("SELECT * FROM working") == [] and b"small in full" not in box.stored()


def test_the_commands(box):
    box.run("checkpoint", "save", "--session", "abcdef", "--task", "Parquet", "--milestone", "Schema agreed")
    assert box.json("checkpoint", "list")["sessions"][0]["current_task"] == "Parquet"
    assert "Schema agreed" in box.run("checkpoint", "show", "abc").stdout
    box.run("checkpoint", "delete", "abc", "--entry", "e1")
    assert "Schema agreed" not in box.run("checkpoint", "show").stdout
    box.run("checkpoint", "delete", "abc")
    assert "no checkpoint" in box.run("checkpoint", "show", "abc", check=False).stderr


def test_an_empty_or_oversized_save_is_refused(box):
    assert "nothing to save" in box.tool("save_memory", fails=True)
    assert "limit" in box.tool("save_memory", fails=True, current_task="x" * 2001)
    assert "empty" in box.tool("save_memory", fails=True, event={"detail": " "})
    assert box.json("checkpoint", "list")["sessions"] == []
