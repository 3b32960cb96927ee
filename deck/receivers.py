"""What the catalog asks about leases, and cannot import."""

from collections.abc import Iterable

from django.db.models import Count

from catalog.models import Game
from catalog.models.games import parse_keys
from catalog.recommending.preferences import Taste
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.database import facts
from deck.leasing import line_up, recount_leases
from deck.models import CreditEntry, Lease, LeaseSeat, OrderLine
from deck.quotes import COPIES

LATEST_LEASES_COMPARED = 200
GAMES_LEASED_TOGETHER = 50

ORDERED = OrderLine.objects.filter(order__user=facts.MEMBER, game=facts.SUBJECT)
CREDITED = CreditEntry.objects.filter(user=facts.MEMBER)


def games_in_deck(user: User) -> list[int]:
    return parse_keys(facts.ask(user.pk)["deck"] or "")


def tastes(user: User) -> Iterable[Taste]:
    leases = Lease.objects.genuine().filter(user=user).values_list("game_id", "starts_at")
    return (Taste(game_id, 3, "leased {}", at) for game_id, at in leases)


def also_leased(game_id: int) -> dict[int, int]:
    leases = Lease.objects.genuine()
    latest = leases.filter(game=game_id).order_by("-id")[:LATEST_LEASES_COMPARED]
    theirs = leases.filter(user__in=latest.values("user")).exclude(game=game_id)
    counted = theirs.values_list("game_id").annotate(members=Count("user", distinct=True))
    return dict(counted.order_by("-members", "game_id")[:GAMES_LEASED_TOGETHER])


def move_leases(kept: Game, other: Game) -> None:
    """An order keeps its quoted title and price, and a lease the time that it has left."""
    with_both = other.leases.filter(user__in=kept.leases.values("user"))
    member_ids = sorted(set(with_both.values_list("user", flat=True)))
    other.order_lines.update(game=kept)
    other.leases.update(game=kept)
    for member_id in member_ids:
        line_up(member_id, kept.pk)
    other.cart_lines.exclude(user__in=kept.cart_lines.values("user")).update(game=kept)
    for seat in other.lease_seats.all():
        _move_seat(seat, kept)
    recount_leases(kept.pk)


def _move_seat(seat: LeaseSeat, kept: Game) -> None:
    """Its owner may have given out seats of both games, which then take the next free numbers."""
    given = list(kept.lease_seats.filter(owner=seat.owner_id))
    free = [n for n in (seat.number, *COPIES[1:]) if all(n != each.number for each in given)]
    if free and not (seat.holder_id and any(each.holder_id == seat.holder_id for each in given)):
        LeaseSeat.objects.filter(pk=seat.pk).update(game=kept, number=free[0])
