"""What players do to a game, besides swapping."""

import secrets
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.refusals import NotFound, WrongState, get_or_refuse
from neocrush.engine import chance
from neocrush.engine.board import format_board
from neocrush.matches import clock, seating, turn_taking
from neocrush.matches.announcements import announce_game, announce_scores
from neocrush.matches.choices import Cancellation, Ending, GameType, Mode, Status
from neocrush.matches.locking import changing, own_seat
from neocrush.matches.models import Match, Seat


def visible_game(game_id: UUID, user: User | None) -> Match:
    return get_or_refuse(Match.objects.visible_to(user).with_seats(), game_id, "game")


def new_seed() -> str:
    return secrets.token_hex(32)


def random_board() -> list[str]:
    return format_board(chance.deal(chance.Stream(new_seed(), "deal")))


@transaction.atomic
def start_solo(user: User, game: Match, *, countdown: bool = False) -> Match:
    """Start an unsaved game that has its mode and terms. Only a timed one has a countdown."""
    game.game_type, game.max_players, game.host = GameType.QUICK_PLAY, 1, user
    save_new(game)
    game.seats.create(user=user, as_guest=user.is_guest)
    game = Match.objects.with_seats().get(pk=game.pk)
    if countdown and game.time_limit:
        clock.count_down(game)
        clock.save(game)
    else:
        clock.begin(game, timezone.now())
    return game


def save_new(game: Match, lasting: timedelta = clock.ROOM_LASTS) -> None:
    game.due_at = game.starts_at or timezone.now() + lasting
    assign_seed(game)
    game.save()


def assign_seed(game: Match) -> None:
    game.seed = game.seed or new_seed()
    game.seed_hash = chance.seed_hash(game.seed)


def start(game_id: UUID, user: User) -> Match:
    with changing(game_id) as game:
        seating.check_host(game, user)
        if game.starts_at:
            return game
        if sum(not seat.bot for seat in game.seats.all()) > 1:
            user.check_not_banned()
        if reason := seating.reason_not_to_start(game, list(game.seats.all())):
            raise WrongState(reason, code="too_few_players")
        clock.count_down(game)
        return seating.save_and_announce(game)


def team(game_id: UUID, user: User) -> Match:
    """Cross over to the other team."""
    with changing(game_id) as game:
        return seating.change_team(game, own_seat(game, user.pk))


def decline(game_id: UUID, user: User) -> None:
    with changing(game_id) as game:
        if game.seat_of(user.pk) or not game.invitees.filter(pk=user.pk).exists():
            raise NotFound("You have no invitation to this game.")
        if game.status == Status.WAITING:
            game.invitees.remove(user)
            rooms.changed(rooms.own_room(user.pk))
            if not _can_still_fill(game):
                clock.cancel(game, Cancellation.DECLINED)
                news = f"declined: {game.name}."
                notify(game.player_ids, Subject.CHALLENGE, news, game.get_absolute_url(), user)


def _can_still_fill(game: Match) -> bool:
    """Only those who were invited may join. A battle can do with fewer, and teams cannot."""
    others = game.invitees.exclude(pk=game.host_id or 0).count()
    bots = sum(bool(seat.bot) for seat in game.seats.all())
    return others > 0 and (game.mode != Mode.TEAMS or 1 + others + bots >= game.max_players)


def leave(game_id: UUID, user: User) -> Match:
    """Give up a seat in a room, or resign a game in play."""
    with changing(game_id) as game:
        seat, now = own_seat(game, user.pk), game.paused_at or timezone.now()
        if game.status == Status.WAITING and game.is_contest and game.is_full:
            clock.begin(game, now)
        if game.status == Status.WAITING:
            return seating.vacate(game, seat)
        if game.is_over:
            raise WrongState("This game is over.", code="not_playing")
        if seat.is_playing_at(now):
            _stop(game, seat, Ending.RESIGNED if _has_stake(game, seat) else Ending.DECLARED, now)
        return game


def _has_stake(game: Match, seat: Seat) -> bool:
    """There is nothing to resign in free play, or once every rival has resigned."""
    rivals = [other for other in game.seats.all() if other != seat]
    has_outlasted = rivals and all(other.ending == Ending.RESIGNED for other in rivals)
    return game.mode != Mode.FREE and not has_outlasted


def discard(game_id: UUID) -> None:
    """Close a game without a result, unless it has one already."""
    with changing(game_id) as game:
        if not game.is_over:
            clock.cancel(game)


def hints(game_id: UUID, user: User) -> Match:
    """Turn hints on for the rest of a game, which takes it off the leaderboards."""
    with changing(game_id) as game:
        own_seat(game, user.pk)
        if not game.allows_hints:
            raise WrongState("This game has no hints.")
        if game.is_over:
            raise WrongState("This game is over.", code="not_playing")
        game.hints = True
        clock.save(game)
        announce_game(game, "state")
        return game


def declare_score(game_id: UUID, user: User, score: int, counts: tuple[int, int, int]) -> Match:
    """Stop playing early, if the score and the counts of gems, combos and power-ups are right."""
    with changing(game_id) as game:
        seat, now = own_seat(game, user.pk), game.paused_at or timezone.now()
        if game.status in (Status.WAITING, Status.CANCELLED) or seat.ending == Ending.RESIGNED:
            raise WrongState("You have no score in this game.", code="not_playing")
        counted = seat.gems_matched, seat.combos_created, seat.power_ups_used
        if score not in (seat.running_score, seat.score) or counts != counted:
            raise WrongState("Those figures differ from the server's.", code="score_mismatch")
        if seat.is_playing_at(now) and game.is_duel:
            raise WrongState("A duel ends by a knockout or the clock. Leaving it is resigning.")
        if seat.is_playing_at(now):
            _stop(game, seat, Ending.DECLARED, now)
        return game


def _stop(game: Match, seat: Seat, ending: Ending, now: datetime) -> None:
    if game.turn:
        turn_taking.leave(game, seat, ending, now)
    else:
        seat.ending, seat.ends_at = ending, now
        seat.save()
    clock.carry_on(game)
    announce_scores(game)


def pause(game_id: UUID, user: User) -> Match:
    with changing(game_id) as game:
        seat, now = own_seat(game, user.pk), timezone.now()
        if not game.can_pause:
            raise WrongState("Only solo games can be paused, and not those with one try.")
        if game.status != Status.ACTIVE or not seat.is_playing_at(now):
            raise WrongState("This game is not in play.", code="not_playing")
        lasts = clock.PAUSE_LASTS if game.time_limit else clock.UNTIMED_IDLES_FOR
        game.status, game.paused_at, game.due_at = Status.PAUSED, now, now + lasts
        clock.save(game)
        announce_game(game, "state")
        return game


def resume(game_id: UUID, user: User) -> Match:
    with changing(game_id) as game:
        seat = own_seat(game, user.pk)
        if game.status != Status.PAUSED or not game.paused_at:
            raise WrongState("This game is not paused.")
        rest = timezone.now() - game.paused_at
        if seat.ends_at:
            seat.ends_at += rest
            seat.save()
        game.paused_for += rest
        game.status, game.paused_at, game.due_at = Status.ACTIVE, None, clock.end_is_due(game)
        clock.save(game)
        announce_game(game, "state")
        return game


def hand_over(guest: User, member: User) -> None:
    """The lock keeps a game from being counted for the guest while it changes hands."""
    games = Match.objects.filter(pk__in=guest.seats.values("game"))
    list(games.locked().values_list("pk"))
    games.filter(host=guest).update(host=member)
    games.update(version=F("version") + 1)
    guest.seats.update(user=member)
