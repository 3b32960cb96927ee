"""What organisers and entrants do to a tournament."""

from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, WrongState, get_or_refuse
from crosshoc_site.foundation.web.schemas import is_blank
from crosshoc_site.foundation.web.zones import LAST_YEAR
from neocrush.clubs.access import Readers, access_to, clubs_of, look_up, oversees_clubs
from neocrush.clubs.models import ORGANISING, Club, Membership
from neocrush.clubs.services import feed
from neocrush.matches import services as matches
from neocrush.matches.duelling import check_length
from neocrush.tournaments import director
from neocrush.tournaments.arena import director as arena_director
from neocrush.tournaments.arena import entry
from neocrush.tournaments.director import changing
from neocrush.tournaments.models import Arena, ArenaPlayer, Status, Tournament


def visible_to(user: User | None) -> QuerySet[Tournament]:
    if oversees_clubs(user):
        return Tournament.objects.all()
    own = Membership.objects.active().filter(user=user.pk if user else 0).values("club")
    visited = ArenaPlayer.objects.filter(entrant__user=user.pk if user else 0).values("arena")
    is_public = Q(club=None) | Q(club__is_open=True)
    return Tournament.objects.filter(is_public | Q(club__in=own) | Q(pk__in=visited))


def visible(tournament_id: UUID, user: User | None) -> Tournament:
    return get_or_refuse(visible_to(user), tournament_id, "tournament")


def may_organise(user: User | None, tournament: Tournament) -> bool:
    if tournament.club:
        return access_to(tournament.club, user).is_organiser
    return bool(user and user.is_staff)


def rights_in(tournament: Tournament, audience: Audience) -> dict[str, set[int]]:
    """Who among the readers may look, may come in without the code, and organises."""
    if tournament.club:
        readers = Readers(tournament.club, audience)
        return {"see": readers.inside, "members": readers.members, "organisers": readers.organisers}
    members = [each for each in audience.members if not each.is_guest]
    return {
        "see": set(audience.ids),
        "members": {each.pk for each in members},
        "organisers": {each.pk for each in members if may_organise(each, tournament)},
    }


def club_for(user: User, club_id: int | None) -> Club | None:
    """The club that is named. Otherwise none for staff, and for an organiser their own."""
    if club_id:
        return look_up(club_id, user).club
    organised = [each.club for each in clubs_of(user) if each.role in ORGANISING]
    return None if user.is_staff else next(iter(organised), None)


def may_put_up_credit(user: User) -> bool:
    return settings.HAS_STORE and user.has_perm("deck.add_creditentry")


def check_organiser(user: User, tournament: Tournament) -> None:
    if not may_organise(user, tournament):
        raise NotAllowed("Only staff and a club's organisers run tournaments.")


@transaction.atomic
def create(user: User, tournament: Tournament, arena: Arena | None = None) -> Tournament:
    check_length(tournament.mode, tournament.time_limit)
    check_organiser(user, tournament)
    if tournament.prize_cents and not may_put_up_credit(user):
        raise NotAllowed("Only staff who may grant store credit can put it up as a prize.")
    if is_blank(tournament.name):
        raise BadInput.in_field("name", "A tournament needs a name.")
    if tournament.starts_at and tournament.starts_at.year > LAST_YEAR:
        raise BadInput.in_field("startsAt", "That year cannot be meant.")
    if tournament.starts_at and tournament.starts_at <= timezone.now():
        raise BadInput.in_field("startsAt", "That time has passed.")
    if arena and arena.has_teams and not tournament.club:
        raise BadInput.in_field("teams", "Only a club has guilds to be its teams.")
    tournament.organiser = user
    director.save(tournament)
    if arena:
        arena.tournament = tournament
        arena.save()
    if club := tournament.club:
        url = tournament.get_absolute_url()
        feed.post_news(club, user.pk, f"opened sign-up for {tournament.name}.", url)
        feed.notify_members(club, f"Sign-up for {tournament.name} is open.", url)
    return tournament


def join(tournament_id: UUID, user: User) -> None:
    """Sign up. Once check-in is open, this checks in too."""
    user.check_not_banned()
    if (found := visible(tournament_id, user)).is_arena:
        entry.enter(tournament_id, user)
        return
    if user.is_guest:
        raise NotAllowed("This tournament needs an account.")
    if found.club:
        access_to(found.club, user).require_member()
    with changing(tournament_id) as tournament:
        if tournament.status != Status.WAITING:
            raise WrongState("This tournament takes no more players.", code="already_started")
        others = tournament.entrants.filter(user__is_banned=False).exclude(user=user).count()
        if others >= tournament.max_players:
            raise WrongState("This tournament is full.", code="game_full")
        present = {"is_checked_in": tournament.is_checking_in}
        tournament.entrants.update_or_create(user=user, defaults=present)
        if not tournament.starts_at and others + 1 == tournament.max_players:
            director.begin(tournament)


def leave(tournament_id: UUID, user: User) -> None:
    """Withdraw. A game that is under way is resigned, and earlier results stand.

    In an arena this is a pause.
    """
    if Arena.objects.filter(pk=tournament_id).exists():
        entry.pause(tournament_id, user)
        return
    with changing(tournament_id) as tournament:
        own = tournament.entrants.filter(user=user)
        if tournament.is_over or not own.exists():
            raise WrongState("You are not playing in this tournament.", code="not_playing")
        if tournament.status == Status.WAITING:
            own.delete()
        own.update(has_withdrawn=True)
        for game in tournament.running_games.filter(seats__user=user):
            with suppress(WrongState):
                matches.leave(game.pk, user)


def start(tournament_id: UUID, user: User) -> None:
    with changing(tournament_id) as tournament:
        check_organiser(user, tournament)
        if tournament.status != Status.WAITING:
            raise WrongState("This tournament is not waiting to start.", code="already_started")
        if tournament.is_arena:
            arena_director.begin(tournament)
        elif director.present_at(tournament).count() < 2:
            raise WrongState("Two players must have checked in.", code="too_few_players")
        else:
            director.begin(tournament)


def cancel(tournament_id: UUID, user: User) -> None:
    with changing(tournament_id) as tournament:
        check_organiser(user, tournament)
        if tournament.is_over:
            raise WrongState("This tournament is over.")
        call_off(tournament)


def call_off(tournament: Tournament) -> None:
    director.call_off(tournament)
    for game in tournament.running_games.order_by("id"):
        matches.discard(game.pk)
