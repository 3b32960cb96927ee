"""Counting a finished game in its players' statistics and on the leaderboards."""

from crosshoc_site.accounts.models import User
from neocrush.competition import leaderboards
from neocrush.competition.models import PlayerStats
from neocrush.matches.models import SET_MODES, Ending, Game, Seat
from neocrush.matches.schemas import ranked


def lock_stats(user_ids: list[int]) -> dict[int, PlayerStats]:
    missing = [PlayerStats(user_id=user_id) for user_id in sorted(user_ids)]
    PlayerStats.objects.bulk_create(missing, ignore_conflicts=True)
    locked = PlayerStats.objects.select_for_update().filter(pk__in=user_ids).order_by("pk")
    return {stats.pk: stats for stats in locked}


def count_game(game: Game) -> None:
    if game.mode in SET_MODES:
        return
    places = ranked(game)
    winners = [seat for rank, seat in places if rank == 1]
    stats = lock_stats([seat.user_id for _, seat in places if seat.user_id])
    for _, seat in places:
        if seat.user_id:
            _add_to_stats(stats[seat.user_id], game, seat, won_alone=winners == [seat])
            enter_on_leaderboards(game, seat)


def _add_to_stats(stats: PlayerStats, game: Game, seat: Seat, *, won_alone: bool) -> None:
    stats.total_games += 1
    stats.total_score += seat.score
    stats.high_score = max(stats.high_score, seat.score)
    stats.gems_matched += seat.gems_matched
    stats.combos_created += seat.combos_created
    stats.last_played = max(filter(None, [stats.last_played, game.finished_at]))
    if sum(not other.bot for other in game.seats.all()) > 1:
        stats.win_streak = stats.win_streak + 1 if won_alone else 0
        stats.best_win_streak = max(stats.best_win_streak, stats.win_streak)
    stats.save()


def enter_on_leaderboards(game: Game, seat: Seat) -> None:
    is_fair = game.for_leaderboards and not (game.hints or seat.is_held or seat.as_guest)
    counts = is_fair and seat.score and seat.ending != Ending.RESIGNED
    if counts and seat.user_id and game.time_limit and game.finished_at:
        leaderboards.enter_score(seat.user_id, seat.score, game.time_limit, game.finished_at)


def hand_over(guest: User, member: User) -> None:
    if not PlayerStats.objects.filter(user=guest).exists():
        return
    stats = lock_stats([guest.pk, member.pk])
    old, own = stats[guest.pk], stats[member.pk]
    for total in ("total_games", "total_score", "gems_matched", "combos_created"):
        setattr(own, total, getattr(own, total) + getattr(old, total))
    own.high_score = max(own.high_score, old.high_score)
    own.last_played = max(filter(None, [own.last_played, old.last_played]), default=None)
    own.save()
