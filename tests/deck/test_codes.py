from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from deck import checkout, credit, refunds
from deck.models import DiscountCode
from tests import WEDNESDAY_NOON
from tests.billing import pay_for, session_of
from tests.deck.stock.steps import order
from tests.factories import Api, make_game

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.fixture
def game(db):
    return make_game("Moss", own_price=Decimal(10))


def code(**fields):
    return DiscountCode.objects.create(text="Spring", **fields)


@pytest.mark.parametrize(
    ("fields", "cents"),
    [
        ({"percent": 15}, 850),
        ({"amount": Decimal("2.5")}, 750),
        ({"amount": Decimal("9.8")}, 50),
        ({"amount": Decimal(99)}, 0),
        ({"percent": 100}, 0),
    ],
)
def test_a_code_leaves_nothing_or_enough_for_a_card(stripe, game, member, api, fields, cents):
    code(**fields)
    quote = api.get(f"/games/{game.pk}/quote?leasePeriod=1&code=spring")
    placed = order(member, game, code=" SPRING ")
    assert (quote["totalCents"], quote["codeCents"]) == (cents, 1000 - cents)
    assert placed["totalCents"] == placed["lines"][0]["totalCents"] == cents
    payment = pay_for(stripe, member.orders.get()).payments.get()
    assert (payment.amount_cents, member.leases.get().status) == (cents, "active")


@pytest.mark.parametrize(
    ("fields", "body", "problem"),
    [
        ({"is_active": False}, {}, "no such code"),
        ({}, {"code": "Autumn"}, "no such code"),
        ({"starts_at": WEDNESDAY_NOON + timedelta(1)}, {}, "not valid yet"),
        ({"ends_at": WEDNESDAY_NOON}, {}, "has expired"),
        ({"least_total": Decimal("10.01")}, {}, "orders of $10.01 or more"),
        ({"most_uses": 0}, {}, "used up"),
        ({}, {"autoRenew": True}, "prepaid"),
    ],
)
def test_a_code_that_does_not_apply_orders_nothing(game, member, fields, body, problem):
    code(percent=10, **fields)
    error = order(member, game, 422, **{"code": "Spring"} | body)
    assert (error["code"], problem in error["fields"]["code"][0]) == ("bad_code", True)
    assert not member.orders.exists()


@pytest.mark.both_databases
def test_an_order_is_a_use_until_it_is_given_up(stripe, game, member, friend):
    code(percent=10, most_uses=1)
    first = order(member, game, code="Spring")
    assert order(member, game, code="Spring")["orderId"] == first["orderId"]
    assert "used up" in order(friend, game, 422, code="Spring")["message"]
    order(member, make_game(), code="Spring")
    checkout.give_up(member.orders.get(status="open"))
    order(friend, game, code="Spring")
    pay_for(stripe, friend.orders.get())
    DiscountCode.objects.update(most_uses=None)
    assert "already" in order(friend, game, 422, code="Spring")["message"]


def test_wrong_codes_cannot_be_tried_without_end(game, settings):
    settings.RATE_LIMITS = True
    code(percent=10)
    for number in range(20):
        Api().get(f"/games/{game.pk}/quote?code={number}", 422)
    Api().get(f"/games/{game.pk}/quote?code=Spring", 429)


def test_a_refund_of_one_game_gives_back_what_was_paid_for_it(
    stripe, game, member, member_client, staff
):
    code(amount=Decimal(10))
    credit.grant(member, 600, "A gift", key="gift")
    for each in (game, make_game(own_price=Decimal(30))):
        member_client.post(f"/cart/{each.pk}", {"months": 1, "copies": 1})
    before = member_client.get("/cart").context["contents"].fingerprint
    assertContains(member_client.post("/cart/code", {"code": "no"}, follow=True), "no such code")
    page = member_client.post("/cart/code", {"code": "spring"}, follow=True)
    assertContains(page, 'id="cart-total">$30<')
    for shown in (before, page.context["contents"].fingerprint):
        member_client.post("/cart/pay", {"shown": shown, "use_credit": "on"})
    placed = pay_for(stripe, member.orders.get())
    assert session_of(stripe, placed)["amount_total"] == 2400
    payment, line = placed.payments.get(), placed.lines.first()
    assertContains(member_client.get(payment.get_absolute_url()), "$2.50 off with Spring")
    refund = refunds.refund_lines(payment, [line.pk], key=uuid4(), by=staff)
    assert (refund.amount_cents, credit.balance_of(member.pk)) == (600, 150)


def test_a_cart_whose_code_has_expired_meanwhile_is_not_paid(game, member, member_client, clock):
    code(percent=50, ends_at=timezone.now() + timedelta(hours=1))
    form = {"months": 1, "copies": 1, "code": "Spring", "to_cart": ""}
    shown = member_client.post(f"/deck/lease/{game.pk}", form, follow=True).context["contents"]
    clock.shift(timedelta(hours=1))
    page = member_client.post("/cart/pay", {"shown": shown.fingerprint}, follow=True)
    assertContains(page, "That code has expired")
    assert not member.orders.exists()


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"text": "SPRING", "percent": 5}, "exists already"),
        ({"text": "New", "percent": 5, "least_total": -5}, "greater than or equal to 0"),
        ({"text": "New"}, "either a percentage or an amount"),
        ({"text": "New", "percent": 5, "amount": 5}, "either a percentage or an amount"),
    ],
)
def test_staff_are_kept_from_a_code_that_makes_no_sense(staff_client, fields, problem):
    code(percent=10)
    assertContains(staff_client.post("/admin/deck/discountcode/add/", fields), problem)


def test_credit_never_pays_a_total_that_was_not_shown(game, member, member_client):
    shown = code(percent=50).terms
    credit.grant(member, 5000, "A gift", key="gift")
    form = {"months": 1, "copies": 1, "use_credit": "on", "has_credit": "", "code": "Spring"}
    assertContains(member_client.get(f"/deck/quote/{game.pk}?code=spring"), f'value="{shown}"')
    DiscountCode.objects.update(percent=10)
    page = member_client.post(f"/deck/lease/{game.pk}", form | {"shown_code": shown}, follow=True)
    assertContains(page, "The code has changed")
    cart = member_client.post(f"/cart/{game.pk}", form, follow=True).context["contents"]
    page = member_client.post("/cart/pay", form | {"shown": cart.fingerprint}, follow=True)
    assertContains(page, 'id="cart-total">$9<')
    assert not member.orders.exists()
    paying = form | {"shown": page.context["contents"].fingerprint}
    member_client.post("/cart/pay", paying, follow=True)
    assert credit.balance_of(member.pk) == 4100
    assertNotContains(member_client.post(f"/cart/{game.pk}", form, follow=True), "used that code")


@pytest.mark.parametrize("address", ["/deck/lease/{}", "/cart/code"])
def test_applying_a_code_leaves_credit_unticked(game, member, member_client, address):
    credit.grant(member, 5000, "A gift", key="gift")
    form = {"months": 1, "copies": 1, "has_credit": "", "code": "any", "only_quote": ""}
    member_client.post(f"/cart/{game.pk}", form)
    assertContains(member_client.post(address.format(game.pk), form, follow=True), '"use_credit">')


def test_a_cart_keeps_a_code_that_will_apply_to_a_larger_order(game, member_client):
    code(amount=Decimal(5), least_total=Decimal(20))
    member_client.post("/cart/code", {"code": "Spring"})
    for copies, total in [(1, "$10"), (2, "$15")]:
        page = member_client.post(f"/cart/{game.pk}", {"months": 1, "copies": copies}, follow=True)
        assertContains(page, f'id="cart-total">{total}<')
