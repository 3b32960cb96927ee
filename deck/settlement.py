"""Turning what the provider says about an order into payments and leases."""

from datetime import datetime
from uuid import UUID

from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.utils import timezone

from catalog import services as catalog
from crosshoc_site.common import jobs
from deck import gateways
from deck.checkout import lock_member
from deck.gateways.base import Session
from deck.models import UNFINISHED, Lease, Order, OrderLine, OrderStatus, Payment


def sync(order_id: UUID) -> Order:
    """Bring an order up to date. It is safe to call at any time, from any number of processes."""
    while True:
        seen = Order.objects.get(pk=order_id)
        if seen.status not in UNFINISHED:
            return seen
        session = gateways.GATEWAYS[seen.provider].fetch_session(seen) if seen.session_id else None
        with transaction.atomic():
            # Locks are always taken in this order: the order, its member, then games by id.
            order = Order.objects.select_for_update(no_key=True).get(pk=order_id)
            if order.version == seen.version:
                _advance(order, session)
                return order


def sync_unfinished_orders() -> None:
    """Settle the orders whose buyers never came back from the checkout."""
    jobs.for_each(Order.objects.filter(status__in=UNFINISHED).values_list("pk", flat=True), sync)


def _advance(order: Order, session: Session | None) -> None:
    if session and session.paid_at:
        order.status = _take_payment(order, session, session.paid_at)
    elif session.is_expired if session else order.expires_at <= timezone.now():
        order.status = OrderStatus.EXPIRED
    else:
        return
    order.version += 1
    order.save(update_fields=["status", "version"])


def _take_payment(order: Order, session: Session, paid_at: datetime) -> OrderStatus:
    payment = order.payments.create(
        reference=session.id,
        payment_intent=session.payment_intent,
        amount_cents=session.amount_cents,
        currency=session.currency,
        paid_at=paid_at,
    )
    if (payment.amount_cents, payment.currency) != (order.total_cents, order.currency):
        return OrderStatus.REVIEW
    lock_member(order.user_id)
    for line in order.lines.order_by("game_id", "id"):
        _grant(order, line, payment)
    return OrderStatus.PAID


def _grant(order: Order, line: OrderLine, payment: Payment) -> None:
    """A second lease of a game starts where the first ends, so no day is paid for twice."""
    starts_at = max(filter(None, [payment.paid_at, covered_until(order.user_id, line.game_id)]))
    Lease.objects.create(
        user_id=order.user_id,
        game_id=line.game_id,
        line=line,
        payment=payment,
        starts_at=starts_at,
        ends_at=starts_at + relativedelta(months=line.months),
    )
    recount_leases(line.game_id)


def covered_until(user_id: int, game_id: int) -> datetime | None:
    leases = Lease.objects.filter(user_id=user_id, game_id=game_id).not_ended()
    return leases.order_by("ends_at").values_list("ends_at", flat=True).last()


def recount_leases(game_id: int) -> None:
    game = catalog.lock_game(game_id)
    catalog.set_figures(game, lease_count=game.leases.count())
