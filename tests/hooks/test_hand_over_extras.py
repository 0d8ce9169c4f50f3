"""The hand-over keeps findings, a plan's steps and open questions, and `checkpoint show` keeps everything."""

import pytest

from hippo.actions.workspace import Workspace
from hippo.mcp import tools
from hippo.project import locate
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
    assert f"- {CAUSE}\n" in text
    assert "run the tests" not in text.partition("What you last reported")[2]


def test_a_finding_is_masked(box):
    text = told(box, assistant(f"The warehouse refuses us because the key {fake_token()} has expired."))
    assert "has expired" in text and fake_token() not in text


@pytest.mark.parametrize("plan", [NUMBERED, HEADED, BULLETS])
def test_a_plans_steps_are_kept_whatever_their_form(box, plan):
    text = told(box, *approved(plan))
    assert "Retire the cron wrapper" in text.partition("The plan's steps")[2]
    assert "no step" not in text


@pytest.mark.parametrize(
    ("reply", "is_open"),
    [("The pool is in place and the loader is rewritten.", True), ("Billing reads another table, so no.", False)],
)
def test_a_question_in_mid_turn_is_open_until_a_reply_mentions_it(box, reply, is_open):
    text = told(box, *edit("export.py"), user("Will billing be affected?"), *edit("pool.py"), assistant(reply))
    assert ("The user asked: Will billing be affected?" in text) == is_open


@pytest.mark.parametrize(
    ("asked", "next_message", "is_open"),
    [
        ("Which region holds the replica?", "How long did the last run take?", True),
        ("Which region holds the replica?", "It is over in Frankfurt these days, use that", False),
        ("Which region holds the replica?", "Frankfurt", False),
        ("Want me to commit this?", "How long did the last run take?", False),
    ],
)
def test_the_agents_question_is_open_if_the_user_only_asked_back(box, asked, next_message, is_open):
    text = told(box, assistant(asked), user(next_message), *edit("cli.py"))
    assert (f"You asked: {asked}" in text) == is_open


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
    told(box)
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
    ws = Workspace(locate(str(box.project)), "44444444-here")
    text = tools.run(ws, "load_memory", {})
    assert text.startswith("[hippo] Earlier work: session 11111111") and "nightly export" in text
    assert "login" in tools.run(ws, "load_memory", {"session_id": "33333333"})
    tools.run(ws, "save_memory", {"current_task": "Tune the cache"})
    assert "nightly export" not in tools.run(ws, "load_memory", {})
    ws.close()
