import os

import pytest

from hippo.journal.going_back import goes_on, own_subject
from tests.journal.work import days_ago, exporter, finish, opening, put
from tests.support import Box, assistant, edit, user

NEW_SUBJECT = "Make the footer links wrap on narrow phones"


@pytest.mark.parametrize(
    "request_",
    [
        "continue",
        "Good morning, where were we?",
        "ok let's pick up where we left off",
        "keep working",
        "Let's get back to it",
        "what's the status?",
        "lass uns weitermachen",
        "mach weiter",
        "继续",
        "続きをお願い",
    ],
)
def test_going_back_names_no_subject(request_):
    assert goes_on(request_) and not own_subject(request_)


@pytest.mark.parametrize(
    "request_",
    [
        NEW_SUBJECT,
        "Continuous integration is red",
        "make the loop continue on errors",
        "Where are we setting the cookie?",
        "Why did we stop using Redis?",
        "Next button is misaligned",
        "Resume upload is broken",
        "Show the last time a user logged in",
        "Keep logging off in tests",
    ],
)
def test_other_requests_do_not_go_back(request_):
    assert not goes_on(request_)


def test_continue_after_clear_does_not_wait_for_the_worker(box, monkeypatch):
    finish(box, "other", exporter(box, "payroll report", "main", days=0))
    monkeypatch.setenv("CLAUDE_PID", "4242")
    box.append("s1", exporter(box, branch="main"))
    box.fire("SessionEnd", reason="clear")
    told = opening(box, "continue", source="clear")
    for words in ("session s1 of", "keep the column order", "legacy route", "March", "4be91c7", "zstd"):
        assert words in told
    assert "payroll" not in told
    assert box.prompt("continue", "new") == ""


def test_a_greeting_and_a_side_question_hide_nothing(box):
    finish(box, "s1", exporter(box, branch="main", days=2))
    finish(box, "s2", user("What does the licence allow?", time=days_ago(1)), assistant("It is MIT.", time=days_ago(1)))
    assert opening(box, "hello") == ""
    assert box.prompt("Which Python does this project need?", "new") == ""
    told = box.prompt("so, where were we?", "new")
    assert "March" in told and "licence" not in told


def test_each_worktree_gets_its_own_work(box):
    box.commit()
    box.git("worktree", "add", "-q", "--detach", box.home.parent / "tree")
    tree = Box(box.home.parent / "tree", box.home, git=False)
    finish(box, "s1", exporter(box, branch="main", days=2))
    finish(tree, "s2", exporter(tree, "payroll report", "HEAD"))
    assert "payroll" not in opening(box, "continue")
    assert "payroll" in opening(tree, "continue", "new2")


def test_a_feature_branch_brings_its_work_and_a_new_subject_only_a_pointer(box):
    box.git("checkout", "-qb", "parquet")
    finish(box, "s1", exporter(box))
    assert "zstd" in opening(box, "now add tests for it")
    pointer = opening(box, NEW_SUBJECT, "new2")
    assert "session s1" in pointer and "\n" not in pointer


def test_on_the_trunk_only_a_clear_likeness_brings_work(box):
    finish(box, "s1", exporter(box, branch="main"))
    assert opening(box, NEW_SUBJECT) == opening(box, "fix the tests", "new2") == ""
    assert box.prompt("The Parquet invoice exporter drops a column", "new") == ""
    assert "zstd" in opening(box, "The Parquet invoice exporter drops a column", "new3")


def test_it_says_what_git_has_changed_since(box):
    finish(box, "s1", exporter(box, branch="main"))
    put(box, "src/export.py")
    box.commit("Compress with lz4")
    box.run("sleep")
    assert "Since then, commits to its files" in (told := opening(box, "continue")) and "Compress with lz4" in told


def test_the_setting_turns_it_off_and_a_resumed_session_needs_none(box):
    finish(box, "s1", exporter(box, branch="main"))
    assert opening(box, "continue", source="resume") == ""
    box.run("config", "resume", "off")
    assert opening(box, "continue", "new2") == ""


@pytest.mark.parametrize("verb", [["reject"], ["supersede"], ["forget", "--purge"]])
def test_retired_words_do_not_come_back(box, verb):
    finish(box, "s1", exporter(box, branch="main"))
    memory = box.remember("Finance reads the old endpoint every night, so leave the legacy route alone")
    box.run(*verb, memory, *(["The nightly job uses the new API"] if verb == ["supersede"] else []))
    told = opening(box, "continue")
    assert "March" in told and "legacy" not in told


def test_hippos_own_words_do_not_come_back(box):
    reply = assistant("The cache is warm now.\n\n[hippo] Earlier work that this may continue: the payroll report.")
    finish(box, "s1", user("Warm the thumbnail cache at start"), edit(f"{box.project}/cache.py"), reply)
    told = opening(box, "continue")
    assert "cache is warm" in told and "payroll" not in told


def test_a_session_that_runs_in_another_window_is_not_taken(box, monkeypatch):
    finish(box, "s1", exporter(box, branch="main", days=2))
    monkeypatch.setenv("CLAUDE_PID", str(os.getpid()))
    box.append("busy", exporter(box, "payroll report", "main"))
    box.prompt("go on", "busy")
    monkeypatch.setenv("CLAUDE_PID", "4242")
    told = opening(box, "continue")
    assert "invoice exporter" in told and "payroll" not in told


def test_another_features_work_is_only_named(box):
    finish(box, "s1", exporter(box))
    box.git("checkout", "-qb", "payroll")
    told = opening(box, "continue")
    assert "session s1" in told and "zstd" not in told


def test_work_that_was_cut_short_comes_with_the_agents_next_step(box):
    next_step = assistant("The writer is in. Next I'll backfill the March orders.")
    box.append("s1", user("Move the order exporter to Parquet"), edit("export.py"), next_step)
    box.fire("SessionEnd", "s1", reason="other")
    box.fire("SessionStart", "s2", source="startup")
    assert "backfill the March orders" in box.prompt("continue", "s2")


def test_work_that_was_cut_short_does_not_give_its_goal_twice(box):
    finish(box, "s1", user(NEW_SUBJECT, time=days_ago(1)), *edit(str(box.project / "footer.css")))
    for told in (opening(box, "continue"), box.run("journal").stdout):
        assert told.count(NEW_SUBJECT) == 1 and "Cut short" in told


def test_continue_follows_a_renamed_branch(box):
    box.commit()
    box.git("checkout", "-qb", "parquet")
    finish(box, "s1", exporter(box))
    box.git("branch", "-m", "feat/parquet")
    assert "March" in opening(box, "continue")


@pytest.mark.parametrize("request_", ["continue", "where were we?"])
def test_a_session_that_is_under_way_goes_on_with_its_own_work(box, request_):
    finish(box, "earlier", exporter(box))
    box.fire("SessionStart", "own", source="startup")
    box.append("own", user("Implement the plan for the footer links on narrow phones"), edit("footer.css"))
    assert "Earlier work" not in box.prompt(request_, "own")
    assert "Earlier work" in opening(box, request_)


def test_show_gives_the_entry_of_a_session_that_the_journal_names(box):
    finish(box, "6b6f4218-0000-4000-8000-000000000000", exporter(box))
    assert "session 6b6f4218" in box.run("journal").stdout
    assert "I chose zstd" in box.run("show", "6b6f4218").stdout
    assert "I chose zstd" in box.tool("show", reference="6b6f4218")
    assert box.show("6b6f4218")["files"] == ["src/export.py"]
    assert "There is no memory" in box.run("show", "6b6f4219", check=False).stderr
