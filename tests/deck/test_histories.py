"""Seeded random histories of faults, after each of which money and time must agree."""

import logging
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from random import Random
from uuid import uuid4

import pytest
from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.test import Client
from django.utils import timezone

from catalog.models import Game
from crosshoc_site.foundation.web.refusals import Refusal
from deck import checkout, credit, reconciling, refunds, settlement, shares
from deck.gateways.stripe.gateway import StripeGateway
from deck.models import DiscountCode, Lease, Loan, Order, OrderLine, Payment, Refund, Unit
from deck.stock import loans, units
from tests.billing import post_event
from tests.deck.test_stripe import Died, die_after
from tests.factories import make_game, stock
from tests.fake_stripe.server import FAULTS

STEPS = 7
NEW_YEARS_EVE = datetime(2026, 12, 31, 23, 40, tzinfo=UTC)


def part_of(lease, start, end):
    return max(min(end, lease.ends_at) - max(start, lease.starts_at), timedelta())


class History:
    def __init__(self, seed, stripe, clock, member, staff, games, client):
        self.dice, self.stripe, self.clock, self.client = Random(seed), stripe, clock, client
        self.member, self.staff, self.games = member, staff, games
        self.granted, self.tampered = 0, set()
        # By lease, the time for which it has been usable.
        self.played = {}

    def run(self):
        if self.dice.random() < 0.3:
            self.granted = self.dice.choice([500, 2390, 20_000])
            credit.grant(self.member, self.granted, "A gift", key="gift")
        steps = [
            self.order,
            self.order,
            self.pay,
            self.pay,
            self.deliver,
            self.deliver,
            self.come_back,
        ]
        steps += [self.wait, self.wait, self.bank, self.bank, self.staff_refund, self.give_up]
        steps += [self.refund_a_line, self.reclaim]
        for step in [self.order, self.pay, *self.dice.choices(steps, k=STEPS - 2)]:
            with pytest.MonkeyPatch.context() as patch, suppress(Refusal, Died):
                self.arrange_faults(patch)
                step()
            self.check_stock()
        self.stripe.faults = []
        reconciling.reconcile_everything()
        self.check_stock()

    def arrange_faults(self, patch):
        roll, self.stripe.faults = self.dice.random(), []
        if roll < 0.2:
            fault = self.dice.choice(FAULTS)
            self.stripe.faults = [""] * self.dice.randrange(4) + [fault] * self.dice.choice([1, 3])
        elif roll < 0.3:
            places = [
                (StripeGateway, "open_session"),
                (StripeGateway, "refund"),
                (settlement, "_apply"),
            ]
            die_after(patch, *self.dice.choice(places))

    def any_of(self, choices):
        if not (choices := list(choices)):
            raise Refusal("There is nothing to do this to.")
        return self.dice.choice(choices)

    def any_order(self):
        return self.any_of(sorted(Order.objects.all(), key=lambda order: order.lines.first().pk))

    def order(self):
        renews = self.dice.random() < 0.4
        games = self.dice.sample(self.games, 1 if renews else self.dice.randint(1, 2))
        items = [
            checkout.item_for(g, self.dice.choice([1, 1, 3]), self.dice.randint(1, 2))
            for g in games
        ]
        basket = checkout.Basket(
            items,
            renews,
            use_credit=True,
            is_cart=len(items) > 1,
            takes_held_credit=self.dice.random() < 0.5,
            code=None if renews else self.dice.choice([None, *DiscountCode.objects.order_by("id")]),
        )
        for _click in range(self.dice.randint(1, 2)):
            checkout.order_basket(self.member, basket)

    def pay(self):
        """A buyer can reach only a session whose address we gave out."""
        shown = set(Order.objects.values_list("session_id", flat=True))
        session = self.any_of(
            s for s in self.stripe.all("checkout.session", status="open") if s["id"] in shown
        )
        roll = self.dice.random()
        tampered = (
            self.dice.choice([{"amount_total": 777}, {"currency": "eur"}]) if roll < 0.1 else {}
        )
        self.tampered |= {session["id"]} if tampered else set()
        self.stripe.pay(session, delayed=roll > 0.85 and session["mode"] == "payment", **tampered)

    def deliver(self):
        """Any events, in any order, whether or not they came before."""
        for _ in range(2):
            assert post_event(self.any_of(self.stripe.all("event")), self.client).status_code in (
                200,
                503,
            )

    def come_back(self):
        settlement.sync(self.any_order().pk)

    def give_up(self):
        order = self.any_order()
        (checkout.stop_renewing if order.subscription_id else checkout.give_up)(order)

    def wait(self):
        """The daily walk runs meanwhile, as it must within the 30 days that events are kept."""
        self.stripe.faults, faults = [], self.stripe.faults
        if self.dice.random() < 0.5:
            self.pass_time(timedelta(minutes=25))
        else:
            with suppress(Died):
                reconciling.walk_events()
            reconciling.walk_events()
            self.pass_time(timedelta(days=32))
        self.stripe.catch_up(cards_work=self.dice.random() < 0.7)
        self.stripe.faults = faults
        with suppress(ExceptionGroup):
            reconciling.sync_due_orders()

    def pass_time(self, span):
        now = timezone.now()
        for lease in Lease.objects.all():
            # A renewal that we hear of late has its start in the past.
            self.played.setdefault(lease.pk, part_of(lease, lease.starts_at, now))
            if not (lease.is_revoked or lease.is_suspended):
                self.played[lease.pk] += part_of(lease, now, now + span)
        self.clock.shift(span)
        loans.settle_what_has_lapsed()

    def bank(self):
        stripe, chance = self.stripe, self.dice.random() < 0.5
        deeds = [
            lambda s=s: stripe.end_delay(s, succeeds=chance)
            for s in stripe.all("checkout.session", status="complete", mode="payment")
            if stripe.objects["payment_intent"][s["payment_intent"]]["status"] == "processing"
        ]
        deeds += [
            lambda d=d: stripe.move_dispute(d, "won" if chance else "lost")
            for d in stripe.all("dispute", status="needs_response")
        ]
        deeds += [
            lambda r=r: stripe.end_refund(r, "succeeded" if chance else "failed")
            for r in stripe.all("refund", status="pending")
        ]
        deeds += [
            lambda d=d: stripe.move_dispute(d, "won") for d in stripe.all("dispute", status="lost")
        ]
        deeds += [
            lambda r=r: stripe.end_refund(r, "failed")
            for r in stripe.all("refund", status="succeeded")
        ]
        for intent in (each["id"] for each in stripe.all("payment_intent", status="succeeded")):
            if left := stripe.refundable(intent):
                status = self.dice.choice(["succeeded", "pending"])
                deeds.append(
                    lambda i=intent, n=left, s=status: stripe.refund(
                        i, n if chance else n // 2 + 1, s
                    )
                )
                deeds += (
                    []
                    if stripe.all("dispute", payment_intent=intent)
                    else [lambda i=intent: stripe.dispute(i)]
                )
        self.any_of(deeds)()

    def staff_refund(self):
        payment, key = self.any_of(Payment.objects.order_by("id")), uuid4()
        cents = self.dice.choice([payment.amount_cents, 100])
        for _click in range(2):
            refunds.refund(payment, cents, key=key, by=self.staff)

    def refund_a_line(self):
        payment, key = self.any_of(Payment.objects.order_by("id")), uuid4()
        line = self.any_of(payment.order.lines.all())
        for _click in range(2):
            refunds.refund_lines(payment, [line.pk], key=key, by=self.staff)

    def reclaim(self):
        loan = self.any_of(Loan.objects.filter(state="due").order_by("id"))
        units.reclaim(loan.unit, loan.unit.standing)

    def check_stock(self):
        """Each paid seat is lent a unit, each ordered one has one, and no other is kept."""
        game, seats = self.games[0], Loan.objects.exclude(unit=None).values_list("seat", flat=True)
        leases = Lease.objects.filter(game=game, is_revoked=False, usable_until__gt=timezone.now())
        paid = set(range(1, max((each.line.copies for each in leases), default=0) + 1))
        lines = OrderLine.objects.filter(game=game)
        lines = lines.exclude(order__status__in=["paid", "expired", "failed"])
        ordered = set(range(1, max((each.copies for each in lines), default=0) + 1))
        assert set(seats.filter(state="lent")) == paid
        assert set(seats.filter(state="reserved")) <= ordered <= set(seats)
        free = Game.objects.get(pk=game.pk).free_units
        assert free == Unit.objects.filter(loan=None).count() == 2 - len(seats)

    def check(self):
        """Return the kinds of outcome that came up."""
        received = {
            each["id"]: each for each in self.stripe.all("payment_intent", status="succeeded")
        }
        payments = list(Payment.objects.select_related("order").prefetch_related("leases__line"))
        assert sorted(p.payment_intent for p in payments if p.amount_cents) == sorted(received)
        outcomes = {
            self.check_payment(payment, received.get(payment.payment_intent))
            for payment in payments
        }
        for game in self.games:
            leases = Lease.objects.filter(game=game, is_revoked=False).order_by("starts_at")
            assert all(one.ends_at <= other.starts_at for one, other in pairwise(leases))
        self.check_codes()
        tied_up = Order.objects.exclude(status__in=["expired", "failed"]).exclude(
            payments__revoked_at__isnull=False
        )
        assert credit.balance_of(self.member.pk) == self.granted - sum(
            share.credit_cents
            for order in tied_up
            for share in shares.as_paid(order)
            if not share.line.leases.filter(is_revoked=True).exists()
        )
        sent = [
            each["metadata"]["refund"] for each in self.stripe.all("refund") if each["metadata"]
        ]
        assert sorted(sent) == sorted(
            str(each.pk)
            for each in Refund.objects.filter(origin="staff", amount_cents__gt=0)
            if each.state != "refused"
        )
        return outcomes | (
            {"renewed"} if len(payments) > len({p.order_id for p in payments}) else set()
        )

    def check_codes(self):
        standing = Order.objects.exclude(status__in=["expired", "failed"])
        assert standing.filter(code__text="ONCE").count() <= 1
        for order in standing:
            full = sum(line.per_copy_cents * line.copies for line in order.lines.all())
            off = {"None": 0, "ONCE": 700, "THIRD": full * 33 // 100}[str(order.code)]
            assert order.total_cents == full - off

    def check_payment(self, payment, intent):
        order, leases, of_it = (
            payment.order,
            list(payment.leases.all()),
            {"payment_intent": payment.payment_intent},
        )
        refunded = sum(
            each["amount"] for each in self.stripe.all("refund", status="succeeded", **of_it)
        )
        assert (payment.amount_cents, payment.refunded_cents) == (
            intent["amount"] if intent else 0,
            refunded,
        )
        if order.session_id in self.tampered:
            assert (payment.is_held, leases) == (True, [])
            return "held"
        assert (
            sum(lease.line.total_cents for lease in leases)
            == payment.amount_cents + order.credit_cents
        )
        if 0 < refunded == payment.amount_cents or self.stripe.all(
            "dispute", status="lost", **of_it
        ):
            assert {lease.status for lease in leases} == {"ended"}
            assert all(lease.is_revoked for lease in leases)
            return "revoked"
        is_disputed = bool(self.stripe.all("dispute", status="needs_response", **of_it))
        returned = set(payment.refunds.filter(state="sent").values_list("lines", flat=True))
        was_stopped = self.stripe.all("dispute", **of_it) or self.stripe.all(
            "refund", status="failed", **of_it
        )
        for lease in leases:
            is_returned = lease.line_id in returned
            assert (lease.is_revoked, lease.is_suspended) == (
                is_returned,
                is_disputed and not is_returned,
            )
            if not is_returned:
                (self.check_time_in_pieces if was_stopped else self.check_term)(lease)
        if any(lease.is_revoked for lease in leases):
            return "returned by line"
        return "suspended" if is_disputed else "by credit" if not intent else "standing"

    def check_term(self, lease):
        # Stripe counts a subscription's months from its first day: 28 February to 31 March.
        slack = timedelta(days=3 if lease.line.order.auto_renew else 0)
        due = lease.starts_at + relativedelta(months=lease.line.months)
        assert timedelta() <= lease.ends_at - due <= slack

    def check_time_in_pieces(self, lease):
        """What has been played and what is left add up to so many months, of whichever length."""
        self.pass_time(timedelta())
        left = part_of(lease, lease.owed_from or timezone.now(), lease.ends_at)
        shortest, longest = {1: (28, 31), 3: (89, 92)}[lease.line.months]
        assert timedelta(shortest) <= self.played[lease.pk] + left <= timedelta(longest)


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_money_received_equals_time_granted(stripe, clock, member, staff, soak):
    histories = soak(1000, 50)
    logging.disable(logging.ERROR)
    games = [make_game(genre, [genre], released_on=date(2025, 1, 1)) for genre in ("RPG", "Puzzle")]
    stock(games[0], "ONE", "TWO")
    DiscountCode.objects.create(text="THIRD", percent=33, most_uses_each=None)
    DiscountCode.objects.create(text="ONCE", amount=7)
    outcomes, client = Counter(), Client()
    try:
        for seed in range(histories):
            stripe.reset()
            clock.move_to(NEW_YEARS_EVE)
            with transaction.atomic():
                history = History(seed, stripe, clock, member, staff, games, client)
                history.run()
                outcomes.update(history.check())
                transaction.set_rollback(True)
    except AssertionError as failure:
        failure.add_note(f"The seed is {seed}.")
        raise
    finally:
        logging.disable(logging.NOTSET)
    # So that the histories cannot quietly stop reaching the hard cases.
    kinds = ["standing", "revoked", "suspended", "held", "renewed", "by credit", "returned by line"]
    assert min(outcomes[kind] for kind in kinds) >= histories // 50, outcomes
