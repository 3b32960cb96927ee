"""Ends leases and returns store credit when a payment is refunded or lost in a dispute.

This is worked out afresh each time, because a refund can fail after it has succeeded, and a lost
dispute can be won on appeal. The caller must hold the order's lock.
"""

from collections.abc import Sequence
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from django.db.models import Sum
from django.utils import timezone

from crosshoc_site.foundation.web.money import money
from deck import credit, leasing, mail, refund_requests, shares
from deck.gateways.base import Reversal, Reversals
from deck.models import OrderProblem, OrderStatus, Payment, Refund
from deck.problems import report_problem
from deck.signals import refund_moved

Kind, Origin, State = OrderProblem.Kind, Refund.Origin, Refund.State


def begin(payment: Payment, chosen: Sequence[shares.Share], **facts: Any) -> Refund:
    """Store the refund of some lines. Those that credit paid for in full have nothing to send."""
    cents = sum(share.card_cents for share in chosen)
    state = State.WAITING if cents else State.SENT
    refund = payment.refunds.create(amount_cents=cents, state=state, **facts)
    refund.lines.set([share.line for share in chosen])
    refund_moved.send(Refund, refund=refund)
    if not cents:
        settle(payment, is_refund=True)
    return refund


def follow(payment: Payment, reversals: Reversals) -> None:
    """Take over what the provider says has become of the payment."""
    refunded_before, left_before = payment.refunded_cents, _left_of(payment)
    payment.refunded_cents = reversals.cents(State.SENT)
    payment.refunding_cents = reversals.cents(State.PENDING)
    payment.lost_cents = reversals.cents(State.SENT, by_dispute=True)
    payment.dispute = reversals.dispute
    payment.save(update_fields=["refunded_cents", "refunding_cents", "lost_cents", "dispute"])
    states_before = dict(payment.refunds.values_list("pk", "state"))
    for reversal in reversals.entries:
        found = _record(payment, reversal)
        if found and _left_of(payment) not in (0, left_before):
            _find_its_line(payment, found)
        if reversal.state == State.FAILED and not reversal.is_dispute:
            _report_failure(payment, reversal)
    for refund in payment.refunds.all():
        if refund.state != states_before.get(refund.pk):
            refund_moved.send(Refund, refund=refund)
    for dispute_id, status in reversals.disputes:
        _report_dispute(payment, dispute_id, status)
    settle(payment, is_refund=payment.refunded_cents > refunded_before)


def _left_of(payment: Payment) -> int:
    return payment.kept_cents - payment.refunding_cents


def _record(payment: Payment, reversal: Reversal) -> Refund | None:
    """Return its row, if this is the first that we hear of money that has gone back."""
    outside_id = uuid5(NAMESPACE_OID, reversal.id)
    for refund in payment.refunds.all():
        if str(refund.pk) == reversal.own_id or refund.pk == outside_id:
            payment.refunds.filter(pk=refund.pk).update(state=reversal.state)
            return None
    if reversal.state == State.FAILED:
        return None
    return payment.refunds.create(
        pk=outside_id,
        amount_cents=reversal.cents,
        state=reversal.state,
        origin=Origin.DISPUTE if reversal.is_dispute else Origin.DASHBOARD,
    )


def _find_its_line(payment: Payment, refund: Refund) -> None:
    """The provider knows only an amount. Unless that is one game's and no other's, staff decide."""
    standing = shares.standing(payment)
    fitting = [share.line for share in standing if share.card_cents == refund.amount_cents]
    if len(fitting) == 1:
        refund.lines.set(fitting)
    elif len(standing) > 1 or (standing and refund.origin == Origin.DISPUTE):
        details = (
            f"{money(refund.amount_cents)} went back ({refund.get_origin_display()}). "
            "Say which games that was for, or close this to leave every lease running."
        )
        report_problem(payment.order, Kind.PART_RETURNED, str(refund.pk), details, payment)


def _report_failure(payment: Payment, reversal: Reversal) -> None:
    has = "neither a lease nor" if payment.is_held else "their lease and not"
    details = f"{reversal.id} failed, so the member has {has} that money."
    report_problem(payment.order, Kind.REFUND_FAILED, reversal.id, details, payment)


def _report_dispute(payment: Payment, dispute_id: str, status: str) -> None:
    details = f"{dispute_id} ({status.replace('_', ' ')}). "
    is_decided = status in ("won", "lost", "prevented", "warning_closed")
    details += "It needs no answer." if is_decided else "Answer it in Stripe's Dashboard."
    problem = report_problem(payment.order, Kind.DISPUTE, dispute_id, details, payment)
    if problem.details != details:
        # An inquiry that escalates, or an appeal, wants another answer.
        problem.closed_at = None if status.endswith("needs_response") else problem.closed_at
        problem.details = details
        problem.save(update_fields=["details", "closed_at"])


def settle(payment: Payment, *, is_refund: bool = False) -> None:
    """Bring leases, credit and open requests into line with the money that has gone back."""
    order, is_emptied = payment.order, _is_emptied(payment)
    paid = shares.as_paid(order)
    returned = shares.lines_of_refunds(payment, [State.SENT])
    returned |= {share.line.pk for share in paid if is_emptied}
    ended, restored = leasing.follow_money(payment, returned)
    revoked = dict(payment.leases.values_list("line", "is_revoked"))
    gone = [share for share in paid if revoked.get(share.line.pk, is_emptied)]
    credit_cents = sum(share.credit_cents for share in gone)
    given = credit.give_back(order, credit_cents)
    is_held_again = payment.is_held and payment.revoked_at and not gone
    taken = credit.take_again(order, credit_cents) if restored or is_held_again else 0
    _set_revoked(payment, is_revoked=len(gone) == len(paid))
    if is_held_again:
        _review_again(payment)
    if gone:
        _close_what_is_settled(payment, [share.line.pk for share in gone])
    if is_refund:
        mail.about_refund(payment, ended, given)
    if running := [lease for lease in restored if lease.status in ("active", "scheduled")]:
        mail.about_restored(payment, running, taken)


def _is_emptied(payment: Payment) -> bool:
    """Refunds of named lines do not count, as they can leave lines that credit alone paid for."""
    if payment.kept_cents or not payment.amount_cents:
        return False
    named = payment.refunds.filter(state=State.SENT).exclude(lines=None)
    cents: int = named.aggregate(cents=Sum("amount_cents", default=0))["cents"]
    return cents < payment.amount_cents


def _set_revoked(payment: Payment, *, is_revoked: bool) -> None:
    if is_revoked == bool(payment.revoked_at):
        return
    payment.revoked_at = timezone.now() if is_revoked else None
    payment.save(update_fields=["revoked_at"])
    if is_revoked and payment.order.status == OrderStatus.REVIEW:
        # The staff have nothing left to look into.
        payment.order.status = OrderStatus.PAID
        payment.order.save(update_fields=["status"])


def _review_again(payment: Payment) -> None:
    """Its money is ours again and has bought nothing, so the staff must decide once more."""
    payment.problems.filter(kind=Kind.MISMATCH).update(closed_at=None)
    if not payment.order.payments.filter(is_held=False).exists():
        payment.order.status = OrderStatus.REVIEW
        payment.order.save(update_fields=["status"])


def _close_what_is_settled(payment: Payment, gone: list[int]) -> None:
    refund_requests.close_those_within(payment, gone)
    if payment.revoked_at:
        kinds = [Kind.MISMATCH, Kind.PART_RETURNED]
        payment.problems.filter(kind__in=kinds, closed_at=None).update(closed_at=timezone.now())
