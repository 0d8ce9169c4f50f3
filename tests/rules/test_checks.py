"""A rule with a check refuses the call that breaks it, once, and then the user decides."""

import sqlite3

import pytest

from tests.support import Box, bash, call, edit, fake_token, user

PNPM = ("Use pnpm, not npm", "--on-command", "npm install")


def verdict(box, command, session="s1", **fields):
    return box.decision("Bash", {"command": command}, session, **fields).verdict


def edit_verdict(box, path, new="b", old="a"):
    return box.decision("Edit", {"file_path": str(box.project / path), "old_string": old, "new_string": new}).verdict


def test_a_step_that_must_come_first_is_not_asked_of_a_scratch_repository(box, tmp_path):
    box.remember("Lint first", "--on-command", "git commit", "--unless-ran", "make lint")
    box.append("s1", edit(str(box.project / "a.py")))
    assert verdict(box, f"cd {tmp_path}/elsewhere && git commit -m probe") == ""
    assert verdict(box, "cd src && git commit -m real") == "deny"


def test_the_refusal_has_the_rule_and_the_users_words_and_insisting_asks_the_user(box):
    box.run("capture", box.append("s0", user("why npm? we moved to pnpm in March")))
    rule = box.remember(*PNPM, "--quote", "we moved to pnpm in March")
    reason = box.refusal("cd web && npm install")
    assert reason.startswith("[hippo]") and all(part in reason for part in (rule, "Use pnpm", "moved to pnpm in March"))
    assert "Use pnpm" in reason.splitlines()[0]
    assert [verdict(box, "cd web && npm install") for _ in range(2)] == ["ask", "ask"]
    assert verdict(box, "cd web && npm install", agent_id="a1") == "deny"
    assert verdict(box, "pnpm install") == ""
    box.prompt("now the admin client")
    assert verdict(box, "cd web && npm install") == "deny"
    assert [listed["refused"] for listed in box.json("rules")["rules"]] == [3]


@pytest.mark.parametrize(
    "env, fields", [({"CLAUDE_CODE_SESSION_ATTENDED": "0"}, {}), ({}, {"permission_mode": "dontAsk"})]
)
def test_where_nobody_can_be_asked_the_second_call_runs_and_is_logged(box, monkeypatch, env, fields):
    box.remember(*PNPM)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert [verdict(box, "npm install", **fields) for _ in range(2)] == ["deny", ""]
    assert "the call ran" in box.run("log").stdout


def test_the_branch_is_the_one_that_the_command_would_run_on(box):
    (box.project / "docs").mkdir()
    box.commit()
    box.git("worktree", "add", "-q", "-b", "side", box.home / "side")
    box.remember("Never commit on main", "--on-command", "git commit", "--on-branch", "main")
    refused = ["git commit", "git checkout docs && git commit", "git checkout main -- a; (cd ~/side); git commit"]
    passed = [
        "git checkout -b docs && git commit",
        "git switch side; git commit",
        "git -C ~/side commit",
        "cd $X; git commit",
    ]
    assert [verdict(box, command) for command in refused + passed] == ["deny"] * 3 + [""] * 4
    assert verdict(box, "git commit -a", cwd=str(box.home / "side")) == ""


def test_a_text_is_looked_for_in_the_command_that_the_check_names(box):
    box.remember("No force", "--on-command", "git push", "--containing=--force")
    box.remember("No trailers", "--on-command", "git commit", "--containing", "Co-Authored-By")
    box.remember("Drafts", "--on-command", "gh pr create", "--lacking=--draft", "--lacking=-d")
    refused = ["git push --force", "git commit -F - <<EOF\nco-authored-by: a\nEOF", "gh pr create && echo --draft"]
    passed = ["rm --force a && git push", "git push --force-with-lease", "gh pr create -d"]
    assert [verdict(box, command) for command in refused + passed] == ["deny"] * 3 + [""] * 3


def test_an_edit_is_refused_for_what_it_adds_and_a_generator_is_not(box):
    box.remember("The client is generated", "--on-path", box.project / "api/gen")
    box.remember("Use the logger", "--on-path", "*.ts", "--containing", "console.log")
    assert edit_verdict(box, "api/gen/a.py") == edit_verdict(box, "a.ts", "console.log(1)") == "deny"
    assert edit_verdict(box, "a.ts", "console.log(1); b", "console.log(1); a") == ""
    assert edit_verdict(box, "../elsewhere.ts", "console.log(1)") == ""
    refused = [
        "cd api && cat > gen/a.py <<EOF\nx\nEOF",
        "sed -i 's/a/b/' api/gen/a.py",
        "echo 'console.log(1)' >> a.ts",
    ]
    passed = ["make-client > api/gen/a.py", "cat api/gen/a.py", "sed -i s/console.log/log/ a.ts"]
    assert [verdict(box, command) for command in refused + passed] == ["deny"] * 3 + [""] * 3


@pytest.mark.parametrize(
    ("records", "wanted"),
    [
        ([], "deny"),
        ([edit("a.py"), bash("cd a && make lint")], ""),
        ([bash("make lint"), edit("a.py")], "deny"),
        ([bash("make lint"), bash("echo x > a.py")], "deny"),
        ([bash("make lint"), edit("/tmp/message.txt")], ""),
        ([edit("a.py"), bash("make lint", "2 errors", failed=True)], "deny"),
        ([bash("make lint"), bash("make lint", "2 errors", failed=True)], "deny"),
        ([bash("make lint"), bash("make lint --help")], ""),
        ([edit("a.py"), bash("make lint --help")], "deny"),
        ([edit("a.py"), bash("make lint 2>&1 | tee lint.log")], ""),
        ([bash("make lint"), bash("echo x | tee a.py")], "deny"),
        ([bash("make lint"), call("Read", {"file_path": "a.py"}, "x" * 400_000)], ""),
    ],
)
def test_a_step_must_have_passed_since_the_last_edit(box, records, wanted):
    box.remember("Lint first", "--on-command", "git commit", "--unless-ran", "make lint")
    box.append("s1", user("go on"), *records)
    assert verdict(box, "git commit -m a") == wanted
    assert verdict(box, "make lint && git commit -m a") == ""


def test_an_edit_in_the_same_call_comes_after_the_step_that_passed(box):
    box.remember("Lint first", "--on-command", "git commit", "--unless-ran", "make lint")
    box.append("s1", bash("make lint"))
    refused = ["sed -i s/a/b/ a.py && git commit -a", "make lint && sed -i s/a/b/ a.py && git commit -a"]
    passed = ["sed -i s/a/b/ a.py && make lint && git commit -a", "echo Fix > /tmp/message && git commit -a"]
    assert [verdict(box, command) for command in refused + passed] == ["deny"] * 2 + [""] * 2


def test_a_push_is_on_the_branch_that_it_goes_to(box):
    box.commit()
    box.remember("Never push to main", "--on-command", "git push", "--on-branch", "main")
    refused = ["git push", "git push -u origin HEAD", "git switch -c side && git push origin +HEAD:refs/heads/main"]
    passed = ["git push origin side", "git push origin v1.0", "git push -o ci.skip origin main:side"]
    assert [verdict(box, command) for command in refused + passed] == ["deny"] * 3 + [""] * 3


def test_short_options_count_in_any_order_and_grouping(box):
    box.remember("Delete with care", "--on-command", "rm -rf")
    refused = ["rm -fr a", "rm -r -f a", "rm -rfv a"]
    assert [verdict(box, command) for command in [*refused, "rm -r --preserve-root a"]] == ["deny"] * 3 + [""]


def test_copying_or_moving_over_a_file_is_a_write(box):
    box.remember("Leave .env alone", "--on-path", ".env")
    refused = ["cp .env.example .env", "mv /tmp/x .env", "sed -Ei s/a/b/ .env"]
    assert [verdict(box, command) for command in [*refused, "cp .env /tmp/saved"]] == ["deny"] * 3 + [""]


def test_a_banned_word_may_be_searched_for_removed_and_left_where_it_is(box):
    box.remember("No zedword", "--containing", "zedword")
    passed = ["grep -rn zedword src | head", "git log -S zedword", "sed -i s/zedword/x/ a.py"]
    assert [verdict(box, command) for command in [*passed, "git commit -m zedword"]] == [""] * 3 + ["deny"]
    (box.project / "a.py").write_text("zedword\n")
    for content, wanted in (("zedword\nmore\n", ""), ("zedword\nzedword\n", "deny")):
        assert box.decision("Write", {"file_path": str(box.project / "a.py"), "content": content}).verdict == wanted


def test_a_subagents_edit_counts_too(box):
    box.remember("Lint first", "--on-command", "git commit", "--unless-ran", "make lint")
    box.append("s1", bash("make lint"))
    box.append("s1/subagents/agent-a1", edit("a.py", time="2026-03-02T11:00:00.000Z", isSidechain=True))
    assert verdict(box, "git commit -m a") == "deny"


def test_python_starts_only_for_a_call_that_a_check_may_concern(box):
    box.remember(*PNPM, "--global")
    marker = box.home / "started"
    (python := box.home / "python").write_text(f"#!/bin/sh\ncat > '{marker}'\n")
    python.chmod(0o755)
    for command, starts in (("ls $HOME `id`", False), ("npm install $HOME `id` \\\\ \\n", True)):
        payload = box.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
        box.hook("PreToolUse", payload, HIPPO_PYTHON=str(python))
        assert marker.exists() == starts
    assert marker.read_bytes().strip() == payload
    assert verdict(box, "npm install") == "deny"


def test_a_check_that_is_off_retired_or_at_fault_lets_the_call_run(box, monkeypatch):
    rule = box.remember(*PNPM)
    monkeypatch.setenv("HIPPO_CHECKS", "0")
    assert verdict(box, "npm install a") == ""
    monkeypatch.delenv("HIPPO_CHECKS")
    box.run("forget", rule)
    assert verdict(box, "npm install b") == "" and not (box.store / "local/.checks").exists()
    box.run("restore", rule)
    assert verdict(box, "npm install c") == "deny"
    with sqlite3.connect(box.store / "hippo.db") as db:
        db.execute("""UPDATE memories SET checks = '{"on_command": [7]}'""")
    db.close()
    done = box.hook("PreToolUse", box.payload("PreToolUse", tool_name="Bash", tool_input={"command": "npm install"}))
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--on-command", " "], "empty"), (["--on-command", "git 'push"], "does not end"),
        (["--on-command", "a && b"], "one plain command"), (["--on-command=--force"], "program"),
        (["--on-branch", "main"], "nearly every call"), (["--on-command", "a", "--on-path", "b"], "no call is both"),
        (["--on-path", "src/[a"], "bracket"), (["--on-path", "../a"], "no files"),
        (["--containing", fake_token()], "secret"), (["--on-path", "/etc/*"], "outside"),
        (["--until", "soon"], "not a day"), (["--until", ""], "not a day"), (["--until", "2020-01-01"], "has passed"),
        (["--quote", ""], "quotation"), (["--quote", "nobody said this"], "did not type"),
    ],
)  # fmt: skip
def test_bad_input_is_named_and_saves_nothing(box, options, cause):
    assert cause in box.run("remember", "A rule", *options, check=False).stderr
    assert box.texts("--status", "all") == []


def test_a_check_and_an_end_date_travel_by_mirror_and_by_export(box):
    box.run("init", "--no-hooks", "--no-schedule")
    box.remember(*PNPM, "--on-command", "npm i", "--until", "2099-01-01")
    box.commit()
    box.git("clone", "-q", box.project, box.home / "clone")
    clone = Box(box.home / "clone", box.home, git=False)
    other = Box(box.home / "other", box.home)
    (export := box.home / "all.jsonl").write_text(box.run("export").stdout)
    other.run("import", export)
    for each in (clone, other):
        [rule] = each.json("rules")["rules"]
        assert (rule["check"], rule["until"]) == ({"on_command": ["npm install", "npm i"]}, "2099-01-01")
        assert verdict(each, "npm i") == "deny"


def test_saving_tries_the_check_on_the_past(box):
    logging = call("Write", {"file_path": str(box.project / "a.ts"), "content": "console.log(1)"})
    records = [bash("npm install"), bash("echo npm install"), edit("b.ts"), bash("git commit"), logging]
    box.fire("SessionStart", source="startup")
    box.run("capture", box.append("s1", *records, bash("make lint"), bash("git commit"), bash("CI=1 npm install a")))

    def refused(*check):
        return box.json("remember", f"Rule {check}", *check)["would_have_refused"]

    assert refused("--on-command", "npm install") == 2
    assert refused("--on-command", "git commit", "--unless-ran", "make lint") == 1
    assert refused("--on-command", "git commit", "--on-branch", "release") == 0
    assert refused("--on-path", "*.ts") == 2 and refused("--on-path", "*.ts", "--containing", "console.log") == 1
    assert "2026-03-02: CI=1 npm install a" in box.run("remember", *PNPM).stdout
