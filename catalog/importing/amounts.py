"""Reads a monthly price as people write it: 4.99, $4.99, 4,99 or 5 USD."""

import re
from decimal import Decimal

from catalog.importing import values
from catalog.importing.report import BadCell
from catalog.pricing import SMALLEST_CHARGE_CENTS

MOST_CENTS = 999_999
_DOLLAR = r"(?:US\$|\$|USD)?"
# Three digits after the mark could be thousands or a mistake, so they are not read.
_AMOUNT = re.compile(rf"{_DOLLAR} ?([0-9]{{0,9}}(?:[.,][0-9]{{1,2}})?) ?{_DOLLAR}", re.IGNORECASE)


def price(cell: str, *, in_cents: bool) -> Decimal | None:
    if not (text := values.scalar(cell)):
        return None
    if not ((found := _AMOUNT.fullmatch(text)) and found[1]):
        raise BadCell("is not a price in dollars, such as 4.99")
    cents = Decimal(found[1].replace(",", ".")) * (1 if in_cents else 100)
    if cents % 1:
        raise BadCell("is not a whole number of cents")
    if not SMALLEST_CHARGE_CENTS <= cents <= MOST_CENTS:
        raise BadCell("is not from 0.50 to 9999.99")
    return Decimal(int(cents)).scaleb(-2)
