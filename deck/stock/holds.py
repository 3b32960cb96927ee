"""The queue for an offer whose units are all out."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from catalog import services as catalog
from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.web.refusals import WrongState
from deck.models import Hold, Loan, Offer
from deck.models.orders import RENEWING, UNFINISHED
from deck.models.stock import OVERDUE_AFTER
from deck.quotes import check_can_be_leased, off_offer
from deck.stock import loans, notices, offers


@dataclass(frozen=True)
class Place:
    hold: Hold
    position: int
    # When a unit should come back for it. None if no lease that will end is left for it.
    expected_at: datetime | None

    @property
    def is_expected_soon(self) -> bool:
        return bool(self.expected_at and self.expected_at <= timezone.now())


def place_of(hold: Hold) -> Place:
    ahead = hold.offer.holds.filter(pk__lt=hold.pk, user__is_active=True)
    returns = _returns(hold.offer)[ahead.filter(ready_until=None).count() :]
    return Place(hold, ahead.count() + 1, returns[0] if returns else None)


def _returns(offer: Offer) -> list[datetime]:
    """When units come back for the queue, soonest first.

    A lease that renews has no such date, and nor has a unit that is overdue.
    """
    leases = loans.paying_leases(offer, OuterRef("owner")).filter(
        line__copies__gte=OuterRef("seat")
    )
    last_end = leases.values("user").annotate(end=Max("ends_at")).values("end")
    renewing = offer.order_lines.filter(order__renewal__in=RENEWING).values("order__user")
    out = offer.loans.exclude(state=Loan.State.RESERVED).exclude(unit=None)
    out = out.exclude(state=Loan.State.DUE, since__lte=timezone.now() - OVERDUE_AFTER)
    ends = out.exclude(owner__in=renewing).annotate(end=Subquery(last_end))
    dates = sorted(end or since for end, since in ends.values_list("end", "since"))
    return dates[offer.loans.filter(unit=None).count() :]


@transaction.atomic
def join(user: User, game: Game, platform: str = "") -> Place:
    """Joining again keeps the place."""
    check_can_be_leased(game := catalog.lock_game(game.pk))
    offer = offers.chosen(game, platform)
    if offer.pk and (hold := offer.holds.filter(user=user).first()):
        return place_of(hold)
    if offer.pk and loans.paying_leases(offer, user).exists():
        raise WrongState(f"You have {offer} already.", code="already_leased")
    if loans.most_copies(offer, loans.loans_of(offer, user.pk)):
        raise WrongState(f"There is no need to wait: {game.title} is free.", code="in_stock")
    return place_of(offer.holds.create(user=user))


@transaction.atomic
def leave(user: User, game: Game, platform: str = "") -> None:
    """Without a platform, every queue of the game."""
    catalog.lock_game(game.pk)
    left = user.holds.filter(offer__game=game)
    _end(left.filter(offer__platform=offers.chosen(game, platform).platform) if platform else left)


def _end(holds: QuerySet[Hold]) -> None:
    for hold in holds:
        hold.delete()
        loans.settle(hold.offer_id, [hold.user_id])


def _over() -> QuerySet[Hold]:
    is_late = Q(ready_until__lte=timezone.now())
    is_shut = Q(ready_until__isnull=False, user__is_active=False)
    return Hold.objects.filter(is_late | is_shut | off_offer("offer__game__"))


def end_those_that_are_over() -> None:
    jobs.for_each(_over().values_list("pk", "offer"), _end_if_over)


@transaction.atomic
def _end_if_over(ids: tuple[int, int]) -> None:
    loans.lock_offer(ids[1])
    for hold in (over := _over().filter(pk=ids[0])):
        paying = hold.offer.order_lines.filter(order__user=hold.user, order__status__in=UNFINISHED)
        if hold.user.is_active and not paying.exists():
            notices.place_lost(hold)
    _end(over)
