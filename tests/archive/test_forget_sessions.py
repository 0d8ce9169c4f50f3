import pytest

from hippo.upkeep import forget_sessions
from tests.archive.support import archive_of, every_object, recalled, take
from tests.support import mended_mistake, user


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


def test_a_fork_loses_its_copy_of_a_forgotten_session_and_keeps_its_own_words(box):
    shared = user("the heron contract is ending")
    box.fire("SessionStart", "original", source="startup")
    take(box, "original", shared)
    take(box, "fork", shared, user("carry on with the egret queue"))
    box.run("sleep")
    assert "fork has lost the copied messages" in box.run("forget", "--session", "orig").stdout
    take(box, "later", shared, user("and now the osprey queue"))
    box.run("sleep")
    assert "heron" not in box.compact("fork") + box.compact("later") + box.run("journal").stdout
    assert len(recalled(box, "queue")) == 2 and b"heron" not in every_object(archive_of(box))
    assert holding(box, b"heron") == []
    box.run("verify")


def fork_and_go_on(box, **marks):
    """The original is the last to be written, and no hook sees either."""
    shared = user("heron")
    box.append("fork", shared | marks, user("egret", time="2026-03-03T10:00:00.000Z"))
    box.append("original", shared, user("osprey", time="2026-03-04T10:00:00.000Z"))
    box.run("sleep")


MARKS = [{"sessionId": "original"}, {"forkedFrom": {"sessionId": "original"}}]


@pytest.mark.parametrize("marks", MARKS)
def test_forgetting_a_fork_names_the_original_and_leaves_it_whole(box, marks):
    fork_and_go_on(box, **marks)
    assert box.json("forget", "--session", "fork")["originals"] == ["original"]
    assert sorted(recalled(box, "heron egret osprey")) == ["heron", "osprey"]


@pytest.mark.parametrize("marks", MARKS)
def test_a_fork_loses_its_copy_though_the_original_went_on_later(box, marks):
    fork_and_go_on(box, **marks)
    assert box.json("forget", "--session", "original")["forks"] == ["fork"]
    assert recalled(box, "heron egret osprey") == ["egret"]


@pytest.mark.parametrize(("gone", "other", "its_own"), [("fork", "original", "osprey"), ("original", "fork", "egret")])
def test_where_nothing_shows_which_is_the_fork_the_other_is_named_and_left_whole(box, gone, other, its_own):
    fork_and_go_on(box)
    said = box.run("forget", "--session", gone).stdout
    assert f"It shared messages with {other}," in said and "Its fork" not in said and "forked from" not in said
    box.run("sleep")
    assert set(recalled(box, "heron egret osprey")) == {"heron", its_own}
    box.run("forget", "--session", other)
    assert b"heron" not in every_object(archive_of(box))


def test_a_fork_of_a_fork_loses_its_copy_too(box):
    shared = user("heron")
    take(box, "second", shared | {"forkedFrom": {"sessionId": "fork"}}, user("kestrel"))
    take(box, "fork", shared | {"forkedFrom": {"sessionId": "original"}}, user("egret"))
    take(box, "original", shared)
    assert box.json("forget", "--session", "original")["forks"] == ["fork", "second"]


def test_the_words_of_a_purged_rule_do_not_come_back_from_a_fork(box):
    said = user("From now on never bill the heron account on Fridays.")
    take(box, "original", said)
    box.run("forget", box.remember("From now on never bill the heron account on Fridays.", "--rule"), "--purge")
    take(box, "fork", said, user("carry on"))
    box.run("sleep")
    assert box.texts() == [] and "heron" not in box.compact("fork") + box.run("journal").stdout
    assert holding(box, b"heron account") == ["history.db"]  # which purge has named, by its sessions


def test_a_damaged_copy_is_named(box):
    take(box, "s1", user("heron"))
    (box.store / "hippo.db").write_bytes(b"\0" * 100 + (box.store / "hippo.db").read_bytes()[100:])
    assert "hippo.db.damaged-" in box.run("forget", "--session", "s1").stdout


def holding(box, word):
    """hippo's files that have the word, but for the archive's, which are compressed."""
    folders = (box.store, box.project / ".git/hippo", box.home / ".hippo", box.home / ".local")
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file() and "archive" not in path.parts]
    return sorted(path.name for path in files if word in path.read_bytes())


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
        forget_sessions.forget(ws, "s1")
    box.run("sleep")
    assert recalled(box, "zanzibar") == []
    assert "hippo forget --session s1" in box.run("verify", check=False).stdout
    box.run("forget", "--session", "s1")
    assert b"zanzibar" not in every_object(archive_of(box))


def test_the_memories_that_came_from_a_forgotten_session_are_named(box):
    box.append("s1", user("Run the tests"), mended_mistake())
    box.run("sleep")
    [lesson] = box.json("list")["memories"]
    assert f"hippo forget {lesson['id']} --purge" in box.run("forget", "--session", "s1").stdout


def test_a_hook_that_saw_a_fork_start_shows_which_came_first(box):
    shared = user("heron")
    take(box, "original", shared)
    box.append("fork", shared, user("egret"))
    box.fire("SessionStart", "fork", source="fork")
    box.run("sleep")
    assert box.json("forget", "--session", "original")["forks"] == ["fork"]
