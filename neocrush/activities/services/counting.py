"""Counts a finished game towards the hunts, goals, records and feeds of its players' clubs."""

from collections import defaultdict

from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.periods import open_at
from neocrush.activities.models import Contribution, Goal
from neocrush.activities.services import challenges
from neocrush.activities.signals import record_set
from neocrush.clubs.models import BELONGING, Club, Membership
from neocrush.clubs.services import feed
from neocrush.matches.choices import PEOPLE, SET_MODES, GameType
from neocrush.matches.models import Match, Seat
from neocrush.ranked.services import leaderboards


def count_game(game: Match, seats: list[Seat]) -> None:
    """`seats` is all of them when the game is settled, or one whose held result staff passed."""
    players = {seat.user_id: seat for seat in seats if seat.user_id and not seat.is_held}
    if game.mode in SET_MODES or not (game.finished_at and players):
        return
    by_club: defaultdict[Club, list[Seat]] = defaultdict(list)
    members = Membership.objects.active().filter(user__in=players, joined_at__lte=game.finished_at)
    for membership in members.select_related("club", "user").order_by("user", "club"):
        by_club[membership.club].append(players[membership.user_id])
        challenges.count_for_hunts(membership, game.finished_at)
    goals = Goal.objects.filter(open_at(game.finished_at), club__in=by_club, reached_at=None)
    for goal in goals.order_by("pk").select_for_update(no_key=True) if by_club else ():
        challenges.count_for_goal(goal, by_club[goal.club])
    for club, own in by_club.items():
        _report(club, game, own)
        rooms.changed(club.room)


def uncount_game(game: Match) -> None:
    """For a game that has been voided."""
    if not game.finished_at:
        return
    members = Membership.objects.filter(
        user__in=game.seats.values("user"), role__in=BELONGING, joined_at__lte=game.finished_at
    )
    for membership in members.select_related("club", "user").order_by("user", "club"):
        challenges.count_for_hunts(membership, game.finished_at)
        rooms.changed(membership.club.room)
    helped = Contribution.objects.filter(seat__game=game).values("goal")
    reached = Goal.objects.filter(pk__in=helped).exclude(reached_at=None)
    for goal in reached.order_by("pk").select_for_update(no_key=True):
        challenges.recount_goal(goal)
    feed.retract(url=game.get_absolute_url())
    # A private game's record was told without a link.
    for seat in game.seats.all():
        feed.retract(user=seat.user_id, url="", text=_news_of_record(game, seat))


def _news_of_record(game: Match, seat: Seat) -> str:
    return f"set a club record: {seat.score:,} in {game.time_limit} s."


def _report(club: Club, game: Match, seats: list[Seat]) -> None:
    url = "" if game.private else game.get_absolute_url()
    record = leaderboards.record(game.time_limit, club) if game.time_limit else None
    for seat in seats:
        if record and (record.user.pk, record.score) == (seat.user_id, seat.score):
            post = feed.post_news(club, seat.user_id, _news_of_record(game, seat), url)
            record_set.send(Club, post=post)
        # A tournament's result is news, but its games would bury all else.
        elif (
            seat.beat == PEOPLE and url and not seat.team and game.game_type != GameType.TOURNAMENT
        ):
            feed.post_news(club, seat.user_id, f"won with {seat.score:,} points: {game.name}.", url)
