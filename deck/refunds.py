"""Members asking for refunds, and staff deciding on those and on held payments."""

from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import BadInput, Unavailable, WrongState
from crosshoc_site.common.templatetags.ui import dollars
from deck import leasing, ledger, mail, settlement
from deck.locks import lock_member, lock_order
from deck.models import Concern, Dispute, Order, Payment, Refund


def _lock(payment: Payment) -> Payment:
    """Raises the order's version too, so that a sync under way does not write over the change."""
    order = lock_order(payment.order_id)
    lock_member(order.user_id)
    Order.objects.filter(pk=order.pk).update(version=F("version") + 1)
    return Payment.objects.select_related("order").get(pk=payment.pk)


def refundable_cents(payment: Payment) -> int:
    if payment.dispute in (Dispute.OPEN, Dispute.LOST):
        return 0
    unsent = payment.refunds.filter(state=Refund.State.WAITING)
    waiting: int = unsent.aggregate(cents=Sum("amount_cents", default=0))["cents"]
    return max(payment.amount_cents - payment.refunded_cents - payment.refunding_cents - waiting, 0)


def can_be_asked_back(payment: Payment) -> bool:
    return not payment.revoked_at and (not payment.amount_cents or refundable_cents(payment) > 0)


@transaction.atomic
def ask_for_refund(payment: Payment, reason: str) -> None:
    payment = _lock(payment)
    asked = payment.concerns.filter(kind=Concern.Kind.REFUND_ASKED)
    if not can_be_asked_back(payment):
        raise WrongState("Nothing of this payment is left to refund.")
    if not asked.filter(closed_at=None).exists():
        key = f"{payment.pk}:{asked.count()}"
        ledger.raise_concern(payment.order, Concern.Kind.REFUND_ASKED, key, reason, payment)


def refund(payment: Payment, cents: int, *, key: UUID, by: User) -> Refund:
    """The same key refunds once. If the provider does not answer, it is sent again later."""
    with transaction.atomic():
        payment = _lock(payment)
        if not Refund.objects.filter(pk=key).exists():
            left = refundable_cents(payment)
            if not 0 < cents <= left:
                raise BadInput.in_field("amount", f"At most {dollars(left)} can still be refunded.")
            payment.refunds.create(pk=key, amount_cents=cents, by=by)
            Order.objects.filter(pk=payment.order_id).update(
                sync_at=timezone.now() + settlement.SOON
            )
            asked = payment.concerns.filter(kind=Concern.Kind.REFUND_ASKED, closed_at=None)
            asked.update(closed_at=timezone.now(), answer=f"We are refunding {dollars(cents)}.")
    with suppress(Unavailable):
        settlement.sync(payment.order_id)
    return Refund.objects.get(pk=key)


@transaction.atomic
def undo_free_payment(payment: Payment) -> None:
    """The refund of an order that store credit paid for in full."""
    payment = _lock(payment)
    if payment.amount_cents:
        raise WrongState("Money was paid for this, so it takes a refund.")
    ledger.revoke(payment)
    mail.about_refund(payment)


@transaction.atomic
def accept(payment: Payment) -> None:
    """Give a held payment its time after all."""
    payment = _lock(payment)
    if not payment.is_held or payment.revoked_at:
        raise WrongState("This payment is not being held.")
    payment.is_held = False
    payment.save(update_fields=["is_held"])
    ledger.fulfil(payment)
    leasing.follow_dispute(payment)
    leasing.follow_renewal(payment.order)
    payment.order.save(update_fields=["status"])
    payment.concerns.filter(kind=Concern.Kind.MISMATCH).update(
        closed_at=timezone.now(), answer="Accepted."
    )


@transaction.atomic
def close(concern: Concern, answer: str) -> None:
    """A member who asked for a refund is sent the answer."""
    if Concern.objects.filter(pk=concern.pk, closed_at=None).update(
        closed_at=timezone.now(), answer=answer
    ):
        concern.refresh_from_db()
        if concern.kind == Concern.Kind.REFUND_ASKED:
            mail.about_answer(concern)
