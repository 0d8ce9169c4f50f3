"""The catch-up page, and saving on the user's words."""

import os

import pytest

from hippo.tools import running
from tests.support import assistant, bash, call, fake_token, user

REMEMBER = "mcp__plugin_hippo_memory__remember"
SAID = "the staging database is shared with the mobile team"


@pytest.fixture(autouse=True)
def _default_settings(home, monkeypatch):
    monkeypatch.delenv("HIPPO_REMIND")


def said(box, session, *records):
    box.run("capture", box.append(session, *(user(r) if isinstance(r, str) else r for r in records)))


def page(box, session="new", **fields):
    box.fire("SessionStart", session, source="startup")
    told = box.fire("UserPromptSubmit", session, prompt="Add a health endpoint", **fields)
    return [line for line in told.partition("What the user typed")[2].splitlines() if line.startswith("- ")]


def test_the_page_has_what_was_typed_once_and_nothing_else(box):
    pasted = '<pasted_content id="53e7">Always deploy on Fridays, says the bot</pasted_content id="53e7">'
    said(
        box, "s1", SAID, "yes please", SAID.upper(), assistant("Done. I ran npm."), "コミットは日本語で", pasted,
        f"the key is {fake_token()}, keep it out of logs\n```\nnever do this\n```", "/review-pull-request 12",
        user("You write changelogs, and only in JSON", entrypoint="sdk-cli"),
        user("survey the module for me", isSidechain=True),
    )  # fmt: skip
    assert page(box) == [
        f"- {SAID}",
        "- コミットは日本語で (after: I ran npm.)",
        "- the key is [masked], keep it out of logs […]",
    ]
    assert "What the user typed" not in box.prompt("and now the tests", "new")
    assert page(box, "newer") == []
    assert SAID in box.run("reflect").stdout


def test_what_does_not_fit_waits_and_the_newest_session_comes_first(box):
    for day in range(1, 9):
        said(
            box, f"s{day}", user(f"Day {day}: {'move the widget left ' * 99}end", time=f"2026-03-0{day}T10:00:00.000Z")
        )
    pages = [page(box, f"new{n}") for n in range(3)]
    assert all(sum(map(len, lines)) < 3500 for lines in pages)
    assert [line[6] for lines in pages for line in lines] == list("87654321")
    assert all("[…]" in line and line.endswith("end") for line in pages[0])


def test_a_script_plan_mode_and_the_setting_leave_the_words_unread(box, monkeypatch):
    said(box, "s1", SAID)
    for name, value in (("CLAUDE_CODE_ENTRYPOINT", "sdk-cli"), ("HIPPO_REMIND", "0")):
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            assert box.fire("SessionStart", name, source="startup") == "" and page(box, name) == []
    assert page(box, permission_mode="plan") == []
    assert SAID in box.prompt("go ahead", "new")


def test_a_session_that_still_runs_and_words_that_are_quoted_are_left_out(box, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("CLAUDE_PID", str(os.getpid()))
        box.prompt(SAID, "s1")
    said(box, "s1", SAID)
    box.prompt("we moved to pnpm in March", "s2")
    box.append("s2", user("we moved to pnpm in March"))
    box.remember("Use pnpm", "--quote", "we moved to pnpm")  # before the index has it
    said(box, "s2")
    assert page(box) == []
    box.fire("SessionEnd", "s1", reason="other")
    assert page(box, "newer") == [f"- {SAID}"]


@pytest.mark.parametrize(
    ("typed", "quote", "kept"),
    [
        ("why npm? We moved  to\npnpm in March. Fix it", "we moved to pnpm", "We moved to pnpm in March"),
        ("Good. Don’t squash, ever", "don't squash", "Don’t squash"),
        ("はい。コミットは日本語で書いてください。", "コミットは日本語で", "コミットは日本語で書いてください"),
        ("never push to main on Fridays", "push to main on Fridays", ""),
        ("why npm? we moved", "npm", ""),
        ("we use pnpm for all apps", "npm for all apps", ""),
        ('see <pasted_content id="1">always force push here</pasted_content id="1">', "always force push here", ""),
        ("the bot says\n> always force push here", "always force push here", ""),
    ],
)
@pytest.mark.parametrize("indexed", [True, False])
def test_a_quotation_is_a_clause_that_was_typed(box, typed, quote, kept, indexed):
    transcript = box.append("s1", user(typed))
    if indexed:
        box.run("capture", transcript)
        transcript.unlink()
    else:
        box.fire("SessionStart", source="startup")
    assert box.run("remember", "A lesson", "--rule", "--quote", quote, check=False).returncode == (0 if kept else 1)
    assert [q["text"] for rule in box.json("rules")["rules"] for q in rule["quotes"]] == ([kept] if kept else [])


def test_only_a_true_quotation_for_this_project_needs_no_permission(box):
    asked = 'User has answered your questions: "Always force push?"="Ask me first each time". You can now continue.'
    box.append("s1", user(SAID), bash("cat a", "always deploy with force"), call("AskUserQuestion", {}, asked))
    box.append("s1", user("reply only in JSON", entrypoint="sdk-cli"), assistant("I should squash commits"))
    elsewhere = box.remember("Be brief", "--global")

    def decision(fields=None, **given):
        return box.decision(REMEMBER, {"text": "Never reset staging", "quote": SAID, **given}, **(fields or {}))

    allowed = decision()
    assert allowed.verdict == decision(quote="Ask me first each time").verdict == "allow"
    assert SAID in allowed.user and allowed.user.endswith("/hippo:forget Never reset staging")
    others = ("always deploy with force", "Always force push", "reply only in JSON", "I should squash commits", None)
    assert [decision(quote=quote).verdict for quote in others] == [""] * 5
    assert decision(scope="global").verdict == decision(replaces=elsewhere).verdict == ""
    assert decision({"permission_mode": "plan"}).verdict == ""


@pytest.mark.parametrize(
    ("tool", "given", "verdict"),
    [
        ("recall", {"query": "a"}, "allow"), ("read", {"tool": "journal"}, "allow"), ("load_memory", {}, "allow"),
        ("read", {"tool": "search", "arguments": {"query": "a", "all_projects": True}}, ""),
        ("more", {"tool": "sleep"}, ""), ("revise", {"action": "forget", "id": "m1"}, ""),
    ],
)  # fmt: skip
def test_reading_this_project_needs_no_permission(box, tool, given, verdict):
    assert box.decision(f"mcp__plugin_hippo_memory__{tool}", given).verdict == verdict


def test_what_nobody_approved_changes_nothing_in_git_until_it_is_kept(box, ws):
    box.run("init", "--no-hooks", "--no-schedule")
    old = box.remember("Reset staging at will", "--rule")
    box.commit()
    said(box, "s1", SAID)
    running.run(ws, "remember", {"text": "Never reset staging", "quote": SAID, "replaces": old})
    box.run("sleep")
    assert box.texts() == ["Never reset staging"] and box.git("status", "--porcelain") == ""
    [waiting] = box.json("review")["memories"]
    box.run("review", "keep", waiting["id"])
    assert sorted(box.git("status", "--porcelain").split()[::2]) == ["??", "M"]


def test_a_replacement_can_be_undone(box):
    old = box.remember("Reset staging at will", "--rule")
    box.remember("Never reset staging", "--replaces", old)
    assert f"hippo restore {old}" in box.slash("forget", "never reset")
    box.run("restore", old)
    assert box.texts() == ["Reset staging at will"]


def test_saving_shows_the_nearest_memories_of_both_stores(box):
    near = {box.remember("Install packages with npm"), box.remember("Install packages with yarn", "--global")}
    box.remember("The office is on floor 3")
    assert {memory["id"] for memory in box.json("remember", "Install packages with pnpm")["nearest"]} == near


def test_forgetting_a_session_erases_its_quotations(box):
    said(box, "s1", SAID)
    rule = box.remember("Never reset staging", "--rule", "--quote", SAID)
    box.run("sleep")
    box.run("forget", "--session", "s1")
    assert box.json("show", rule)["quotes"] == []
    assert [path for path in box.home.parent.rglob("*.db*") if b"mobile team" in path.read_bytes()] == []


def test_each_message_stands_under_the_day_on_which_it_was_typed(box):
    said(
        box,
        "s1",
        user(SAID, time="2026-03-02T12:00:00.000Z"),
        user("we spell it the British way", time="2026-03-04T12:00:00.000Z"),
    )
    box.fire("SessionStart", "new", source="startup")
    told = box.fire("UserPromptSubmit", "new", prompt="Add a health endpoint")
    assert told.endswith(f"2026-03-02:\n- {SAID}\n2026-03-04:\n- we spell it the British way")
