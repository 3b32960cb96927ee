"""Reads a monthly price as people write it: 4.99, $4.99, 4,99, 5 USD or ¥1,200."""

import re
from decimal import Decimal

from django.conf import settings
from django.core.exceptions import ValidationError

from catalog.importing import values
from catalog.importing.report import BadCell
from crosshoc_site.foundation.web.money import currency, in_units, validate_price

# Where there are cents, three digits after the mark could be thousands or a slip.
_WITH_CENTS = re.compile(r"[0-9]{1,9}([.,][0-9]{1,2})?")
_WITH_BOTH = re.compile(r"[0-9]{1,3}([., ][0-9]{3})+[.,][0-9]{2}")
_IN_THOUSANDS = re.compile(r"[0-9]{1,3}([., ][0-9]{3})+")


def price(cell: str, *, is_in_cents: bool) -> Decimal | None:
    if not (text := values.scalar(cell)):
        return None
    # A Canadian shop writes $, and not CA$.
    signs = [settings.CURRENCY, currency().symbol, currency().symbol[-1]]
    number = re.sub("|".join(map(re.escape, signs)), "", text, flags=re.IGNORECASE).strip()
    if not currency().decimals and _IN_THOUSANDS.fullmatch(number):
        number = re.sub(r"\D", "", number)
    if _WITH_BOTH.fullmatch(number):
        number = re.sub(r"\D", "", number[:-3]) + number[-3:]
    if not _WITH_CENTS.fullmatch(number):
        raise BadCell(f"is not a price in {settings.CURRENCY.upper()}, such as {in_units(499)}")
    amount = Decimal(number.replace(",", ".")) * (in_units(1) if is_in_cents else 1)
    try:
        validate_price(amount)
    except ValidationError as error:
        raise BadCell(f"cannot be charged ({error.messages[0].rstrip('.')})") from error
    return amount.quantize(Decimal("0.01"))
