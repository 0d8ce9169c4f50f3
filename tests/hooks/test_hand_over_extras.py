"""The hand-over keeps findings, a plan's steps and open questions, and `checkpoint show` keeps everything."""

import pytest

from tests.support import assistant, bash, call, edit, fake_token, user

GOAL = user("Make the nightly export finish within an hour")
CAUSE = "The export is slow because every row opens its own connection to the warehouse."
NUMBERED = "# Pool it\n\nRows open connections.\n\n1. Add a pool\n2. Batch the writer\n3. Retire the cron wrapper\n"
HEADED = "# Pool it\n\n### Step 1: Pool\nAdd it.\n```\n1. no step\n```\n### Step 2: Cron\nRetire the cron wrapper\n"
BULLETS = "Pool it\n\n- Add a pool\n- Retire the cron wrapper\n"


def told(box, *records):
    box.append("s1", GOAL, *records)
    return box.compact()


def approved(plan):
    return call("ExitPlanMode", {"plan": plan}, "User has approved your plan.")


def test_what_the_agent_found_outlasts_its_later_announcements(box):
    found = assistant(f"{CAUSE} Let me look at the writer.")
    text = told(box, found, *edit("export.py"), assistant("Now let me run the tests:"), *bash("ls"))
    assert f"You last reported: {CAUSE}\n" in text and "run the tests" not in text


def test_a_finding_is_masked(box):
    text = told(box, assistant(f"The warehouse refuses us because the key {fake_token()} has expired."))
    assert "has expired" in text and fake_token() not in text


@pytest.mark.parametrize("plan", [NUMBERED, HEADED, BULLETS])
def test_a_plans_steps_are_kept_whatever_their_form(box, plan):
    text = told(box, *approved(plan))
    assert "Retire the cron wrapper" in text.partition("The plan's steps")[2]
    assert "no step" not in text


def test_checkpoint_show_is_whole_even_after_the_transcript_is_deleted(box):
    message = " ".join(f"Column c{n} keeps its type." for n in range(600))
    plan = NUMBERED + "\nA closing remark on the rollback."
    assert "c599" not in told(box, user(message), *approved(plan))
    box.run("sleep")
    for _ in range(2):
        shown = box.json("checkpoint", "show", "s1")
        assert message in shown["said"] and message in shown["text"]
        assert "A closing remark on the rollback." in shown["text"]
        box.transcript("s1").unlink(missing_ok=True)


def test_checkpoint_show_says_when_it_cannot_be_whole(box):
    told(box, user("Look at the loader. " + "It reads every row twice. " * 60))
    box.transcript("s1").unlink()
    assert "long messages are shortened" in box.json("checkpoint", "show", "s1")["text"]


def test_load_memory_after_clear_gives_the_cleared_session_as_earlier_work(box, monkeypatch):
    def start(session, host, *records):
        monkeypatch.setenv("CLAUDE_PID", host)
        box.fire("SessionStart", session, source="clear")
        if records:
            box.append(session, *records)
            box.fire("SessionEnd", session, reason="clear")

    start("11111111-work", "40", GOAL, *edit("export.py"))
    start("22222222-side", "40", user("What does ETL stand for?"), assistant("Extract, transform, load."))
    start("33333333-else", "41", user("Rewrite the login page"), *edit("login.py"))
    start("44444444-here", "40")
    text = box.tool("load_memory")
    assert text.startswith("[hippo] Earlier work: session 11111111") and "nightly export" in text
    assert "login" in box.tool("load_memory", session_id="33333333")
    box.tool("save_memory", current_task="Tune the cache")
    assert "nightly export" not in box.tool("load_memory")
