"""What is said during a pause is never read, archived or caught up."""

import time

import pytest

from hippo.pauses import Withheld, precise
from tests.support import bash, compaction, user


def known(box):
    box.run("sleep")
    found = box.json("recall", "zanzibar quixotic before after", "--history", "--limit", 50)["history"]
    raw = b"".join(path.read_bytes() for path in box.store.rglob("*") if path.is_file())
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
    said = user("the zanzibar reseller is a secret", time=precise(time.time()) + "Z")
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
    box.run("pause")
    time.sleep(0.01)
    line = '{"type":"message","timestamp":"%sZ","message":{"timestamp":1700000000000}}'
    during = (line % precise(time.time())).encode()
    box.run("resume")
    withheld = Withheld(str(box.project), "pi.jsonl")
    assert withheld.hides(0, during) and not withheld.hides(500, (line % precise(time.time() + 9)).encode())


def test_a_forgotten_session_is_not_read_back_by_its_hooks(box):
    box.append("s1", user("the zanzibar reseller is a secret"))
    box.run("sleep")
    box.run("forget", "--session", "s1")
    assert "zanzibar" not in box.compact() + known(box)
