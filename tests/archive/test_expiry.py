"""`archive_days` holds for what is pulled too."""

from tests.archive.support import archive_of, every_object, recalled, take
from tests.journal.work import days_ago
from tests.support import user


def test_a_pull_brings_back_no_session_that_has_expired(box, tmp_path):
    box.git("init", "-q", "--bare", tmp_path / "history.git")
    take(box, "old", user("an old heron", time=days_ago(100)))
    take(box, "long", user("an old egret", time=days_ago(100)), user("a new egret", time=days_ago(10)))
    take(box, "long/subagents/agent-a1", user("an old osprey", time=days_ago(100)))
    box.run("push", tmp_path / "history.git")
    box.run("config", "archive_days", 5)
    box.run("sleep")
    box.run("config", "archive_days", 30)
    assert box.json("pull")["sessions"] == ["long"]
    assert recalled(box, "heron") == []
    kept = every_object(archive_of(box))
    assert b"heron" not in kept and b"osprey" in kept
