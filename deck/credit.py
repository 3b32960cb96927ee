"""Store credit: a ledger for each member, to which lines are only ever added."""

from django.db import transaction
from django.db.models import Sum

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.money import currency, money
from crosshoc_site.foundation.web.refusals import WrongState
from deck.locks import lock_member
from deck.models import CreditEntry, Order
from deck.models.orders import PAYABLE

LARGEST_BALANCE_CENTS = 100_000_00


def _latest(user_id: int) -> CreditEntry | None:
    return CreditEntry.objects.filter(user=user_id).order_by("-number").first()


def balance_of(user_id: int) -> int:
    latest = _latest(user_id)
    return latest.balance_cents if latest else 0


def spendable_by(user: User) -> int:
    """The balance, and what unpaid checkouts hold, which a new checkout would take over."""
    unpaid = user.orders.filter(status__in=PAYABLE)
    held: int = unpaid.aggregate(cents=Sum("credit_cents", default=0))["cents"]
    return balance_of(user.pk) + held


def usable(credit_cents: int, total_cents: int) -> int:
    """All that there is, unless that would leave a remainder too small for a card."""
    if credit_cents >= total_cents:
        return total_cents
    return min(credit_cents, total_cents - currency().smallest_charge)


def grant(user: User, cents: int, note: str, *, key: str, by: User | None = None) -> CreditEntry:
    """Add credit, or with a negative amount take it back. A repeated key does nothing more."""
    # The limit catches a slip of the staff's. A prize that has been won is paid regardless.
    if by and cents > 0 and balance_of(user.pk) + cents > LARGEST_BALANCE_CENTS:
        raise WrongState(f"A grant may bring a balance to {money(LARGEST_BALANCE_CENTS)} at most.")
    return _append(user.pk, cents, note, f"grant:{key}", by=by)


def spend_on(order: Order) -> None:
    _append(
        order.user_id, -order.credit_cents, f"Spent on {order}", f"spend:{order.pk}", order=order
    )


def given_back(order: Order) -> int:
    if not order.credit_cents:
        return 0
    moved: int = order.credit_entries.aggregate(cents=Sum("cents", default=0))["cents"]
    return order.credit_cents + moved


def give_back(order: Order, up_to: int | None = None) -> int:
    """Bring what has come back of the order's credit up to so much, or to all of it."""
    cents = max((order.credit_cents if up_to is None else up_to) - given_back(order), 0)
    _correct(order, cents, f"Back from {order}")
    return cents


def take_again(order: Order, down_to: int) -> int:
    """For a lease that has come back. Credit that has been spent since is the shop's loss."""
    cents = max(min(given_back(order) - down_to, balance_of(order.user_id)), 0)
    _correct(order, -cents, f"Spent again on {order}")
    return cents


def _correct(order: Order, cents: int, note: str) -> None:
    if cents:
        key = f"back:{order.pk}:{order.credit_entries.count()}"
        _append(order.user_id, cents, note, key, order=order)


@transaction.atomic
def _append(user_id: int, cents: int, note: str, key: str, **links: object) -> CreditEntry:
    lock_member(user_id)
    if entered := CreditEntry.objects.filter(key=key).first():
        return entered
    latest = _latest(user_id)
    balance = cents + (latest.balance_cents if latest else 0)
    if balance < 0:
        raise WrongState("That is more than the member's credit.", code="not_enough_credit")
    number = latest.number + 1 if latest else 1
    return CreditEntry.objects.create(
        user_id=user_id,
        number=number,
        cents=cents,
        balance_cents=balance,
        note=note,
        key=key,
        **links,
    )
