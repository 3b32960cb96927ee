from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from crosshoc_site.foundation.accounts.authentication import (
    member_or_none,
    player_for,
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.forms import problems_of
from crosshoc_site.foundation.web.gone import Gone
from crosshoc_site.foundation.web.http import PageRequest, see_other, sign_in_first
from crosshoc_site.foundation.web.refusals import BadInput, NotFound
from neocrush.activities.services import mentoring
from neocrush.clubs.access import clubs_of
from neocrush.events.models import Event
from neocrush.home import figures
from neocrush.hub.themes import club_look, event_look
from neocrush.matches import replays, services
from neocrush.matches.delay import game_as_seen
from neocrush.matches.jobs import called_off
from neocrush.matches.models import Bot, Cancellation, Match, Status
from neocrush.matches.verification import discrepancies
from neocrush.pages.shortcuts import explaining_refusals, page, way_back
from neocrush.play import audience, results, starting
from neocrush.play.forms import NewGameForm
from neocrush.play.settle import settled
from neocrush.play.starting import Wish, start_game
from neocrush.solo.services.preferences import preferences_of


@require_POST
@explaining_refusals
def new_game(request: PageRequest) -> HttpResponse:
    form = NewGameForm(request.POST)
    if not form.is_valid():
        raise BadInput.in_fields({name.title(): why for name, why in problems_of(form).items()})
    wish = form.wish(likes_hints=preferences_of(player_or_none(request)).hints)
    if wish.needs_account and not member_or_none(request):
        return sign_in_first(request, then=_form_as_filled(request, wish))
    return see_other(start_game(player_for(request), wish).get_absolute_url())


def _form_as_filled(request: HttpRequest, wish: Wish) -> str:
    if wish.opponent_id or wish.is_of_event:
        return way_back(request)
    kept = {"seconds": wish.time_limit, "players": wish.max_players, "private": wish.private}
    return reverse("neocrush:lobby", query=kept | {"mode": request.POST["mode"]}, fragment="battle")


@require_safe
def game_page(request: HttpRequest, game_id: UUID) -> HttpResponse:
    player = player_or_none(request)
    try:
        game = services.visible_game(game_id, player)
    except NotFound:
        return _invitation(request, player, game_id)
    context = results.origin_of(game)
    user_id, best = player.pk if player else None, figures.best_before(game, player)
    start = {
        "game": game_as_seen(game, user_id).as_json(),
        "userId": user_id,
        "personalBest": best,
        "tips": context["challenge"].tips if context["challenge"] else [],
        "isGuided": game.terms.guided,
        "isTutorial": context["challenge_id"] == "tutorial",
        "cancellations": dict(Cancellation.choices),
        "isDrill": bool(game.terms.drill),
    }
    context |= {
        "start": start,
        "record": figures.record_for(game),
        "strengths": Bot.choices,
        "seat": game.seat_of(user_id),
        "chat_room": audience.chat_room(game, player),
        "invitees": game.invitees.exclude(seats__game=game),
    }
    return page(request, player, "game", context | _club_and_look(game, player, context["event"]))


def _club_and_look(game: Match, player: User | None, event: Event | None) -> dict[str, Any]:
    home = next(iter(clubs_of(player)), None) if player else None
    worn = home.club if home and home.wears_colours else None
    return {
        "club": home and home.club,
        "club_record": home and figures.record_for(game, home.club),
        "worn_club": worn,
        "look": event_look(event) if event else worn and club_look(worn),
    }


def _invitation(request: HttpRequest, player: User | None, game_id: UUID) -> HttpResponse:
    """A private room's link admits its holder, but shows no more than that until they join."""
    game = get_object_or_404(Match, pk=game_id)
    if game.status == Status.CANCELLED and _was_asked(player, game):
        raise called_off(game)
    is_open = game.status == Status.WAITING and not game.is_solo
    context = {"game": game if is_open else None}
    return page(request, player, "invitation", context, status=200 if is_open else 404)


def _was_asked(player: User | None, game: Match) -> bool:
    """Whoever declines is no longer an invitee, but still has the bell's link."""
    return player is not None and (
        game.invitees.contains(player)
        or player.notifications.filter(url=game.get_absolute_url()).exists()
    )


@require_POST
@explaining_refusals
def join(request: PageRequest, game_id: UUID) -> HttpResponse:
    url = reverse("neocrush:game", args=[game_id])
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=url)
    starting.join(game_id, user)
    return see_other(url)


@require_POST
@explaining_refusals
def rematch(request: PageRequest, game_id: UUID) -> HttpResponse:
    if not (player := player_or_none(request)):
        return sign_in_first(request, then=way_back(request))
    return see_other(starting.rematch(game_id, player).get_absolute_url())


def _completed(game_id: UUID, player: User | None) -> Match:
    game = services.visible_game(game_id, player)
    if game.status == Status.CANCELLED:
        raise called_off(game)
    if game.status != Status.COMPLETED:
        raise Gone("This game is not over yet.", game.get_absolute_url(), "Go to the game")
    return settled(game)


@require_safe
@explaining_refusals
def result(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """The results screen, which the game's page fetches and lays over the board."""
    player = player_or_none(request)
    return page(request, player, "result", results.result_of(_completed(game_id, player), player))


@require_safe
@explaining_refusals
def replay(request: HttpRequest, game_id: UUID) -> HttpResponse:
    player, asked = player_or_none(request), request.GET.get("seat", "")
    game = _completed(game_id, player)
    context: dict[str, Any] = {"game": game}
    if game.seed_is_public:
        seat_id = next((seat.pk for seat in game.seats.all() if str(seat.pk) == asked), None)
        seat = replays.replayed_seat(game, seat_id, player.pk if player else None)
        start = {"gameId": game.pk, "seatId": seat.pk, "isTimed": bool(game.time_limit)}
        context |= {"seat": seat, "faults": discrepancies(game), "start": start}
        context["swaps"] = replays.swaps_on_board(seat)
        context["may_annotate"] = mentoring.may_annotate(player, seat)
        context["has_notes"] = mentoring.notes_on(seat, player).exists()
    return page(request, player, "replay", context)
