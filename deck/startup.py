"""Stops a site from starting with settings that would wrong those who have paid."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from catalog.models import CatalogState
from deck.models import CreditEntry, Order, OrderStatus
from deck.models.orders import RENEWING, UNFINISHED, without_void


def check_settings_fit() -> None:
    orders = Order.objects.filter(without_void()).exclude(status=OrderStatus.EXPIRED)
    _check_currency(orders)
    real = orders.filter(is_live=True)
    is_running = Q(lines__leases__usable_until__gt=timezone.now())
    is_running |= Q(renewal__in=RENEWING) | Q(status__in=UNFINISHED)
    if not settings.HAS_STORE and real.filter(is_running).exists():
        raise ImproperlyConfigured(
            "Members have leases that they could not open or stop without the store. Unset "
            "CROSSHOC_ONLY, archive the games, and wait for the leases to end."
        )


def _check_currency(orders: QuerySet[Order]) -> None:
    """Credit, invoices, refunds and renewals are all counted in one."""
    currencies = {*orders.order_by().values_list("currency", flat=True).distinct()}
    if CreditEntry.objects.aggregate(cents=Sum("cents"))["cents"]:
        currencies.add(CatalogState.current().priced_in)
    for other in currencies - {settings.CURRENCY}:
        raise ImproperlyConfigured(
            f"This shop has orders or store credit in {other.upper()}. "
            f"Set CROSSHOC_CURRENCY={other}. "
            "If they are only the demo's, `remove_demo` then clears them."
        )
