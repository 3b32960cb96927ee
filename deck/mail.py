"""Mail about orders and leases.

Each is recorded in `ProcessedEvent`, in the transaction that queues it, so it is sent once.
"""

from typing import Any, Literal

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.template.defaultfilters import date, pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.shop.models import Shop
from deck.models import Lease, Order, Payment, ProcessedEvent, Refund, Renewal
from deck.models.leases import ENDING_SOON
from deck.models.orders import without_void


def _send(name: str, key: object, user: User, **context: Any) -> None:
    """A template's first line is its subject. A change of stored state needs no key to go once."""
    if user.email and (key is None or ProcessedEvent.claim(f"mail:{name}:{key}")):
        context |= {"user": user, "site": settings.SITE_URL, "shop": Shop.read()}
        text = render_to_string(f"deck/mail/{name}.txt", context)
        subject, body = text.strip().split("\n\n", 1)
        send_mail(" ".join(subject.split()), body, None, [user.email])


def about_payment(payment: Payment) -> None:
    leases = payment.leases.select_related("line").order_by("line")
    is_renewal = payment.order.payments.filter(pk__lt=payment.pk).exists()
    _send(
        "paid",
        payment.pk,
        payment.order.user,
        payment=payment,
        leases=leases,
        is_renewal=is_renewal,
    )


def about_refund(payment: Payment, ended: list[Lease], credit_cents: int) -> None:
    withdrawn = payment.refunds.filter(
        origin=Refund.Origin.WITHDRAWN, lines__in=[lease.line for lease in ended]
    )
    facts = {"ended": ended, "credit_cents": credit_cents, "is_withdrawn": withdrawn.exists()}
    _send("refunded", None, payment.order.user, payment=payment, **facts)


def about_restored(payment: Payment, leases: list[Lease], credit_cents: int) -> None:
    user = payment.order.user
    _send("restored", None, user, payment=payment, leases=leases, credit_cents=credit_cents)


def about_stopping(name: Literal["closed", "stopped"], order: Order, reason: str) -> None:
    """Without a reason of the shop's, it was the member's own doing, and is no news."""
    if reason:
        _send(name, None, order.user, order=order, reason=reason)
        what = "Your checkout was closed." if name == "closed" else "A lease will not renew."
        notify([order.user_id], Subject.LEASE, f"{what} {reason}", order.get_absolute_url())


def about_failed_renewal(order: Order, invoice_id: str) -> None:
    lease = Lease.objects.filter(line__order=order).order_by("id").last()
    _send("renewal_failed", invoice_id, order.user, order=order, lease=lease)


def about_added_days(lease: Lease, days: int, note: str) -> None:
    _send("days_added", None, lease.user, lease=lease, days=days, note=note)
    added = f"{days} day{pluralize(days)}"
    news = f"The staff have added {added} to your lease of {lease.line.title}."
    notify([lease.user_id], Subject.LEASE, news, reverse("leased_game", args=[lease.game_id]))


def about_stock(user: User, news: str, advice: str, url: str) -> None:
    _send("stock", None, user, news=news, advice=advice, url=url)


def about_held_payment(payment: Payment) -> None:
    _send("held", payment.pk, payment.order.user, payment=payment)


def remind_of_endings() -> None:
    now = timezone.now()
    ending = Lease.objects.filter(is_reminded=False, ends_at__lte=now + ENDING_SOON)
    # Left unmarked, in case their members stop the renewal in that last week.
    ending = ending.exclude(line__order__renewal=Renewal.ON, ends_at__gt=now)
    jobs.for_each(ending.values_list("pk", flat=True), _remind_of_ending)


@transaction.atomic
def _remind_of_ending(lease_id: int) -> None:
    lease = Lease.objects.filter(pk=lease_id)
    if lease.filter(is_reminded=False).update(is_reminded=True):
        running = lease.standing().filter(ends_at__gt=timezone.now()).not_extended()
        if found := running.select_related("line", "user").first():
            _send("ending", f"{lease_id}:{found.ends_at:%F}", found.user, lease=found)
            news = f"Your lease of {found.line.title} ends on {date(found.ends_at, 'j F')}."
            notify([found.user_id], Subject.LEASE, news, reverse("deck"))


def announce_renewals() -> None:
    now = timezone.now()
    soon = Order.objects.filter(renewal=Renewal.ON, renews_at__range=(now, now + ENDING_SOON))
    jobs.for_each(soon.filter(without_void()).select_related("user"), _announce)


@transaction.atomic
def _announce(order: Order) -> None:
    _send("renewing", f"{order.pk}:{order.renews_at:%F}", order.user, order=order)
