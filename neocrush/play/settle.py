"""Counts each finished game once: statistics, ratings, progress, clubs and achievements.

This is the only place where a game's end has consequences, and where voiding takes them back.
"""

from uuid import UUID

from django.db import transaction
from django.db.models import Q

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.background import jobs
from neocrush.achievements import services as achievements
from neocrush.activities.models import Contribution
from neocrush.activities.services import counting, guild_matches
from neocrush.dares import services as dares
from neocrush.events import services as events
from neocrush.matches import clock
from neocrush.matches.announcements import announce_game
from neocrush.matches.choices import Cancellation, Status
from neocrush.matches.locking import changing
from neocrush.matches.models import Match, Seat
from neocrush.ranked.services import queue, results
from neocrush.solo.services import progress
from neocrush.tournaments.arena import standings


@transaction.atomic
def settle(game_id: UUID) -> None:
    """Whichever process claims the game settles it, exactly once."""
    if not Match.objects.filter(pk=game_id, needs_settling=True).update(needs_settling=False):
        return
    game = Match.objects.with_seats().get(pk=game_id)
    if game.status == Status.CANCELLED:
        queue.give_strikes(game)
        return
    results.count_game(game)
    progress.count_game(game)
    events.count_game(game)
    dares.count_game(game)
    guild_matches.count_game(game)
    standings.note_best_move(game)
    _reward(game, list(game.seats.all()))
    announce_game(game, "finished")


def _reward(game: Match, seats: list[Seat]) -> None:
    counting.count_game(game, seats)
    members = [seat.user for seat in seats if seat.user and not seat.user.is_guest]
    for user in sorted(members, key=lambda user: user.pk):
        achievements.review(user)


def settled(game: Match) -> Match:
    """Settle the game now if need be, since a player may ask before the scheduler does it."""
    if not game.needs_settling:
        return game
    settle(game.pk)
    return Match.objects.with_seats().get(pk=game.pk)


def settle_finished_games() -> None:
    unsettled = Match.objects.filter(needs_settling=True).order_by("finished_at")
    jobs.for_each(unsettled.values_list("pk", flat=True), settle)


def pass_held_result(held: Seat) -> bool:
    """Let a result that was held for its pace onto the leaderboards and ratings."""
    settle(held.game_id)
    with changing(held.game_id) as game:
        seat = next(seat for seat in game.seats.all() if seat == held)
        if not seat.is_held or game.status != Status.COMPLETED:
            return False
        seat.is_held = False
        seat.save()
        results.count_passed(game, seat)
        _reward(game, [seat])
    return True


def void(game_id: UUID) -> bool:
    """Take a finished game out of all figures, and take back what followed from them."""
    settle(game_id)
    with changing(game_id) as game:
        if game.status != Status.COMPLETED:
            return False
        with achievements.taking_back(_affected_by(game), since=game.finished_at):
            clock.cancel(game, Cancellation.VOID)
            results.uncount_game(game)
            progress.uncount_game(game)
            events.uncount_game(game)
            counting.uncount_game(game)
    return True


def _affected_by(game: Match) -> list[User]:
    """Its players, and those who share a trophy for a goal that it helped to reach."""
    shared = Contribution.objects.filter(goal__contributions__seat__game=game)
    playing = Q(pk__in=game.seats.values("user"))
    helping = Q(pk__in=shared.exclude(goal__reached_at=None).values("seat__user"))
    return list(User.objects.filter(playing | helping).order_by("pk"))
