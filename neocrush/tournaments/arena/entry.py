"""Coming into an arena, by its page or its code, and pausing."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db.models import Max
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, WrongState
from neocrush.clubs.access import access_to
from neocrush.clubs.models import Role
from neocrush.matches import services as matches
from neocrush.matches.choices import Status as GameStatus
from neocrush.tournaments.arena import director
from neocrush.tournaments.director import changing
from neocrush.tournaments.models import CODE_LENGTH, Arena, ArenaPlayer, Status, Tournament

# So that pausing is no way to get another rival.
BACK_FROM_A_DODGE = timedelta(seconds=20)
NO_SUCH_CODE = "No arena has that code. Check it against the screen."


def find(request: HttpRequest, typed: str, key: str = "") -> Arena:
    """A link's key cannot be guessed, so nobody's wrong codes can shut out those who scan."""
    code = "".join(filter(str.isalnum, typed[: 4 * CODE_LENGTH])).upper()
    arena = Arena.objects.select_related("tournament__club").filter(code=code).first()
    if arena and constant_time_compare(key, arena.key):
        return arena
    network = limits.network_of(request)
    for limit in limits.WRONG_ARENA_CODES:
        limit.check(network)
    if arena:
        return arena
    for limit in limits.WRONG_ARENA_CODES:
        limit.allows(network)
    raise BadInput.in_field("code", NO_SUCH_CODE)


def check_door(tournament: Tournament, user: User | None, *, has_code: bool) -> None:
    """Refuse whoever may not come in now. None is somebody who has yet to become a guest."""
    arena, own = tournament.arena, tournament.arena.player_of(user)
    if user:
        user.check_not_banned()
    if tournament.is_over or arena.is_out_of_time:
        raise WrongState("This arena takes no more players.", code="already_started")
    is_shut_out = tournament.club and access_to(tournament.club, user).role == Role.BANNED
    if is_shut_out or (own and own.is_removed):
        raise NotAllowed("The organisers have removed you.", code="banned")
    is_invited = (own and own.came_as_guest) or (has_code and arena.allows_guests)
    if _is_outsider(tournament, user) and not is_invited:
        raise NotAllowed(f"This arena is for members{' of the club' if tournament.club else ''}.")
    if not own and arena.is_locked:
        raise WrongState("The organiser has locked this arena.", code="locked")
    if not own and _is_full(tournament):
        raise WrongState("This arena is full.", code="game_full")


def _is_outsider(tournament: Tournament, user: User | None) -> bool:
    if user is None or user.is_guest:
        return True
    return tournament.club is not None and not access_to(tournament.club, user).is_member


def _is_full(tournament: Tournament) -> bool:
    counted = tournament.arena.players.filter(is_removed=False, entrant__user__is_banned=False)
    return counted.count() >= tournament.max_players


def enter(tournament_id: UUID, user: User, *, has_code: bool = False, nickname: str = "") -> None:
    """Sign up, check in, join late, or come back from a pause."""
    with changing(tournament_id) as tournament:
        check_door(tournament, user, has_code=has_code)
        if nickname and not tournament.arena.player_of(user):
            give_nickname(tournament, user, nickname)
        entrant = (tournament.arena.player_of(user) or _add(tournament, user)).entrant
        is_waiting = tournament.status == Status.WAITING
        entrant.is_checked_in |= has_code or not is_waiting or tournament.is_checking_in
        entrant.has_withdrawn = False
        entrant.save()
        if is_waiting and not tournament.starts_at and _is_full(tournament):
            director.begin(tournament)


def _add(tournament: Tournament, user: User) -> ArenaPlayer:
    last = tournament.entrants.aggregate(last=Max("seed"))["last"] or 0
    has_team = tournament.club and tournament.arena.has_teams
    membership = user.memberships.filter(club=tournament.club).first() if has_team else None
    return tournament.arena.players.create(
        entrant=tournament.entrants.create(user=user, seed=last + 1),
        guild_id=membership.guild_id if membership else None,
        came_as_guest=_is_outsider(tournament, user),
        ready_at=timezone.now(),
    )


def give_nickname(tournament: Tournament, guest: User, nickname: str) -> None:
    others = tournament.entrants.exclude(user=guest).values_list("user__username", "user__nickname")
    if nickname.casefold() in {name.casefold() for names in others for name in names}:
        raise BadInput.in_field("nickname", "Somebody here has that name. Choose another.")
    guest.nickname = nickname
    guest.save(update_fields=["nickname"])


def pause(tournament_id: UUID, user: User) -> None:
    """A game under way is played to its end. Before the start, this takes the sign-up back."""
    with changing(tournament_id) as tournament:
        if tournament.is_over or not (own := tournament.arena.player_of(user)):
            raise WrongState("You are not playing in this arena.", code="not_playing")
        if tournament.status == Status.WAITING and not own.is_removed:
            own.entrant.delete()
        else:
            take_out(tournament, own)


def take_out(tournament: Tournament, player: ArenaPlayer, *, resign: bool = False) -> None:
    """A game that has not begun is called off, and the rival is paired again."""
    user = player.entrant.user
    tournament.entrants.filter(user=user).update(has_withdrawn=True)
    for game in tournament.running_games.filter(seats__user=user).select_for_update(of=["self"]):
        if game.status == GameStatus.WAITING:
            matches.discard(game.pk)
            rivals = game.seats.exclude(user=user).values_list("user", flat=True)
            news = f"Your rival in {tournament.name} has stepped out, so you get another."
            notify(rivals, Subject.TOURNAMENT, news, tournament.get_absolute_url())
            director.collect_results(tournament)
            back_at = timezone.now() + BACK_FROM_A_DODGE
            ArenaPlayer.objects.filter(pk=player.pk).update(ready_at=back_at)
        elif resign:
            with suppress(WrongState):
                matches.leave(game.pk, user)
