import pytest

from hippo.actions.upkeep import forget_sessions
from tests.archive.support import archive_of, every_object, recalled, take
from tests.support import user


def files_holding(box, word):
    kept = [path for folder in (box.store, archive_of(box).parent) for path in folder.rglob("*") if path.is_file()]
    return [path for path in kept if word in path.read_bytes()]


def test_a_session_is_erased_everywhere_and_not_captured_again(box):
    box.append("s1", user("let's use the zanzibar queue instead of polling"))
    box.append("s1/subagents/agent-a1", user("look up zanzibar"))
    box.append("s2", user("the heron queue"))
    box.remember("so that a backup is made")
    box.run("sleep")
    box.run("derive", "--graph")
    assert files_holding(box, b"zanzibar")
    box.run("forget", "--session", "s1")
    box.append("s1", user("more on zanzibar"))
    box.run("sleep")
    assert box.json("capture", box.transcript())["forgotten"]
    assert files_holding(box, b"zanzibar") == []
    assert b"zanzibar" not in every_object(archive_of(box))
    assert recalled(box, "queue") == ["the heron queue"]
    assert box.json("verify")["ok"]


def test_before_takes_the_sessions_that_had_ended_by_then(box):
    take(box, "old", user("heron a", time="2026-01-05T10:00:00Z"))
    take(box, "long", user("heron b", time="2026-01-05T11:00:00Z"), user("heron c", time="2026-02-01T00:00:01Z"))
    box.run("forget", "--before", "2026-02-01")
    assert sorted(recalled(box, "heron")) == ["heron b", "heron c"]


def test_a_fork_keeps_its_copy_of_a_forgotten_sessions_records(box):
    shared = user("heron")
    take(box, "original", shared)
    take(box, "fork", shared)
    box.run("forget", "--session", "orig")
    assert [hit["session"] for hit in box.json("recall", "--history", "heron")["history"]] == ["fork"]


def test_an_unknown_or_ambiguous_id_erases_nothing(box):
    take(box, "abcd1", user("heron a"))
    take(box, "abcd2", user("heron b"))
    assert "could be abcd1 or abcd2" in box.run("forget", "--session", "abcd", check=False).stderr
    assert "no session" in box.run("forget", "--session", "a", check=False).stderr
    assert len(recalled(box, "heron")) == 2


def test_erasing_that_was_cut_short_is_found_and_can_be_ended(box, ws, monkeypatch):
    take(box, "s1", user("zanzibar"))
    with monkeypatch.context() as patched, pytest.raises(TypeError):
        patched.setattr(forget_sessions, "_erase", None)
        forget_sessions.forget_sessions(ws, "s1")
    box.run("sleep")
    assert recalled(box, "zanzibar") == []
    assert "hippo forget --session s1" in box.run("verify", check=False).stdout
    box.run("forget", "--session", "s1")
    assert b"zanzibar" not in every_object(archive_of(box))
