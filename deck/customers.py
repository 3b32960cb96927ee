"""Deleting a former member's Customer at Stripe, which holds their mail address and cards."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks import task

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import Unavailable
from deck.models import Order, ProcessedEvent, StripeCustomer

RETRY_AFTER_MINUTES = (1, 10, 60, 6 * 60, 24 * 60)


def forget(user: User) -> None:
    """Call it in the transaction that deletes the account, before its rows go."""
    _queue(StripeCustomer.objects.filter(user=user))
    _queue(user.orders.all())


def forget_those_left_behind() -> None:
    """Such as of members who left while the site had another key. No username holds a space."""
    former = Order.objects.filter(
        user__is_active=False, user__username__startswith="Former member "
    )
    _queue(former)


@transaction.atomic
def _queue(rows: QuerySet[Order] | QuerySet[StripeCustomer]) -> None:
    if not settings.STRIPE_SECRET_KEY:
        return
    within_reach = rows.filter(is_live=settings.STRIPE_IS_LIVE).exclude(customer_id="")
    for customer_id in set(within_reach.values_list("customer_id", flat=True)):
        if ProcessedEvent.claim(f"forgotten:{customer_id}"):
            delete_at_stripe.enqueue(customer_id)


@task
def delete_at_stripe(customer_id: str, attempt: int = 0) -> None:
    """After the last attempt it raises, which puts it before the staff."""
    from deck.gateways.stripe.gateway import delete_customer

    try:
        delete_customer(customer_id)
    except Unavailable:
        if attempt >= len(RETRY_AFTER_MINUTES):
            raise
        later = timezone.now() + timedelta(minutes=RETRY_AFTER_MINUTES[attempt])
        delete_at_stripe.using(run_after=later).enqueue(customer_id, attempt + 1)
