from django.db.models import Max

from catalog.models import Game
from deck.models import Offer
from deck.models.orders import MOST_COPIES
from deck.stock import loans, offers


def move_stock(kept: Game, other: Game) -> None:
    """For a merge of two games. Offers for the same platform become one."""
    other.downloads.update(game=kept)
    for offer in other.offers.all():
        same = offers.PlatformNames().find(offer.platform, offers.stored(kept))
        if same and (same.is_unlimited or offer.is_unlimited or same.kind == offer.kind):
            _fold(offer, same)
        else:
            # Keys and physical copies cannot share an offer.
            name = f"{offer.platform[:70]} ({offer.kind} {offer.pk})" if same else offer.platform
            other.offers.filter(pk=offer.pk).update(game=kept, platform=name)
    for offer in kept.offers.all():
        loans.settle(offer.pk, sorted(set(offer.loans.values_list("owner", flat=True))))


def _fold(offer: Offer, kept: Offer) -> None:
    if kept.is_unlimited:
        kept.kind = offer.kind
        kept.save()
    # Two games can each have a "Copy 1".
    in_use = kept.units.filter(retired_at=None).values("fingerprint")
    for unit in offer.units.filter(fingerprint__in=in_use, retired_at=None):
        unit.set_text(f"{unit.text} ({unit.pk})").save()
    for loan in offer.loans.all():
        own = kept.loans.filter(owner=loan.owner_id)
        if own.filter(seat=loan.seat).exists():
            # The two leases now follow one another. A seat that no lease has makes this one due.
            loan.seat = max(own.aggregate(last=Max("seat"))["last"], MOST_COPIES) + 1
        loan.offer = kept
        loan.save()
    offer.holds.exclude(user__in=kept.holds.values("user")).update(offer=kept)
    offer.units.update(offer=kept)
    offer.order_lines.update(offer=kept)
    offer.delete()
