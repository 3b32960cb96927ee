"""Placing an order, opening its checkout, and giving it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.accounts.services import has_verified_email
from crosshoc_site.foundation.web.money import HIGHEST_CHARGE_CENTS, money
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, WrongState
from deck import codes, credit, gateways, settlement, stopping
from deck.gateways.base import Declined, IdempotencyKeySpent
from deck.locks import lock_games, lock_member
from deck.models import DiscountCode, Offer, Order, OrderLine, OrderStatus, Renewal
from deck.models.orders import PAYABLE, RENEWING, SUBSCRIBED, without_void
from deck.quotes import Quote, check_can_be_leased, quote_for
from deck.stock import loans, offers

CHECKOUT_LASTS = timedelta(hours=1)
# An open order is offered again only while there is time left to pay it.
REUSE_WHILE = timedelta(minutes=10)
# Stripe makes no session that would last less than half an hour.
OPEN_WHILE = timedelta(minutes=31)
# Credit pays at once, so a second click finds no open order to be sent to.
DOUBLE_CLICK = timedelta(seconds=10)


@dataclass(frozen=True)
class Item:
    game: Game
    quote: Quote
    # As its offer spells it. It is empty for an unlimited game, unless the member has named one.
    platform: str = ""

    @property
    def terms(self) -> tuple[int, str, int, int]:
        return self.game.pk, self.platform, self.quote.months, self.quote.copies


def item_for(game: Game, months: int, copies: int, platform: str = "") -> Item:
    return Item(game, quote_for(game, months, copies), offers.chosen(game, platform).platform)


@dataclass(frozen=True)
class Basket:
    items: Sequence[Item]
    auto_renew: bool = False
    use_credit: bool = False
    is_cart: bool = False
    # A page offers the credit that other tabs' checkouts hold. A program may want them all paid.
    takes_held_credit: bool = False
    code: DiscountCode | None = None

    @property
    def quotes(self) -> list[Quote]:
        return [item.quote.renewing() if self.auto_renew else item.quote for item in self.items]

    @property
    def discounts(self) -> list[int]:
        return codes.discounts(self.code, [quote.total_cents for quote in self.quotes])

    @property
    def discount_cents(self) -> int:
        return sum(self.discounts)

    @property
    def total_cents(self) -> int:
        return sum(quote.total_cents for quote in self.quotes) - self.discount_cents

    def check_code(self, user_id: int | None) -> None:
        if self.code:
            before = self.total_cents + self.discount_cents
            codes.check(self.code, user_id, before, renews=self.auto_renew)

    def asks_for(self, order: Order) -> bool:
        terms = set(order.lines.values_list("game", "platform", "months", "copies"))
        is_alike = (order.auto_renew, order.code) == (self.auto_renew, self.code)
        return is_alike and terms == {item.terms for item in self.items}


def place_order(
    user: User,
    game: Game,
    months: int,
    copies: int,
    *,
    platform: str = "",
    idempotency_key: str = "",
    auto_renew: bool = False,
    use_credit: bool = False,
    code: DiscountCode | None = None,
) -> Order:
    """Quote one lease and open a checkout for it."""
    item = item_for(game, months, copies, platform)
    return order_basket(user, Basket([item], auto_renew, use_credit, code=code), idempotency_key)


def order_basket(user: User, basket: Basket, idempotency_key: str = "") -> Order:
    """A repeat gives the same order."""
    try:
        if not _order_of_key(user, idempotency_key, basket):
            # So that an order which is going to be refused closes no other.
            _check_may_order(user, basket)
            _give_up_replaced_orders(user, basket, idempotency_key)
        order = _find_or_create(user, basket, idempotency_key)
    finally:
        loans.stop_keeping(user.pk)
    return _opened(order)


@transaction.atomic
def _find_or_create(user: User, basket: Basket, idempotency_key: str) -> Order:
    lock_member(user.pk)
    if order := _order_of_key(user, idempotency_key, basket):
        return order
    lock_games([item.game.pk for item in basket.items])
    _check_may_order(user, basket)
    twin = None if idempotency_key else _twin(user, basket)
    return twin or _create(user, basket, idempotency_key)


def _give_up_replaced_orders(user: User, basket: Basket, idempotency_key: str) -> None:
    """Or an old tab could pay for the same games again, or keep hold of the member's credit."""
    replaced = Q(lines__game__in=[item.game for item in basket.items])
    if basket.takes_held_credit and basket.use_credit and not basket.auto_renew:
        replaced |= Q(credit_cents__gt=0)
    if basket.code and (basket.code.most_uses or basket.code.most_uses_each):
        replaced |= Q(code=basket.code)
    unpaid = list(user.orders.filter(replaced, status__in=PAYABLE).distinct())
    kept = _order_of_key(user, idempotency_key, basket) if idempotency_key else _twin(user, basket)
    for order in (each for each in unpaid if each != kept):
        loans.keep_while_replacing(order, timezone.now() - CHECKOUT_LASTS)
        if give_up(order).status != OrderStatus.EXPIRED:
            raise WrongState(
                "An earlier checkout of yours has just been paid. Check before you pay again."
            )


def _order_of_key(user: User, key: str, basket: Basket) -> Order | None:
    order = user.orders.filter(idempotency_key=key).first() if key else None
    if order and not basket.asks_for(order):
        raise BadInput.in_field("Idempotency-Key", "That key was used for a different lease.")
    return order


def _with_offers(basket: Basket) -> list[tuple[Item, Offer]]:
    stored = offers.stored_for([item.game for item in basket.items])
    return [(i, offers.chosen(i.game, i.platform, stored[i.game.pk])) for i in basket.items]


def _check_may_order(user: User, basket: Basket) -> None:
    for item, offer in _with_offers(basket):
        check_can_be_leased(item.game)
        loans.check_in_stock(offer, user.pk, item.quote.copies)
    if basket.total_cents + basket.discount_cents > HIGHEST_CHARGE_CENTS:
        raise WrongState(f"An order may come to {money(HIGHEST_CHARGE_CENTS)} at most.")
    basket.check_code(user.pk)
    gateways.provider_for_new_orders()
    if settings.STRIPE_IS_LIVE and not has_verified_email(user):
        raise NotAllowed("Verify your mail address before you pay.", code="email_not_verified")
    if basket.auto_renew and subscription_to(user, game := basket.items[0].game):
        message = f"You have a renewing lease of {game.title} already. Manage it in your Deck."
        raise WrongState(message, code="already_renewing")


def subscription_to(user: User, game: Game) -> Order | None:
    """One that is set to stop counts too, since it can be set to go on."""
    return user.orders.filter(without_void(), renewal__in=SUBSCRIBED, lines__game=game).first()


def _twin(user: User, basket: Basket) -> Order | None:
    now = timezone.now()
    is_payable = Q(status=OrderStatus.OPEN, expires_at__gt=now + REUSE_WHILE)
    is_payable |= Q(status=OrderStatus.NEW, expires_at__gt=now + OPEN_WHILE)
    is_payable |= Q(status=OrderStatus.PROCESSING)
    is_payable |= Q(credit_cents=F("total_cents"), created_at__gt=now - DOUBLE_CLICK)
    orders = user.orders.filter(
        is_payable,
        provider=gateways.provider_for_new_orders(),
        is_live=settings.STRIPE_IS_LIVE,
        total_cents=basket.total_cents,
        currency=settings.CURRENCY,
        is_from_cart=basket.is_cart,
    )
    if not basket.use_credit or basket.auto_renew:
        orders = orders.filter(credit_cents=0)
    elif credit.spendable_by(user):
        orders = orders.exclude(credit_cents=0)
    return next(filter(basket.asks_for, orders), None)


def _create(user: User, basket: Basket, idempotency_key: str) -> Order:
    # A renewal is charged what the first term was, so credit is for prepaid orders only.
    available = credit.balance_of(user.pk) if basket.use_credit and not basket.auto_renew else 0
    if basket.code:
        codes.claim(basket.code, user.pk)
    order = user.orders.create(
        code=basket.code,
        currency=settings.CURRENCY,
        includes_tax=settings.STRIPE_TAX,
        provider=gateways.provider_for_new_orders(),
        is_live=settings.STRIPE_IS_LIVE,
        total_cents=basket.total_cents,
        credit_cents=credit.usable(available, basket.total_cents),
        auto_renew=basket.auto_renew,
        is_from_cart=basket.is_cart,
        idempotency_key=idempotency_key,
        expires_at=timezone.now() + CHECKOUT_LASTS,
        sync_at=timezone.now() + settlement.SOON,
    )
    OrderLine.objects.bulk_create(
        OrderLine(
            order=order,
            game=item.game,
            title=item.game.title,
            platform=offer.platform,
            offer=None if offer.is_unlimited else offer,
            months=quote.months,
            copies=quote.copies,
            monthly_price_cents=quote.price.cents,
            per_copy_cents=quote.per_copy_cents,
            discount_cents=discount,
        )
        for (item, offer), quote, discount in zip(
            _with_offers(basket), basket.quotes, basket.discounts, strict=True
        )
    )
    if order.credit_cents:
        credit.spend_on(order)
    loans.follow_order(order)
    return order


def _opened(order: Order) -> Order:
    if order.status != OrderStatus.NEW:
        return order
    if not order.due_cents:
        return settlement.sync(order.pk)
    if order.expires_at <= timezone.now() + OPEN_WHILE:
        return give_up(order)
    still_new = Order.objects.filter(pk=order.pk, status=OrderStatus.NEW)
    try:
        session = gateways.gateway_of(order).open_session(order)
    except (IdempotencyKeySpent, Declined):
        # If a session was made after all, nobody has its address, so nobody can pay it.
        still_new.filter(attempt=order.attempt).update(
            attempt=F("attempt") + 1, version=F("version") + 1
        )
        raise
    still_new.update(
        status=OrderStatus.OPEN,
        session_id=session.id,
        checkout_url=session.url,
        customer_id=session.customer_id,
        version=F("version") + 1,
    )
    return Order.objects.get(pk=order.pk)


def give_up(order: Order) -> Order:
    """Close an unpaid order, which frees its credit. It may turn out to have been paid."""
    settlement.close_checkout(order)
    return settlement.sync(order.pk)


def stop_renewing(order: Order) -> Order:
    """The time that is paid for runs on."""
    order = settlement.sync(order.pk)
    if order.renewal in RENEWING:
        settlement.stop_renewing(order)
        order = settlement.sync(order.pk)
    return order


def resume_renewing(order: Order) -> Order:
    order = settlement.sync(order.pk)
    if order.renewal == Renewal.STOPPING:
        if reason := stopping.reason_not_to_renew(order):
            raise WrongState(reason)
        gateways.gateway_of(order).resume_renewing(order)
    order = settlement.sync(order.pk)
    if order.renewal not in RENEWING:
        raise WrongState("This lease can no longer renew. Lease the game again from its page.")
    return order
