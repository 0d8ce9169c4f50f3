from tests.archive.support import archive_of, git, other_machine, take
from tests.support import assistant, bash, call, compaction, edit, fake_token, user


def test_ideas_and_timeline_are_the_same_from_the_same_bytes(box):
    take(
        box,
        "s1",
        user(f"The invoice exporter rounds totals wrongly for yen, token {fake_token()} <img src=x>"),
        assistant("Let me look at the invoice exporter and its totals now."),
        edit(f"{box.project}/export.py"),
        bash("pytest", "1 failed", failed=True),
        compaction(timestamp="2026-03-02T10:05:00Z"),
        bash("git commit -am yen", "[main 1a2b3c4] Round yen to whole units"),
        assistant("Yen has no minor unit, so the exporter must round invoice totals per currency."),
    )
    ideas, timeline = box.json("derive", "--session", "s1")["pages"]
    assert "Yen has no minor unit" in ideas
    assert "Let me" not in ideas
    assert [line[20:].partition(" (s1:")[0] for line in timeline.splitlines()[2:]] == [
        "asked: The invoice exporter rounds totals wrongly for yen, token [masked] \\<img src=x>",
        "edited export.py; ran 1 command (1 failed)",
        "context compacted",
        "ran 1 command",
        "committed 1a2b3c4 Round yen to whole units",
    ]
    assert "Yen has no" in box.run("show", ideas.strip().rpartition("(")[2][:-1]).stdout
    assert box.json("derive")["changed"] == 0
    laptop = other_machine(box)
    laptop.run("capture", box.transcript())
    assert laptop.spawn("derive", TZ="Asia/Tokyo", PYTHONHASHSEED="7").returncode == 0
    assert git(archive_of(laptop), "rev-parse", "main:derived") == git(archive_of(box), "rev-parse", "main:derived")


def test_the_graph_has_decisions_and_their_reversals(box):
    answered = 'User has answered your questions: "Which queue?"="{}". You can now continue.'
    take(box, "s1", user("Let's use Redis for the cache."), call("AskUserQuestion", {}, answered.format("SQS")))
    take(
        box,
        "s1",
        user("Should we use Kafka instead of that? Maybe go with NATS. Go ahead."),
        assistant("It uses a map."),
    )
    later = {"time": "2026-04-01T10:00:00Z"}
    take(
        box,
        "s2",
        user("Use Memcached instead of Redis.", **later),
        call("AskUserQuestion", {}, answered.format("Kafka"), **later),
    )
    redis, sqs, memcached, kafka = box.json("derive", "--graph")["decisions"]
    assert (redis["text"], sqs["text"]) == ("Let's use Redis for the cache.", "Which queue? → SQS")
    assert (memcached["reverses"], kafka["reverses"]) == (redis["ref"], sqs["ref"])
    assert b"REVERSED by " + memcached["ref"].encode() in git(archive_of(box), "show", "main:derived/decisions.md")


def test_nothing_to_derive(box):
    assert box.run("derive").stdout == "Nothing is archived yet.\n"
    take(box, "s1", user("hi"))
    assert "no session" in box.run("derive", "--session", "zz", check=False).stderr
