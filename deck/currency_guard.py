from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from deck.models import Order, OrderStatus


def check_currency_is_unchanged() -> None:
    """Credit, refunds and renewals are all counted in one currency, so real money fixes it."""
    real = Order.objects.filter(is_live=True).exclude(status=OrderStatus.EXPIRED)
    if other := real.exclude(currency=settings.CURRENCY).values_list("currency", flat=True).first():
        raise ImproperlyConfigured(
            f"This shop has taken orders in {other.upper()}. Set CROSSHOC_CURRENCY={other}."
        )
