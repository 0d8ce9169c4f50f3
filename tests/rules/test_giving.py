"""Rules reach every context once, are withdrawn, and can be seen, changed and written out."""

import sqlite3
import subprocess

import pytest

from tests.mcp.client import Client
from tests.support import ROOT, Box, user

RULE = "Use pnpm, not npm"


def opening(box, session="s1"):
    return box.fire("SessionStart", session, source="startup") + box.prompt(
        "how do I install with pnpm or npm?", session
    )


def test_forty_rules_arrive_whole_after_a_compaction_too(box):
    texts = [
        f"In service {n}, keep the retry limit at {n + 3}, because its partner throttles us{' hard' * 12}"
        for n in range(40)
    ]
    for text in texts:
        box.remember(text, "--rule")
    box.append("s1", *(user(f"Now move report {n} to the new queue, {'and mind the order ' * 20}") for n in range(30)))
    for told in (opening(box), box.compact()):
        assert all(told.count(text) == 1 for text in texts) and "standing instructions" in told and len(told) <= 9500
    assert "report 29" in told


def test_a_running_session_learns_of_a_retired_rule_and_a_new_one_once(box):
    old = box.remember(RULE, "--rule")
    opening(box)
    box.run("supersede", old, "Use bun")
    told = box.prompt("go on")
    assert f"[{old}, superseded] {RULE}" in told.partition("No longer in force")[2] and "Use bun" in told
    assert box.prompt("go on") == ""


def test_a_rule_ends_after_its_last_day_and_git_sees_nothing(box):
    box.run("init", "--no-hooks", "--no-schedule")
    rule = box.remember("No deploys", "--on-command", "make deploy", "--until", "2099-01-01")
    assert "until 2099-01-01" in opening(box)
    mirror = box.store / f"memories/{rule}.md"
    mirror.write_text(mirror.read_text().replace("2099", "2020"))
    box.commit()
    assert box.texts() == [] and box.refusal("make deploy") == ""
    assert rule in box.prompt("go on") and opening(box, "s2") == ""
    assert box.git("status", "--porcelain") == ""
    box.run("restore", rule)
    assert box.json("rules")["rules"][0]["until"] is None


@pytest.mark.parametrize(
    ("files", "is_loaded"),
    [
        ({"CLAUDE.md": f"- {RULE}."}, True), ({"AGENTS.md": RULE}, True), ({".claude/rules/a/b.md": RULE}, True),
        ({"CLAUDE.md": "See @docs/a.md", "docs/a.md": RULE}, True), ({"CLAUDE.md": "x", "AGENTS.md": RULE}, False),
        ({"CLAUDE.md": f"<!--\n{RULE}\n-->"}, False), ({"CLAUDE.md": f"We no longer say: {RULE}"}, False),
        ({".claude/rules/a.md": f"---\npaths: src/**\n---\n{RULE}"}, False),
    ],
)  # fmt: skip
def test_what_the_host_has_loaded_is_not_given_again(box, files, is_loaded):
    for name, text in files.items():
        (box.project / name).parent.mkdir(parents=True, exist_ok=True)
        (box.project / name).write_text(text)
    box.remember(RULE, "--rule")
    assert (RULE in opening(box)) != is_loaded
    assert RULE in box.fire("SubagentStart", agent_id="a1", agent_type="Explore")


def test_a_files_memory_comes_by_glob_after_a_cat_an_edit_or_a_mention(box, monkeypatch):
    monkeypatch.setenv("HIPPO_RECENT", "0")
    (path := box.project / "src/api/a.ts").parent.mkdir(parents=True)
    path.touch()
    (rules := box.home / "a.mdc").write_text(
        "---\nglobs: src/**/*.{ts,tsx}, lib/*.js\n---\nHandlers return a Result.\n"
    )
    box.run("import", rules)
    box.remember("It is generated", "--file", "api/*.ts")
    box.remember("No default exports", "--file", "*.ts")
    box.commit()
    box.run("sleep")
    for told in (
        box.fire("PostToolUse", "s1", tool_name="Bash", tool_input={"command": "cd src && cat api/a.ts | head"}),
        box.fire("PostToolUse", "s2", tool_name="Edit", tool_input={"file_path": str(path)}),
        box.prompt("look at @src/api/a.ts, please", "s3"),
    ):
        assert "a Result" in told and "No default" in told and "generated" not in told and "gone" not in told
    assert box.fire("PostToolUse", "s4", tool_name="Bash", tool_input={"command": "ls src/api/a.ts"}) == ""


@pytest.mark.parametrize(
    ("arguments", "text", "is_rule"),
    [
        ("Answer in British English", "Answer in British English", True),
        ("--note The office is on floor 3", "The office is on floor 3", False),
        ("Install it with npm install --global", "Install it with npm install --global", True),
        ("--force is never right", "--force is never right", True),
        ('--note --on-command "npm i" -- --pin the versions', "--pin the versions", True),
    ],
)
def test_what_a_person_saves_is_a_rule_unless_they_say_otherwise(box, arguments, text, is_rule):
    box.slash("remember", arguments)
    assert [(m["text"], m["rule"], m["scope"]) for m in box.json("list")["memories"]] == [(text, is_rule, "project")]


def test_a_rule_is_shown_edited_widened_and_retired_in_a_step_each(box):
    for session in ("s0", "s1"):
        box.run("capture", box.append(session, user(f"we moved to pnpm, I said in {session}")))
        rule = box.remember(RULE, "--on-command", "npm i", "--quote", f"we moved to pnpm, I said in {session}")
    box.refusal("npm i")
    for shown in (box.run("rules").stdout, box.slash("rules")):
        assert all(part in shown for part in (RULE, "I said in s1", "`npm i`", "refused 1 call", "said again 1 time"))
    box.slash("rules", f"edit {rule} Only pnpm")
    edited = box.json("rules", "edit", "only pnpm", "--on-command", "npm")
    box.run("rules", "global", edited["id"])
    [listed] = box.json("rules")["rules"]
    assert (listed["text"], listed["scope"], listed["refused"], len(listed["quotes"])) == ("Only pnpm", "global", 1, 2)
    assert Box(box.home / "other", box.home).refusal("npm ci")
    box.remember("Only pnpm scripts may build", "--rule")
    assert "2 memories have those words" in box.slash("forget", "pnpm")
    box.slash("forget", "only pnpm")
    assert box.texts() == ["Only pnpm scripts may build"]


def test_the_block_is_renewed_in_place_and_has_only_what_may_be_shared(box):
    (guide := box.project / "CLAUDE.md").write_bytes(b"# Shop\r\n")
    box.run("capture", box.append("s0", user("keep the staging data")))
    old = box.remember("Squash <!-- hippo:rules end --> all", "--rule")
    box.remember(RULE, "--rule")
    box.remember("Be brief", "--rule", "--global")
    box.remember("Never reset staging", "--rule", "--quote", "keep the staging data")
    assert "Left out 1 rule" in box.run("rules", "--write", "CLAUDE.md").stdout
    box.run("rules", "retire", old)
    assert guide.read_bytes().decode().split("\r\n") == [
        "# Shop", "", "<!-- hippo:rules -->", "", "## Rules", "", f"- {RULE}", "", "<!-- hippo:rules end -->", "",
    ]  # fmt: skip
    assert box.json("import", guide)["memories"] == [] and RULE not in opening(box)


@pytest.mark.parametrize("name", ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "../CLAUDE.md", "setup.py"])
def test_no_file_is_made_that_hides_agents_md_or_is_no_place_for_rules(box, name):
    (box.project / "AGENTS.md").write_text("# Shop\n")
    box.remember(RULE, "--rule")
    assert box.run("rules", "--write", name, check=False).returncode == 1 and not (box.project / name).exists()
    box.run("rules", "--write", ".claude/rules/team.md")
    box.run("init", "--no-hooks", "--no-schedule")
    assert "skip the section" in (box.project / "AGENTS.md").read_text() and not (box.project / "CLAUDE.md").exists()


@pytest.mark.parametrize(("mark", "is_given"), [("", False), ("good", True)])
def test_a_rule_that_a_pattern_made_waits_in_review_unless_it_was_kept(home, monkeypatch, mark, is_given):
    subprocess.run(["tar", "xzf", ROOT / "tests/fixtures/format-2.tar.gz"], cwd=home.parent, check=True)
    monkeypatch.setenv("HIPPO_HOME", str(home / ".hippo"))
    old = Box(home.parent / "shop", home)
    with sqlite3.connect(old.store / "hippo.db") as db:
        change = "source = 'transcript', rule = 1, shared = 0, mark = ?"
        db.execute(f"UPDATE memories SET {change} WHERE text LIKE '%60 seconds'", (mark,))
    db.close()
    assert ("60 seconds" in old.fire("SessionStart", "new", source="startup")) == is_given
    assert ("a pattern took it" in old.run("review").stdout) != is_given


def test_a_save_says_when_the_rules_no_longer_fit(box):
    box.run("config", "rule_budget", "230")
    assert "no longer fit" not in box.run("remember", "Use pnpm for every install here", "--rule").stdout
    said = box.run("remember", f"Keep {'each and every ' * 5}migration reversible", "--rule").stdout
    assert "1 will be left out" in said


def test_what_replaces_a_rule_is_one_unless_the_agent_says_no(box):
    old = box.remember("Publish with bun", "--rule")
    kept = box.json("remember", "Publish with npm", "--replaces", old)
    client = Client(cwd=box.project)
    client.request(
        "tools/call", name="remember", arguments={"text": "npm is slow", "replaces": kept["id"], "rule": False}
    )
    client.process.communicate()
    assert kept["rule"] and box.texts() == ["npm is slow"] and box.json("rules")["rules"] == []
