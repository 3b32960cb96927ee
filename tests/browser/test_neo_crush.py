import json

import pytest
from playwright.sync_api import expect

from tests import boards
from tests.browser.conftest import PHONE, become_member, sign_up
from tests.browser.seats import Seat, counting_down, expect_verdict, practise


@pytest.mark.both_databases
def test_two_people_play_a_battle_and_see_each_others_scores_move(new_page, server):
    host, guest = new_page(), new_page(PHONE)
    host_name = become_member(host)
    host.goto("/neo-crush")
    host.get_by_role("button", name="Open a room").click()
    expect(host.locator("#room-status")).to_contain_text("1 of 4 seats")

    guest.goto(host.get_by_label("Link to this game").input_value())
    guest.get_by_role("button", name="Sign in to join").tap()
    guest.get_by_role("link", name="Create an account", exact=True).tap()
    guest_name = sign_up(guest)
    guest.get_by_role("button", name="Join the game").tap()
    expect(guest.locator("#room-status")).to_contain_text("2 of 4 seats")
    with counting_down(guest, server):
        host.get_by_role("button", name="Start the game").click()
    mine, theirs = Seat(host), Seat(guest)

    def shown(page, name):
        return page.locator("#standings li", has_text=name).locator(".points")

    expect(shown(guest, host_name)).to_have_text(f"{mine.swap(Seat.drag):,}")
    expect(shown(host, guest_name)).to_have_text(f"{theirs.swap(Seat.swipe):,}")
    expect(shown(host, guest_name)).to_have_text(f"{theirs.swap(Seat.tap_twice):,}")

    while theirs.you["score"] <= mine.you["score"]:
        theirs.swap(Seat.swipe)
    mine.run_out(server)
    expect_verdict(guest, "You win!")
    expect_verdict(host, "You came 2nd")
    host.get_by_role("link", name="Leaderboard").click()
    expect(host.locator("#leaderboard")).to_contain_text(guest_name)


@pytest.mark.slow
def test_practice_by_mouse_and_keyboard_through_a_miss_a_reload_and_a_pause(page, server):
    seat = practise(page)
    score = 0
    for how in (Seat.type, Seat.click_twice, Seat.drag):
        assert score < (score := seat.swap(how))
    assert seat.swap(Seat.drag, boards.miss) == score

    page.reload()
    assert Seat(page).swap(Seat.drag) > score
    page.get_by_label("Pause").click()
    expect(page.locator("#board .gem")).to_have_count(0)
    page.get_by_role("button", name="Resume").click()
    Seat(page).swap(Seat.drag)

    page.get_by_role("button", name="Leave game").click()
    page.get_by_role("button", name="Resign").click()
    expect(page.locator("#result-title")).to_have_text("You resigned")
    page.reload()
    with counting_down(page, server):
        page.get_by_role("button", name="Play again").click()
    assert Seat(page).id != seat.id


@pytest.mark.slow
def test_a_swap_whose_answer_is_lost_with_the_connection_counts_once(page):
    dropped = []

    def relay(browser_side):
        server_side = browser_side.connect_to_server()

        def from_server(message):
            if json.loads(message)["type"] == "move" and not dropped:
                dropped.append(message)
                browser_side.close()
            else:
                browser_side.send(message)

        server_side.on_message(from_server)

    page.route_web_socket("**/ws/**", relay)
    seat = practise(page)
    assert seat.swap(Seat.drag) > 0
    assert len(dropped) == 1
    expect(page.locator("#connection")).to_have_text("Live")
    seat.swap(Seat.drag)


@pytest.mark.slow
def test_a_second_tab_follows_the_first(page):
    seat = practise(page)
    tab = page.context.new_page()
    tab.goto(page.url)
    other = Seat(tab)
    expect(tab.locator("#score")).to_have_text(f"{seat.swap(Seat.drag):,}")
    other.swap(Seat.drag)


@pytest.mark.slow
def test_the_board_fits_a_small_phone_either_way_and_a_swipe_scrolls_nothing(new_page):
    page = new_page(PHONE)
    seat = practise(page)
    for width, height in [(360, 640), (640, 360)]:
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator(".frame")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        seat.swap(Seat.swipe)
        assert page.evaluate("scrollY") == 0
