"""Placing an order and opening its checkout."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from catalog.models import Game
from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import BadInput
from deck import gateways
from deck.models import UNFINISHED, Order, OrderLine, OrderStatus
from deck.quotes import Quote, check_can_be_leased, quote_for

CHECKOUT_LASTS = timedelta(hours=1)
# An open order is offered again only while there is time left to pay it.
REUSE_WHILE = timedelta(minutes=10)


def lock_member(user_id: int) -> None:
    """Make one member's orders and leases change one at a time."""
    User.objects.select_for_update(no_key=True).get(pk=user_id)


def place_order(
    user: User, game: Game, months: int, copies: int, *, idempotency_key: str = ""
) -> Order:
    """Quote a lease and open a checkout for it. A repeat gives the same order."""
    quote = quote_for(game, months, copies)
    with transaction.atomic():
        lock_member(user.pk)
        order = _order_of_key(user, idempotency_key, game, quote)
        if order is None:
            check_can_be_leased(game)
            order = None if idempotency_key else _unpaid_twin(user, game, quote)
            order = order or _create(user, game, quote, idempotency_key)
    return _with_session(order)


def _order_of_key(user: User, key: str, game: Game, quote: Quote) -> Order | None:
    order = user.orders.filter(idempotency_key=key).first() if key else None
    same = {"game": game, "months": quote.months, "copies": quote.copies}
    if order and not order.lines.filter(**same).exists():
        raise BadInput.in_field("Idempotency-Key", "That key was used for a different lease.")
    return order


def _unpaid_twin(user: User, game: Game, quote: Quote) -> Order | None:
    return user.orders.filter(
        status__in=UNFINISHED,
        expires_at__gt=timezone.now() + REUSE_WHILE,
        provider=gateways.provider_for_new_orders(),
        total_cents=quote.total * 100,
        lines__game=game,
        lines__months=quote.months,
        lines__copies=quote.copies,
    ).first()


def _create(user: User, game: Game, quote: Quote, idempotency_key: str) -> Order:
    order = user.orders.create(
        provider=gateways.provider_for_new_orders(),
        total_cents=quote.total * 100,
        idempotency_key=idempotency_key,
        expires_at=timezone.now() + CHECKOUT_LASTS,
    )
    OrderLine.objects.create(
        order=order,
        game=game,
        title=game.title,
        months=quote.months,
        copies=quote.copies,
        monthly_price_cents=quote.monthly_price * 100,
        per_copy_cents=quote.per_copy * 100,
    )
    return order


def _with_session(order: Order) -> Order:
    if order.status == OrderStatus.NEW:
        session = gateways.GATEWAYS[order.provider].open_session(order)
        Order.objects.filter(pk=order.pk, status=OrderStatus.NEW).update(
            status=OrderStatus.OPEN,
            session_id=session.id,
            checkout_url=session.url,
            version=F("version") + 1,
        )
        order.refresh_from_db()
    return order
