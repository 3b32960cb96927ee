"""What follows when staff add, change or delete offers. The caller must hold the games' locks."""

from collections.abc import Sequence

from catalog import services as catalog
from catalog.models import Game
from deck.models import Hold, Loan, Offer, OrderLine
from deck.models.orders import UNFINISHED
from deck.stock import loans, notices, offers


def add_offers(new: Sequence[Offer]) -> None:
    """A platform that a game lacks is added to it, so that the platform's filter finds it."""
    Offer.objects.bulk_create(new)
    names = offers.PlatformNames()
    unlisted = [each for each in new if not names.find(each.platform, names.unlimited(each.game))]
    catalog.add_platforms([(offer.game_id, offer.platform) for offer in unlisted])


def stock_changed(changed: Sequence[Offer]) -> None:
    """Serve those who wait for these offers, and show what is left."""
    for offer in changed:
        if offer.is_unlimited:
            _open_to_all(offer)
    backed = [offer for offer in changed if not offer.is_unlimited]
    _take_over_checkouts(backed)
    waiting = {*Hold.objects.filter(offer__in=backed).values_list("offer", flat=True)}
    waiting |= {*Loan.objects.filter(offer__in=backed, unit=None).values_list("offer", flat=True)}
    for offer_id in sorted(waiting):
        loans.settle(offer_id)
    offers.show_in_catalog({offer.game_id for offer in changed})


def _open_to_all(offer: Offer) -> None:
    for hold in offer.holds.all():
        notices.no_need_to_wait(hold)
    offer.holds.all().delete()


def _take_over_checkouts(backed: Sequence[Offer]) -> None:
    """One that was opened while the game was unlimited can still be paid, and needs a unit too."""
    games = Game.objects.filter(pk__in=[offer.game_id for offer in backed])
    lines = OrderLine.objects.filter(game__in=games, offer=None, order__status__in=UNFINISHED)
    for line in lines.select_related("order"):
        own = [offer for offer in backed if offer.game_id == line.game_id]
        if offer := offers.PlatformNames().find(line.platform or own[0].platform, own):
            OrderLine.objects.filter(pk=line.pk).update(offer=offer, platform=offer.platform)
            loans.settle(offer.pk, [line.order.user_id])


def delete_offer(offer: Offer) -> None:
    """Only one with no units and no orders can go."""
    for hold in offer.holds.all():
        notices.place_lost(hold)
    offer.delete()
    offers.show_in_catalog([offer.game_id])
