"""Counting a finished game in its players' statistics, standings and ratings, and undoing that."""

from neocrush.matches.choices import SET_MODES, Ending, Status
from neocrush.matches.models import Match, Seat
from neocrush.ranked.models import PlayerStats, Standing
from neocrush.ranked.services import leaderboards, ratings, stats


def _lock_players(game: Match) -> dict[int, PlayerStats]:
    return stats.lock_stats([seat.user_id for seat in game.seats.all() if seat.user_id])


def count_game(game: Match) -> None:
    if game.mode in SET_MODES:
        return
    players = _lock_players(game)
    for seat in game.seats.all():
        if seat.user_id:
            stats.add_result(players[seat.user_id], game, seat)
            players[seat.user_id].save()
            _enter_on_leaderboards(game, seat)
    ratings.rate(game, players)


def count_passed(game: Match, seat: Seat) -> None:
    players = _lock_players(game)
    _enter_on_leaderboards(game, seat)
    ratings.rate(game, players)


def _enter_on_leaderboards(game: Match, seat: Seat) -> None:
    is_fair = game.for_leaderboards and not (game.hints or seat.is_held or seat.as_guest)
    if is_fair and seat.score and seat.ending != Ending.RESIGNED and seat.user_id:
        leaderboards.enter_score(seat.user_id, seat.score, game)


def uncount_game(game: Match) -> None:
    """For a game that has been voided. Bests and streaks cannot be subtracted, so all is redone."""
    players = _lock_players(game)
    ratings.undo(game, players)
    for user_id, own in players.items():
        stats.clear(own)
        of_ratings = [leaderboards.RATING, leaderboards.DUEL_RATING]
        Standing.objects.filter(user=user_id).exclude(board__in=of_ratings).delete()
        counted = Match.objects.filter(
            seats__user=user_id, status=Status.COMPLETED, needs_settling=False
        ).exclude(mode__in=SET_MODES)
        for each in counted.with_seats().order_by("finished_at").iterator(500):
            if seat := each.seat_of(user_id):
                stats.add_result(own, each, seat)
                _enter_on_leaderboards(each, seat)
        own.save()
