"""Stops a site from starting with settings that would wrong those who have paid it real money."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Q
from django.utils import timezone

from deck.models import Order, OrderStatus
from deck.models.orders import RENEWING, UNFINISHED


def check_settings_fit() -> None:
    real = Order.objects.filter(is_live=True).exclude(status=OrderStatus.EXPIRED)
    # Credit, refunds and renewals are all counted in one currency.
    if other := real.exclude(currency=settings.CURRENCY).values_list("currency", flat=True).first():
        raise ImproperlyConfigured(
            f"This shop has taken orders in {other.upper()}. Set CROSSHOC_CURRENCY={other}."
        )
    is_running = Q(lines__leases__usable_until__gt=timezone.now())
    is_running |= Q(renewal__in=RENEWING) | Q(status__in=UNFINISHED)
    if not settings.HAS_STORE and real.filter(is_running).exists():
        raise ImproperlyConfigured(
            "Members have leases that they could not open or stop without the store. Unset "
            "CROSSHOC_ONLY, archive the games, and wait for the leases to end."
        )
