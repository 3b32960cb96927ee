import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.seats import Seat, expect_verdict, practise

pytestmark = pytest.mark.slow


def test_a_score_is_sent_and_beaten_on_a_visitors_phone(person, new_page, server):
    sender = person(at=None)
    game = practise(sender)
    score = game.swap(Seat.click_twice)
    game.run_out(server)
    sender.get_by_role("button", name="Beat my score").click()
    expect(sender.get_by_role("heading", name=f"Beat {score:,}")).to_be_visible()

    phone = new_page(PHONE, reduced_motion="reduce")
    phone.goto(sender.url)
    phone.get_by_role("button", name="Take your try").tap()
    attempt = Seat(phone)
    expect(phone.locator("#ghost")).to_contain_text(f"{score:,} · you −{score:,}")
    expect(phone.locator("#ghost")).to_be_in_viewport(ratio=1)
    for _ in range(2):
        own = attempt.swap(Seat.tap_twice)
    expect(phone.locator("#ghost")).to_contain_text(f"you +{own - score:,}")
    attempt.run_out(server)
    expect_verdict(phone, f"You beat {sender.name}!")
