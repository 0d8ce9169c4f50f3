"""The ledger and the hand-over, through the hooks."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hippo.sessions.follow import follow
from tests.support import assistant, bash, call, compaction, edit, fake_token, user

GOAL = "Move the invoice exporter from CSV to Parquet"
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def test_the_hand_over_holds_what_a_summary_drops(box):
    queued = {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "and use tabs in that file"}}
    box.append(
        "s1",
        user("<command-name>/model</command-name><command-args>opus</command-args>"),
        user(f"<system-reminder>be nice</system-reminder>{GOAL}"),
        queued,
        user("<command-name>/review</command-name><command-args>the writer only</command-args>"),
        call("Bash", {"command": "rm -r out"}, REFUSED + "keep the old files until Friday", failed=True),
        call("Skill", {"skill": "parquet-guide"}),
        edit(f"{box.project}/src/export.py"),
        bash("git commit -am 'Write Parquet'", "[parquet 4be91c7] Write Parquet\n 1 file changed"),
        bash("gh pr create --fill", "https://example.invalid/shop/pull/12"),
        call(
            "TodoWrite",
            {
                "todos": [
                    {"content": "Write it", "status": "completed"},
                    {"content": "Tell finance", "status": "pending"},
                ]
            },
        ),
        call("TaskCreate", {"subject": "Drop the CSV path"}, "Task #1 created successfully"),
        call("TaskCreate", {"subject": "Already finished"}, "Task #2 created successfully"),
        call("TaskUpdate", {"taskId": "2", "status": "completed"}),
        bash("terraform plan", "Error: no credentials for the bucket", failed=True),
        bash("pytest tests/export | tail -3", "FAILED tests/export/test_a.py::test_order - AssertionError"),
        assistant("Next I'll backfill the March invoices."),
        user("yes, go on", gitBranch="parquet"),
        assistant("Let me check that.", gitBranch="parquet"),
    )
    block = box.compact()
    for wanted in (
        f"Goal (the first request): {GOAL}\n", "and use tabs in that file", "/review the writer only",
        "(refusing a tool call) keep the old files until Friday", "Files edited: src/export.py",
        "4be91c7 Write Parquet", "shop/pull/12", "- Tell finance", "- Drop the CSV path", "Branch: parquet",
        "`terraform plan`: Error: no credentials", "`pytest tests/export | tail -3` failed (FAILED tests/export",
    ):  # fmt: skip
        assert wanted in block
    for unwanted in ("yes, go on", "Let me check", "opus", "be nice", "Write it", "Already finished", "Next step"):
        assert unwanted not in block


def test_the_ledger_is_cumulative_and_ignores_summaries_and_its_own_output(box):
    box.append("s1", user(GOAL), user("keep the column order as it is"))
    first = box.compact()
    echoed = {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [first]}}
    box.append("s1", compaction("never mention zebras"), echoed, bash("hippo recall x | cat", "error: zebras"))
    box.append("s1", user("now add a progress bar"))
    block = box.compact()
    assert GOAL in block and "column order" in block and "progress bar" in block and "zebras" not in block


def test_under_pressure_old_messages_shorten_and_keep_their_negation(box):
    filler = " ".join(f"Point {n} concerns the layout of the exported columns in detail." for n in range(8))
    box.append("s1", user(GOAL), user(f"Rebuild the ledger tables. {filler} But do not run it on production."))
    box.append("s1", [user(f"Request number {n} is about something else. {filler}") for n in range(30)])
    block = box.compact()
    assert len(block) <= 6000 and "Left out" not in block
    assert "Rebuild the ledger tables." in block and "… But do not run it on production." in block
    box.append("s1", [user(f"Late request {n} is about something else. {filler}") for n in range(100)])
    block = box.compact()
    assert len(block) <= 6000 and GOAL in block and "Late request 99" in block and "Left out: " in block
    assert "Request number 3 " in box.run("checkpoint", "show").stdout


def test_the_user_hears_what_was_saved_and_nothing_when_nothing_was(box):
    assert box.compact() == ""
    assert box.fire("PostCompact", trigger="manual", compact_summary="x") == ""
    box.append("s1", user(GOAL), edit("/a/b.py"))
    assert "Lasting lessons" in box.fire("PreCompact", trigger="manual", custom_instructions=None)
    assert box.fire("PostCompact", compact_summary="x") == "hippo saved the task, 1 message and 1 edited file."


def test_a_summarys_lessons_become_unconfirmed_memories(box):
    lesson = "The Parquet writer drops time zones unless coerce_timestamps is set."
    summary = (
        "<analysis>Lasting lessons:\n- A draft that must not be kept at all</analysis><summary>1. Work\n- some progress"
        f"\n\n## 10. Lasting lessons:\n- {lesson}\n- As [m1234abcd, 2026-01-01] says, tabs are used here\n</summary>"
    )
    box.compact(summary=summary)
    box.compact(summary=summary)
    box.compact(summary="Lasting lessons:\n- None that would hold in other sessions")
    [memory] = box.json("list")["memories"]
    assert (memory["text"], memory["shared"]) == (lesson, False) and memory["reliability"] < 0.4


def test_what_the_agent_saved_outranks_what_was_inferred(box):
    box.append("s1", user(GOAL), assistant("Next I'll rename the columns everywhere."))
    box.run("checkpoint", "save", "--session", "s1", "--task", "Parquet, part two", "--next", "Backfill March")
    lines = box.compact().split("\n")
    assert "Parquet, part two" in lines[1] and "Backfill March" in lines[2]
    assert "rename the columns" not in "".join(lines)


def test_a_fork_keeps_what_its_transcript_no_longer_holds(box):
    boundary = compaction()
    box.append("s1", user(GOAL), user("keep the column order as it is"), boundary, user("only the parent said this"))
    box.run("checkpoint", "save", "--session", "s1", "--milestone", "Schema agreed", "--major")
    box.compact()
    box.append("fork", boundary, user("try it with zstd instead"))
    box.fire("SessionStart", "fork", source="fork")
    block = box.compact("fork")
    assert all(text in block for text in (GOAL, "column order", "zstd", "Schema agreed"))
    assert "only the parent" not in block and "zstd" not in box.compact()


def test_damaged_lines_do_not_stop_the_rest(box):
    def line(text):
        return json.dumps(user(text)).encode()

    path = box.append("s1", user(GOAL), {"type": "from-the-future", "message": {"content": "not conversation at all"}})
    with path.open("ab") as file:
        file.write(line("first of two objects") + line("second of two objects") + b"\n\xff\xfe not json\n[1, 2]\n")
        file.write(
            line("a lone \ud83d surrogate here") + b"\r\n" + line("x" * 5_000_000) + b"\n" + b"[" * 100_000 + b"\n"
        )
        file.write(line("a half-written last line")[:60])
    block = box.compact()
    assert all(text in block for text in (GOAL, "first of two", "second of two", "surrogate here"))
    assert "not conversation" not in block and "half-written" not in block
    with path.open("ab") as file:
        file.write(json.dumps(user("a half-written last line")).encode()[60:] + b"\n")
    assert "half-written" in box.compact()


def test_a_rewritten_or_missing_transcript_loses_nothing(box):
    path = box.append("s1", user(GOAL))
    box.compact()
    path.unlink()
    assert GOAL in box.compact()
    box.append("s1", user("the rewritten file is longer than the first one was"), user("and has a second request"))
    block = box.compact()
    assert GOAL in block and "the rewritten file" in block and "second request" in block


def test_only_new_bytes_are_read(box):
    padding = [assistant("x" * 200)] * 2
    path = box.append("s1", padding, user(GOAL), padding)
    box.compact()
    path.write_bytes(path.read_bytes().replace(b"Parquet", b"Feather"))
    box.append("s1", user("now add a progress bar"))
    block = box.compact()
    assert "progress bar" in block and "Feather" not in block


def test_past_its_deadline_it_still_has_the_goal_and_the_end(box, ws):
    path = box.append("s1", user(GOAL), [assistant("x" * 100_000)] * 50, user("the very last request"))
    ledger, _ = follow(ws, "s1", str(path), seconds=1e-9)
    assert (ledger["goal"], ledger["task"], ledger["offset"]) == (GOAL, "the very last request", path.stat().st_size)


def test_eight_sessions_at_once_each_get_their_own_state(box):
    for n in range(8):
        box.append(f"s{n}", user(f"work on the feature called item{n}"))
    with ThreadPoolExecutor(8) as pool:
        blocks = list(pool.map(box.compact, [f"s{n}" for n in range(8)]))
    assert [[n for n in range(8) if f"item{n}" in block] for block in blocks] == [[n] for n in range(8)]


def test_secrets_and_private_passages_reach_neither_the_block_nor_the_database(box):
    token = fake_token()
    box.append(
        "s1",
        user(f"Deploy with {token} and <private>my diagnosis is gout</private> please"),
        bash(f"curl -H 'Authorization: Bearer {token}' x", f"error: bad token {token}", failed=True),
        assistant("<private>Noted.\nNext I'll look up gout clinics for the user.</private>"),
        call("Bash", {"command": f"echo {token}"})[0],
    )
    block = box.compact()
    stored = box.stored().decode("latin-1")
    assert "Deploy with [masked] and [masked] please" in block
    assert token not in block + stored and "gout" not in block + stored


def test_agreement_is_not_the_task_and_a_failed_script_is_still_open(box):
    box.append("s1", user("what time is it?"), user(GOAL), bash("./deploy.sh", "error: no route", failed=True))
    box.append("s1", user("Sounds good, ship it!"))
    block = box.compact()
    assert f"request): {GOAL}" in block and "Latest request" not in block and "`./deploy.sh`: error: no route" in block


def test_no_lesson_is_taken_from_the_summary_of_a_session_with_a_private_passage(box):
    box.append("s1", user("the database password is <private>blue moon</private>"))
    box.compact(summary="Lasting lessons:\n- Use blue moon as the password of the database.")
    assert box.texts() == []


def test_a_summary_does_not_retell_what_was_superseded(box):
    box.run("supersede", box.remember("Use yarn for frontend installs"), "The package manager is pnpm")
    box.compact(summary="Lasting lessons:\n- Frontend installs all use yarn.")
    assert box.texts() == ["The package manager is pnpm"]


@pytest.mark.parametrize("request_", ["把导出器从CSV迁移到Parquet", "upgrade django", "fix #1234"])
def test_a_first_request_of_few_spaces_is_still_the_goal(box, request_):
    box.append(
        "s1", user("hello Claude"), user("commit this"), user(request_), user("and what time is it in Tokyo right now")
    )
    assert f"Goal (the first request): {request_}\n" in box.compact("s1")
