"""Entering what a provider has charged, once, and what became of it. The order is locked."""

from django.utils import timezone

from deck import credit, leasing, mail
from deck.gateways.base import Charge, Standing
from deck.models import CartLine, Concern, Dispute, Order, OrderStatus, Payment, Refund
from deck.money import amount

Kind = Concern.Kind


def raise_concern(
    order: Order, kind: str, key: str, details: str, payment: Payment | None = None
) -> None:
    order.concerns.get_or_create(
        kind=kind, key=key, defaults={"details": details, "payment": payment}
    )


def enter(order: Order, charge: Charge, standing: Standing) -> None:
    payment = order.payments.filter(reference=charge.reference).first()
    _follow(payment or _receive(order, charge, standing), charge)


def _receive(order: Order, charge: Charge, standing: Standing) -> Payment:
    differences = _differences(order, charge, standing)
    payment = order.payments.create(
        reference=charge.reference,
        payment_intent=charge.payment_intent,
        amount_cents=charge.amount_cents,
        currency=charge.currency,
        paid_at=charge.paid_at,
        is_held=bool(differences),
    )
    if differences:
        raise_concern(order, Kind.MISMATCH, charge.reference, " ".join(differences), payment)
        mail.about_held_payment(payment)
        order.status = OrderStatus.PAID if order.status == OrderStatus.PAID else OrderStatus.REVIEW
    else:
        fulfil(payment, charge)
    return payment


def _differences(order: Order, charge: Charge, standing: Standing) -> list[str]:
    paid, due = (
        amount(charge.amount_cents, charge.currency),
        amount(order.due_cents, order.currency),
    )
    is_other_customer = order.customer_id and standing.customer_id != order.customer_id
    checks = [
        (
            (charge.amount_cents, charge.currency) != (order.due_cents, order.currency),
            f"{paid} was paid, but {due} was due.",
        ),
        (is_other_customer, f"It was paid by another Stripe customer, {standing.customer_id}."),
        (standing.is_live != order.is_live, "One of the order and its payment is a test."),
        (credit.was_given_back(order), "It was paid after its store credit had been given back."),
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
    if not (charge and _is_void(charge)):
        mail.about_payment(payment)


def _is_void(charge: Charge) -> bool:
    return charge.dispute == Dispute.LOST or 0 < charge.amount_cents <= charge.refunded_cents


def _follow(payment: Payment, charge: Charge) -> None:
    waiting = payment.refunds.filter(state=Refund.State.WAITING)
    if arrived := [each.pk for each in waiting if str(each.pk) in charge.known_refunds]:
        waiting.filter(pk__in=arrived).update(state=Refund.State.SENT)
    _raise_concerns(payment, charge)
    before = payment.refunded_cents, payment.refunding_cents, payment.dispute
    now = charge.refunded_cents, charge.refunding_cents, charge.dispute
    if now == before:
        return
    payment.refunded_cents, payment.refunding_cents, payment.dispute = now
    payment.save(update_fields=["refunded_cents", "refunding_cents", "dispute"])
    leasing.follow_dispute(payment)
    if _is_void(charge):
        revoke(payment)
    if payment.refunded_cents > before[0]:
        mail.about_refund(payment)


def _raise_concerns(payment: Payment, charge: Charge) -> None:
    order = payment.order
    for refund_id in charge.failed_refunds:
        after = "Its lease has ended all the same." if payment.revoked_at else "Its lease goes on."
        details = f"{refund_id} failed, so the member has not had that money back. {after}"
        raise_concern(order, Kind.REFUND_FAILED, refund_id, details, payment)
    for dispute_id, status in charge.disputes:
        details = f"{dispute_id} ({status.replace('_', ' ')}). Answer it in Stripe's Dashboard."
        raise_concern(order, Kind.DISPUTE, dispute_id, details, payment)
    if payment.dispute == Dispute.LOST and charge.dispute == Dispute.WON:
        details = "A lost dispute was won after all. Its lease had been ended, and still is."
        raise_concern(order, Kind.DISPUTE, f"appeal:{payment.pk}", details, payment)


def revoke(payment: Payment) -> None:
    if payment.revoked_at:
        return
    payment.revoked_at = timezone.now()
    payment.save(update_fields=["revoked_at"])
    leasing.revoke(payment)
    credit.give_back(payment.order)
    settled = payment.concerns.filter(kind__in=[Kind.MISMATCH, Kind.REFUND_ASKED], closed_at=None)
    settled.update(closed_at=payment.revoked_at)
