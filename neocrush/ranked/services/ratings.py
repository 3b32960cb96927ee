"""Updates ratings and season points after a rated game. The caller locks both players' stats."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from neocrush.matches.models import Match, Seat
from neocrush.matches.score_schemas import ranked
from neocrush.ranked.models import PlayerStats, RatedResult, SeasonEntry
from neocrush.ranked.services import leaderboards, seasons
from neocrush.ranked.skill import Skill, after_game

WINS_THAT_COUNT, REPEATS_WITHIN = 3, timedelta(days=1)
WIN, TIE, LOSS = 3, 1, 0


def rate(game: Match, players: dict[int, PlayerStats]) -> None:
    """While either result is held for its pace, both ratings wait."""
    if not game.rated or len(players) != 2 or any(seat.is_held for seat in game.seats.all()):
        return
    (_, first), (second_rank, second) = ranked(game)
    ahead, behind = (players[seat.user_id or 0] for seat in (first, second))
    is_tie = second_rank == 1
    if not is_tie and _has_won_too_often(ahead.pk, behind.pk):
        return
    skills = after_game([each.skill_at(game.mode) for each in (ahead, behind)], [1, second_rank])
    _apply(first, ahead, skills[0], TIE if is_tie else WIN, behind.pk)
    _apply(second, behind, skills[1], TIE if is_tie else LOSS, ahead.pk)


def _has_won_too_often(winner_id: int, loser_id: int) -> bool:
    wins = RatedResult.objects.filter(seat__user=winner_id, opponent=loser_id, points=WIN)
    return wins.filter(rated_at__gt=timezone.now() - REPEATS_WITHIN).count() >= WINS_THAT_COUNT


def _apply(seat: Seat, stats: PlayerStats, skill: Skill, points: int, opponent_id: int) -> None:
    mode = seat.game.mode
    seat.rating, seat.rating_change = stats.rating_at(mode), skill.rating - stats.rating_at(mode)
    seat.save(update_fields=["rating", "rating_change"])
    entry = None if seat.game.is_duel else seasons.entry_for(stats)
    RatedResult.objects.create(
        seat=seat,
        entry=entry,
        opponent_id=opponent_id,
        points=points,
        mu_change=skill.mu - stats.skill_at(mode).mu,
    )
    _move(stats, skill, entry, points, games=1)


def undo(game: Match, players: dict[int, PlayerStats]) -> None:
    """Later games are not rated again, and a season that has closed stays as it was."""
    results = RatedResult.objects.filter(seat__game=game)
    for result in results.select_related("entry", "seat"):
        stats = players[result.seat.user_id or 0]
        mu, sigma = stats.skill_at(game.mode)
        _move(stats, Skill(mu - result.mu_change, sigma), result.entry, -result.points, games=-1)
    results.delete()
    game.seats.update(rating_change=None)


def _move(
    stats: PlayerStats, skill: Skill, entry: SeasonEntry | None, points: int, games: int
) -> None:
    """Without a season's entry, it is the rating for duels."""
    if entry:
        stats.mu, stats.sigma, stats.rating = skill.mu, skill.sigma, skill.rating
        stats.rated_games += games
        SeasonEntry.objects.filter(pk=entry.pk, place=None).update(
            points=F("points") + points, games=F("games") + games, rating=stats.rating
        )
    else:
        stats.duel_mu, stats.duel_sigma = skill
        stats.rated_duels += games
    stats.save()
    board = leaderboards.RATING if entry else leaderboards.DUEL_RATING
    leaderboards.enter_rating(stats.pk, skill.rating, board)
