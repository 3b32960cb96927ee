"""Records a provider's charge as a Payment, once, and grants its leases.

A charge that differs from its order is held for staff. The caller must hold the order's lock.
"""

from django.utils import timezone

from deck import credit, invoices, leasing, mail, returns, shares
from deck.gateways.base import Charge, OrderState
from deck.models import CartLine, Order, OrderProblem, OrderStatus, Payment, Refund
from deck.money import amount
from deck.problems import report_problem
from deck.quotes import off_offer


def enter(order: Order, charge: Charge, state: OrderState) -> None:
    known = order.payments.filter(reference=charge.reference).first()
    payment = known or _receive(order, charge, state)
    if charge.reversals:
        returns.follow(payment, charge.reversals)
    if not (known or payment.is_held or payment.revoked_at):
        mail.about_payment(payment)
        _refund_withdrawn_games(payment)


def _receive(order: Order, charge: Charge, state: OrderState) -> Payment:
    differences = _differences(order, charge, state)
    payment = order.payments.create(
        reference=charge.reference,
        payment_intent=charge.payment_intent,
        amount_cents=charge.amount_cents,
        currency=charge.currency,
        tax_cents=charge.tax_cents,
        buyer=charge.buyer,
        paid_at=charge.paid_at,
        is_held=bool(differences),
        **invoices.heading_for(order),
    )
    if differences:
        report_problem(
            order, OrderProblem.Kind.MISMATCH, charge.reference, " ".join(differences), payment
        )
        mail.about_held_payment(payment)
        order.status = OrderStatus.PAID if order.status == OrderStatus.PAID else OrderStatus.REVIEW
    else:
        fulfil(payment, charge)
    return payment


def _differences(order: Order, charge: Charge, state: OrderState) -> list[str]:
    due_cents = max(order.due_cents + charge.added_cents, 0)
    paid, due = amount(charge.amount_cents, charge.currency), amount(due_cents, order.currency)
    is_other_customer = order.customer_id and state.customer_id != order.customer_id
    checks = [
        (
            (charge.amount_cents, charge.currency) != (due_cents, order.currency),
            f"{paid} was paid, but {due} was due.",
        ),
        (is_other_customer, f"It was paid by another Stripe customer, {state.customer_id}."),
        (state.is_live != order.is_live, "One of the order and its payment is a test."),
        (credit.given_back(order), "It was paid after its store credit had been given back."),
    ]
    return [difference for applies, difference in checks if applies]


def fulfil(payment: Payment, charge: Charge | None = None) -> None:
    """Without its charge, this is a payment that was held, whose time starts only now."""
    order = payment.order
    order.status = OrderStatus.PAID
    leasing.grant(
        payment, payment.paid_at if charge else timezone.now(), charge.period if charge else None
    )
    if order.is_from_cart:
        CartLine.objects.filter(user=order.user_id, game__in=order.lines.values("game")).delete()


def _refund_withdrawn_games(payment: Payment) -> None:
    """The money can arrive between a game's leaving the shop and our closing its checkout."""
    withdrawn = list(payment.order.lines.filter(off_offer("game__")))
    refundable = shares.refundable(payment) if withdrawn else []
    if chosen := [share for share in refundable if share.line in withdrawn]:
        returns.begin(payment, chosen, origin=Refund.Origin.WITHDRAWN)
