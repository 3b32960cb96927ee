"""A Stripe account: its objects, and the things that customers, banks and time do to them."""

import copy
import time
from collections import defaultdict
from datetime import UTC, datetime
from itertools import count

from dateutil.relativedelta import relativedelta

PREFIXES = {"checkout.session": "cs", "payment_intent": "pi", "invoice": "in", "event": "evt"}
LINES_SHOWN = 10
# No id comes twice, even from another account.
# The stored site of the release has the first ones.
NUMBERS = count(1000)


def now():
    return int(time.time())


class Account:
    def __init__(self):
        self.objects = defaultdict(dict)
        # What Stripe knows and does not show, by an object's id.
        self.hidden = defaultdict(dict)
        self.undelivered = []
        self.livemode = False
        self.charges_enabled = True
        self.manages_payments_by_default = False
        # The origin of the hosted pages, if the account has a domain of its own for them.
        self.custom_domain = ""

    def add(self, kind, **fields):
        name = f"{PREFIXES.get(kind, kind[:3])}_{next(NUMBERS)}"
        made = {"id": name, "object": kind, "created": now(), "livemode": self.livemode} | fields
        self.objects[kind][name] = made
        return made

    def all(self, kind, **wanted):
        return [o for o in self.objects[kind].values() if wanted.items() <= o.items()]

    def emit(self, event_type, subject):
        event = self.add("event", type=event_type, data={"object": copy.deepcopy(subject)})
        self.undelivered.append(event)

    def _intent(self, amount, currency, status="succeeded"):
        return self.add("payment_intent", amount=amount, currency=currency, status=status)["id"]

    # Customers

    def pay(self, session, *, delayed=False, **tampered):
        assert session["status"] == "open"
        session.update(tampered, status="complete", payment_status="unpaid" if delayed else "paid")
        if session["mode"] == "subscription":
            session["subscription"] = self._subscribe(session)["id"]
        else:
            status = "processing" if delayed else "succeeded"
            session["payment_intent"] = self._intent(
                session["amount_total"], session["currency"], status
            )
        self.emit("checkout.session.completed", session)

    def cancel_in_portal(self, subscription):
        subscription["cancel_at"] = self.hidden[subscription["id"]]["period_end"]
        self.emit("customer.subscription.updated", subscription)

    # Staff, in the Dashboard

    def add_endpoint(self, url, enabled_events, api_version=None, status="enabled"):
        """With no version it follows the account's. Its secret is never listed."""
        facts = {"enabled_events": enabled_events, "api_version": api_version, "status": status}
        return self.add("webhook_endpoint", url=url, **facts)

    def add_invoice_item(self, subscription, amount):
        """It goes on the subscription's next invoice, ahead of the subscription's own line."""
        line = {
            "id": f"il_{next(NUMBERS)}",
            "amount": amount,
            "period": {"start": now(), "end": now()},
            "parent": {"type": "invoice_item_details", "subscription_item_details": None},
        }
        self.hidden[subscription["id"]].setdefault("items", []).append(line)

    # Banks

    def end_delay(self, session, *, succeeds):
        intent = self.objects["payment_intent"][session["payment_intent"]]
        intent["status"] = "succeeded" if succeeds else "requires_payment_method"
        session["payment_status"] = "paid" if succeeds else "unpaid"
        self.emit(
            f"checkout.session.async_payment_{'succeeded' if succeeds else 'failed'}", session
        )

    def refundable(self, intent_id):
        refunds = [
            r for r in self.all("refund", payment_intent=intent_id) if r["status"] != "failed"
        ]
        disputes = self.all("dispute", payment_intent=intent_id)
        if any(each["status"] in ("needs_response", "under_review") for each in disputes):
            return 0
        lost = [each for each in disputes if each["status"].startswith(("lost", "appeal_"))]
        paid = self.objects["payment_intent"][intent_id]["amount"]
        return max(paid - sum(each["amount"] for each in refunds + lost), 0)

    def refund(self, intent_id, amount, status="succeeded", metadata=None):
        made = self.add(
            "refund",
            payment_intent=intent_id,
            amount=amount,
            status=status,
            metadata=metadata or {},
        )
        self.emit("refund.created", made)
        return made

    def end_refund(self, refund, status):
        refund["status"] = status
        self.emit("refund.failed" if status == "failed" else "refund.updated", refund)

    def dispute(self, intent_id, status="needs_response", amount=None):
        amount = amount or self.objects["payment_intent"][intent_id]["amount"]
        made = self.add("dispute", payment_intent=intent_id, status=status, amount=amount)
        self.emit("charge.dispute.created", made)
        return made

    def move_dispute(self, dispute, status):
        """No status is the last: an inquiry can escalate, and a loss can be appealed."""
        dispute["status"] = status
        is_closed = status in ("won", "lost", "warning_closed")
        self.emit(f"charge.dispute.{'closed' if is_closed else 'updated'}", dispute)

    # Time

    def expire(self, session):
        session["status"] = "expired"
        self.emit("checkout.session.expired", session)

    def catch_up(self, *, cards_work=True):
        for session in self.all("checkout.session", status="open"):
            if session["expires_at"] <= now():
                self.expire(session)
        for subscription in self.all("subscription"):
            while (
                subscription["status"] != "canceled"
                and self.hidden[subscription["id"]]["period_end"] <= now()
            ):
                if (
                    subscription["cancel_at"]
                    or subscription["cancel_at_period_end"]
                    or subscription["status"] == "past_due"
                ):
                    self.cancel(subscription)
                else:
                    self._bill(subscription, succeeds=cards_work)

    def retry_invoices(self):
        """Only cancelling stops the retries. Being set to cancel later does not."""
        for invoice in self.all("invoice", status="open"):
            name = invoice["parent"]["subscription_details"]["subscription"]
            if self.objects["subscription"][name]["status"] != "canceled":
                self.collect(invoice)

    def cancel(self, subscription):
        subscription["status"] = "canceled"
        self.emit("customer.subscription.deleted", subscription)

    def collect(self, invoice, at=None):
        subscription = self.objects["subscription"][
            invoice["parent"]["subscription_details"]["subscription"]
        ]
        intent = self._intent(invoice["amount_due"], invoice["currency"])
        invoice.update(
            status="paid",
            amount_paid=invoice["amount_due"],
            status_transitions={"paid_at": at or now()},
        )
        payment = {"type": "payment_intent", "payment_intent": intent}
        self.add("invoice_payment", invoice=invoice["id"], status="paid", payment=payment)
        subscription["status"] = "active"
        self.emit("invoice.paid", invoice)

    def _subscribe(self, session):
        terms = self.hidden[session["id"]]
        subscription = self.add(
            "subscription",
            status="active",
            customer=session["customer"],
            metadata=terms["metadata"],
            cancel_at=None,
            cancel_at_period_end=False,
        )
        price = {"amount": session["amount_total"], "currency": session["currency"]}
        price |= {"tax": session["total_details"]["amount_tax"], **session["customer_details"]}
        self.hidden[subscription["id"]] = price | {"months": terms["months"], "billed": 0}
        self._bill(subscription, succeeds=True)
        return subscription

    def _bill(self, subscription, *, succeeds):
        terms = self.hidden[subscription["id"]]
        anchor = datetime.fromtimestamp(subscription["created"], UTC)
        start, end = (
            int((anchor + relativedelta(months=terms["months"] * n)).timestamp())
            for n in (terms["billed"], terms["billed"] + 1)
        )
        terms.update(billed=terms["billed"] + 1, period_end=end)
        details = {"subscription": subscription["id"], "metadata": subscription["metadata"]}
        own_line = {
            "id": f"il_{next(NUMBERS)}",
            "amount": terms["amount"],
            "period": {"start": start, "end": end},
            "parent": {
                "type": "subscription_item_details",
                "subscription_item_details": {"proration": False},
            },
        }
        lines = [*terms.pop("items", []), own_line]
        invoice = self.add(
            "invoice",
            status="open",
            attempt_count=1,
            amount_due=sum(line["amount"] for line in lines),
            amount_paid=0,
            currency=terms["currency"],
            total_taxes=[{"amount": terms["tax"]}] if terms["tax"] else None,
            customer_name=terms["name"],
            customer_address=terms["address"],
            metadata={},
            parent={"subscription_details": details},
            status_transitions={"paid_at": None},
        )
        self.hidden[invoice["id"]]["lines"] = lines
        invoice["lines"] = {
            "object": "list",
            "url": f"/v1/invoices/{invoice['id']}/lines",
            "data": lines[:LINES_SHOWN],
            "has_more": len(lines) > LINES_SHOWN,
        }
        if succeeds:
            self.collect(invoice, at=start)
        else:
            subscription["status"] = "past_due"
            self.emit("invoice.payment_failed", invoice)
            self.emit("customer.subscription.updated", subscription)
