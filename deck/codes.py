"""Discount codes: whether one can be used, and what it takes off.

An order is a use from when it is placed until it expires or fails, as it is for stock.
"""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from catalog.pricing import less_percent
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.money import currency, in_cents, money
from crosshoc_site.foundation.web.refusals import BadInput
from deck.models import DiscountCode, Order, OrderStatus
from deck.models.orders import PAYABLE, without_void
from deck.shares import split

IN_SESSION = "cart_code"
PREPAID_ONLY = "A code is for a prepaid lease, and not for one that renews."


class NoSuchCode(BadInput):
    def __init__(self) -> None:
        problem = "There is no such code."
        super().__init__(problem, code="bad_code", fields={"code": [problem]})


def _refusal(problem: str) -> BadInput:
    return BadInput(problem, code="bad_code", fields={"code": [problem]})


def find(request: HttpRequest, typed: str) -> DiscountCode | None:
    """None if nothing was typed. Wrong codes are counted, so that they cannot be guessed."""
    if not (text := typed.strip()):
        return None
    who = request.user.pk or limits.network_of(request)
    limits.WRONG_CODES.check(who)
    active = DiscountCode.objects.filter(is_active=True)
    if text.isprintable() and (code := active.filter(text__iexact=text).first()):
        return code
    limits.WRONG_CODES.take(who)
    raise NoSuchCode


def uses() -> QuerySet[Order]:
    orders = Order.objects.filter(without_void())
    return orders.exclude(status__in=[OrderStatus.EXPIRED, OrderStatus.FAILED])


def check(code: DiscountCode, user_id: int | None, total_cents: int, *, renews: bool) -> None:
    """The member's own unpaid orders do not count, since a new one would replace them."""
    now, least = timezone.now(), in_cents(code.least_total)
    checks = [
        (renews, PREPAID_ONLY),
        (code.starts_at and now < code.starts_at, "That code is not valid yet."),
        (code.ends_at and code.ends_at <= now, "That code has expired."),
        (total_cents < least, f"That code is for orders of {money(least)} or more."),
    ]
    if problem := next((words for applies, words in checks if applies), ""):
        raise _refusal(problem)
    others = uses().exclude(user=user_id, status__in=PAYABLE) if user_id else uses()
    _check_limits(code, user_id, others)


def claim(code: DiscountCode, user_id: int) -> None:
    """In the transaction that stores the order, so that the last use goes to only one."""
    locked = DiscountCode.objects.select_for_update(no_key=True).filter(pk=code.pk).first()
    if not (locked and locked.is_active):
        raise NoSuchCode
    _check_limits(locked, user_id, uses())


def _check_limits(code: DiscountCode, user_id: int | None, orders: QuerySet[Order]) -> None:
    used, each = orders.filter(code=code), code.most_uses_each
    if user_id and each is not None and used.filter(user=user_id).count() >= each:
        raise _refusal("You have used that code already.")
    if code.most_uses is not None and used.count() >= code.most_uses:
        raise _refusal("That code has been used up.")


def discounts(code: DiscountCode | None, totals: Sequence[int]) -> list[int]:
    """What comes off each line. It leaves either nothing to pay, or enough for a card."""
    if not code:
        return [0] * len(totals)
    total = sum(totals)
    left = less_percent(total, code.percent or 0) - in_cents(code.amount)
    return split(total - (max(left, currency().smallest_charge) if left > 0 else 0), totals)
