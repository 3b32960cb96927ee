from datetime import UTC, date, datetime

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from catalog.models import Genre
from deck import reconciling, settlement
from deck.gateways import trial
from deck.models import Lease, Order, Payment, TrialSession
from tests.factories import Api, buy, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("clock")]

LEASE = {"gameId": 1, "leasePeriod": 6, "copies": 2}


@pytest.fixture(autouse=True)
def game(db, clock):
    return make_game("Ember", ["RPG"], id=1, released_on=date(2026, 1, 1))


@pytest.fixture
def order(api):
    return Order.objects.get(pk=api.post("/deck", LEASE, 201)["orderId"])


def test_a_lease_from_order_to_deck_at_the_servers_price(api, member_client):
    placed = api.post("/deck", LEASE | {"totalCents": 1, "price": 1}, 201)
    assert placed["totalCents"] == 26_000
    assert api.get("/deck") == {"leases": []}
    assertContains(member_client.get(placed["checkoutUrl"]), "No money moves")

    assertContains(member_client.post(placed["checkoutUrl"], follow=True), "Ember is in your Deck")

    expected = LEASE | {"totalCents": 26_000, "status": "active"}
    expected |= {"startsAt": "2026-11-18T12:00:00.000Z", "endsAt": "2027-05-18T12:00:00.000Z"}
    assert api.get("/deck")["leases"][0].items() >= expected.items()
    assert api.get("/deck/access/1") == {"active": True, "endsAt": "2027-05-18T12:00:00.000Z"}


def test_the_lease_form_ignores_a_price_and_a_second_click(member_client):
    for _ in range(2):
        member_client.post("/deck/lease/1", {"months": 6, "copies": 2, "total": 1})
    assert Order.objects.get().total_cents == 26_000


def test_paying_twice_counts_once(order, member_client, game):
    for _ in range(2):
        member_client.post(order.checkout_url, follow=True)
    game.refresh_from_db()
    assert (Payment.objects.count(), Lease.objects.count(), game.lease_count) == (1, 1, 1)


def test_visiting_the_return_page_proves_nothing(order, member_client):
    assertContains(
        member_client.get(f"/deck/orders/{order.pk}/return", follow=True), "not completed"
    )
    assert not Lease.objects.exists()


def test_a_cancelled_checkout_leads_back_and_cannot_be_paid(order, member_client):
    response = member_client.post(order.checkout_url, {"cancel": ""}, follow=True)
    assert response.redirect_chain[-1][0] == "/games/1/ember?months=6&copies=2#lease"
    member_client.post(order.checkout_url, follow=True)
    assert not Lease.objects.exists()


def test_orders_settle_and_expire_without_their_buyers(order, api, clock):
    unpaid = api.post("/deck", LEASE | {"gameId": make_game().pk}, 201)["orderId"]
    trial.pay(order)
    clock.shift(3600)
    reconciling.sync_due_orders()
    assert (Order.objects.get(pk=order.pk).status, Order.objects.get(pk=unpaid).status) == (
        "paid",
        "expired",
    )


def test_a_payment_of_another_amount_goes_to_review_and_buys_nothing(order):
    TrialSession.objects.update(amount_cents=100)
    trial.pay(order)
    assert settlement.sync(order.pk).status == "review"
    assert (Payment.objects.get().amount_cents, Lease.objects.count()) == (100, 0)


def test_an_order_keeps_its_title_and_price(order, game, api):
    game.title = "Renamed"
    game.save()
    Genre.objects.update(price=500)
    trial.pay(order)
    settlement.sync(order.pk)
    assert api.get("/deck")["leases"][0].items() >= {"title": "Ember", "totalCents": 26_000}.items()


def test_an_idempotency_key_gives_one_order_for_one_request(api, friend):
    key = {"Idempotency-Key": "abc"}
    first = api.post("/deck", LEASE, 201, **key)
    assert api.post("/deck", LEASE, 201, **key) == first
    api.post("/deck", LEASE | {"copies": 3}, 422, **key)
    assert Api(friend).post("/deck", LEASE, 201, **key)["orderId"] != first["orderId"]
    assert Order.objects.count() == 2


def test_a_month_from_31_january_ends_with_february(member, game, clock):
    clock.move_to(datetime(2027, 1, 31, 9, tzinfo=UTC))
    assert buy(member, game, months=1).ends_at == datetime(2027, 2, 28, 9, tzinfo=UTC)


def test_a_second_lease_follows_the_first_and_both_end_by_themselves(member, game, api, clock):
    first, second = buy(member, game, months=1), buy(member, game, months=3)

    def statuses():
        return [lease["status"] for lease in api.get("/deck")["leases"]]

    assert (second.starts_at, statuses()) == (first.ends_at, ["scheduled", "active"])
    clock.move_to(first.ends_at)
    assert statuses() == ["active", "ended"]
    clock.move_to(second.ends_at)
    assert api.get("/deck/access/1") == {"active": False, "endsAt": None}


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"leasePeriod": 2}, 422),
        ({"copies": 0}, 422),
        ({"copies": True}, 422),
        ({"copies": 10**30}, 422),
        ({"gameId": None}, 422),
        ({"autoRenew": "yes"}, 422),
        ({"gameId": 10**30}, 404),
    ],
)
def test_a_wrong_order_is_refused(api, changes, status):
    api.post("/deck", LEASE | changes, status)
    assert not Order.objects.exists()


@pytest.mark.parametrize("fields", [{"released_on": date(2026, 11, 19)}, {"status": "archived"}])
def test_a_game_that_is_not_out_or_not_offered_cannot_be_leased(api, member_client, fields):
    url = make_game(id=2, **fields).get_absolute_url()
    api.post("/deck", LEASE | {"gameId": 2}, 409)
    assertNotContains(member_client.get(url), "Add to My Deck")
    assertContains(member_client.get(url), "Add to wishlist")


def test_without_test_payments_nothing_can_be_had(order, api, member_client, settings):
    settings.TEST_PAYMENTS = False
    assert api.post("/deck", LEASE, 503)["code"] == "payments_not_set_up"
    assertContains(member_client.post("/deck/lease/1", follow=True), "Payments are not set up")
    assert member_client.post(order.checkout_url).status_code == 404


def test_an_order_is_its_members_alone(order, stranger, client):
    client.force_login(stranger)
    assert client.post(order.checkout_url).status_code == 404
    assert client.get(f"/deck/orders/{order.pk}/return").status_code == 404


def test_the_lease_box_starts_at_three_months_of_one_copy(client):
    page = client.get("/games/1/ember")
    assertContains(page, 'name="months" value="3" checked')
    assertContains(page, 'id="lease-total">$68<')
    assertContains(client.get("/deck/quote/1?months=12&copies=9"), "$2,205")
    assertContains(client.get("/deck/quote/1?months=5"), "1, 3, 6 or 12 months", status_code=422)


def test_my_deck_empty_then_ending_soon_then_ended(member, game, member_client, clock):
    assertContains(member_client.get("/deck"), "Your Deck is empty")
    lease = buy(member, game, months=1)
    for days, text in [(25, '"ending-soon"><b>5 days left'), (6, "Lease again")]:
        clock.shift(days * 24 * 60 * 60)
        member_client.force_login(member)
        assertContains(member_client.get("/deck"), text)
    assert lease.status == "ended"
