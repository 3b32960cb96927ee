import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, wait_for_scripts

pytestmark = pytest.mark.slow

# Playwright turns off the cache of whole pages, so the test says that one has come out of it.
RESTORE = "dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))"


def test_back_shows_a_wish_as_it_is_now(person):
    page = person(at="/?q=ashen")
    page.get_by_role("link", name="Ashen Crown").first.click()
    wait_for_scripts(page)
    wished = page.locator("[name=wished]").first
    page.locator("form[action^='/wishlist/'] button").first.click()
    expect(wished).to_have_attribute("value", "0")
    page.goto("/support")
    page.go_back()
    expect(wished).to_have_attribute("value", "0")
    wait_for_scripts(page)
    with page.expect_event("load"):
        page.evaluate(RESTORE)


def test_show_games_keeps_a_tick_whose_answer_is_still_on_its_way(new_page):
    page = new_page(PHONE)
    page.goto("/?filters=open")
    wait_for_scripts(page)
    page.route(re.compile("filters=open"), lambda route: None)
    with page.expect_request(re.compile("genre=puzzle")):
        page.locator("#genre-puzzle").tap()
    page.get_by_text(re.compile(r"Show \d+ games")).tap()
    expect(page).to_have_url("/?genre=puzzle")
    expect(page.locator("#filters")).to_have_count(0)
