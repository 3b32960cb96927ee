import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP, PHONE, become_member, wait_for_scripts
from tests.processes import eventually


def test_suggestions_are_chosen_by_keyboard(new_page):
    page = new_page(is_painted=True)
    page.goto("/support")
    page.keyboard.press("/")
    page.keyboard.type("wintr wake")
    suggestion = page.get_by_role("option").first
    expect(suggestion).to_contain_text("Winter Wake")
    expect(suggestion.locator("img")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.keyboard.press("ArrowDown")
    expect(suggestion).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(suggestion).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Winter Wake")


@pytest.mark.slow
def test_a_suggestion_is_tapped_on_a_phone(new_page):
    page = new_page(PHONE)
    page.goto("/")
    page.locator("#search label").tap()
    page.keyboard.type("ashen")
    page.get_by_role("option").first.tap()
    expect(page.locator("h1")).to_have_text("Ashen Crown")
    expect(page.locator(".lease-box")).to_have_css("display", "grid")


@pytest.mark.both_databases
def test_filters_count_live_keep_the_focus_and_make_a_link(new_page, server):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/?filters=open")
    page.locator("#genre-rpg").press("Space")
    expect(page).to_have_url("/?genre=rpg&filters=open")
    expect(page.locator("#genre-rpg")).to_be_focused()
    wait_for_scripts(page)
    page.get_by_label("Leave out Adventure").check()
    expect(page).to_have_url("/?genre=rpg&exclude=adventure&filters=open")
    wait_for_scripts(page)
    page.get_by_label("Find a studio").fill("kiln")
    studio = page.locator("#developer-options label")
    expect(studio).to_have_count(1)
    promised = int(studio.locator("small").inner_text())
    studio.click()
    expect(page.locator(".card")).to_have_count(promised)
    wait_for_scripts(page)
    page.get_by_label("Remove the filter Not Adventure").click()
    expect(page).to_have_url("/?genre=rpg&developer=kiln-key&filters=open")
    page.get_by_label("Copy link").click()
    expect(page.locator(".toast")).to_contain_text("copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url.removesuffix("&filters=open")
    page.go_back()
    expect(page.get_by_label("Leave out Adventure")).to_be_checked()
    page.get_by_role("button", name="Filters").click()
    expect(page.locator("#filters")).to_have_count(0)


@pytest.mark.slow
def test_the_panel_works_while_its_counts_are_still_on_their_way(page):
    page.goto("/")
    wait_for_scripts(page)
    page.route(counts := re.compile(r"/filters\?"), lambda route: None)
    with page.expect_request(counts):
        page.get_by_role("button", name="Filters").click()
    expect(page.locator("#developer-options")).to_have_text("Counting…")
    with page.expect_request(counts):
        page.locator("#genre-rpg").check()
    expect(page.locator("h1")).to_have_text("RPG")
    page.unroute(counts)
    page.locator("#genre-puzzle").check()
    expect(page).to_have_url("/?genre=puzzle&genre=rpg&filters=open")
    expect(page.locator("#developer-options small").first).to_have_text(re.compile(r"\d"))
    expect(page.locator("#genre-puzzle")).to_be_focused()


@pytest.mark.slow
def test_typing_survives_a_list_that_arrives_meanwhile(page):
    page.goto("/")
    held = []
    page.route("**/?price_max=15", lambda route: held.append(route))
    page.get_by_role("link", name="Up to $15").click()
    page.keyboard.press("/")
    page.keyboard.type("ash")
    eventually(lambda: page.wait_for_timeout(50) or held)[0].continue_()
    expect(page).to_have_url("/?price_max=15")
    page.keyboard.type("en")
    expect(page.get_by_role("searchbox")).to_have_value("ashen")


@pytest.mark.parametrize(
    ("device", "scripts"), [(PHONE, True), (DESKTOP, False)], ids=["phone", "no script"]
)
@pytest.mark.both_databases
def test_a_member_reviews_votes_reports_edits_and_deletes(new_page, device, scripts):
    page = new_page(device, java_script_enabled=scripts)
    become_member(page)
    page.goto("/games/3")
    page.get_by_text("Write a review").click()
    page.locator("#write").get_by_label("9", exact=True).check()
    page.get_by_label("What should other players know?").fill("The whale did it.")
    page.get_by_label("It has spoilers").check()
    page.get_by_role("button", name="Publish the review").click()
    expect(warning := page.locator(".own summary")).to_be_visible()
    expect(page.get_by_text("The whale did it.")).to_be_hidden()
    warning.click()
    expect(page.get_by_text("The whale did it.")).to_be_visible()

    page.get_by_role("button", name="Helpful").first.click()
    expect(page.locator("[aria-pressed=true]")).to_have_text(re.compile(r"Helpful · \d"))
    page.get_by_role("link", name="Report").first.click()
    page.get_by_label("Spam or advertising").check()
    page.get_by_role("button", name="Send the report").click()
    expect(page.get_by_text("Reported")).to_be_visible()

    page.get_by_role("link", name="Edit").click()
    page.locator("#write").get_by_label("4", exact=True).check()
    page.get_by_role("button", name="Save the review").click()
    page.goto("/dashboard")
    expect(page.locator(".review").get_by_label("4 out of 10")).to_be_visible()
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator("#reviews")).to_contain_text("Rate a game on its page")
