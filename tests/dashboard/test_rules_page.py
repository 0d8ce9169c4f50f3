"""The Rules page, in the browser."""

import time

import pytest

from hippo.text import iso
from tests.support import Box, assistant, call, user

pytestmark = pytest.mark.slow
RULE = "Use pnpm, never npm"


def refuse(box, command, session="s2"):
    """The hook refuses a call, and the transcript gets it in the middle of a session."""
    box.append(session, *(assistant(f"Thought {n}.", time=iso(time.time() - 60)) for n in range(12)))
    reason = box.refusal(command, session)
    box.append(session, call("Bash", {"command": command}, f"PreToolUse:Bash {reason}", True, time=iso(time.time())))
    box.append(session, assistant("I will use pnpm.", time=iso(time.time() + 2)))


def test_the_first_page_has_a_rules_words_check_refusals_and_repeats(box, page):
    box.append("s1", user("why npm? we use pnpm here"), user("again: pnpm, not npm", time="2026-03-09T10:00:00.000Z"))
    box.run("sleep")
    box.remember(RULE, "--quote", "why npm? we use pnpm here", "--on-command", "npm install")
    box.remember(RULE, "--quote", "again: pnpm, not npm")
    box.remember("Sign every commit", "--rule", "--global")
    box.remember("The preview server listens on port 4173.")
    refuse(box, "npm install left-pad")
    box.decision("Bash", {"command": "npm install left-pad"}, "s2")
    page.reload()
    assert page.locator(".side nav a").first.inner_text() == page.inner_text("h1") == "Rules"
    assert "Sign every commit" in page.inner_text("main") and "4173" not in page.inner_text("main")
    assert "not in the history" in page.inner_text(".refusals")
    box.run("sleep")
    page.reload()
    rule = page.locator(".rule", has_text=RULE)
    assert "You said, 2 Mar 2026\nwhy npm? we use pnpm here" in rule.inner_text()
    assert "You had to say it again, 9 Mar 2026\nagain: pnpm, not npm" in rule.inner_text()
    assert "the command npm install" in rule.inner_text() and "The agent insisted" in rule.inner_text()
    rule.get_by_role("link", name="npm install left-pad").click()
    assert "npm install left-pad" in page.inner_text("#asked")


def test_every_refusal_can_be_reached_also_after_a_rewording(box, page):
    name = box.remember(RULE, "--on-command", "npm install")
    for n in range(7):
        box.refusal(f"npm install package{n}")
    box.run("rules", "edit", name, "Always install with pnpm")
    page.reload()
    assert page.locator(".refusals li").count() == 5
    page.get_by_role("link", name="2 more").click()
    assert page.locator(".refusals li").count() == 7


def test_a_global_rule_has_its_refusals_in_every_project(box, page, home):
    name = box.remember(RULE, "--on-command", "npm install")
    refuse(box, "npm install ours")
    box.run("rules", "global", name)
    other = Box(home.parent / "blog", home)
    other.prompt("Add a package", "s3")
    refuse(other, "npm install theirs", "s3")
    box.run("sleep")
    other.run("sleep")
    page.open("/rules?project=global")
    assert "npm install ours" in page.inner_text(".refusals")
    page.get_by_role("link", name="npm install theirs").click()
    assert page.inner_text(".projects summary b") == "blog" and "theirs" in page.inner_text("#asked")
