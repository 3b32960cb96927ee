"""The demo's order: three games, of which one is refunded and one waits for the staff."""

from uuid import uuid4

from django.conf import settings

from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from deck import checkout, credit, refunds, settlement
from deck.gateways import trial
from deck.quotes import quote_for


def create_order(member: User, staff: User) -> None:
    if settings.STRIPE_SECRET_KEY or not settings.TEST_PAYMENTS:
        return
    samples = Game.objects.listed().filter(is_sample=True).order_by("-id")
    games = [game for game in samples if game.is_on_offer][:3]
    credit.grant(member, 1500, "A sample gift", key=f"sample:{member.pk}", by=staff)
    items = [checkout.Item(game, quote_for(game, 12, 1)) for game in games]
    order = checkout.order_basket(member, checkout.Basket(items, use_credit=True, is_cart=True))
    trial.pay(order)
    payment = settlement.sync(order.pk).payments.get()
    _, refunded, asked = order.lines.values_list("pk", flat=True)
    refunds.ask_for_refund(payment, "A sample request: I chose the wrong game.", [refunded])
    refunds.refund_lines(payment, [refunded], key=uuid4(), by=staff)
    refunds.ask_for_refund(payment, "A sample request: it does not run on my laptop.", [asked])
