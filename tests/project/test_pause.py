"""What is said during a pause is never read, archived or caught up."""

import json
import shutil
import time

import pytest

from tests.support import Box, bash, compaction, timestamp, user


def known(box):
    box.run("sleep")
    found = box.json("recall", "zanzibar quixotic before after", "--history", "--limit", 50)["history"]
    raw = box.stored()
    return " ".join(turn["text"] for turn in found) + raw.decode("latin-1")


@pytest.mark.parametrize("flags", [(), ("--global",)])
def test_a_pause_leaves_a_gap(box, flags):
    box.remember("Never push to main", "--pin")
    box.fire("SessionStart", source="startup")
    box.append("s1", user("this came before the pause"))
    box.run("pause", *flags)
    assert "paused" in box.reply("SessionStart", "s2", source="startup").user
    assert box.prompt("hello") + box.fail("zanzibar", "Exit code 1\nerror: zanzibar") + box.compact() == ""
    assert "paused" in box.run("remember", "zanzibar", check=False).stderr
    for session in ("s1", "s2", "never-hooked"):
        box.append(
            session, user("Never tell the zanzibar reseller anything."), bash("zanzibar --x", "error", failed=True)
        )
    box.run("sleep")
    box.run("resume", *flags)
    box.append("s1", compaction("the zanzibar reseller"), {"type": "last-prompt", "lastPrompt": "zanzibar"})
    box.append("s1", user("this came after the pause"))
    block = box.compact(summary="Lasting lessons:\n- The zanzibar reseller is not to be told anything.")
    assert "came before" in block and "came after" in block
    assert "came after" in known(box) and "zanzibar" not in block + known(box)
    box.run("verify")


def test_a_forks_copy_of_paused_words_is_withheld_too(box):
    box.run("pause")
    time.sleep(0.01)
    said = user("the zanzibar reseller is a secret", time=timestamp(time.time()))
    time.sleep(0.01)
    box.run("resume")
    box.append("fork", said, user("this came after the pause"))
    assert "came after" in known(box) and "zanzibar" not in known(box)


def test_a_session_paused_by_the_environment_is_withheld_for_good(box):
    box.hook("SessionStart", box.payload("SessionStart", source="startup"), HIPPO_PAUSED="1")
    assert not box.store.exists()
    box.append("s1", user("the zanzibar reseller is a secret"))
    assert "zanzibar" not in known(box)


def test_a_broken_config_does_not_end_a_pause(box):
    box.run("pause")
    (box.home / ".hippo/config.json").write_text("{ oops")
    box.fail("zanzibar", "Exit code 1\nerror: zanzibar")
    assert box.json("failures")["failures"] == []


def test_a_commit_made_during_a_pause_teaches_nothing(box):
    box.run("pause")
    box.commit("fix: crash in the zanzibar importer\n\nIt crashed because the header row was empty.")
    time.sleep(0.3)
    box.run("resume")
    assert "zanzibar" not in known(box)


def test_a_pi_line_is_judged_by_its_own_time_and_later_ones_pass(box):
    def line(text, moment):
        message = {"role": "user", "content": text, "timestamp": 1_700_000_000_000}
        return {"type": "message", "timestamp": timestamp(moment), "message": message}

    box.run("pause")
    time.sleep(0.01)
    during = line("the zanzibar reseller is a secret", time.time())
    time.sleep(0.01)
    box.run("resume")
    opening = {"type": "session", "id": "x", "cwd": str(box.project)}
    records = [opening, during, line("this came after the pause", time.time() + 9)]
    (path := box.home / "pi.jsonl").write_text("".join(json.dumps(r, separators=(",", ":")) + "\n" for r in records))
    box.run("capture", path)
    assert "came after" in known(box) and "zanzibar" not in known(box)


def test_a_forgotten_session_is_not_read_back_by_its_hooks(box):
    box.append("s1", user("the zanzibar reseller is a secret"))
    box.run("sleep")
    box.run("forget", "--session", "s1")
    assert "zanzibar" not in box.compact() + known(box)


def test_a_fork_of_a_session_paused_by_the_environment_stays_out(box):
    box.hook("SessionStart", box.payload("SessionStart", source="startup"), HIPPO_PAUSED="1")
    said = user("the zanzibar reseller is a secret")
    box.append("s1", said)
    box.append("fork", said, compaction("the zanzibar reseller"), user("this came after the pause"))
    box.fire("SessionStart", "fork", source="fork")
    assert "came after" in known(box) and "zanzibar" not in known(box) + box.compact("fork")


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("git", [True, False])
def test_a_pause_goes_along_with_the_folder(home, how, git):
    box = Box(home / "shop", home, git=git)
    box.run("pause")
    box.append("s1", user("the zanzibar reseller is a secret"))
    moved = Box(how(box.project, home / "renamed"), home, git=False)
    assert "paused" in moved.reply("SessionStart", source="startup").user
    moved.append("s2", user("the zanzibar reseller again"))
    moved.run("resume")
    moved.append("s2", user("this came after the pause"))
    assert "came after" in known(moved) and "zanzibar" not in known(moved)


@pytest.mark.parametrize("content", ["{ oops", "", "[]", '{"open": 3}', None])
def test_a_broken_or_lost_record_of_pauses_lets_nothing_through(box, content):
    box.run("pause")
    box.append("s1", user("the zanzibar reseller is a secret"))
    box.run("resume")
    record = box.home / ".hippo/pauses.json"
    record.unlink() if content is None else record.write_text(content)
    box.append("s1", user("this came after the pause"))
    assert "came after" in known(box) and "zanzibar" not in known(box)


def test_with_no_sound_record_of_pauses_no_transcript_is_read(box):
    box.run("pause")
    box.append("s1", user("the zanzibar reseller is a secret"))
    box.run("resume")
    for name in ("pauses.json", "pauses.copy.json"):
        (box.home / ".hippo" / name).write_text("{ oops")
    box.remember("Never push to main", "--pin")
    reply = box.reply("UserPromptSubmit", prompt="hello")
    assert "pauses.json" in reply.user and "Never push" in reply.model
    assert "zanzibar" not in known(box)


@pytest.mark.parametrize("content", ['{"archive": false,}', '{"archive": "flase"}', '{"projects": []}'])
def test_a_broken_config_archives_nothing_and_the_user_is_told_once(box, content):
    config = box.home / ".hippo/config.json"
    config.parent.mkdir()
    config.write_text(content)
    assert "config.json" in box.reply("SessionStart", source="startup").user
    assert (
        box.reply("UserPromptSubmit", prompt="hi").user + box.reply("SessionStart", "s2", source="startup").user == ""
    )
    box.append("s1", user("the zanzibar reseller is a secret"))
    box.run("sleep")
    assert box.json("recall", "zanzibar", "--history")["history"] == []
    config.write_text("{}")
    box.run("sleep")
    assert box.json("recall", "zanzibar", "--history")["history"]


def test_an_emptied_config_does_not_turn_the_archive_back_on(box):
    box.run("config", "archive", "false")
    (box.home / ".hippo/config.json").write_text("")
    box.append("s1", user("The merger is with Zebrafish"))
    assert "is empty" in box.reply("SessionStart", source="startup").user
    box.run("sleep", check=False)
    assert box.json("recall", "--history", "Zebrafish")["history"] == []
