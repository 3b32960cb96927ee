"""What organisers and entrants do to a tournament."""

from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, WrongState, get_or_refuse
from crosshoc_site.foundation.web.schemas import is_blank
from crosshoc_site.foundation.web.zones import LAST_YEAR
from neocrush.clubs.access import access_to, clubs_of, look_up, oversees_clubs
from neocrush.clubs.models import ORGANISING, Club, Membership
from neocrush.clubs.services import feed
from neocrush.matches import services as matches
from neocrush.matches.announcements import LOBBY
from neocrush.matches.models import OVER, Match
from neocrush.tournaments import director
from neocrush.tournaments.director import changing
from neocrush.tournaments.models import Status, Tournament


def visible_to(user: User | None) -> QuerySet[Tournament]:
    if oversees_clubs(user):
        return Tournament.objects.all()
    own = Membership.objects.active().filter(user=user.pk if user else 0).values("club")
    return Tournament.objects.filter(Q(club=None) | Q(club__is_open=True) | Q(club__in=own))


def visible(tournament_id: UUID, user: User | None) -> Tournament:
    return get_or_refuse(visible_to(user), tournament_id, "tournament")


def may_organise(user: User | None, tournament: Tournament) -> bool:
    if tournament.club:
        return access_to(tournament.club, user).is_organiser
    return bool(user and user.is_staff)


def club_for(user: User, club_id: int | None) -> Club | None:
    """The club that is named. Otherwise none for staff, and for an organiser their own."""
    if club_id:
        return look_up(club_id, user).club
    organised = [each.club for each in clubs_of(user) if each.role in ORGANISING]
    return None if user.is_staff else next(iter(organised), None)


def may_put_up_credit(user: User) -> bool:
    return settings.HAS_STORE and user.has_perm("deck.add_creditentry")


def _check_organiser(user: User, tournament: Tournament) -> None:
    if not may_organise(user, tournament):
        raise NotAllowed("Only staff and a club's organisers run tournaments.")


def create(user: User, tournament: Tournament) -> Tournament:
    _check_organiser(user, tournament)
    if tournament.prize_cents and not may_put_up_credit(user):
        raise NotAllowed("Only staff who may grant store credit can put it up as a prize.")
    if is_blank(tournament.name):
        raise BadInput.in_field("name", "A tournament needs a name.")
    if tournament.starts_at and tournament.starts_at.year > LAST_YEAR:
        raise BadInput.in_field("startsAt", "That year cannot be meant.")
    if tournament.starts_at and tournament.starts_at <= timezone.now():
        raise BadInput.in_field("startsAt", "That time has passed.")
    tournament.organiser = user
    tournament.save()
    rooms.changed(LOBBY)
    if club := tournament.club:
        url = tournament.get_absolute_url()
        feed.post_news(club, user.pk, f"opened sign-up for {tournament.name}.", url)
        feed.notify_members(club, f"Sign-up for {tournament.name} is open.", url)
    return tournament


def join(tournament_id: UUID, user: User) -> None:
    """Sign up. Once check-in is open, this checks in too."""
    user.check_not_banned()
    if club := visible(tournament_id, user).club:
        access_to(club, user).require_member()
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
    """Withdraw. A game that is under way is resigned, and earlier results stand."""
    with changing(tournament_id) as tournament:
        own = tournament.entrants.filter(user=user)
        if tournament.is_over or not own.exists():
            raise WrongState("You are not playing in this tournament.", code="not_playing")
        if tournament.status == Status.WAITING:
            own.delete()
        own.update(has_withdrawn=True)
        for game in running_games(tournament).filter(seats__user=user):
            with suppress(WrongState):
                matches.leave(game.pk, user)


def running_games(tournament: Tournament) -> QuerySet[Match]:
    return Match.objects.filter(pairing__tournament=tournament).exclude(status__in=OVER)


def start(tournament_id: UUID, user: User) -> None:
    with changing(tournament_id) as tournament:
        _check_organiser(user, tournament)
        if tournament.status != Status.WAITING:
            raise WrongState("This tournament is not waiting to start.", code="already_started")
        if director.present_at(tournament).count() < 2:
            raise WrongState("Two players must have checked in.", code="too_few_players")
        director.begin(tournament)


def cancel(tournament_id: UUID, user: User) -> None:
    with changing(tournament_id) as tournament:
        _check_organiser(user, tournament)
        if tournament.is_over:
            raise WrongState("This tournament is over.")
        call_off(tournament)


def call_off(tournament: Tournament) -> None:
    director.call_off(tournament)
    for game in running_games(tournament).order_by("id"):
        matches.discard(game.pk)
