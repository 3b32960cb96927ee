import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, sign_up
from tests.browser.seats import Seat
from tests.countdowns import end_countdown

pytestmark = pytest.mark.slow


def test_from_a_code_to_a_podium_and_into_the_club(person, found_club, new_page, server):
    [organiser] = found_club(person(PHONE, at=None))
    club = organiser.url
    organiser.goto(f"{club}/arenas/new")
    organiser.get_by_label("Name").fill("Friday")
    organiser.get_by_role("button", name="Open it").click()
    code = organiser.locator("#code").inner_text()
    (screen := new_page()).goto(f"/join/{code}/screen")

    phones = {name: new_page(PHONE, reduced_motion="reduce") for name in ("Sam", "Kim")}
    for name, phone in phones.items():
        phone.goto("/join")
        phone.get_by_label("The code on the screen").fill(code.lower())
        phone.get_by_role("button", name="Next").click()
        phone.get_by_label("Nickname").fill(name)
        phone.get_by_role("button", name="Play").click()
        expect(screen.locator(".arrivals")).to_contain_text(name)
    (sam := phones["Sam"]).reload()
    expect(sam.locator("#own-status")).to_contain_text("You are in")

    organiser.get_by_role("button", name="Start now").click()
    sam.wait_for_url("**/games/*")
    first = sam.url
    for is_last in (False, True):
        end_countdown(server, sam.url.rpartition("/")[2])
        seats = [Seat(phone) for phone in phones.values()]
        for seat in [*seats, seats[0], seats[0]]:
            seat.swap(Seat.tap_twice)
        if is_last:
            organiser.get_by_role("button", name="End").click()
            expect(screen.locator(".arena-clock")).to_contain_text("Last games")
        seats[0].run_out(server)
        expect(sam.locator("#arena-standing")).to_contain_text("of 2")
        if not is_last:
            expect(screen.locator("#replay .gem")).not_to_have_count(0)
            for phone in phones.values():
                phone.wait_for_url(lambda url: "/games/" in url and url != first)

    expect(screen.locator(".podium li")).to_have_count(2)
    expect(screen.locator("#replay-title")).to_have_text("The best move")
    sam.get_by_role("button", name="Sign up and join the club").click()
    name = sign_up(sam)
    expect(sam.locator(".podium")).to_contain_text(name)
    organiser.goto(club)
    expect(organiser.locator("#feed")).to_contain_text(f"{name} joined the club")
    expect(organiser.get_by_role("img", name="The podium")).to_be_visible()
