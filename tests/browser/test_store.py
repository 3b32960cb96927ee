import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, become_member, sign_up, wait_for_scripts


def titles(page):
    return page.locator(".card h3").all_text_contents()


def choose_sort(page, name):
    page.locator("#sort-button").click()
    page.locator("#sort-menu").get_by_role("link", name=name).click()
    expect(page.locator("#sort-button")).to_contain_text(name)


@pytest.mark.parametrize("scripts", [True, False], ids=["with script", "without"])
@pytest.mark.both_databases
def test_a_visitor_filters_signs_up_leases_and_finds_it_in_my_deck(new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    page.goto("/")
    page.locator("#navigation").get_by_role("link", name="RPG").click()
    expect(page.locator("h1")).to_have_text("RPG")
    choose_sort(page, "Name")
    page.get_by_role("link", name="Ashen Crown").click()
    expect(page.locator("#lease-total")).to_have_text("$68")

    wait_for_scripts(page)
    page.get_by_label("6 months").check()
    page.get_by_label("2", exact=True).check()
    if not scripts:
        page.get_by_role("button", name="Update the price").click()
    expect(page.locator("#lease-total")).to_have_text("$260")
    page.get_by_role("button", name="Add to My Deck").click()
    page.get_by_role("link", name="Create an account", exact=True).click()
    sign_up(page)
    expect(page.locator("#lease-total")).to_have_text("$260")
    page.get_by_role("button", name="Add to My Deck").click()
    expect(page.get_by_text("This checkout is a test")).to_be_visible()
    page.get_by_role("button", name="Pay $260").click()

    expect(page.locator("h1")).to_have_text("My Deck")
    expect(page.locator(".lease")).to_contain_text(
        re.compile(r"Ashen Crown\s+6 months · 2 copies · \$260")
    )
    page.goto("/?q=ashen")
    expect(page.locator(".flag")).to_have_text("In your Deck")


@pytest.mark.both_databases
def test_back_forward_reload_and_a_pasted_link_give_the_same_page(page, new_page, server):
    page.goto("/")
    page.evaluate("window.neverReloaded = true")
    page.get_by_role("button", name="Filters").click()
    # This takes the home page's place in the history, and has no shelves.
    expect(page).to_have_url("/?filters=open")
    wait_for_scripts(page)
    front = titles(page)
    page.locator("#genre-adventure").check()
    expect(page).to_have_url("/?genre=adventure&filters=open")
    wait_for_scripts(page)
    page.locator("#genre-puzzle").check()
    expect(page).to_have_url("/?genre=adventure&genre=puzzle&filters=open")
    page.get_by_role("button", name=re.compile(r"Show \d+ games")).click()
    expect(page.locator("#filters")).to_have_count(0)
    choose_sort(page, "Price")
    first_page = titles(page)
    page.get_by_label("Next page").click()
    expect(page).to_have_url("/?genre=adventure&genre=puzzle&sort=price&page=2")
    expect(page.get_by_label("Page 2")).to_have_attribute("aria-current", "page")
    second_page, link = titles(page), page.url
    assert page.evaluate("window.neverReloaded")
    assert second_page
    assert not set(second_page) & set(first_page)

    for go, expected in [
        (page.go_back, first_page),
        (page.go_forward, second_page),
        (page.reload, second_page),
    ]:
        go()
        expect(page.locator(".card h3")).to_have_text(expected)
    other = new_page()
    other.goto(link)
    assert titles(other) == second_page
    page.evaluate("history.go(-4)")
    expect(page.locator(".card h3")).to_have_text(front)
    expect(page.locator(".hero").first).to_be_visible()


@pytest.mark.slow
def test_coming_back_from_a_game_gives_the_whole_page(page):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("ashen\n")
    expect(page.locator(".card h3")).to_have_text(["Ashen Crown"])
    expect(page.locator(".user-card")).to_have_attribute("href", re.compile("next=%2F%3Fq%3Dashen"))
    page.get_by_role("link", name="Ashen Crown").click()
    expect(page.locator("#lease")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("ashen")
    expect(page.locator(".sidebar")).to_be_visible()


def test_going_back_from_the_checkout_keeps_the_choice(page):
    become_member(page)
    page.goto("/games/1")
    page.get_by_label("12 months").check()
    expect(page.locator("#lease-total")).to_have_text("$245")
    page.get_by_role("button", name="Add to My Deck").click()
    expect(page.locator("h1")).to_have_text("Test checkout")
    page.go_back()
    expect(page.get_by_label("12 months")).to_be_checked()
    expect(page.locator("#lease-total")).to_have_text("$245")


@pytest.mark.slow
def test_a_list_that_fails_to_load_says_so(page):
    page.goto("/")
    page.context.set_offline(True)
    page.get_by_role("link", name="Up to $15").click()
    expect(page.locator(".toast")).to_contain_text("did not load")


@pytest.mark.slow
def test_the_theme_and_the_sidebar_are_remembered(page):
    page.goto("/")
    page.get_by_label("Switch between dark and light").click()
    page.get_by_label("Fold or unfold the sidebar").click()
    page.goto("/support")
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 243, 250)")
    expect(page.locator(".sidebar")).to_have_css("width", "68px")


def test_a_phone_browses_through_the_drawer(new_page):
    page = new_page(PHONE)
    page.goto("/")
    page.get_by_label("Menu", exact=True).tap()
    page.get_by_title("Release dates").tap()
    page.get_by_role("link", name="Next week").tap()
    expect(page.locator("h1")).to_have_text("Next week")
    expect(page.locator(".sidebar")).to_be_hidden()


@pytest.mark.slow
def test_the_gallery_takes_keys_thumbnails_and_goes_full_size(page):
    page.goto("/games/1")
    position = page.locator("[data-position]")
    page.keyboard.press("ArrowLeft")
    expect(position).to_have_text("6")
    page.get_by_role("link", name="Screenshot 2").click()
    expect(page.locator("#picture-2")).to_be_in_viewport(ratio=0.99)
    page.get_by_label("Full size", exact=True).click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("dialog #picture-3")).to_be_in_viewport(ratio=0.99)
    assert page.locator("#picture-3").bounding_box()["width"] == 1440
    page.keyboard.press("Escape")
    expect(page.locator(".gallery > .stage #picture-3")).to_be_in_viewport(ratio=0.99)


@pytest.mark.slow
def test_the_gallery_swipes(new_page):
    page = new_page(PHONE)
    page.goto("/games/1")
    touch = page.context.new_cdp_session(page)
    for kind, x in [("Start", 320), *(("Move", x) for x in range(300, 40, -20))]:
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": 170}]},
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("[data-position]")).to_have_text("2")


def test_wishing_shows_a_toast_and_signing_out_works(page):
    become_member(page)
    page.goto("/games/2")
    page.get_by_role("button", name="Add to wishlist").click()
    expect(page.locator(".toast")).to_contain_text("Winter Wake is on your wishlist")
    page.locator(".user-card").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator(".user-card")).to_contain_text("Sign in")


@pytest.mark.slow
def test_images_never_shift_the_layout(new_page):
    def boxes(page):
        page.goto("/")
        page.evaluate("document.fonts.ready")
        return page.locator(".card").evaluate_all(
            "cards => cards.map(c => c.getBoundingClientRect().toJSON())"
        )

    without_images, refused = new_page(is_painted=True), []
    without_images.route("**/*.webp", lambda route: refused.append(route.abort()))
    usual = boxes(new_page(is_painted=True))
    assert boxes(without_images) == usual
    assert usual
    assert refused


@pytest.mark.slow
def test_the_api_docs_render_from_our_own_files(page):
    page.goto("/api/docs")
    expect(page.get_by_text("/api/auth/register").first).to_be_visible()
