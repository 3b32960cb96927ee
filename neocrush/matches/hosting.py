"""Creating games for several players: open rooms, challenges, rematches and pairings."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import presence, rooms
from crosshoc_site.foundation.web.refusals import NotAllowed, WrongState
from neocrush.matches import clock, seating
from neocrush.matches.announcements import announce_game, players_place
from neocrush.matches.choices import GameType, Mode, Status
from neocrush.matches.locking import changing
from neocrush.matches.models import Match, MatchQuerySet, Seat
from neocrush.matches.services import assign_seed, save_new

INVITATION_LASTS = timedelta(minutes=10)
A_START_IS_NEWS_FOR = timedelta(seconds=30)


@transaction.atomic
def open_room(game: Match, seats: Sequence[Seat], invitees: Sequence[User] = ()) -> Match:
    """Save a game that has its mode and size. The first seat is the host's."""
    game.game_type, game.host = game.game_type or GameType.MULTIPLAYER, seats[0].user
    if game.mode == Mode.TURNS:
        game.time_limit, game.for_leaderboards = None, False
    game.for_leaderboards &= not game.is_duel
    save_new(game, INVITATION_LASTS if invitees else clock.ROOM_LASTS)
    game.invitees.set(invitees)
    for invitee in invitees:
        rooms.changed(rooms.own_room(invitee.pk))
    for seat in seats:
        game = seating.take_seat(game, seat)
    if invited := [invitee.pk for invitee in invitees if invitee != game.host]:
        offer = "offers a rematch" if game.round > 1 else "challenges you"
        news, url = f"{offer}: {game.name}.", game.get_absolute_url()
        notify(invited, Subject.CHALLENGE, news, url, seats[0].user, push_for=INVITATION_LASTS)
    return game


@transaction.atomic
def pair(tables: Sequence[tuple[Match, Sequence[Seat]]], countdown: timedelta) -> None:
    """Set players against each other, and call them. It takes two queries for any number.

    Do it last in a transaction: the countdown runs from here, and is seen only after the commit.
    """
    for game, seats in tables:
        game.game_type, game.host_id = game.game_type or GameType.MULTIPLAYER, seats[0].user_id
        game.mode, game.max_players = game.mode or Mode.BATTLE, len(seats)
        game.for_leaderboards = not game.is_duel
        assign_seed(game)
        clock.count_down(game, countdown)
        for seat in seats:
            seat.game, seat.is_in_rated_game = game, game.rated
    Match.objects.bulk_create(game for game, _ in tables)
    try:
        seated = Seat.objects.bulk_create(seat for _, seats in tables for seat in seats)
    except IntegrityError as error:
        raise WrongState(seating.IN_A_RATED_GAME, code="already_playing") from error
    for seat in seated:
        call = {"type": "game", "gameId": str(seat.game_id), "url": seat.game.get_absolute_url()}
        rooms.tell(rooms.own_room(seat.user_id or 0), call)
        rooms.changed(rooms.own_room(seat.user_id or 0))


def admit(game: Match, seat: Seat) -> Match:
    """Seat a newcomer in a locked room. In a rematch they keep their team and their total."""
    invited = set(game.invitees.values_list("pk", flat=True))
    if invited and seat.user_id not in invited:
        raise NotAllowed("This room is for those who were invited.", code="not_invited")
    if previous := Match.objects.filter(rematch=game).with_seats().first():
        _carry_over(previous.seat_of(seat.user_id), seat)
    game = seating.take_seat(game, seat)
    host_id = game.host_id if invited and game.starts_at else None
    if host_id and not presence.is_at(players_place(game), host_id):
        news, url = "has accepted. Your game is starting.", game.get_absolute_url()
        notify([host_id], Subject.CHALLENGE, news, url, seat.user, push_for=A_START_IS_NEWS_FOR)
    return game


def withdraw_challenges(challenges: MatchQuerySet) -> None:
    """Cancel those of these games that nobody has accepted yet."""
    unanswered = challenges.filter(status=Status.WAITING, starts_at=None, max_players=2)
    for game_id in unanswered.order_by("pk").values_list("pk", flat=True):
        with changing(game_id) as game:
            if not (game.starts_at or game.is_over):
                clock.cancel(game)


def _carry_over(old: Seat | None, new: Seat) -> Seat:
    if old:
        new.team, new.earlier_score = old.team, old.total
    return new


def open_rematch(game: Match, seat: Seat, **names: object) -> Match:
    """Open a room like a locked game that is over, for the same people and bots."""
    if game.game_type != GameType.MULTIPLAYER or game.status != Status.COMPLETED:
        raise WrongState("Only a finished game with others can have a rematch.")
    earlier = list(game.seats.all())
    terms = "mode", "time_limit", "private", "rated", "even_odds"
    kept = {name: getattr(game, name) for name in terms}
    bots = [_carry_over(old, Seat(bot=old.bot)) for old in earlier if old.bot]
    game.rematch = open_room(
        Match(max_players=len(earlier), round=game.round + 1, **kept, **names),
        [_carry_over(game.seat_of(seat.user_id), seat), *bots],
        [old.user for old in earlier if old.user],
    )
    clock.save(game)
    announce_game(game, "room")
    return game.rematch


def invitations_of(user: User) -> list[Match]:
    waiting = Match.objects.filter(invitees=user, status=Status.WAITING, due_at__gt=timezone.now())
    unanswered = waiting.exclude(seats__user=user).select_related("host")
    return list(unanswered.with_seats().order_by("created_at"))
