"""One player's statistics and games, for the pages and the API."""

from typing import Any

from crosshoc_site.accounts.models import User
from neocrush.competition.models import PlayerStats
from neocrush.matches.models import OVER, Game, MatchQuerySet, Status
from neocrush.matches.schemas import ranked

GAMES_SHOWN = 6


def stats_of(player: User) -> PlayerStats:
    return PlayerStats.objects.filter(user=player).first() or PlayerStats(user=player)


def history_of(player: User, viewer: User | None) -> MatchQuerySet:
    games = Game.objects.visible_to(viewer).filter(seats__user=player, status=Status.COMPLETED)
    return games.with_seats().order_by("-finished_at", "id")


def unfinished_games_of(player: User) -> MatchQuerySet:
    games = Game.objects.filter(seats__user=player, seats__ending="").exclude(status__in=OVER)
    return games.order_by("-created_at")


def own_figures(user: User) -> dict[str, Any]:
    return {
        "stats": stats_of(user),
        "unfinished": unfinished_games_of(user)[:GAMES_SHOWN],
        "history": [
            {"game": game, "seat": seat, "rank": rank}
            for game in history_of(user, user)[:GAMES_SHOWN]
            for rank, seat in ranked(game)
            if seat.user_id == user.pk
        ],
    }
