"""A player's running totals. Lock them with `lock_stats` to change them or a leaderboard row."""

from crosshoc_site.foundation.accounts.models import User
from neocrush.matches.choices import Ending, Mode
from neocrush.matches.models import Match, Seat
from neocrush.matches.score_schemas import ranked
from neocrush.ranked.models import PlayerStats

TOTALS = ("total_games", "total_score", "gems_matched", "combos_created")


def stats_of(player: User) -> PlayerStats:
    return PlayerStats.objects.filter(user=player).first() or PlayerStats(user=player)


def lock_stats(user_ids: list[int]) -> dict[int, PlayerStats]:
    missing = [PlayerStats(user_id=user_id) for user_id in sorted(user_ids)]
    PlayerStats.objects.bulk_create(missing, ignore_conflicts=True)
    locked = PlayerStats.objects.select_for_update().filter(pk__in=user_ids).order_by("pk")
    return {stats.pk: stats for stats in locked}


def add_result(stats: PlayerStats, game: Match, seat: Seat) -> None:
    stats.total_games += 1
    stats.total_score += seat.score
    if seat.ending != Ending.RESIGNED:
        stats.high_score = max(stats.high_score, seat.score)
    stats.gems_matched += seat.gems_matched
    stats.combos_created += seat.combos_created
    stats.last_played = max(filter(None, [stats.last_played, game.finished_at]))
    if game.mode != Mode.TEAMS and sum(not other.bot for other in game.seats.all()) > 1:
        won_alone = [each for rank, each in ranked(game) if rank == 1] == [seat]
        stats.win_streak = stats.win_streak + 1 if won_alone else 0
        stats.best_win_streak = max(stats.best_win_streak, stats.win_streak)


def clear(stats: PlayerStats) -> None:
    for name in (*TOTALS, "high_score", "win_streak", "best_win_streak"):
        setattr(stats, name, 0)
    stats.last_played = None


def hand_over(guest: User, member: User) -> None:
    if not PlayerStats.objects.filter(user=guest).exists():
        return
    stats = lock_stats([guest.pk, member.pk])
    old, own = stats[guest.pk], stats[member.pk]
    for total in TOTALS:
        setattr(own, total, getattr(own, total) + getattr(old, total))
    own.high_score = max(own.high_score, old.high_score)
    own.last_played = max(filter(None, [own.last_played, old.last_played]), default=None)
    own.save()
