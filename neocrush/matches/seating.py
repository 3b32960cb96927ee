"""Taking and leaving seats before a game begins. Each function needs the game locked."""

from collections import Counter

from django.db import IntegrityError, transaction
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import NotAllowed, WrongState
from neocrush.matches import clock, odds
from neocrush.matches.announcements import announce_game, announce_scores
from neocrush.matches.choices import TEAMS, Mode, Status
from neocrush.matches.locking import own_seat
from neocrush.matches.models import Match, Seat

SMALLEST_TEAM = 2
IN_A_RATED_GAME = "You are in a rated game already."


def check_host(game: Match, user: User) -> None:
    own_seat(game, user.pk)
    if game.host_id != user.pk:
        raise NotAllowed("Only the host can do that.")
    if game.status != Status.WAITING:
        raise WrongState("This game is not waiting to start.", code="already_started")


def reason_not_to_start(game: Match, seats: list[Seat]) -> str:
    """What keeps these seats from starting, if anything does."""
    if game.mode != Mode.TEAMS:
        return (
            f"A {'duel' if game.is_duel else 'battle'} needs a second player."
            if len(seats) < 2
            else ""
        )
    one, other = (sum(seat.team == team for seat in seats) for team in TEAMS)
    return "" if one == other >= SMALLEST_TEAM else "The teams must be even, with two or more each."


def take_seat(game: Match, seat: Seat) -> Match:
    if game.is_full:
        raise WrongState("This game is full.", code="game_full")
    if game.status != Status.WAITING or (game.starts_at and game.mode == Mode.TEAMS):
        raise WrongState("This game takes no more players.", code="already_started")
    is_last = len(game.seats.all()) + 1 == game.max_players
    seat.game, seat.is_in_rated_game = game, game.rated
    if game.mode == Mode.TEAMS:
        seat.team = _team_with_room(game, seat.team)
    try:
        with transaction.atomic():
            seat.save()
    except IntegrityError as error:
        raise WrongState(IN_A_RATED_GAME, code="already_playing") from error
    if is_last and not game.starts_at:
        clock.count_down(game)
    return save_and_announce(game)


def _team_with_room(game: Match, wanted: int | None) -> int:
    sizes = Counter(seat.team for seat in game.seats.all())
    if wanted and sizes[wanted] < game.max_players // 2:
        return wanted
    if game.team_names:
        raise WrongState("Your team is full.", code="game_full")
    return min(TEAMS, key=lambda team: sizes[team])


def change_team(game: Match, seat: Seat) -> Match:
    if not seat.team or game.starts_at or game.is_over:
        raise WrongState("Teams change only in a team room that is still waiting.")
    if game.team_names:
        raise WrongState("These teams are fixed.")
    other = next(team for team in TEAMS if team != seat.team)
    if _team_with_room(game, other) != other:
        raise WrongState("The other team is full.", code="game_full")
    seat.team = other
    seat.save()
    return save_and_announce(game)


def vacate(game: Match, seat: Seat) -> Match:
    others = [other for other in game.seats.all() if other != seat]
    people = [other for other in others if not other.bot]
    if not people:
        clock.cancel(game)
        return game
    seat.delete()
    if game.host_id == seat.user_id:
        game.host_id = people[0].user_id
    if game.starts_at and reason_not_to_start(game, others):
        game.starts_at, game.due_at = None, timezone.now() + clock.ROOM_LASTS
    return save_and_announce(game)


def save_and_announce(game: Match) -> Match:
    if game.even_odds:
        odds.even(game)
    clock.save(game)
    game = Match.objects.with_seats().get(pk=game.pk)
    announce_game(game, "room")
    announce_scores(game)
    return game
