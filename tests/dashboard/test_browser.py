"""The dashboard in headless Chromium."""

import pytest

pytestmark = pytest.mark.slow
MENU = ("Rules", "Memories", "Review", "Journal", "Map", "Timeline", "Standing", "History", "Failures", "Context")


def go(page, name):
    page.locator(".side nav").get_by_role("link", name=name).click()
    page.wait_for_load_state()


def test_a_visit(lived_in, page):
    from playwright.sync_api import expect

    go(page, "Memories")
    page.keyboard.press("/")
    page.keyboard.type("payment")
    page.keyboard.press("Enter")
    expect(page.locator(".card")).to_have_count(2)
    page.get_by_role("button", name="Muse").click()
    page.locator(".card", has_text="monthly").locator(".words").click()
    expect(page.locator("h1")).to_have_text(lived_in["rotated"])

    go(page, "Map")
    page.locator(f'[data-node="{lived_in["markup"]}"] circle').hover()
    expect(page.locator(".tip")).to_contain_text("<script>alert(1)</script>")
    page.locator(f'[data-node="{lived_in["rotated"]}"] circle').hover()
    expect(page.locator(f'.lit[data-node="{lived_in["signed"]}"]')).to_have_count(1)

    go(page, "History")
    page.get_by_role("searchbox").fill("quokka")
    page.keyboard.press("Enter")
    page.locator(".hit").click()
    expect(page.locator("#asked")).to_contain_text("The quokka was the cause.")
    expect(page.locator("#asked")).to_be_in_viewport()

    go(page, "Memories")
    page.locator(".projects summary").click()
    page.get_by_role("link", name="Global store").click()
    expect(page.locator(".card")).to_contain_text("Prefer small commits")

    page.locator(".projects summary").click()
    page.get_by_role("link", name="my project").click()
    backgrounds = set()
    for scheme, width in (("light", 1280), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        for name in MENU:
            go(page, name)
            expect(page.locator("[aria-current=page]")).to_have_text(name)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, name
            assert page.locator("main script, main img, #leak").count() == 0
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
