"""The guard: a known mistake is refused once, and nothing else ever is."""

import sqlite3

import pytest

from hippo.fixes import foresight
from tests.fixes.test_evidence import learned
from tests.support import bash, call, fake_token

STAT = ("gh pr diff 8 --stat", "unknown flag: --stat", "gh pr diff 8 --name-only")
BRACKETS = ("git add a/[id]/b.ts", "(eval):1: no matches found: a/[id]/b.ts", "git add 'a/[id]/b.ts'")
PYTHON = ("python a.py", "bash: python: command not found", "python3 a.py")
SCRIPT = ("npm run types", 'npm error Missing script: "types"', "npm run typecheck")


def teach(box, *mistakes, sessions=("s1", "s2"), tool="Bash"):
    for session in sessions:
        for failed, error, *retries in mistakes:
            box.append(session, call(tool, {"command": failed}, f"Exit code 1\n{error}", failed=True))
            box.append(session, *(call(tool, {"command": retry}, "done") for retry in retries))
        box.fire("SessionStart", session, source="startup")
        box.run("sleep")


def is_armed(box):
    return (box.store / "local/.guard").exists()


@pytest.fixture
def guarded(box):
    box.run("config", "guard", "on")
    teach(box, STAT)
    return box


def test_it_needs_the_setting_and_a_second_session(box):
    teach(box, STAT, sessions=["s1"])
    box.run("config", "guard", "on")
    assert not is_armed(box) and not box.refusal(STAT[0], "s3")
    teach(box, STAT, sessions=["s2"])
    assert is_armed(box)
    box.run("config", "guard", "off")
    assert not is_armed(box) and not box.refusal(STAT[0], "s3")
    box.run("config", "guard", "on")
    assert box.refusal(STAT[0], "s3")


def test_a_mistake_is_refused_once_with_the_whole_command_mended(guarded):
    command = "git fetch && gh pr diff 31 --stat 2>&1 | head -5"
    assert "`git fetch && gh pr diff 31 --name-only 2>&1 | head -5`" in guarded.refusal(command, "s3")
    assert guarded.refusal(command, "s3") == ""
    assert guarded.refusal(command, "s4")
    assert "refused 2 commands; 0 then worked" in guarded.run("failures").stdout


def test_a_refused_command_that_works_costs_the_lesson_its_standing(guarded):
    teach(guarded, STAT, sessions=["s3", "s4"])
    assert guarded.refusal("gh pr diff 9 --stat", "s5")
    guarded.append(
        "s5", call("Bash", {"command": "gh pr diff 9 --stat"}, "PreToolUse:Bash hook error: no", failed=True)
    )
    assert guarded.refusal("gh pr diff 10 --stat", "s5")  # the refusal itself proves nothing
    guarded.append("s5", bash("gh pr diff 9 --stat", "2 files changed"))
    assert guarded.refusal("gh pr diff 11 --stat", "s5") == ""
    assert not is_armed(guarded) and "--stat" not in guarded.fire("SessionStart", "s6", source="startup")


def test_a_refused_command_that_fails_leaves_the_lesson_standing(guarded):
    assert guarded.refusal(STAT[0], "s3")
    guarded.append("s3", bash(f"{STAT[0]}", STAT[1], failed=True))
    guarded.run("sleep")
    assert guarded.refusal(STAT[0], "s4")


def test_only_what_is_sure_to_fail_is_refused(box):
    box.run("config", "guard", "on")
    push = (
        "git push",
        "fatal: The current branch tax has no upstream branch. git push -u origin tax",
        "git push -u origin tax",
    )
    install = ("npm test", "Error: Cannot find module 'jest'", "npm ci", "npm test")
    teach(box, STAT, BRACKETS, PYTHON, SCRIPT, push, install)
    good = [
        "git diff --stat", "gh pr view 8 --stat", "echo 'gh pr diff 8 --stat'", "gh pr diff 8 --stat || true",
        "git push",
        "npm test", "ls a[0-9].txt", "[ -f a ] && echo ${all[first]}", "cat 'a/[id]/b.ts'", "rm -r a/[id]",
        "source .venv/bin/activate && python a.py", "PATH=/opt/bin python a.py", "docker exec app python a.py",
        "cd web && npm run types", "cat <<EOF\npython a.py\nEOF", f"python a.py --token={fake_token()}",
    ]  # fmt: skip
    assert [command for command in good if box.refusal(command, "s3")] == []
    assert not box.refusal("npm run types", "s3", cwd=str(box.project / "web"))
    assert not box.refusal("python a.py", "s3", tool_name="PowerShell")
    bad = ["cat b/[slug]/c.ts", "python b.py -v", "npm run types", f"cd {box.project} && npm run types"]
    assert [command for command in bad if not box.refusal(command, "s3")] == []


def test_a_lesson_of_powershell_does_not_guard_bash(box):
    box.run("config", "guard", "on")
    error = "A=1: The term 'A=1' is not recognized as a name of a cmdlet"
    teach(box, ("A=1 npm test", error, "$env:A='1'; npm test"), tool="PowerShell")
    assert not box.refusal("CI=2 node a.js", "s3")
    assert "`$env:CI='2'; node a.js`" in box.refusal("CI=2 node a.js", "s3", tool_name="PowerShell")


def test_a_rejected_lesson_refuses_nothing(guarded):
    guarded.run("reject", guarded.json("list")["memories"][0]["id"], "--reason", "gh has it now")
    assert not guarded.refusal(STAT[0], "s3") and not is_armed(guarded)


def test_a_fault_lets_the_command_run(guarded):
    writer = sqlite3.connect(guarded.private / "sessions.db", isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    assert not guarded.refusal(STAT[0], "s3")  # the refusal could not be recorded
    writer.execute("DROP TABLE refusals")
    writer.execute("COMMIT")
    writer.close()
    payload = guarded.payload("PreToolUse", "s3", tool_name="Bash", tool_input={"command": STAT[0]})
    done = guarded.hook("PreToolUse", payload)
    assert (done.returncode, done.stdout) == (0, b"") and "refusals" in guarded.errors()


def test_it_is_suggested_once_when_a_lesson_that_was_given_did_not_help(box):
    def notice(session):
        fields = {"tool_name": "Bash", "tool_input": {"command": STAT[0]}, "error": f"Exit code 1\n{STAT[1]}"}
        return box.reply("PostToolUseFailure", session, **fields).user

    teach(box, STAT)
    assert notice("s3") == ""  # this is the first time that the lesson is given
    assert "hippo config guard on" in notice("s3")
    assert notice("s3") == notice("s4") == ""


def test_a_word_that_a_wrapper_rejected_is_fine_in_another_place():
    error = "error: unrecognized subcommand 'bun'"
    fix = learned("wrap bun run test", error, "bun run test").fix
    assert foresight.doomed_step(fix, "wrap bun run lint", False, True)
    assert not foresight.doomed_step(fix, "wrap test bun run test", False, True)


@pytest.mark.parametrize("command", ["ls app[123].log", "cat p[0-9a-f].txt", "ls /dev/sd[abc]", "ls a/[id]/{b,c}.ts"])
def test_a_pattern_on_purpose_is_not_refused(command):
    fix = learned("ls a/[slug]/b.ts", "zsh: no matches found: a/[slug]/b.ts", "ls 'a/[slug]/b.ts'").fix
    assert foresight.doomed_step(fix, "cat a/[id]/c.ts", False, True)
    assert not foresight.doomed_step(fix, command, False, True)
