"""Amounts in the shop's currency. Code calls its smallest unit a cent, even where that is a yen."""

from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError

from crosshoc_site.foundation.web.currencies import CURRENCIES, Currency

# Twelve months of nine copies at this price are still under what Stripe takes at once.
HIGHEST_PRICE_CENTS = 999_999
HIGHEST_CHARGE_CENTS = 99_999_999


def currency() -> Currency:
    return CURRENCIES[settings.CURRENCY]


def in_cents(amount: Decimal | None) -> int:
    return int((amount or Decimal()).scaleb(currency().decimals))


def in_units(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-currency().decimals)


def money(cents: int) -> str:
    """$24, $4.99 or ¥2,400."""
    amount = in_units(abs(cents))
    return "−" * (cents < 0) + currency().pattern.format(f"{amount:,}".removesuffix(".00"))


def validate_amount(amount: Decimal) -> None:
    if amount != in_units(in_cents(amount)):
        raise ValidationError(f"The smallest step is {money(1)}.")


def validate_price(amount: Decimal) -> None:
    validate_amount(amount)
    if not (least := currency().smallest_charge) <= in_cents(amount) <= HIGHEST_PRICE_CENTS:
        raise ValidationError(f"A price is from {money(least)} to {money(HIGHEST_PRICE_CENTS)}.")


class CentsField(forms.DecimalField):
    """For a column of cents, which people type as 4.99."""

    def __init__(self, *, max_cents: int, **options: Any) -> None:
        options |= {"min_value": 0, "max_value": in_units(max_cents), "decimal_places": 2}
        super().__init__(required=False, validators=[validate_amount], **options)

    def prepare_value(self, value: Any) -> Any:
        return in_units(value) if isinstance(value, int) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> int:
        return in_cents(super().clean(value))
