"""Turns a refund request into a thread, and notes in an order's threads what the shop does."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.template.defaultfilters import date, pluralize
from django.utils import timezone

from crosshoc_site.foundation.web.money import money
from crosshoc_site.support import notices, threads
from crosshoc_site.support.models import Thread
from deck import signals
from deck.models import Lease, Order, Refund, RefundRequest
from deck.models.payments import UNDER_WAY

FAILURES = [Refund.State.FAILED, Refund.State.REFUSED]


@receiver(signals.refund_asked)
def begin_thread(request: RefundRequest, reason: str, **kwargs: Any) -> None:
    order = request.payment.order
    about = {"order": order, "refund_request": request, "topic": Thread.Topic.LEASE}
    lines = list(request.lines.all())
    threads.begin(reason, f"Refund of {request.titles}", lines, user=order.user, **about)


@receiver(signals.refund_request_closed)
def close_thread(request: RefundRequest, outcome: str, **kwargs: Any) -> None:
    for thread in Thread.objects.filter(refund_request=request):
        if outcome:
            threads.note(thread, outcome)
        threads.close(thread)


@receiver(signals.refund_moved)
def note_refund(refund: Refund, **kwargs: Any) -> None:
    if not (text := _news_of(refund)):
        return
    # The member has neither the money nor an explanation.
    changes = {"state": Thread.State.WAITING} if refund.state in FAILURES else {}
    for thread in _following(refund):
        last = thread.messages.filter(refund=refund).last()
        if not last or last.text != text:
            threads.note(thread, text, refund, **changes)


def _news_of(refund: Refund) -> str:
    cents, is_sent = refund.amount_cents, refund.state == Refund.State.SENT
    what = money(cents) + (f" for {refund.titles}" if refund.titles else "")
    if refund.origin == Refund.Origin.DISPUTE:
        return f"{what} went back through the bank, after a dispute." if is_sent else ""
    if not cents:
        return f"{refund.titles}: refunded as store credit."
    if refund.state in UNDER_WAY:
        return f"A refund of {what} is on its way."
    if is_sent:
        return f"{what} has been refunded. It can take some days to reach the card."
    return f"The refund of {what} did not go through. The staff will look into it."


def _following(refund: Refund) -> QuerySet[Thread]:
    """The open threads about its games, a request for them even if declined, and any told of it."""
    order, line_ids = refund.payment.order, list(refund.lines.values_list("pk", flat=True))
    is_open = Q(pk__in=_open_threads(order, line_ids))
    is_same_payment = Q(refund_request__payment=refund.payment_id)
    is_asked = is_same_payment & Q(lines__in=line_ids)
    is_near = is_open & (is_same_payment | Q(refund_request=None))
    return order.threads.filter(is_near | is_asked | Q(messages__refund=refund)).distinct()


def _open_threads(order: Order, line_ids: Collection[int]) -> QuerySet[Thread]:
    found = order.threads.exclude(state=Thread.State.CLOSED)
    return found.filter(Q(lines=None) | Q(lines__in=line_ids)) if line_ids else found


@receiver(signals.days_added)
def note_added_days(lease: Lease, days: int, **kwargs: Any) -> None:
    added, end = f"{days} day{pluralize(days)}", date(lease.ends_at, "j F Y")
    for thread in _open_threads(lease.line.order, [lease.line_id]):
        threads.note(thread, f"The staff added {added} to {lease.line}. It now ends on {end}.")


@receiver(pre_delete, sender=Thread)
def leave_nothing_behind(instance: Thread, **kwargs: Any) -> None:
    """A request goes with its thread, as when an account is deleted: no staff would see it."""
    requests = RefundRequest.objects.filter(thread=instance, closed_at=None)
    requests.update(closed_at=timezone.now())
    notices.forget(instance)
