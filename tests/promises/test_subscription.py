"""The subscription that the release sold goes on under today's code."""

from datetime import UTC, datetime
from itertools import chain

import pytest
import time_machine

from tests.fake_stripe import account
from tests.fake_stripe.server import running
from tests.promises import release
from tests.promises.release import call, said
from tests.servers import clock_at

pytestmark = pytest.mark.slow

ORDER, GAME = "c57b1f00-ed0c-431f-8e10-f4266c76fecd", 6
SOLD = datetime(2026, 11, 18, 12, 1, tzinfo=UTC)
A_MONTH_AND_A_DAY_LATER = datetime(2026, 12, 19, 12, tzinfo=UTC)


def sell_again(stripe, monkeypatch):
    """Give the account what the sale left at Stripe, under the ids that the site has stored."""
    # The customer, session and subscription; the invoice's line; the invoice and its payment.
    monkeypatch.setattr(account, "NUMBERS", chain([1, 2, 3, 0, 4, 5], account.NUMBERS))
    session = stripe.add(
        "checkout.session",
        customer=stripe.add("customer")["id"],
        mode="subscription",
        status="open",
        amount_total=1900,
        currency="usd",
        total_details={"amount_tax": 0},
        customer_details={"name": None, "address": None},
        metadata={"order": ORDER},
        payment_intent=None,
    )
    stripe.hidden[session["id"]] = {"months": 1, "metadata": session["metadata"]}
    stripe.pay(session)


def test_it_renews_and_can_be_stopped(tmp_path, monkeypatch):
    keys = {"STRIPE_SECRET_KEY": "sk_test_fake", "no_proxy": "127.0.0.1"}
    with (
        running() as stripe,
        release.upgraded(tmp_path, STRIPE_API_BASE=stripe.url, **keys) as site,
    ):
        site.environment |= clock_at(A_MONTH_AND_A_DAY_LATER)
        with time_machine.travel(SOLD, tick=False):
            sell_again(stripe, monkeypatch)
        with time_machine.travel(A_MONTH_AND_A_DAY_LATER):
            stripe.catch_up()
            said(site.run("reconcile_payments"))
        with site.serve("--no-tasks") as server:
            access = call(server, "ben", "GET", f"/deck/access/{GAME}")
            assert (access["active"], access["endsAt"][:10]) == (True, "2027-01-18")
            call(server, "ben", "POST", f"/deck/orders/{ORDER}/stop-renewing")
        assert stripe.objects["subscription"]["sub_3"]["cancel_at_period_end"]
    assert "Traceback" not in server.output, server.output
