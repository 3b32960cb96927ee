"""Ends the leases that test payments bought, once the site has a live Stripe key."""

from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from deck import credit, leasing, refund_requests
from deck.locks import lock_order
from deck.models import Order, OrderStatus, Payment, Refund, RefundRequest, Renewal
from deck.models.orders import SUBSCRIBED, UNFINISHED
from deck.stock import loans

WHY = "This was a test order."


def wind_up_test_orders() -> None:
    if not settings.STRIPE_IS_LIVE:
        return
    stands = Exists(Payment.objects.filter(order=OuterRef("pk"), revoked_at=None))
    left = Order.objects.filter(stands | Q(sync_at__isnull=False), is_live=False)
    jobs.for_each(left.values_list("pk", flat=True), wind_up)


@transaction.atomic
def wind_up(order_id: UUID) -> Order:
    """Its leases and seats go, real ones behind them move up, and its store credit comes back."""
    order, now = lock_order(order_id), timezone.now()
    leasing.end_for_good(order)
    credit.give_back(order)
    order.payments.filter(revoked_at=None).update(revoked_at=now)
    order.problems.filter(closed_at=None).update(closed_at=now, answer=WHY)
    refund_requests.close(RefundRequest.objects.filter(payment__order=order), WHY)
    unsent = Refund.objects.filter(payment__order=order, state=Refund.State.WAITING)
    unsent.update(state=Refund.State.REFUSED)
    if order.status in UNFINISHED:
        order.status = OrderStatus.EXPIRED
    elif order.status == OrderStatus.REVIEW:
        order.status = OrderStatus.PAID
    if order.renewal in SUBSCRIBED:
        order.renewal = Renewal.STOPPED
    order.sync_at, order.version = None, order.version + 1
    order.save()
    loans.follow_order(order)
    return order
