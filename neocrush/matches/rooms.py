"""Seats in a game that has not begun. Each function needs the game locked, with its seats."""

from django.utils import timezone

from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import NotAllowed, WrongState
from neocrush.matches import clock
from neocrush.matches.announcements import announce_game, announce_scores
from neocrush.matches.changes import own_seat
from neocrush.matches.models import Game, Seat, Status


def check_host(game: Game, user: User) -> None:
    own_seat(game, user.pk)
    if game.host_id != user.pk:
        raise NotAllowed("Only the host can do that.")
    if game.status != Status.WAITING:
        raise WrongState("This game is not waiting to start.", code="already_started")


def take_seat(game: Game, seat: Seat) -> Game:
    seats_left = game.max_players - len(game.seats.all())
    if not seats_left:
        raise WrongState("This game is full.", code="game_full")
    if game.status != Status.WAITING:
        raise WrongState("This game takes no more players.", code="already_started")
    seat.game = game
    seat.save()
    if seats_left == 1 and not game.starts_at:
        clock.count_down(game)
    return changed(game)


def vacate(game: Game, seat: Seat) -> Game:
    others = [other for other in game.seats.all() if other != seat]
    people = [other for other in others if not other.bot]
    if not people:
        clock.cancel(game)
        return game
    seat.delete()
    if game.host_id == seat.user_id:
        game.host_id = people[0].user_id
    if len(others) < 2:
        game.starts_at, game.due_at = None, timezone.now() + clock.ROOM_LASTS
    return changed(game)


def changed(game: Game) -> Game:
    clock.save(game)
    game = Game.objects.with_seats().get(pk=game.pk)
    announce_game(game, "room")
    announce_scores(game)
    return game
