"""What the catalog asks about leases, and cannot import."""

from collections.abc import Iterable

from django.db.models import Count, QuerySet

from catalog.models import Game
from catalog.recommending.signs import Taste
from crosshoc_site.accounts.models import User
from deck.models import Lease
from deck.settlement import recount_leases

LATEST_LEASES_COMPARED = 200
GAMES_LEASED_TOGETHER = 50


def games_in_deck(user: User) -> QuerySet[Lease, int]:
    return Lease.objects.filter(user=user).active().values_list("game_id", flat=True)


def tastes(user: User) -> Iterable[Taste]:
    leases = Lease.objects.filter(user=user).values_list("game_id", "starts_at")
    return (Taste(game_id, 3, "leased {}", at) for game_id, at in leases)


def also_leased(game_id: int) -> dict[int, int]:
    latest = Lease.objects.filter(game=game_id).order_by("-id")[:LATEST_LEASES_COMPARED]
    theirs = Lease.objects.filter(user__in=latest.values("user")).exclude(game=game_id)
    counted = theirs.values_list("game_id").annotate(members=Count("user", distinct=True))
    return dict(counted.order_by("-members", "game_id")[:GAMES_LEASED_TOGETHER])


def move_leases(kept: Game, other: Game) -> None:
    """An order keeps the title and price that it was quoted, and a lease its dates."""
    other.order_lines.update(game=kept)
    other.leases.update(game=kept)
    recount_leases(kept.pk)
