"""What makes a payment's receipt an invoice: its number, and the seller as they were that day."""

from crosshoc_site.foundation.shop.models import Shop
from deck.models import Order, Payment


def heading_for(order: Order) -> dict[str, str]:
    """In the transaction that stores the payment, so that the numbers have no gaps.

    Test payments have a series of their own.
    """
    shop = Shop.objects.select_for_update(no_key=True).get()
    series = "R-" if order.is_live else "T-"
    last = Payment.objects.filter(number__startswith=series).order_by("id").last()
    serial = int(last.number.removeprefix(series)) + 1 if last else 1
    return {"number": f"{series}{serial:06}", "seller": shop.signature}
