"""Who may play a leased game, the link or instructions that they get, and seats for friends."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from django.db import IntegrityError, transaction
from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.web.refusals import NotFound, WrongState
from deck.locks import lock_member
from deck.models import DefaultAccess, Lease, LeaseSeat
from deck.models.leases import LeaseQuerySet
from deck.stock import loans

USED_LINK = "This link has been used or withdrawn. Ask your friend for a new one."


@dataclass(frozen=True)
class Directions:
    url: str
    instructions: str


def directions_for(game: Game) -> Directions | None:
    return _directions_in(game) or default_directions()


def default_directions() -> Directions | None:
    return _directions_in(DefaultAccess.objects.first())


def _directions_in(source: Game | DefaultAccess | None) -> Directions | None:
    if source and (source.access_url or source.access_instructions):
        return Directions(source.access_url, source.access_instructions)
    return None


def leases_open_to(user: User) -> LeaseQuerySet:
    """The member's own, and friends' that have enough copies to include the member's seat."""
    held = LeaseSeat.objects.filter(holder=user)
    seat = held.filter(
        owner=OuterRef("user"), game=OuterRef("game"), number__lte=OuterRef("line__copies")
    )
    nearby = Q(user=user) | Q(user__in=held.values("owner"))
    return Lease.objects.filter(nearby).filter(Q(user=user) | Exists(seat))


def playable_until(user: User, game_id: int) -> datetime | None:
    """The end of the unbroken run of access that the member is in, if they are in one."""
    now = timezone.now()
    leases = (
        leases_open_to(user)
        .standing()
        .filter(game__pk=game_id, is_suspended=False, usable_until__gt=now)
    )
    until = None
    for lease in leases.order_by("starts_at"):
        if lease.starts_at <= (until or now):
            end = lease.ends_at if lease.ends_at > now else lease.usable_until
            until = max(until or end, end)
    return until


def later_start_of(seat: LeaseSeat) -> datetime | None:
    """When the seat begins to work, if only a lease that is still to come has enough copies."""
    now = timezone.now()
    leases = Lease.objects.filter(user=seat.owner_id, game=seat.game_id, usable_until__gt=now)
    first = leases.standing().filter(line__copies__gte=seat.number).order_by("starts_at").first()
    return first.starts_at if first and first.starts_at > now else None


def copies_of(owner: User, game: Game) -> int:
    """The most that any lease has which is running or still to come."""
    leases = Lease.objects.filter(user=owner, game=game, usable_until__gt=timezone.now()).standing()
    copies: int = leases.aggregate(most=Max("line__copies", default=0))["most"]
    return copies


def seats_of(owner: User, game: Game) -> list[LeaseSeat]:
    """Every seat but the owner's own. A free one is not stored."""
    stored = {
        seat.number: seat for seat in owner.seats_given.filter(game=game).select_related("holder")
    }
    numbers = sorted({*range(2, copies_of(owner, game) + 1), *stored})
    return [
        stored.get(number) or LeaseSeat(owner=owner, game=game, number=number) for number in numbers
    ]


@transaction.atomic
def invite(owner: User, game: Game, number: int) -> LeaseSeat:
    lock_member(owner.pk)
    if not 2 <= number <= copies_of(owner, game):
        raise NotFound("Your lease has no such seat.")
    link = {"token": secrets.token_urlsafe(32)}
    return owner.seats_given.get_or_create(game=game, number=number, defaults=link)[0]


def invitation(token: str) -> LeaseSeat:
    seat = (
        LeaseSeat.objects.filter(token=token, holder=None).select_related("owner", "game").first()
    )
    if not seat or not token or seat.number > copies_of(seat.owner, seat.game):
        raise NotFound(USED_LINK)
    return seat


def take_seat(user: User, token: str) -> LeaseSeat:
    seat = invitation(token)
    if seat.owner_id == user.pk:
        raise WrongState("This is your own link. Send it to a friend.")
    try:
        with transaction.atomic():
            is_taken = LeaseSeat.objects.filter(pk=seat.pk, token=token).update(
                holder=user, token=""
            )
    except IntegrityError as error:
        raise WrongState(f"You have a seat from {seat.owner} for this game already.") from error
    if not is_taken:
        raise NotFound(USED_LINK)
    return seat


def free_seat(user: User, seat_id: int) -> LeaseSeat:
    """The owner takes it back, or its holder gives it up. Its link, if unused, stops working."""
    seats = LeaseSeat.objects.filter(Q(owner=user) | Q(holder=user), pk=seat_id)
    if not (seat := seats.first()):
        raise NotFound("That seat is free already.")
    if seats.delete()[0] and seat.holder_id:
        loans.follow_seats(seat.owner_id, seat.game_id)
        if user.pk == seat.owner_id:
            told, news = seat.holder_id, f"has taken back your seat in {seat.game.title}."
        else:
            told, news = seat.owner_id, f"has given back their seat in {seat.game.title}."
        notify([told], Subject.LEASE, news, seat.game.get_absolute_url(), user)
    return seat
