"""Handles Stripe's webhook events, and asks Stripe on a timer in case one was lost."""

from datetime import datetime, timedelta
from itertools import chain
from typing import TYPE_CHECKING
from uuid import UUID

from django.conf import settings
from django.db.models import F, Min, Q
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from deck import customers, going_live, settlement, stopping
from deck.models import Order, OrderProblem, ProcessedEvent, Provider
from deck.models.orders import PAYABLE, RENEWING
from deck.problems import report_problem

if TYPE_CHECKING:
    from deck.gateways.stripe.events import Event

# As far back as Stripe lists them.
EVENTS_KEPT = timedelta(days=30)
# How long after it was made each can still change.
REFUND_LASTS, DISPUTE_LASTS = timedelta(days=45), timedelta(days=365)


def handle(event: "Event") -> bool:
    """Return whether the event was new, and about an order of ours."""
    from deck.gateways.stripe.events import order_of

    key = f"event:{event.id}"
    if ProcessedEvent.objects.filter(key=key).exists():
        return False
    if order := order_of(event):
        if event.session_id and event.session_id != order.session_id:
            _account_for_stray_session(order, event)
        settlement.sync(order.pk, event_id=key, intent=event.intent)
    else:
        ProcessedEvent.claim(key)
    if event.state_id:
        ProcessedEvent.claim(f"event:{event.state_id}")
    return order is not None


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
        report_problem(order, OrderProblem.Kind.MISMATCH, event.session_id, details)


def _reachable() -> Q:
    of_this_key = Q(is_live=settings.STRIPE_IS_LIVE) if settings.STRIPE_SECRET_KEY else Q(pk__in=[])
    return Q(provider=Provider.TEST) | Q(session_id="") | of_this_key


def _bring_forward_what_must_stop() -> None:
    """Looked for, not reported, so that no way of shutting, archiving or merging can be missed."""
    now, withdrawn = timezone.now(), stopping.has_withdrawn_game()
    Order.objects.filter(withdrawn, status__in=PAYABLE, sync_at__gt=now).update(sync_at=now)
    renewing = Order.objects.filter(renewal__in=RENEWING, sync_at__gt=now + settlement.SOON)
    unwanted = Q(user__is_active=False) | withdrawn | stopping.renews_a_game_twice()
    renewing.filter(unwanted).update(sync_at=now)


def sync_due_orders() -> None:
    going_live.wind_up_test_orders()
    _bring_forward_what_must_stop()
    due = Order.objects.filter(_reachable(), sync_at__lte=timezone.now())
    jobs.for_each(due.order_by("sync_at").values_list("pk", flat=True), _claim_and_sync)


def _claim_and_sync(order_id: UUID) -> None:
    now = timezone.now()
    if Order.objects.filter(pk=order_id, sync_at__lte=now).update(sync_at=now + settlement.SOON):
        settlement.sync(order_id)


def walk_events() -> int:
    """Apply every event that we have missed, and every refund or dispute whose event is gone."""
    if not settings.STRIPE_SECRET_KEY:
        return 0
    from deck.gateways.stripe import events

    now, mark = timezone.now(), f"walked:{'live' if settings.STRIPE_IS_LIVE else 'test'}"
    applied: list[bool] = []
    last = _last_walk(mark) or now
    listed = chain(
        events.since(now - EVENTS_KEPT),
        events.of_refunds(last - REFUND_LASTS),
        events.of_disputes(last - DISPUTE_LASTS),
    )
    jobs.for_each(listed, lambda event: applied.append(handle(event)))
    ProcessedEvent.objects.update_or_create({"at": now}, key=mark)
    return sum(applied)


def _last_walk(mark: str) -> datetime | None:
    """Or, before the first, when there first was anything to miss."""
    if walked := ProcessedEvent.objects.filter(key=mark).first():
        return walked.at
    orders = Order.objects.filter(provider=Provider.STRIPE, is_live=settings.STRIPE_IS_LIVE)
    first: datetime | None = orders.aggregate(at=Min("created_at"))["at"]
    return first


def walk_events_daily() -> None:
    """One process takes it on. Should that fail, it is tried again each hour."""
    now = timezone.now()
    if (
        not settings.STRIPE_SECRET_KEY
        or ProcessedEvent.objects.filter(key=f"walk:{now:%F}").exists()
    ):
        return
    if ProcessedEvent.claim(f"walk:{now:%F %H}"):
        customers.forget_those_left_behind()
        walk_events()
        ProcessedEvent.claim(f"walk:{now:%F}")
        forgettable = Q(key__startswith="event:") | Q(key__startswith="walk:")
        ProcessedEvent.objects.filter(forgettable, at__lt=now - 2 * EVENTS_KEPT).delete()


def reconcile_everything() -> tuple[int, int]:
    """Return how many orders were looked at, and how many missed events were applied."""
    going_live.wind_up_test_orders()
    expecting = list(
        Order.objects.filter(_reachable()).exclude(sync_at=None).values_list("pk", flat=True)
    )
    try:
        jobs.for_each(expecting, settlement.sync)
    finally:
        missed = walk_events()
    return len(expecting), missed
