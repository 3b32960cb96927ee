"""One player's statistics and games, for the pages and the API."""

from collections.abc import Iterable
from statistics import mean
from typing import Any

from django.db.models import Max

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.charts import Chart, line_chart
from neocrush.clubs.models import Club
from neocrush.matches.models import (
    OVER,
    SEAT_SCORE,
    SET_MODES,
    Ending,
    Match,
    MatchQuerySet,
    Mode,
    Status,
)
from neocrush.matches.schemas import ranked
from neocrush.ranked.services import leaderboards
from neocrush.ranked.services.stats import stats_of

GAMES_CHARTED = 100
AVERAGED_OVER = 5
GAMES_SHOWN = 6


def history_of(player: User, viewer: User | None) -> MatchQuerySet:
    games = Match.objects.visible_to(viewer).filter(seats__user=player, status=Status.COMPLETED)
    return games.with_seats().select_related("event_try").order_by("-finished_at", "id")


def unfinished_games_of(player: User) -> MatchQuerySet:
    games = Match.objects.filter(seats__user=player, seats__ending="").exclude(status__in=OVER)
    return games.order_by("-created_at")


def free_game_of(player: User) -> Match | None:
    return unfinished_games_of(player).filter(mode=Mode.FREE).first()


def results_in(games: Iterable[Match], player: User) -> list[dict[str, Any]]:
    return [
        {"game": game, "seat": seat, "rank": rank}
        for game in games
        for rank, seat in ranked(game)
        if seat.user_id == player.pk
    ]


def own_figures(user: User) -> dict[str, Any]:
    return {
        "player": user,
        "stats": stats_of(user),
        "unfinished": unfinished_games_of(user)[:GAMES_SHOWN],
        "history": results_in(history_of(user, user)[:GAMES_SHOWN], user),
    }


def best_before(game: Match, player: User | None) -> int:
    """The player's best in earlier games of this kind: the same challenge, or the same clock."""
    if player is None:
        return 0
    seats = player.seats.filter(
        game__status=Status.COMPLETED,
        game__created_at__lt=game.created_at,
        game__time_limit=game.time_limit,
    ).exclude(ending=Ending.RESIGNED)
    if attempt := getattr(game, "attempt", None):
        seats = seats.filter(game__attempt__key=attempt.key)
    else:
        seats = seats.exclude(game__mode__in=SET_MODES)
    return seats.aggregate(best=Max(SEAT_SCORE))["best"] or 0


def record_for(game: Match, club: Club | None = None) -> leaderboards.LeaderboardRow | None:
    if game.time_limit is None or game.mode in SET_MODES:
        return None
    return leaderboards.record(game.time_limit, club)


def improvement_of(player: User, viewer: User | None) -> Chart | None:
    """Points a minute, so that games of different lengths can share a chart."""
    seats = player.seats.filter(
        game__in=Match.objects.visible_to(viewer), game__status=Status.COMPLETED, ending=Ending.TIME
    ).exclude(game__mode__in=SET_MODES)
    latest = list(seats.select_related("game").order_by("-ends_at")[:GAMES_CHARTED])[::-1]
    if len(latest) < 2:
        return None
    paces = [60 * seat.score / (seat.game.time_limit or 60) for seat in latest]
    means = [mean(paces[max(end - AVERAGED_OVER, 0) : end]) for end in range(1, len(paces) + 1)]
    summary = f"Points a minute went from {means[0]:,.0f} to {means[-1]:,.0f}."
    series = [(f"Mean of {AVERAGED_OVER} games", means), ("Each game", paces)]
    days = [f"{seat.ends_at:%d %b %Y}".lstrip("0") for seat in (latest[0], latest[-1])]
    return line_chart(summary, [(name, list(enumerate(each))) for name, each in series], days)
