"""Whatever hippo holds can be reached in the browser, on a phone too."""

import pytest

from tests.support import assistant, bash, edit, user

pytestmark = pytest.mark.slow
SESSION = "3f9a1c2e-5b7d-4e21-9c3a-0d1e2f3a4b5c"
PULL_REQUEST = "https://example.invalid/shop/pull/12"
CUT_OFF = """() => [...document.querySelectorAll("body *:not(.skip, .tip)")].filter(element => {
  const box = element.getBoundingClientRect();
  const clips = getComputedStyle(element).overflowX !== "visible" && element.scrollWidth > element.clientWidth + 1;
  return element.checkVisibility() && box.width && (clips || box.left < 0 || box.right > innerWidth);
}).map(element => element.outerHTML.slice(0, 120))"""


def test_the_journal_has_dates_pull_requests_and_the_rest_of_each_list(box, page):
    commits = [bash(f"git commit -m 'Part {n}'", f"[main 1a2b3c{n}] Part {n}") for n in range(5)]
    edits = [edit(str(box.project / f"module{n}.py")) for n in range(6)]
    box.append("s1", user("Move the exporter to Parquet"), *edits, *commits, bash("gh pr create", PULL_REQUEST))
    box.append("s2", user("Explain the rounding of the tax module", time="2026-04-07T09:00:00.000Z"))
    box.run("sleep")
    page.open("/journal")
    page.get_by_label("To", exact=True).fill("2026-03-02")
    page.get_by_role("button", name="Show").click()
    assert "rounding" not in page.inner_text("main")
    assert page.get_by_role("link", name="pull/12").get_attribute("href") == PULL_REQUEST
    for more in ("2 more commits", "2 more files"):
        page.get_by_text(more).click()
    assert all(f"Part {n}" in page.inner_text("main") for n in range(5))
    assert all(f"module{n}.py" in page.inner_text("main") for n in range(6))
    page.open("/journal?since=2026-03-03")
    assert "rounding" in page.inner_text("main") and "Parquet" not in page.inner_text("main")


def test_a_search_goes_past_its_first_page_and_takes_a_session_id(box, page):
    box.append(SESSION, user("Count them"), *(assistant(f"The quokka has number {n}.") for n in range(90)))
    box.append("s2", user("Another quokka"))
    box.run("sleep")
    page.open("/history?q=quokka")
    found = page.locator(".hit p").all_inner_texts()
    for _ in range(2):
        page.get_by_role("link", name="Next").click()
        found += page.locator(".hit p").all_inner_texts()
    assert len(found) == len(set(found)) == 91
    for query, first in ((SESSION, "Count them"), (SESSION[:8], "Count them"), (f"{SESSION[:8]} quokka", "The quokka")):
        page.get_by_role("searchbox").fill(query)
        page.get_by_role("button", name="Search").click()
        assert page.inner_text(".hit p").startswith(first) and "Another" not in page.inner_text("main")


def test_nothing_is_cut_off_on_a_phone(box, lived_in, page):
    long_name = "src/" + "very_long_name_" * 8
    box.remember(f"Never edit {long_name}", "--on-path", long_name)
    table = "| " + " | ".join(["Heading"] * 8) + " |\n" + "|---" * 8 + "|\n" + f"| {long_name} " * 8 + "|"
    box.append("s2", user("Tabulate it", gitBranch=long_name), assistant(f"{table}\n\n```\n{long_name}\n```"))
    box.fire("SessionEnd", "s2", reason="other")
    box.run("sleep")
    page.set_viewport_size({"width": 340, "height": 700})
    menu = [f"/{name}" for name in "rules review journal map timeline standing history failures context".split()]
    inner = (
        f"/memory?id={lived_in['markup']}",
        "/conversation?session=s2",
        "/context?session=s1",
        "/history?q=pelican",
    )
    for path in ("/", *menu, *inner):
        page.open(path)
        assert page.evaluate(CUT_OFF) == [], path
    page.click(".projects summary")
    assert page.evaluate(CUT_OFF) == []
