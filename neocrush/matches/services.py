"""What players do to a game, besides swapping."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import NotAllowed, NotFound, WrongState
from neocrush.matches import clock
from neocrush.matches.announcements import announce_game, announce_scores
from neocrush.matches.models import Ending, Game, GameType, Mode, Seat, Status

NO_SUCH_GAME = "There is no such game."


@dataclass(frozen=True)
class Figures:
    score: int
    gems_matched: int
    combos_created: int
    power_ups_used: int


def visible_game(game_id: UUID, user: User | None) -> Game:
    if game := Game.objects.visible_to(user).with_seats().filter(pk=game_id).first():
        return game
    raise NotFound(NO_SUCH_GAME)


@transaction.atomic
def start_practice(
    user: User,
    *,
    time_limit: int,
    private: bool = False,
    hints: bool = False,
    countdown: bool = False,
) -> Game:
    game = Game(game_type=GameType.QUICK_PLAY, mode=Mode.PRACTICE, max_players=1, hints=hints)
    game = _create(game, user, time_limit, private=private)
    if countdown:
        _count_down(game)
        clock.save(game)
    else:
        clock.begin(game, timezone.now())
    return game


@transaction.atomic
def open_battle(user: User, *, time_limit: int, max_players: int, private: bool = False) -> Game:
    game = Game(game_type=GameType.MULTIPLAYER, mode=Mode.BATTLE, max_players=max_players)
    return _create(game, user, time_limit, private=private)


def _create(game: Game, host: User, time_limit: int, *, private: bool) -> Game:
    game.host, game.time_limit, game.private = host, time_limit, private
    game.seed, game.due_at = secrets.token_hex(32), timezone.now() + clock.ROOM_LASTS
    game.save()
    game.seats.create(user=host)
    return Game.objects.with_seats().get(pk=game.pk)


@contextmanager
def _changing(game_id: UUID) -> Iterator[Game]:
    with transaction.atomic():
        game = Game.objects.locked().with_seats().filter(pk=game_id).first()
        if game is None:
            raise NotFound(NO_SUCH_GAME)
        clock.catch_up(game, timezone.now())
        yield game


def own_seat(game: Game, user_id: int) -> Seat:
    if seat := game.seat_of(user_id):
        return seat
    if game.private:
        raise NotFound(NO_SUCH_GAME)
    raise NotAllowed("You are not a player in this game.", code="not_playing")


def _count_down(game: Game) -> None:
    game.starts_at = game.due_at = timezone.now() + clock.COUNTDOWN


def _room_changed(game: Game) -> Game:
    clock.save(game)
    game = Game.objects.with_seats().get(pk=game.pk)
    announce_game(game, "room")
    announce_scores(game)
    return game


def join(game_id: UUID, user: User) -> Game:
    """Take a seat. Whoever has a private room's link has been invited to it."""
    with _changing(game_id) as game:
        if game.seat_of(user.pk):
            return game
        seats_left = game.max_players - len(game.seats.all())
        if not seats_left:
            raise WrongState("This game is full.", code="game_full")
        if game.status != Status.WAITING:
            raise WrongState("This game takes no more players.", code="already_started")
        Seat.objects.create(game=game, user=user)
        if seats_left == 1 and not game.starts_at:
            _count_down(game)
        return _room_changed(game)


def start(game_id: UUID, user: User) -> Game:
    with _changing(game_id) as game:
        own_seat(game, user.pk)
        if game.host_id != user.pk:
            raise NotAllowed("Only the host can start the game.")
        if game.status != Status.WAITING:
            raise WrongState("This game is not waiting to start.", code="already_started")
        if game.starts_at:
            return game
        if len(game.seats.all()) < 2:
            raise WrongState("A battle needs a second player.", code="too_few_players")
        _count_down(game)
        return _room_changed(game)


def leave(game_id: UUID, user: User) -> Game:
    """Give up a seat in a room, or resign a game in play."""
    with _changing(game_id) as game:
        seat, now = own_seat(game, user.pk), game.paused_at or timezone.now()
        if game.status == Status.WAITING:
            return _leave_room(game, seat)
        if game.is_over:
            raise WrongState("This game is over.", code="not_playing")
        if seat.is_playing_at(now):
            _stop(game, seat, Ending.RESIGNED, now)
        return game


def _leave_room(game: Game, seat: Seat) -> Game:
    others = [other for other in game.seats.all() if other != seat]
    if not others:
        clock.cancel(game)
        return game
    seat.delete()
    if game.host_id == seat.user_id:
        game.host_id = others[0].user_id
    if len(others) < 2:
        game.starts_at, game.due_at = None, timezone.now() + clock.ROOM_LASTS
    return _room_changed(game)


def declare_score(game_id: UUID, user: User, claimed: Figures) -> Game:
    """End the caller's play early, if they and the server agree on how it stands."""
    with _changing(game_id) as game:
        seat, now = own_seat(game, user.pk), game.paused_at or timezone.now()
        if game.status in (Status.WAITING, Status.CANCELLED) or seat.ending == Ending.RESIGNED:
            raise WrongState("You have no score in this game.", code="not_playing")
        score, *counts = astuple(claimed)
        counted = [seat.gems_matched, seat.combos_created, seat.power_ups_used]
        if score not in (seat.running_score, seat.score) or counts != counted:
            raise WrongState("Those figures differ from the server's.", code="score_mismatch")
        if seat.is_playing_at(now):
            _stop(game, seat, Ending.DECLARED, now)
        return game


def _stop(game: Game, seat: Seat, ending: Ending, now: datetime) -> None:
    seat.ending, seat.ends_at = ending, now
    seat.save()
    game.due_at = clock.end_is_due(game)
    if game.due_at:
        clock.save(game)
    else:
        clock.finish(game)
    announce_scores(game)


def pause(game_id: UUID, user: User) -> Game:
    with _changing(game_id) as game:
        seat, now = own_seat(game, user.pk), timezone.now()
        if not game.is_solo:
            raise WrongState("Only solo games can be paused.")
        if game.status != Status.ACTIVE or not seat.is_playing_at(now):
            raise WrongState("This game is not in play.", code="not_playing")
        game.status, game.paused_at, game.due_at = Status.PAUSED, now, now + clock.PAUSE_LASTS
        clock.save(game)
        announce_game(game, "state")
        return game


def resume(game_id: UUID, user: User) -> Game:
    with _changing(game_id) as game:
        seat = own_seat(game, user.pk)
        if game.status != Status.PAUSED or not game.paused_at or not seat.ends_at:
            raise WrongState("This game is not paused.")
        rest = timezone.now() - game.paused_at
        seat.ends_at += rest
        seat.save()
        game.paused_for += rest
        game.status, game.paused_at, game.due_at = Status.ACTIVE, None, clock.end_is_due(game)
        clock.save(game)
        announce_game(game, "state")
        return game
