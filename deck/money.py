from django.conf import settings

from crosshoc_site.foundation.web.money import money


def amount(cents: int, currency: str) -> str:
    """Another currency turns up only in a payment that is held, and may have no cents."""
    is_ours = currency == settings.CURRENCY
    return money(cents) if is_ours else f"{cents:,} minor units of {currency.upper()}"
