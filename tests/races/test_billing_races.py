from functools import partial
from uuid import uuid4

import pytest
from django.test import Client

from crosshoc_site.foundation.web.refusals import Refusal
from crosshoc_site.support import threads
from deck import access, added_days, checkout, credit, mail, refunds
from deck.models import DiscountCode, Lease, LeaseSeat, Loan, Order, Payment
from deck.stock import holds, loans
from tests.billing import cart_order, paid_order, post_event, session_of
from tests.factories import make_game, make_user, stock
from tests.races.test_races import together

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("stripe")]


def test_pay_clicked_many_times_opens_one_session(stripe, member):
    orders = together(*[partial(checkout.place_order, member, make_game(), 3, 1)] * 5)
    addresses = {order.checkout_url for order in orders if not isinstance(order, Refusal)}
    assert addresses == {Order.objects.get().checkout_url}
    assert len(stripe.all("checkout.session")) == 1


def test_the_webhook_races_the_return_page(stripe, member, mailoutbox):
    game, clients = make_game(), [Client() for _ in range(3)]
    for client in clients:
        client.force_login(member)
    for paid in range(1, 5):
        order = checkout.place_order(member, game, 1, 1)
        stripe.pay(session_of(stripe, order))
        answers = together(
            *[partial(post_event, stripe.undelivered.pop())] * 3,
            *(partial(client.get, f"/deck/orders/{order.pk}/return") for client in clients),
        )
        assert [answer.status_code for answer in answers] == [200] * 3 + [303] * 3
        assert (Payment.objects.count(), Lease.objects.count(), len(mailoutbox)) == (paid,) * 3


def test_simultaneous_checkouts_spend_credit_once(member):
    credit.grant(member, 1500, "A gift", key="gift")
    orders = together(
        *(
            partial(checkout.place_order, member, make_game(), 1, 1, use_credit=True)
            for _ in range(6)
        )
    )
    assert (sum(order.credit_cents for order in orders), credit.balance_of(member.pk)) == (1500, 0)


def test_simultaneous_refunds_never_exceed_the_payment(stripe, member, staff):
    payment = paid_order(stripe, member, make_game()).payments.get()
    together(*(partial(refunds.refund, payment, 700, key=uuid4(), by=staff) for _ in range(5)))
    assert [refund["amount"] for refund in stripe.all("refund")] == [700]
    assert payment.refunds.count() == 1


def test_one_link_seats_one_of_many(stripe, member):
    paid_order(stripe, member, game := make_game(), copies=2)
    token = access.invite(member, game, 2).token
    answers = together(*(partial(access.take_seat, make_user(f"f{n}"), token) for n in range(6)))
    assert sum(isinstance(answer, LeaseSeat) for answer in answers) == 1


def test_many_schedulers_send_one_reminder(stripe, member, mailoutbox, clock):
    paid_order(stripe, member, make_game())
    clock.shift(25 * 24 * 60 * 60)
    together(*[mail.remind_of_endings] * 5)
    assert len(mailoutbox) == 2


def test_of_many_who_buy_at_once_each_unit_goes_to_one():
    games = [make_game(), make_game()]
    for game in games:
        stock(game, *(f"{game.pk}-{n}" for n in range(3)))
    # In both orders, which would deadlock if the games were locked as they come.
    buying = [partial(cart_order, make_user(f"b{n}"), games[:: n % 2 or -1]) for n in range(8)]
    answers = together(*buying)
    assert [each.code for each in answers if isinstance(each, Refusal)] == ["out_of_stock"] * 5
    assert Loan.objects.exclude(unit=None).count() == Loan.objects.count() == 6


def test_a_unit_that_comes_back_goes_to_the_queue_and_not_to_a_quick_buyer(member, friend):
    stock(game := make_game(), "ONLY")
    reserving = checkout.place_order(member, game, 1, 1)
    holds.join(friend, game)
    buyers = [partial(checkout.place_order, make_user(f"b{n}"), game, 1, 1) for n in range(5)]
    together(partial(checkout.give_up, reserving), loans.settle_what_has_lapsed, *buyers)
    assert (Loan.objects.get().owner, Order.objects.count()) == (friend, 1)


def test_those_who_queue_at_once_get_different_places():
    stock(game := make_game())
    places = together(*(partial(holds.join, make_user(f"w{n}"), game) for n in range(6)))
    assert sorted(place.position for place in places) == [1, 2, 3, 4, 5, 6]


def test_a_codes_last_uses_go_to_no_more_than_it_has(member):
    code = DiscountCode.objects.create(text="FEW", percent=100, most_uses=3)
    buyers = [member] * 3 + [make_user(f"b{n}") for n in range(5)]
    together(
        *(partial(checkout.place_order, each, make_game(), 1, 1, code=code) for each in buyers)
    )
    users = list(Order.objects.exclude(status="expired").values_list("user", flat=True))
    assert len(users) == len(set(users)) == 3


def test_days_that_are_added_at_once_count_once_a_key(stripe, member):
    lease, keys = (
        paid_order(stripe, member, make_game()).lines.get().leases.get(),
        [uuid4(), uuid4()],
    )
    together(*(partial(added_days.add, Lease.objects.get(), 3, key=key) for key in keys * 2))
    assert (Lease.objects.get().ends_at - lease.ends_at).days == 6


def test_a_request_is_declined_by_one_of_two_staff(stripe, member, staff):
    refunds.ask_for_refund(paid_order(stripe, member, make_game()).payments.get(), "Slow")
    thread = member.threads.get()
    seen = {"by": staff, "latest": thread.messages.get().pk}
    together(*[partial(threads.answer, thread, "No.", "decline", **seen)] * 2)
    assert [each.kind for each in thread.messages.all()] == ["customer", "staff", "note"]
