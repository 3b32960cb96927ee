from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, F, QuerySet
from django.http import Http404, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import PageRequest, see_other
from crosshoc_site.foundation.web.refusals import NotFound
from neocrush.hub.readers import Readers
from neocrush.matches.announcements import LOBBY
from neocrush.matches.models import Seat
from neocrush.pages.shortcuts import explaining_refusals, live_page, member_action, page
from neocrush.tournaments import services
from neocrush.tournaments.director import NO_SUCH_TOURNAMENT
from neocrush.tournaments.forms import TournamentForm
from neocrush.tournaments.models import Status, Tournament
from neocrush.tournaments.scoreboard import Standing
from neocrush.tournaments.tables import tables_of

A_PAGE = 10


def _listed(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    return tournaments.annotate(entrant_count=Count("entrants"))


@region("neocrush/tournaments/list_live.html", LOBBY)
def coming(audience: Audience) -> dict[str, Any]:
    unfinished = _listed(Tournament.objects.filter(finished_at=None)).select_related("club")
    in_order = unfinished.order_by("status", F("starts_at").asc(nulls_first=True), "created_at")
    closed = {each.club for each in in_order if each.club and not each.club.is_open}
    inside = {club.pk: Readers(club, audience).inside for club in closed}
    listed = [(each, inside.get(each.club_id or 0, audience.ids)) for each in in_order]
    return {"coming": listed, "have_one": set().union(*(readers for _, readers in listed))}


@require_safe
def listing(request: PageRequest) -> HttpResponse:
    member = member_or_none(request)
    past = _listed(services.visible_to(member)).filter(status=Status.COMPLETED)
    context = {
        "page": Paginator(past.order_by("-finished_at"), A_PAGE).get_page(request.GET.get("page")),
        "may_create": services.may_organise(member, Tournament()),
    }
    return live_page(request, "tournaments", coming.show(request), context)


@login_required
def create(request: MemberRequest) -> HttpResponse:
    if not services.may_organise(request.user, Tournament()):
        raise PermissionDenied
    form = TournamentForm(posted(request))
    form.fit_to(request.user)
    if form.is_valid():
        with refusals_shown_on(form):
            return see_other(services.create(request.user, form.tournament()).get_absolute_url())
    context = {"form": form, "title": "New tournament", "submit": "Open sign-up"}
    return page(request, request.user, "form", context, 422 if form.errors else 200)


@region("neocrush/tournaments/tournament_live.html", "tournament.{tournament_id}", every=4)
def tournament_region(audience: Audience, tournament_id: UUID) -> dict[str, Any]:
    if not (tournament := Tournament.objects.filter(pk=tournament_id).first()):
        raise NotFound(NO_SUCH_TOURNAMENT)
    if tournament.club:
        readers = Readers(tournament.club, audience)
        audience.admit(readers.inside)
        organisers = readers.organisers
    else:
        organisers = {
            each.pk for each in audience.members if services.may_organise(each, tournament)
        }
    standing = Standing(tournament)
    return tables_of(standing, audience) | _own_parts(standing) | {"organisers": organisers}


def _own_parts(standing: Standing) -> dict[str, Any]:
    entrants, running = standing.entrants, services.running_games(standing.tournament)
    seats = Seat.objects.filter(game__in=running, ending="")
    return {
        "entered": {each.user_id for each in entrants},
        "checked_in": {each.user_id for each in entrants if each.is_checked_in},
        "withdrawn": {each.user_id for each in entrants if each.has_withdrawn},
        "unseeded": {each.user_id for each in entrants if not each.seed},
        "own_games": seats.values_list("user", "game", "game__status"),
    }


@never_cache
@require_safe
@explaining_refusals
def tournament_page(request: PageRequest, tournament_id: UUID) -> HttpResponse:
    live = tournament_region.show(request, tournament_id=tournament_id)
    return live_page(request, "tournament", live)


@member_action
def act(request: MemberRequest, tournament_id: UUID) -> None:
    if not (action := services.ACTIONS.get(request.POST.get("action", ""))):
        raise Http404
    action(tournament_id, request.user)
