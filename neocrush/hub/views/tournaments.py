from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, F
from django.http import Http404, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from crosshoc_site.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.accounts.models import User
from crosshoc_site.common.forms import posted, refusals_shown_on
from crosshoc_site.common.http import PageRequest, see_other
from neocrush.hub.pages import explaining_refusals, live_page, member_action, page
from neocrush.hub.tournament_form import TournamentForm
from neocrush.rewards.prizes import PODIUM
from neocrush.tournaments import services
from neocrush.tournaments.models import Status, Tournament
from neocrush.tournaments.schemas import PairingOut, tournament_out

A_PAGE = 10
LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"]


@require_safe
def listing(request: PageRequest) -> HttpResponse:
    member = member_or_none(request)
    visible = services.visible_to(member).annotate(entrant_count=Count("entrants"))
    coming = visible.filter(finished_at=None).order_by(
        "status", F("starts_at").asc(nulls_first=True)
    )
    past = visible.filter(status=Status.COMPLETED).order_by("-finished_at")
    context = {
        "coming": coming,
        "page": Paginator(past, A_PAGE).get_page(request.GET.get("page")),
        "may_create": services.may_organise(member, Tournament()),
    }
    return live_page(request, "tournaments", context)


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


@never_cache
@require_safe
@explaining_refusals
def tournament_page(request: PageRequest, tournament_id: UUID) -> HttpResponse:
    member = member_or_none(request)
    tournament = services.visible(tournament_id, member)
    return live_page(request, "tournament", standing_of(tournament) | _own_part(tournament, member))


def standing_of(tournament: Tournament) -> dict[str, Any]:
    shown = tournament_out(tournament)
    return {
        "tournament": tournament,
        "entrants": shown.players,
        "podium": [each for each in shown.players if each.place and each.place <= PODIUM],
        "rounds": _rounds(tournament, shown.pairings),
    }


def _own_part(tournament: Tournament, member: User | None) -> dict[str, Any]:
    return {
        "own": member and tournament.entrants.filter(user=member).first(),
        "own_game": member
        and services.running_games(tournament).filter(seats__user=member).first(),
        "is_organiser": services.may_organise(member, tournament),
    }


def _rounds(tournament: Tournament, pairings: list[PairingOut]) -> list[tuple[str, list[Any]]]:
    """A bracket is drawn whole, with None for a game to come. A Swiss runs backwards."""

    def played(number: int) -> list[Any]:
        return [pairing for pairing in pairings if pairing.round == number]

    if not tournament.is_knockout:
        return [(f"Round {number}", played(number)) for number in range(tournament.round, 0, -1)]
    last = (tournament.rounds or 0) if tournament.round else 0
    names = dict(enumerate(LAST_ROUNDS))
    return [
        (
            names.get(last - number, f"Round {number}"),
            played(number) or [None] * 2 ** (last - number),
        )
        for number in range(1, last + 1)
    ]


@member_action
def act(request: MemberRequest, tournament_id: UUID) -> None:
    if not (action := services.ACTIONS.get(request.POST.get("action", ""))):
        raise Http404
    action(tournament_id, request.user)
