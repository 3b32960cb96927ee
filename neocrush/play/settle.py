"""The one place where a game's end has consequences."""

from uuid import UUID

from django.db import transaction

from crosshoc_site.common import jobs
from neocrush.competition import services as competition
from neocrush.matches.announcements import announce_game
from neocrush.matches.models import Game, Seat
from neocrush.solo import progress


@transaction.atomic
def settle(game_id: UUID) -> None:
    """Whichever process claims the game settles it, exactly once."""
    if Game.objects.filter(pk=game_id, needs_settling=True).update(needs_settling=False):
        game = Game.objects.with_seats().get(pk=game_id)
        competition.count_game(game)
        progress.count_game(game)
        announce_game(game, "finished")


def settled(game: Game) -> Game:
    """The ticker would do it in a moment, but a player may ask for their figures sooner."""
    if game.needs_settling:
        settle(game.pk)
    return game


def settle_finished_games() -> None:
    unsettled = Game.objects.filter(needs_settling=True).order_by("finished_at")
    jobs.for_each(unsettled.values_list("pk", flat=True), settle)


@transaction.atomic
def pass_held_result(seat: Seat) -> bool:
    """Let a result that was held for its pace onto the leaderboards."""
    settle(seat.game_id)
    if not Seat.objects.filter(pk=seat.pk, is_held=True).update(is_held=False):
        return False
    seat.refresh_from_db()
    competition.lock_stats([seat.user_id] if seat.user_id else [])
    competition.enter_on_leaderboards(seat.game, seat)
    return True
