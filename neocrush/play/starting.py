"""Starting, joining and rematching a game of any mode. The pages and the API both call this."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, NotSignedIn
from neocrush.activities.services import guild_matches
from neocrush.chat.blocks import check_not_blocked, kept_apart_from
from neocrush.dares import services as dares
from neocrush.events import services as events
from neocrush.events.models import CHALLENGE_PREFIX
from neocrush.matches import duelling, hosting
from neocrush.matches.choices import (
    CONTEST_MODES,
    DEFAULT_PLAYERS,
    DEFAULT_SECONDS,
    HINTED_MODES,
    SOLO_MODES,
    Mode,
    Status,
)
from neocrush.matches.locking import changing, own_seat
from neocrush.matches.models import Match, Seat
from neocrush.ranked.services import queue
from neocrush.solo.services import starting as solo

TEAM_SIZES = (4, 6, 8)


@dataclass(frozen=True)
class GameOptions(solo.SoloOptions):
    max_players: int = DEFAULT_PLAYERS
    bots: tuple[str, ...] = ()
    opponent_id: int | None = None
    """Makes it a challenge: a room of two, kept for this member."""
    rated: bool = False
    even_odds: bool = False

    @property
    def is_of_event(self) -> bool:
        return self.mode == Mode.LEVEL and self.challenge.startswith(CHALLENGE_PREFIX)

    @property
    def needs_account(self) -> bool:
        """A guest plays alone, or in a room that bots fill."""
        with_people = self.mode not in SOLO_MODES and len(self.bots) != self.max_players - 1
        return with_people or self.is_of_event


def start_game(user: User, asked: GameOptions) -> Match:
    _check_coherent(asked)
    limits.NEW_GAMES.take(user.pk)
    queue.leave(user)
    if asked.is_of_event:
        return events.start(user, asked.challenge, countdown=asked.countdown)
    if asked.mode == Mode.DARE:
        return dares.start(user, asked.challenge, countdown=asked.countdown)
    return solo.start(user, asked) if asked.mode in SOLO_MODES else _open_room(user, asked)


def _check_coherent(asked: GameOptions) -> None:
    if asked.hints and asked.mode not in HINTED_MODES:
        raise BadInput.in_field("hints", "Hints are for solo games, and not those with one try.")
    duelling.check_length(asked.mode, asked.time_limit)
    is_standard = asked.mode in dict(CONTEST_MODES) and asked.time_limit == DEFAULT_SECONDS
    if asked.rated and not is_standard:
        raise BadInput.in_field("rated", "A rated game is a battle or a duel of 120 seconds.")
    if asked.rated and not asked.opponent_id:
        raise BadInput.in_field("rated", "Name an opponent, or join the queue.")
    if asked.even_odds and (asked.rated or asked.mode != Mode.BATTLE):
        raise BadInput.in_field("evenOdds", "Only an unrated battle can have even odds.")
    if asked.mode in SOLO_MODES and (asked.bots or asked.opponent_id):
        raise BadInput.in_field(
            "bots" if asked.bots else "opponentId", "A solo game has no rivals."
        )


def _open_room(user: User, asked: GameOptions) -> Match:
    size = 2 if asked.opponent_id else asked.max_players
    if asked.mode == Mode.DUEL and size != 2:
        raise BadInput.in_field("maxPlayers", "A duel is for two players.")
    if size < 2:
        raise BadInput.in_field("maxPlayers", "A battle is for 2 to 8 players.")
    if asked.mode == Mode.TEAMS and size not in TEAM_SIZES:
        raise BadInput.in_field("maxPlayers", "A team battle is for 4, 6 or 8 players.")
    if len(asked.bots) + bool(asked.opponent_id) >= size:
        raise BadInput.in_field("bots", "That is more bots than there are free seats.")
    if asked.needs_account:
        _check_may_meet(user)
    game = Match(mode=asked.mode, max_players=size, time_limit=asked.time_limit)
    game.private, game.rated, game.even_odds = asked.private, asked.rated, asked.even_odds
    seats = [_seat_for(user, game), *(Seat(bot=strength) for strength in asked.bots)]
    if asked.opponent_id:
        return _challenge(user, _opponent(user, asked.opponent_id), game, seats)
    return hosting.open_room(game, seats)


@transaction.atomic
def _challenge(user: User, opponent: User, game: Match, seats: list[Seat]) -> Match:
    """One that crosses the same challenge from the other side accepts it."""
    both = User.objects.filter(pk__in=[user.pk, opponent.pk]).order_by("pk")
    list(both.select_for_update(no_key=True).values_list("pk"))
    hosting.withdraw_challenges(Match.objects.filter(host=user, invitees=opponent))
    for offered in hosting.invitations_of(user):
        if offered.host == opponent and _terms_of(offered) == _terms_of(game):
            return join(offered.pk, user)
    return hosting.open_room(game, seats, [opponent])


def _terms_of(game: Match) -> tuple[object, ...]:
    clock = None if game.mode == Mode.TURNS else game.time_limit
    return game.mode, clock, game.max_players, game.rated, game.private, game.even_odds


def _check_may_meet(user: User) -> None:
    if user.is_guest:
        raise NotSignedIn("Sign in to play with other people.")
    user.check_not_banned()


def _opponent(user: User, opponent_id: int) -> User:
    members = User.objects.filter(is_active=True, is_guest=False, is_banned=False)
    apart = [user.pk, *kept_apart_from(user)]
    opponent = members.exclude(pk__in=apart).filter(pk=opponent_id).first()
    if opponent is None:
        raise BadInput.in_field("opponentId", "You cannot challenge that player.")
    return opponent


def _seat_for(user: User, game: Match) -> Seat:
    if game.rated:
        return queue.rated_seat(user, game.mode)
    return Seat(user=user, as_guest=user.is_guest, team=guild_matches.team_for(game, user))


def join(game_id: UUID, user: User) -> Match:
    """Take a seat. Whoever has a private room's link has been invited to it."""
    queue.leave(user)
    with changing(game_id) as game:
        if game.seat_of(user.pk):
            return game
        _check_may_meet(user)
        if game.host and game.host.is_banned:
            raise NotAllowed("You cannot join this player's rooms.", code="blocked")
        check_not_blocked(user, game.player_ids, "You cannot play with somebody in this room.")
        return hosting.admit(game, _seat_for(user, game))


def rematch(game_id: UUID, user: User) -> Match:
    """The first to ask opens the next round's room, and the others join it."""
    with changing(game_id) as game:
        own_seat(game, user.pk)
        offered = game.rematch
        if offered is None or offered.status == Status.CANCELLED:
            if any(seat.user_id not in (None, user.pk) for seat in game.seats.all()):
                _check_may_meet(user)
                check_not_blocked(user, game.player_ids, "You cannot play these players again.")
            limits.NEW_GAMES.take(user.pk)
            seat = (
                queue.rated_seat(user, game.mode)
                if game.rated
                else Seat(user=user, as_guest=user.is_guest)
            )
            return guild_matches.open_rematch(game, seat)
    return join(offered.pk, user)
