"""One journey through a real server that talks to the fake Stripe."""

import time

import pytest
import time_machine
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, become_member, send_form, sign_up, wait_for_scripts
from tests.fake_stripe.server import WEBHOOK_SECRET, running, signed
from tests.servers import CLOCK_AHEAD, demo, demo_login, shared_server


@pytest.fixture(scope="module")
def fake():
    with time_machine.travel(time.time() + CLOCK_AHEAD), running() as stripe:
        yield stripe


@pytest.fixture(scope="module")
def server(browser, fake, tmp_path_factory):
    keys = {"STRIPE_SECRET_KEY": "sk_test_fake", "STRIPE_WEBHOOK_SECRET": WEBHOOK_SECRET}
    folder = tmp_path_factory.mktemp("billing")
    with shared_server(
        folder, "--demo", template=demo, STRIPE_API_BASE=fake.url, no_proxy="127.0.0.1", **keys
    ) as site:
        yield site


@pytest.mark.slow
def test_from_a_cart_through_stripe_to_a_friends_seat_a_receipt_and_a_renewal(
    new_page, server, fake
):
    page = new_page()
    for game in (1, 2):
        page.goto(f"/games/{game}")
        page.get_by_role("button", name="Add to cart").click()
    wait_for_scripts(page)
    page.get_by_role("form", name="Ashen Crown").get_by_label("Copies").select_option("2")
    expect(page.locator("#cart-total")).to_have_text("$204")
    page.get_by_role("button", name="Sign in to check out").click()
    page.get_by_role("link", name="Create an account", exact=True).click()
    sign_up(page)
    page.get_by_role("button", name="Check out").click()
    expect(page.locator("h1")).to_have_text("Pay 20400 cents")
    page.get_by_role("button", name="Bank").click()
    expect(page.locator("h1")).to_have_text("Confirming your payment")

    with fake.lock:
        fake.end_delay(fake.all("checkout.session")[0], succeeds=True)
    for body, headers in map(signed, fake.undelivered):
        server.request("POST", "/stripe/webhook", content=body, headers=headers).raise_for_status()
    expect(page.locator(".lease")).to_have_count(2)

    page.get_by_role("link", name="Play and share").click()
    page.get_by_role("button", name="Make a link").click()
    friend = new_page(PHONE)
    name = become_member(friend)
    friend.goto(page.get_by_label("The link for seat 2", exact=True).input_value())
    friend.get_by_role("button", name="Take the seat").tap()
    expect(friend.locator("#play")).to_contain_text("Yours to play until")
    page.reload()
    expect(page.locator("#seats")).to_contain_text(name)

    page.get_by_role("link", name="Order", exact=True).click()
    page.get_by_role("link", name="Receipt T-").click()
    page.emulate_media(media="print")
    expect(page.locator(".receipt .total")).to_contain_text("$204")
    expect(page.locator(".sidebar")).to_be_hidden()
    page.emulate_media(media="screen")

    page.get_by_label("Breadcrumbs").get_by_role("link").last.click()
    page.get_by_role("checkbox", name="Ashen Crown").check()
    page.get_by_label("What went wrong?").fill("It does not start.")
    page.get_by_role("button", name="Ask for a refund").click()
    expect(page.locator("#conversations")).to_contain_text("With the staff")
    staff = new_page()
    login, password = demo_login("staff")
    send_form(staff, "/accounts/login/", login=login, password=password)
    staff.goto("/admin/support/thread/")
    staff.get_by_role("link", name="Refund of Ashen Crown").click()
    expect(staff.locator(".thread")).to_contain_text("It does not start.")
    staff.get_by_role("link", name="Refund…").click()
    staff.get_by_role("button", name="Refund the ticked games").click()
    expect(staff.get_by_text("Ashen Crown is refunded")).to_be_visible()
    staff.get_by_label("Your answer").fill("Sorry about that.")
    staff.get_by_role("button", name="Send and close").click()
    expect(staff.locator(".messagelist")).to_contain_text("Closed.")
    page.goto("/messages")
    page.get_by_role("link", name="Unread").click()
    expect(page.locator(".thread")).to_contain_text("$136 for Ashen Crown has been refunded")
    expect(page.locator("#latest")).to_contain_text("Sorry about that.")
    friend.goto("/deck")
    expect(friend.get_by_text("Your Deck is empty")).to_be_visible()

    # Another name for the same socket, which the CSP does not list.
    fake.custom_domain = fake.url.replace("127.0.0.1", "localhost")
    page.goto("/games/3")
    page.get_by_label("Renew automatically").check()
    expect(page.locator("#breakdown")).to_contain_text("Charged every 3 months")
    page.get_by_role("button", name="Add to My Deck").click()
    page.get_by_role("button", name="Card").click()
    page.get_by_role("link", name="Renewal").click()
    page.get_by_role("button", name="Stop renewing").click()
    expect(page.get_by_text(". Will not renew")).to_be_visible()
    page.get_by_role("link", name="Orders and receipts").click()
    page.get_by_role("button", name="Manage your cards").click()
    expect(page.locator("h1")).to_have_text("Your cards")
