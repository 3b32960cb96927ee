"""Each mode, played to its end. Motion is reduced, which makes a move quick."""

import re

import pytest
from playwright.sync_api import expect

from neocrush.solo import content
from tests import boards
from tests.browser.conftest import DESKTOP, PHONE, become_member, sign_up, wait_for_scripts
from tests.browser.seats import DRAWN, Seat, centre, expect_verdict, start
from tests.countdowns import countdowns_held
from tests.processes import eventually

pytestmark = pytest.mark.slow

TOASTS_OVER_THE_RESULT = """async () => {
    const script = document.querySelector("script[src*='pages/match']").src;
    const { showToast } = await import(new URL("../widgets/toast-stack.js", script));
    for (const number of "1234") showToast(`Achievement unlocked: a name that runs on, ${number}`);
    const result = document.querySelector("#results");
    const { right, top } = result.getBoundingClientRect();
    return [...document.querySelectorAll(".toast")]
        .filter((toast) => toast.checkVisibility())
        .map((toast) => toast.getBoundingClientRect())
        .map((box) => box.left < right && box.top < top + result.clientHeight);
}"""


@pytest.fixture
def page(new_page):
    return new_page(reduced_motion="reduce")


def test_a_visitor_plays_a_speed_round_in_one_click_and_keeps_it_by_signing_up(page, server):
    seat = start(page, "Play now")
    assert seat.game["timeLimit"] == 60
    seat.swap(Seat.drag)
    score = seat.swap(Seat.drag)
    seat.run_out(server)
    expect_verdict(page, "Time!")
    expect(page.locator("#results .chart")).to_be_visible()

    page.get_by_role("link", name="Create an account").click()
    name = sign_up(page)
    page.goto("/neo-crush")
    expect(page.locator(".stats")).to_contain_text(f"{score:,}")
    expect(page.locator("#leaderboard")).not_to_contain_text(name)


def test_free_play_goes_on_from_another_device_and_has_a_replay_and_a_coach(page, new_page):
    become_member(page)
    first = start(page, "Play freely")
    opening = first.you["board"]
    first.swap(Seat.drag)
    other = new_page(reduced_motion="reduce", storage_state=page.context.storage_state())
    other.goto("/neo-crush")
    other.get_by_role("link", name="Back to your board").click()
    score = Seat(other).swap(Seat.drag)
    other.locator("#leave").click()
    other.get_by_role("dialog").get_by_role("button", name="Finish").click()
    expect_verdict(other, "Finished")

    other.get_by_role("link", name="Replay and coach").click()
    expect(other.get_by_text("hashed the seed too, and agrees")).to_be_visible()
    eventually(lambda: other.evaluate(DRAWN) == opening)
    other.get_by_label("Speed").select_option("4")
    other.get_by_role("button", name="Play", exact=True).click()
    expect(other.locator("#score")).to_have_text(f"{score:,}")
    other.get_by_label("Move", exact=True).fill("0")
    eventually(lambda: other.evaluate(DRAWN) == opening)

    other.get_by_role("button", name="Show the best").first.click()
    expect(other.locator(".hinted")).to_have_count(2)
    for cell in other.locator(".hinted").element_handles():
        cell.click()
    expect(other.locator("#verdict")).to_contain_text("the best there was")
    other.route("**/review?*", lambda route: route.abort())
    other.reload()
    expect(other.locator("#verdict")).to_contain_text("could not be reached")


def test_the_daily_outlasts_a_reload_and_back_and_ends_on_its_leaderboard_unseen(page, server):
    name = become_member(page)
    page.goto("/neo-crush/daily")
    with countdowns_held(server):
        page.get_by_role("button", name="Play today's board").click()
        expect(page.locator("[data-phase=countdown]")).to_be_visible()
        before = page.url
        page.reload()
        expect(page).not_to_have_url(before)
        expect(page.locator("[data-phase=countdown]")).to_be_visible()
    left = f"/api/neo-crush/games/{page.url.rpartition('/')[2]}"
    page.go_back()
    eventually(lambda: page.request.get(left).json()["status"] == "cancelled")

    seat = start(page, "Play today's board")
    expect(page.get_by_label("Pause")).to_have_count(0)
    seat.swap(Seat.drag)
    seat.run_out(server)
    expect(page.get_by_role("button", name="Share your result")).to_be_visible()
    expect(page.get_by_role("link", name="Replay and coach")).to_have_count(0)
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("#leaderboard .own")).to_contain_text(name)


def test_a_puzzle_is_solved_for_three_stars_with_no_toast_on_the_result(page):
    start(page, "Next puzzle").follow(content.challenges("puzzle")["1"].terms.solution)
    expect_verdict(page, "Solved!")
    for device, shown in [(PHONE, 1), (DESKTOP, 4)]:
        page.set_viewport_size(device["viewport"])
        assert page.evaluate(TOASTS_OVER_THE_RESULT) == [False] * shown
    page.goto("/neo-crush/puzzles")
    expect(page.get_by_label("3 of 3 stars")).to_have_count(1)


def test_the_tutorial_is_finished_by_following_its_marks(page):
    seat = start(page, "Learn in five moves")
    for seq in range(1, 6):
        expect(page.locator(".hinted")).to_have_count(2)
        seat.click_twice(*seat.you["hint"])
        seat.at_rest(seq)
    expect_verdict(page, "Well done!")
    page.goto("/neo-crush/learn")
    expect(page.get_by_text("You have done 1 of")).to_be_visible()


def test_a_boss_attacks_and_is_beaten(page, server):
    seat = start(page, "Fight The Warden", at="/neo-crush/bosses")
    seat.add_an_hour(server)
    while not (you := seat.you)["progress"]["fight"]["locked"] and you["progress"]["tally"] < 180:
        seat.follow([boards.best_swap(you)])
    expect(page.locator("#board .locked")).to_have_count(len(you["progress"]["fight"]["locked"]))
    while (game := seat.game)["status"] == "active":
        seat.follow([boards.best_swap(game["you"])])
    expect_verdict(page, "Victory!")


def test_a_bot_is_marked_as_one_and_moves_by_itself(page, server):
    page.goto("/neo-crush")
    page.get_by_label("Hard").check()
    page.get_by_role("button", name="Play the bot").click()
    seat = Seat(page)
    expect(page.locator("#standings li", has_text="Hard bot").locator(".points")).not_to_have_text(
        "0"
    )
    seat.run_out(server)
    expect_verdict(page, "You came 2nd")


def test_a_level_is_refused_mended_beaten_published_and_liked(page, new_page):
    become_member(page)
    page.goto("/neo-crush/levels/new")
    dealt = page.locator("[name=board]").input_value()
    page.get_by_label("Title").fill("<b>Mine")
    page.get_by_label("Target").fill("30")
    for column in range(3):
        page.mouse.click(*centre(page.locator("#board"), (0, column)))
    page.get_by_role("button", name="Save the level").click()
    expect(page.get_by_role("alert").first).to_contain_text("line")
    wait_for_scripts(page)
    page.get_by_text("Edit as text").click()
    page.locator("[name=board]").fill(dealt)
    page.get_by_role("button", name="Save the level").click()

    expect(play := page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    wait_for_scripts(page)
    expect(page.get_by_role("button", name="Publish")).to_have_count(0)
    play.click()
    Seat(page).swap(Seat.drag)
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("Your level is published")).to_be_visible()

    fan = new_page()
    become_member(fan)
    fan.goto("/neo-crush/levels?sort=new")
    fan.get_by_role("link", name="<b>Mine").click()
    fan.get_by_role("button", name="Like").click()
    expect(fan.get_by_text(re.compile(r"\b1 like\b"))).to_be_visible()


def test_the_guides_examples_can_be_played(page):
    page.goto("/neo-crush/guide")
    example = page.locator("guide-example").first
    example.get_by_role("button", name="Show me").click()
    expect(example.locator(".verdict")).to_contain_text("That is it!")


def test_settings_apply_at_once_and_are_kept(page):
    seat = start(page, "Play freely")
    page.get_by_role("button", name="Settings").click()
    with page.expect_response("**/neo-crush/settings"):
        page.get_by_label("Neon").check()
    expect(page.locator("body")).to_have_attribute("data-gems", "neon")
    page.get_by_label("Hints in solo games").check()
    page.keyboard.press("Escape")
    expect(page.locator("#possible")).to_have_text(re.compile(r"\d+ match"))
    page.get_by_role("gridcell").first.press("h")
    expect(page.locator(".hinted")).to_have_count(2)
    seat.swap(Seat.drag)
    expect(page.locator("#commentary")).to_contain_text("in all")
    page.goto("/neo-crush/settings")
    expect(page.get_by_label("Neon")).to_be_checked()
