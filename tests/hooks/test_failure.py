"""From a failure to its fix, and back to the next failure."""

import json

import pytest

from tests.support import bash, edit, fake_token

UNKNOWN = "error: unrecognized subcommand 'bun'"


def learned(box, session="s1"):
    box.fire("SessionStart", session, source="startup")
    box.append(session, bash("wrap bun run test", UNKNOWN, failed=True), bash("bun run test", "12 pass"))
    box.run("sleep")
    return box.json("list")["memories"][0]


def again(box, session="later", **fields):
    return box.fail("wrap bun run lint 2>&1", f"Exit code 2\n{UNKNOWN}", session, **fields)


def test_a_repeat_is_stored_once_and_401_is_not_500(box):
    for n, status in enumerate((401, 401, 500)):
        assert (
            box.fail("./deploy api", f"Exit code 1\nerror: HTTP {status} from /v{n}/x at 10:0{n}:11 id 9f8e7d6{n}")
            == ""
        )
    assert sorted(failure["count"] for failure in box.json("failures")["failures"]) == [1, 2]
    assert box.texts() == []


@pytest.mark.parametrize(
    ("command", "error", "fields"),
    [
        ("make", "Exit code 1\nstopped", {"is_interrupt": True}),
        ("make", "The user doesn't want to proceed with this tool use.", {}),
        ("make", "Permission to use Bash with command make has been denied.", {}),
        ("cd src && grep -rn needle .", "Exit code 1", {}),
        ("cat log | rg needle", "Exit code 1", {}),
        ("hippo recall", "Exit code 1\nhippo: The query is empty.", {}),
    ],
)
def test_what_is_no_failure_is_not_recorded(box, command, error, fields):
    box.fail(command, error, **fields)
    assert box.json("failures")["failures"] == []


def test_the_fix_is_given_in_the_same_session_with_no_sleep_between(box):
    box.append("s1", bash("wrap bun run test", UNKNOWN, failed=True), bash("bun run test", "12 pass"))
    reply = again(box, "s1")
    assert "Drop `wrap`" in reply and "Here: `bun run lint`" in reply
    assert again(box, "s1") == reply  # the one thing that is said twice
    assert box.json("failures")["totals"]["answered"] == 2
    assert box.fail("wrap bun run lint", "Exit code 1\nerror: 3 files need changes") == ""


def test_a_subagent_is_answered_and_teaches(box):
    path = box.transcripts / "s1/subagents/agent-a1.jsonl"
    path.parent.mkdir(parents=True)
    records = [
        *bash("wrap bun run test", UNKNOWN, failed=True, isSidechain=True),
        *bash("bun run test", isSidechain=True),
    ]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    assert "Drop `wrap`" in again(box, "s1", agent_id="a1")
    assert "Drop `wrap`" in again(box)


def test_a_failure_hidden_by_a_pipe_is_learned_from(box):
    box.append("s1", bash("wrap bun run test 2>&1 | tail -5", UNKNOWN), bash("bun run test 2>&1 | tail -5", "12 pass"))
    box.run("sleep")
    assert "Drop `wrap`" in again(box)


def test_the_edit_and_retest_loop_stays_in_the_log(box):
    box.fail("pytest", "Exit code 1\nFAILED test_a.py::test_x")
    box.append(
        "s1", bash("pytest", "FAILED test_a.py::test_x", failed=True), edit("/a.py"), bash("pytest -q", "1 passed")
    )
    box.run("sleep")
    assert box.texts() == [] and box.fail("pytest", "Exit code 1\nFAILED test_a.py::test_x") == ""
    assert box.json("failures")["failures"][0]["count"] == 2


def test_a_lesson_confirmed_in_two_sessions_is_given_at_the_start(box):
    first = learned(box)
    box.append("s1", bash("wrap bun run test", UNKNOWN, failed=True), bash("bun run test"))
    box.run("sleep")
    told = box.reply("SessionStart", "s2", source="startup")
    assert "learned 1 fix" in told.user and "wrap" not in told.model
    second = learned(box, "s2")
    assert (second["id"], second["good"]) == (first["id"], 1)
    told = box.reply("SessionStart", "s3", source="startup")
    assert "Drop `wrap`" in told.model and told.user == ""


def test_a_copy_of_the_same_turns_confirms_nothing(box):
    turns = [*bash("wrap bun run test", UNKNOWN, failed=True), *bash("bun run test")]
    box.append("s1", turns)
    box.append("copy", turns)
    box.run("sleep")
    assert [memory["good"] for memory in box.json("list")["memories"]] == [0]


def test_a_fix_that_fails_is_no_longer_given(box):
    learned(box)
    assert again(box, "s2")
    box.append(
        "s2",
        bash("wrap bun run lint", UNKNOWN, failed=True),
        bash("bun run lint", "bun: command not found", failed=True),
    )
    box.run("sleep")
    assert again(box, "s3") == ""


def test_a_rejected_fix_is_not_given_and_not_learned_again(box):
    box.run("reject", learned(box)["id"], "--reason", "the wrapper is required")
    box.fire("SessionStart", "s2", source="startup")
    box.append("s2", bash("wrap bun run build", UNKNOWN, failed=True), bash("bun run build"))
    box.run("sleep")
    assert box.texts() == [] and again(box) == ""
    assert box.fail("wrap bun run build", f"Exit code 2\n{UNKNOWN}") == ""


def test_a_corrected_lesson_is_answered_by_its_correction(box):
    box.run("supersede", learned(box)["id"], "Use `wrap proxy bun` for bun commands")
    reply = again(box)
    assert "wrap proxy bun" in reply and "Drop" not in reply and "Here:" not in reply


def test_a_doubtful_fix_becomes_a_memory_only_when_a_second_session_agrees(box):
    error = "go: cannot find main module in the current directory"
    for session, expected in (("s1", 0), ("s2", 1)):
        box.fire("SessionStart", session, source="startup")
        box.append(session, bash("go build ./...", error, failed=True), bash(f"cd {box.project}/src && go build ./..."))
        box.run("sleep")
        assert len(box.texts()) == expected
        assert ("unconfirmed" in box.fail("go build ./...", f"Exit code 1\n{error}", "other")) == (not expected)
    assert "Run it in `./src`" in box.texts()[0]


def test_a_secret_in_a_failing_command_is_masked_everywhere(box):
    token, error = fake_token(), "unknown flag: --verbose"
    box.append("s1", bash(f"tool push --verbose --auth={token}", error, failed=True), bash(f"tool push --auth={token}"))
    reply = box.fail(f"tool push --verbose --auth={token}", f"Exit code 1\n{error}")
    written = box.stored()
    assert "Drop `--verbose`" in reply and token not in reply and token.encode() not in written


def test_a_passing_command_does_not_overrule_a_persons_bad_mark(box):
    box.run("outcome", "--bad", learned(box)["id"])
    learned(box, "s2")
    assert again(box) == ""


def test_a_confirmed_lessons_correction_is_given_at_the_start(box):
    learned(box)
    box.run("supersede", learned(box, "s2")["id"], "Use `wrap proxy bun` for bun commands")
    assert "wrap proxy bun" in box.fire("SessionStart", "s3", source="startup")


def test_a_lesson_saved_by_hand_answers_the_failure_that_it_names(box):
    box.remember('When make dist fails with "tar: write error", free space in /var/tmp first', "--error")
    assert "free space" in box.fail("make dist", "Exit code 2\ntar: write error")
    assert box.fail("make dist", "Exit code 2\nerror: undefined reference to main") == ""


def test_production_that_was_only_read_is_not_suggested_for_a_write(box):
    error = "error: current-context is not set"
    for session in ("s1", "s2"):
        box.append(session, bash("kubectl get pods", error, failed=True), bash("kubectl get pods --context prod"))
        box.fire("SessionEnd", session, reason="other")
        box.run("sleep")

    def reply(command):
        given = {"tool_name": "Bash", "tool_input": {"command": command}, "error": f"Exit code 1\n{error}"}
        return box.fire("PostToolUseFailure", "later", **given)

    assert reply("kubectl apply -f dev.yaml") == ""
    assert "kubectl get services --context prod" in reply("kubectl get services")
