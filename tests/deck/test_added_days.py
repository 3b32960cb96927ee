from datetime import UTC, datetime, timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from django.contrib.admin.models import LogEntry
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.web.refusals import WrongState
from crosshoc_site.support import threads
from deck import access, added_days, figures, mail, refunds
from deck.models import Lease, Loan
from deck.stock import holds, loans
from tests.billing import deliver, paid_order
from tests.factories import buy, make_game, stock

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]


@pytest.fixture
def game(db, clock):
    return make_game("Ember", own_price=Decimal(10))


@pytest.fixture
def add(staff, staff_client):
    def add(lease, days, **form):
        # A session does not last the weeks that some tests skip.
        staff_client.force_login(staff)
        form = {"days": days, "key": uuid4()} | form
        return staff_client.post(f"/admin/deck/lease/{lease.pk}/add-days/", form, follow=True)

    return add


def terms(member):
    leases = member.leases.filter(is_revoked=False).order_by("starts_at")
    return [f"{each.starts_at:%m-%d} {each.ends_at:%m-%d}" for each in leases]


def test_days_are_added_once_recorded_and_told(member, member_client, game, add, mailoutbox):
    lease, key = buy(member, game, months=1), uuid4()
    thread = threads.begin("It was down", user=member, order=lease.line.order)
    mailoutbox.clear()
    for _ in range(2):
        assertContains(add(lease, 5, key=key, note="Sorry & thanks"), "now ends on 23 Dec 2026")
    assert terms(member) == ["11-18 12-23"]
    assert LogEntry.objects.get().change_message == "Added days: 5."
    [told] = mailoutbox
    assert (told.subject, "Sorry & thanks" in told.body) == ("5 more days of Ember", True)
    assert str(member.notifications.earliest("id")).startswith("The staff have added 5 days")
    assert thread.messages.last().text.endswith("It now ends on 23 December 2026.")
    assertContains(member_client.get(lease.payment.get_absolute_url()), "with 5 free days")


def test_units_and_seats_are_kept_and_the_queue_waits(member, friend, stranger, game, add, clock):
    stock(game, "A", "B")
    lease = buy(member, game, months=1, copies=2)
    access.take_seat(friend, access.invite(member, game, 2).token)
    hold = holds.join(stranger, game).hold
    lent = list(Loan.objects.order_by("id").values_list("unit", "state"))
    assertContains(add(lease, 0), "1 member waits for this game")
    add(lease, 5)
    end = datetime(2026, 12, 23, 12, tzinfo=UTC)
    assert holds.place_of(hold).expected_at == end

    clock.move_to(end - timedelta(hours=1))
    loans.settle_what_has_lapsed()
    assert list(Loan.objects.order_by("id").values_list("unit", "state")) == lent
    assert access.playable_until(friend, game.pk) == end
    shown = figures.figures_for("months")
    assert (shown.revenue_cents, shown.active_leases[-1].value) == (2000, 1)

    clock.move_to(end)
    loans.settle_what_has_lapsed()
    assertContains(add(lease, 5), "It has ended")
    assert set(Loan.objects.values_list("state", flat=True)) == {"due"}


def test_a_lease_that_follows_moves_back_and_up_again_with_a_refund(member, staff, game, add):
    first, second = (buy(member, game, months=1) for _ in range(2))
    add(second, 2)
    add(first, 5)
    assert terms(member) == ["11-18 12-23", "12-23 01-25"]
    made = refunds.refund_lines(first.payment, [first.line_id], key=uuid4(), by=staff)
    assert (made.amount_cents, terms(member)) == (1000, ["11-18 12-21"])
    assertContains(add(first, 1), "It has ended")


def test_the_member_is_reminded_again_of_the_new_end(member, game, clock, mailoutbox):
    lease = buy(member, game, months=1)
    for days in (25, 20):
        clock.shift(timedelta(days))
        mailoutbox.clear()
        mail.remind_of_endings()
        assert len(mailoutbox) == 1
        added_days.add(lease, 20, key=uuid4())


def test_a_subscription_keeps_its_charges_and_the_days(stripe, member, game, add, clock):
    order = paid_order(stripe, member, game, auto_renew=True)
    add(Lease.objects.get(), 5)
    clock.move_to(datetime(2027, 1, 19, tzinfo=UTC))
    stripe.catch_up()
    deliver(stripe)
    assert terms(member) == ["11-18 12-23", "12-23 01-23", "01-23 02-23"]
    assert [f"{each.paid_at:%m-%d}" for each in order.payments.all()] == ["11-18", "12-18", "01-18"]


@pytest.mark.parametrize("words", ["disputed", "refund is on its way", "renewal is due"])
def test_what_cannot_be_right_is_refused(stripe, member, game, clock, words):
    payment = paid_order(stripe, member, game, auto_renew=True).payments.get()
    if words == "disputed":
        stripe.dispute(payment.payment_intent)
    elif words == "refund is on its way":
        stripe.refund(payment.payment_intent, 1000, status="pending")
    else:
        clock.move_to(datetime(2026, 12, 19, tzinfo=UTC))
    deliver(stripe)
    with pytest.raises(WrongState, match=words):
        added_days.add(Lease.objects.get(), 5, key=uuid4())
    assert terms(member) == ["11-18 12-18"]
