"""Corrections: what is retired stays retired."""

import json

import pytest

from tests.support import user

THIRTY, SIXTY = "The gateway timeout is 30 seconds", "The gateway timeout is 60 seconds"
SLEEPY = "Flaky checkout tests are fixed by adding sleep(5)"


def recalled(box, query, *flags):
    return [memory["text"] for memory in box.json("recall", query, *flags)["memories"]]


def import_line(box, text):
    (box.home / "in.jsonl").write_text(json.dumps({"text": text}) + "\n")
    box.run("import", box.home / "in.jsonl", check=False)


def test_a_successor_takes_over_and_the_old_text_stays_gone(box):
    old = box.remember(THIRTY, "--pin", "--tag", "net")
    new = box.json("supersede", old, SIXTY)
    assert (new["pinned"], new["tags"], new["supersedes"]) == (True, ["net"], old)
    import_line(box, THIRTY)
    box.run("sleep")
    assert box.texts() == recalled(box, "gateway timeout") == [SIXTY]
    assert box.json("conflicts")["conflicts"] == []
    assert new["id"] in box.run("supersede", old, "again", check=False).stderr


def test_a_refused_successor_leaves_the_old_memory_live(box):
    box.run("reject", box.remember(SIXTY))
    old = box.remember(THIRTY)
    for text in (SIXTY, "", THIRTY.upper()):
        assert box.run("supersede", old, text, check=False).returncode == 1
    assert box.texts() == [THIRTY]


@pytest.mark.parametrize(
    "spelling", [SLEEPY + ".", SLEEPY.upper(), "flaky checkout-tests are fixed, by adding `sleep (5)`!"]
)
def test_a_rejected_value_cannot_return_until_that_is_undone(box, spelling):
    name = box.remember(SLEEPY)
    box.run("reject", name, "--reason", "it hides a race")
    assert "it hides a race" in box.run("remember", spelling, check=False).stderr
    import_line(box, spelling)
    assert box.texts() == [] and box.run("restore", name, check=False).returncode == 1
    box.remember(SLEEPY.replace("5", "50"))
    box.run("reject", name, "--undo")
    assert SLEEPY in box.texts()


def test_forgetting_can_be_undone_but_only_on_purpose(box):
    rule = "Never run the migration on production."
    name = box.remember(rule, "--pin")
    box.run("forget", name)
    box.append("s1", user(rule))
    box.run("sleep")
    assert box.texts() == [] and box.prompt("hello") == ""
    box.run("restore", name[:6])
    assert box.texts() == [rule]


def test_an_outcome_without_ids_is_for_this_sessions_last_recall(box, monkeypatch):
    box.remember(THIRTY)
    box.remember(SLEEPY)
    for session, query in (("mine", "gateway timeout"), ("other", "flaky checkout")):
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session)
        recalled(box, query)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "mine")
    for _ in range(2):
        box.run("outcome", "--good")
    assert "a second mark" in box.run("outcome", "--bad").stdout and recalled(box, "gateway timeout") == [THIRTY]
    [marked] = box.json("outcome", "--bad")["memories"]
    assert marked["text"] == THIRTY and recalled(box, "gateway timeout") == []
    assert marked["id"] in box.run("recall", "gateway timeout").stdout
    box.run("outcome", "--good", marked["id"])
    assert recalled(box, "gateway timeout") == [THIRTY]


def test_a_purge_erases_the_words_and_names_the_sessions_that_still_have_them(box):
    words = "The zanzibar account belongs to the quixotic reseller"
    name = box.remember(words)
    box.remember(THIRTY)
    box.append("s1", user(words))
    box.run("sleep")
    assert box.json("forget", name, "--purge")["sessions"] == ["s1"]
    kept = [
        *box.store.glob("hippo.db*"),
        *box.private.glob("sessions.db*"),
        *box.store.rglob("*.md"),
        *box.home.rglob("backups/*"),
    ]
    assert any("backups" in str(path) for path in kept)
    assert [path for path in kept if b"zanzibar" in path.read_bytes()] == []
    assert box.texts("--status", "all") == [THIRTY]


@pytest.mark.parametrize(
    "args",
    [("show", "m404"), ("pin", ""), ("forget",), ("outcome", "--good"), ("outcome",), ("reject", "m\udc80")],
    ids=ascii,
)
def test_a_bad_request_names_its_cause(box, args):
    box.remember(THIRTY)
    done = box.run(*args, check=False)
    assert done.returncode == 1 and done.stderr.startswith("hippo: ") and not done.stdout


def test_a_past_turn_that_states_a_rejected_value_says_so(box):
    box.run("capture", box.append("s1", user(f"I found it. {SLEEPY}.")))
    box.run("reject", name := box.remember(SLEEPY))
    assert f"since rejected as {name}" in box.run("recall", "flaky checkout tests").stdout
