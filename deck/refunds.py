"""Members asking for refunds, and staff deciding on those and on held payments."""

from collections.abc import Collection
from contextlib import suppress
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.money import money
from crosshoc_site.foundation.web.refusals import BadInput, Unavailable, WrongState
from deck import leasing, ledger, mail, refund_requests, returns, settlement, shares
from deck.locks import lock_order
from deck.models import Order, OrderLine, OrderProblem, Payment, Refund, RefundRequest
from deck.models.payments import UNDER_WAY
from deck.refund_requests import lines_asked_for
from deck.signals import refund_asked, refund_moved
from deck.stock import loans

Kind = OrderProblem.Kind
LineState = Literal["none", "asked", "pending", "refunded"]


def _lock(payment: Payment) -> Payment:
    """Raises the order's version too, so that a sync under way does not write over the change."""
    order = lock_order(payment.order_id)
    Order.objects.filter(pk=order.pk).update(version=F("version") + 1)
    return Payment.objects.select_related("order").get(pk=payment.pk)


def _chosen(offered: list[shares.Share], line_ids: Collection[int]) -> list[shares.Share]:
    if not line_ids:
        raise BadInput.in_field("lineIds", "Choose at least one game.")
    chosen = [share for share in offered if share.line.pk in line_ids]
    if len(chosen) < len(set(line_ids)):
        raise WrongState("One of those games cannot be refunded, or has been already.")
    return chosen


def states_of_lines(order: Order, payment: Payment | None) -> list[tuple[OrderLine, LineState]]:
    """How far each line's refund has got."""
    states: dict[int, LineState] = {}
    if payment and not order.is_void:
        ended = payment.leases.filter(is_revoked=True).values_list("line", flat=True)
        states |= dict.fromkeys(lines_asked_for(payment), "asked")
        states |= dict.fromkeys(shares.lines_of_refunds(payment, UNDER_WAY), "pending")
        states |= dict.fromkeys(ended, "refunded")
    return [(line, states.get(line.pk, "none")) for line in order.lines.all()]


@transaction.atomic
def ask_for_refund(payment: Payment, reason: str, line_ids: Collection[int] | None = None) -> None:
    """Without lines, for all that is left. A line that staff have yet to answer is passed over."""
    payment = _lock(payment)
    if not (offered := shares.refundable(payment)):
        raise WrongState("Nothing of this payment is left to refund.")
    chosen = offered if line_ids is None else _chosen(offered, line_ids)
    if new := {share.line.pk for share in chosen} - lines_asked_for(payment):
        request = payment.refund_requests.create()
        request.lines.set(new)
        refund_asked.send(RefundRequest, request=request, reason=reason)


@transaction.atomic
def decline(request: RefundRequest) -> None:
    still_open = refund_requests.open_for(_lock(request.payment)).filter(pk=request.pk)
    if not still_open.exists():
        raise WrongState("This request has been decided already.")
    refund_requests.close(still_open, "The staff declined the refund.")


def refund(payment: Payment, cents: int, *, key: UUID, by: User) -> Refund:
    """An amount for no game in particular. The same key refunds once."""
    with transaction.atomic():
        payment = _lock(payment)
        if not Refund.objects.filter(pk=key).exists():
            left = shares.refundable_cents(payment)
            if not 0 < cents <= left:
                raise BadInput.in_field("amount", f"At most {money(left)} can still be refunded.")
            made = payment.refunds.create(pk=key, amount_cents=cents, by=by)
            refund_moved.send(Refund, refund=made)
            refund_requests.close(payment.refund_requests.all())
            _look_soon(payment)
    return _sent(payment, key)


def refund_lines(payment: Payment, line_ids: Collection[int], *, key: UUID, by: User) -> Refund:
    """Card and credit each get these lines' share back. The same key refunds once."""
    with transaction.atomic():
        payment = _lock(payment)
        if not Refund.objects.filter(pk=key).exists():
            chosen = _chosen(shares.refundable(payment), line_ids)
            returns.begin(payment, chosen, pk=key, by=by)
            refund_requests.close_those_within(payment, line_ids)
            _look_soon(payment)
    return _sent(payment, key)


def _answer(problems: QuerySet[OrderProblem], answer: str) -> None:
    problems.update(closed_at=timezone.now(), answer=answer)


def _look_soon(payment: Payment) -> None:
    Order.objects.filter(pk=payment.order_id).update(sync_at=timezone.now() + settlement.SOON)


def _sent(payment: Payment, key: UUID) -> Refund:
    """If the provider does not answer, it is sent again later."""
    with suppress(Unavailable):
        settlement.sync(payment.order_id)
    return Refund.objects.get(pk=key)


def unplaced(payment: Payment) -> QuerySet[Refund]:
    """What went back through the Dashboard or a dispute, for games that nobody has named."""
    return payment.refunds.filter(
        origin__in=[Refund.Origin.DASHBOARD, Refund.Origin.DISPUTE],
        state__in=[Refund.State.PENDING, Refund.State.SENT],
        lines=None,
    )


def place(payment: Payment, refund_id: UUID, line_ids: Collection[int]) -> None:
    """Name the games that such money was for. They end, and the card gets nothing more."""
    with transaction.atomic():
        payment = _lock(payment)
        if not (found := unplaced(payment).filter(pk=refund_id).first()):
            raise WrongState("The games of that refund have been named already.")
        found.lines.set([share.line for share in _chosen(shares.standing(payment), line_ids)])
        about_it = payment.problems.filter(kind=Kind.PART_RETURNED, key=str(found.pk))
        _answer(about_it, f"It was for {found.titles}.")
        returns.settle(payment, is_refund=found.state == Refund.State.SENT)
        _look_soon(payment)
    _sent(payment, refund_id)


@transaction.atomic
def accept(payment: Payment) -> None:
    """Give a held payment its time after all."""
    payment = _lock(payment)
    if not payment.is_held or payment.revoked_at:
        raise WrongState("This payment is not being held.")
    payment.is_held = False
    payment.save(update_fields=["is_held"])
    ledger.fulfil(payment)
    mail.about_payment(payment)
    returns.settle(payment)
    leasing.follow_renewal(payment.order)
    payment.order.save(update_fields=["status"])
    _answer(payment.problems.filter(kind=Kind.MISMATCH), "Accepted.")
    loans.follow_order(payment.order)


def close(problem: OrderProblem, answer: str) -> None:
    _answer(OrderProblem.objects.filter(pk=problem.pk, closed_at=None), answer)
