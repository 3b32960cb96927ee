from crosshoc_site.foundation.web.templatetags.ui import dollars
from deck.models.orders import CURRENCY


def amount(cents: int, currency: str) -> str:
    """Another currency turns up only in a payment that is held, and may have no cents."""
    return (
        dollars(cents) if currency == CURRENCY else f"{cents:,} minor units of {currency.upper()}"
    )
