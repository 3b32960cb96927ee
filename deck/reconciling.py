"""Acting on Stripe's events, and making up for those that never come."""

from datetime import timedelta
from typing import TYPE_CHECKING
from uuid import UUID

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from crosshoc_site.common import jobs
from deck import ledger, settlement
from deck.models import Concern, Done, Order, Provider
from deck.models.orders import RENEWING

if TYPE_CHECKING:
    from deck.gateways.stripe.events import Event

# As far back as Stripe lists them.
EVENTS_KEPT = timedelta(days=30)


def handle(event: "Event") -> bool:
    """Return whether the event was new, and about an order of ours."""
    from deck.gateways.stripe.events import order_of

    key = f"event:{event.id}"
    if Done.objects.filter(key=key).exists():
        return False
    if not (order := order_of(event)):
        Done.claim(key)
        return False
    if event.session_id and event.session_id != order.session_id:
        _account_for_stray_session(order, event)
    settlement.sync(order.pk, event_id=key)
    return True


def _account_for_stray_session(order: Order, event: "Event") -> None:
    """A session whose making we never got to store. Its address was shown to nobody."""
    if event.subject.get("status") != "complete":
        return
    unopened = Order.objects.filter(pk=order.pk, session_id="")
    unopened.update(session_id=event.session_id, version=F("version") + 1)
    if not Order.objects.filter(pk=order.pk, session_id=event.session_id).exists():
        details = (
            f"A second checkout, {event.session_id}, was completed. Refund it in the Dashboard."
        )
        ledger.raise_concern(order, Concern.Kind.MISMATCH, event.session_id, details)


def _reachable() -> Q:
    of_this_key = Q(is_live=settings.STRIPE_IS_LIVE) if settings.STRIPE_SECRET_KEY else Q(pk__in=[])
    return Q(provider=Provider.TEST) | Q(session_id="") | of_this_key


def sync_due_orders() -> None:
    of_shut_accounts = Order.objects.filter(user__is_active=False, renewal__in=RENEWING)
    of_shut_accounts.filter(sync_at__gt=timezone.now() + settlement.SOON).update(
        sync_at=timezone.now()
    )
    due = Order.objects.filter(_reachable(), sync_at__lte=timezone.now())
    jobs.for_each(due.order_by("sync_at").values_list("pk", flat=True), _claim_and_sync)


def _claim_and_sync(order_id: UUID) -> None:
    now = timezone.now()
    if Order.objects.filter(pk=order_id, sync_at__lte=now).update(sync_at=now + settlement.SOON):
        settlement.sync(order_id)


def walk_events() -> int:
    """Apply every event that we have missed. Nothing else would find a lost refund or dispute."""
    if not settings.STRIPE_SECRET_KEY:
        return 0
    from deck.gateways.stripe import events

    applied: list[bool] = []
    listed = events.since(timezone.now() - EVENTS_KEPT)
    jobs.for_each(listed, lambda event: applied.append(handle(event)))
    return sum(applied)


def walk_events_daily() -> None:
    """One process takes it on. Should that fail, it is tried again each hour."""
    now = timezone.now()
    if not settings.STRIPE_SECRET_KEY or Done.objects.filter(key=f"walk:{now:%F}").exists():
        return
    if Done.claim(f"walk:{now:%F %H}"):
        walk_events()
        Done.claim(f"walk:{now:%F}")
        forgettable = Q(key__startswith="event:") | Q(key__startswith="walk:")
        Done.objects.filter(forgettable, at__lt=now - 2 * EVENTS_KEPT).delete()


def reconcile_everything() -> tuple[int, int]:
    """Return how many orders were looked at, and how many missed events were applied."""
    expecting = list(
        Order.objects.filter(_reachable()).exclude(sync_at=None).values_list("pk", flat=True)
    )
    try:
        jobs.for_each(expecting, settlement.sync)
    finally:
        missed = walk_events()
    return len(expecting), missed
