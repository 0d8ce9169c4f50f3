"""What the browser shows is what was said, sent and done."""

import os
import subprocess

import pytest

from tests.support import ROOT, Box, assistant, bash, mended_mistake, user

pytestmark = pytest.mark.slow
CODE_LIKE = r"Call handlers[name](req) in src/**/gen and lib/**/gen for 2**10 or 3**4 of __init__.py, a*b*c, C:\*.&amp;"


def paste(command):
    env = os.environ | {"PATH": f"{ROOT}/bin:{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-c", command], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_memorys_and_a_users_words_are_literal(box, page):
    text = f"{CODE_LIKE}\n# **Not** bold, nor `code`\n    indented"
    name = box.remember(text, "--rule")
    box.append("s1", user(text))
    box.run("sleep")
    for path in ("/", "/rules", f"/memory?id={name}", "/conversation?session=s1"):
        page.open(path)
        assert text in page.inner_text("main"), path
    for path in ("/journal", "/history", "/history?q=handlers"):
        page.open(path)
        assert CODE_LIKE in page.inner_text("main"), path


def test_the_agents_markdown_is_rendered_and_loses_nothing(box, page):
    code = "\n".join(f"total_{n} = {n} ** 2  # <b>" for n in range(400))  # longer than one piece of the index
    reply = (
        f"## Plan\n\n**First**, `run` it.\n{CODE_LIKE}\n\n"
        f"| Name | Size |\n|---|--:|\n| a | 1 |\n\n```python\n{code}\n```"
        "\n\n[a link](javascript:alert(1)) ![a picture](x.png) <img src=x onerror=alert(2)>"
    )
    box.append("s1", user("Plan it"), assistant(reply), assistant("| Only |\n|---|\n| one | surplus cell |"))
    box.run("sleep")
    page.open("/conversation?session=s1")
    turn = page.locator(".turn.assistant .prose").first
    assert CODE_LIKE in turn.inner_text() and "[a link](javascript:alert(1))" in turn.inner_text()
    assert turn.locator("strong").all_inner_texts() == ["First"]
    assert turn.locator("td").all_inner_texts() == ["a", "1"]
    assert turn.locator("pre").inner_text().strip() == code
    assert turn.locator("a, img, b").count() == 0 and "surplus cell" in page.inner_text("main")


def test_a_card_counts_only_recalls_as_recalls(box, page):
    for _ in range(3):
        box.remember("Quote every glob.")
    page.open("/")
    assert "recalled" not in page.inner_text(".card")
    box.run("recall", "glob")
    page.reload()
    assert "recalled 1×" in page.inner_text(".card")


def test_a_learned_fix_opens_at_its_failure_and_its_uses_have_their_own_dates(box, page):
    box.append("s1", user("Run the tests"), *(assistant(f"Step {n}.") for n in range(20)))
    box.append("s1", mended_mistake(time="2026-03-02T11:00:00.000Z"))
    box.run("sleep")
    box.append("s2", mended_mistake(time="2026-04-07T09:00:00.000Z"))
    box.fire("SessionEnd", "s2", reason="other")
    box.run("sleep")
    page.open("/")
    page.click(".card .words")
    assert "7 Apr 2026" in page.locator("#log li", has_text="its fix worked").inner_text()
    page.locator(".evidence").get_by_role("link", name="session s1").click()
    assert "$ pytest --parallel" in page.inner_text("#asked")


@pytest.mark.parametrize("order", [1, -1])
def test_rules_and_pins_are_never_drawn_as_fading(box, page, order):
    for text, *flags in [("Otters hold hands.",), ("Pelicans dive.", "--rule"), ("Quokkas smile.", "--pin")][::order]:
        box.remember(text, "--importance", 0.1, *flags)
    page.open("/timeline")
    due = page.locator(".panel", has_text="Next to go dormant")
    assert due.locator(".mention").all_inner_texts() == ["Otters hold hands."]
    assert page.locator(".curve").count() == 1 and "1 within" not in due.inner_text()
    page.open("/standing")
    assert page.get_attribute(".bubble", "data-tip").endswith(": 1 from you")
    page.click(".bubble circle")
    assert page.locator(".card .words").all_inner_texts() == ["Otters hold hands."]
    page.open("/?q=pelicans")
    assert "never fades" in page.inner_text(".card")
    page.click(".card .words")
    assert "halves" not in page.inner_text("main")


def test_context_shows_what_was_sent_to_each_session(box, page):
    name = box.remember("The preview server listens on port 4173.", "--pin")
    sent = box.prompt("Good morning", "s1")
    mirror = box.store / "memories" / f"{name}.md"
    mirror.write_text(mirror.read_text().replace("4173", "5000"))
    box.run("sleep")
    box.prompt("Good evening", "s2")
    page.open("/context")
    page.locator("#sessions").get_by_role("link", name="session s1").click()
    assert sent in page.inner_text("main") and "5000" not in page.inner_text("main")


def test_a_global_memorys_words_stay_out_of_a_projects_log_and_an_edit_is_owned_up_to(box, page, home):
    name = box.remember("Sign commits with the key 4173.", "--pin", "--global")
    box.prompt("Good morning")
    page.open("/context?session=s1")
    assert "key 4173" in page.inner_text("main") and b"key 4173" not in box.stored()
    [mirror] = (home / ".hippo").rglob(f"{name}.md")
    mirror.write_text(mirror.read_text().replace("key 4173", "key 5000"))
    box.run("sleep")
    page.reload()
    assert "edited since" in page.inner_text("main")


@pytest.mark.parametrize(("choice", "left"), [(0, ["5000"]), (1, ["4173"]), (2, ["4173", "5000"])])
def test_review_has_both_sides_of_a_conflict_and_the_commands_that_settle_it(box, page, choice, left):
    box.run("fact", "preview", "port", "4173", "--global")
    box.run("fact", "preview", "port", "5000")
    page.open("/review")
    item = page.locator("article", has_text="contradictory")
    assert "4173" in item.inner_text() and "5000" in item.inner_text()
    paste(item.locator("dd code").nth(choice).inner_text())
    page.reload()
    assert "contradictory" not in page.inner_text("main")
    assert sorted(text.rstrip(".")[-4:] for text in box.texts()) == left


def test_the_advice_for_a_memory_that_was_superseded_twice_works(box, page):
    first = box.remember("The preview server listens on port 4173.")
    second = box.json("supersede", first, "The preview server listens on port 5000.")["id"]
    box.run("supersede", second, "The preview server listens on port 6000.")
    page.open(f"/memory?id={first}")
    paste(page.inner_text(".advice dd code") + " 'The preview server listens on port 4173.'")
    assert box.texts() == ["The preview server listens on port 4173."]


def test_another_projects_hit_opens_under_that_projects_name(box, page, home):
    other = Box(home.parent / "blog", home)
    for project, session in ((box, "s1"), (other, "s2")):
        project.append(session, user(f"Feed the quokka in {project.project.name}"))
        project.run("sleep")
    for path in ("/history?q=quokka&project=global", "/history?q=quokka&everywhere=1"):
        page.open(path)
        assert sorted(page.locator(".hit .badge").all_inner_texts()) == ["blog", "my project"]
    page.locator(".hit", has_text="in blog").click()
    assert page.inner_text(".projects summary b") == "blog"
    page.open("/conversation?session=s2")
    assert page.inner_text(".projects summary b") == "blog"


def test_reading_a_programs_help_is_no_failure(box, page):
    box.append("s1", bash("claude --help | head", "Usage: claude [options]\n\nOptions:\n  -p  Print"), mended_mistake())
    box.run("sleep")
    page.open("/failures")
    assert "--parallel" in page.inner_text("main") and "claude" not in page.inner_text(".failure >> nth=0")
    assert page.locator(".failure").count() == 1


def test_a_turn_after_local_midnight_is_on_the_next_day(box, tab, serve):
    box.append("s1", user("Move the exporter to Parquet", time="2026-03-02T14:55:00.000Z"))
    box.append("s1", assistant("It is moved.", time="2026-03-02T15:05:00.000Z"))
    box.run("sleep")
    tab.goto(serve("--no-open", TZ="JST-9")[1])
    root = tab.url.rpartition("/")[0]
    tab.goto(f"{root}/conversation?session=s1")
    assert tab.locator(".conversation :is(h2, time)").all_inner_texts() == [
        "2 Mar 2026",
        "23:55",
        "3 Mar 2026",
        "00:05",
    ]
    tab.goto(f"{root}/journal?since=2026-03-03")
    assert "3 Mar 2026" in tab.inner_text("main h2") and "2 Mar 2026, 23:55 to 00:05" in tab.inner_text("main")
