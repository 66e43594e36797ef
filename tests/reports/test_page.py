"""The pages in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from holdsup.cli import main

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium is on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser, faulty, tmp_path):
    """Open a command's page, and fail if it asks for anything else, errs, or shows a dialog."""
    incidents, pages = [], []

    def open_page(command="audit", **settings):
        file = tmp_path / "page.html"
        main([command, str(faulty), "--offline", "--format", "html", "--output", str(file)])
        pages.append(page := browser.new_page(offline=True, **settings))
        for event in ("dialog", "pageerror", "console"):
            page.on(event, lambda incident: incidents.append(incident))
        page.on("request", lambda request: request.url == file.as_uri() or incidents.append(request))
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert incidents == []


def test_it_leads_with_the_verdict_and_a_claim_shows_its_evidence(opened):
    page = opened()
    expect(page.locator("h1")).to_have_text("Faults shown")
    expect(page.locator("header")).to_contain_text("1 of 7 claims could not be checked")
    page.locator("td .claim", has_text="0.952").click()
    expect(page.locator("aside section:visible")).to_contain_text("results.json /forest/accuracy")
    assert page.locator("td .claim.contradicted").get_attribute("data-sign") == "✗"
    assert page.locator("img").count() == 0
    expect(page.locator("td").nth(3)).to_have_text("Forest <img src=x onerror=alert(1)>")


def test_the_keyboard_steps_through_the_claims_that_the_filters_leave(opened):
    page = opened()
    page.get_by_label("✓ supported").uncheck()
    page.get_by_label("! unsupported").uncheck()
    seen = []
    for key in "jjjk":
        page.keyboard.press(key)
        seen.append(page.locator("aside section:visible h3").inner_text())
    assert seen == ["0.952: ✗ contradicted"] * 2 + ["41.37: ? unchecked", "0.952: ✗ contradicted"]
    page.keyboard.press("Escape")
    expect(page.locator("aside section:visible")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator("aside section:visible")).to_have_count(1)


@pytest.mark.parametrize("command", ["audit", "report"])
def test_a_narrow_dark_screen(opened, command):
    page = opened(command, viewport={"width": 360, "height": 640}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"
    assert page.locator("img").count() == 0
