from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from crosshoc_site.foundation.accounts.authentication import (
    MemberRequest,
    member_or_none,
    player_for,
    player_or_none,
)
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web.forms import problems_of
from crosshoc_site.foundation.web.gone import Gone
from crosshoc_site.foundation.web.http import PageRequest, see_other, sign_in_first
from crosshoc_site.foundation.web.refusals import BadInput, NotFound
from neocrush.activities.services import mentoring
from neocrush.clubs.access import clubs_of
from neocrush.events.models import Event
from neocrush.matches import replays, services
from neocrush.matches.announcements import LOBBY
from neocrush.matches.choices import Bot, Cancellation, Status
from neocrush.matches.delay import game_as_seen
from neocrush.matches.jobs import called_off
from neocrush.matches.models import IS_CONTEST, Match
from neocrush.matches.verification import discrepancies
from neocrush.pages.shortcuts import (
    explaining_refusals,
    member_action,
    page_view,
    render_live,
    way_back,
)
from neocrush.play import audience, lobby, results, starting
from neocrush.play.forms import NewGameForm, room_choices
from neocrush.play.settle import settled
from neocrush.play.starting import GameOptions, start_game
from neocrush.ranked.services import queue
from neocrush.ranked.views import queue_context
from neocrush.solo.models import Preferences


@require_POST
@explaining_refusals
def new_game(request: PageRequest) -> HttpResponse:
    form = NewGameForm(request.POST)
    if not form.is_valid():
        raise BadInput.in_fields({name.title(): why for name, why in problems_of(form).items()})
    asked = form.as_options(likes_hints=Preferences.of(player_or_none(request)).hints)
    if asked.needs_account and not member_or_none(request):
        return sign_in_first(request, then=_form_as_filled(request, asked))
    return see_other(start_game(player_for(request), asked).get_absolute_url())


def _form_as_filled(request: HttpRequest, asked: GameOptions) -> str:
    if asked.opponent_id or asked.is_of_event:
        return way_back(request)
    kept = {"seconds": asked.time_limit, "players": asked.max_players, "private": asked.private}
    return reverse("neocrush:lobby", query=kept | {"mode": request.POST["mode"]}, fragment="battle")


@require_safe
def game_page(request: HttpRequest, game_id: UUID) -> HttpResponse:
    player = player_or_none(request)
    try:
        game = services.visible_game(game_id, player)
    except NotFound:
        return _invitation(request, player, game_id)
    context = results.origin_of(game)
    user_id, best = player.pk if player else None, results.best_before(game, player)
    dare = context["dare"]
    start = {
        "game": game_as_seen(game, user_id).as_json(),
        "userId": user_id,
        "personalBest": dare.seat.score if dare else best,
        "tips": context["challenge"].tips if context["challenge"] else [],
        "isGuided": game.terms.guided,
        "isTutorial": context["challenge_id"] == "tutorial",
        "cancellations": dict(Cancellation.choices),
        "isDrill": bool(game.terms.drill),
        "ghost": dare and {"name": dare.seat.name, "curve": replays.score_curve(dare.seat)},
    }
    context |= {
        "start": start,
        "record": results.record_for(game),
        "strengths": Bot.choices,
        "seat": game.seat_of(user_id),
        "chat_room": audience.chat_room(game, player),
        "invitees": game.invitees.exclude(seats__game=game),
    }
    context |= _club_and_look(game, player, context["event"])
    return render(request, "neocrush/play/game.html", context)


def _club_and_look(game: Match, player: User | None, event: Event | None) -> dict[str, Any]:
    home = next(iter(clubs_of(player)), None) if player else None
    worn = home.club if home and home.wears_colours else None
    return {
        "club": home and home.club,
        "club_record": home and results.record_for(game, home.club),
        "worn_club": worn,
        "look": event.look if event else worn and worn.look,
    }


def _invitation(request: HttpRequest, player: User | None, game_id: UUID) -> HttpResponse:
    """A private room's link admits its holder, but shows no more than that until they join."""
    game = get_object_or_404(Match, pk=game_id)
    if game.status == Status.CANCELLED and _was_asked(player, game):
        raise called_off(game)
    is_open = game.status == Status.WAITING and not game.is_solo
    context = {"game": game if is_open else None}
    return render(request, "neocrush/play/invitation.html", context, status=200 if is_open else 404)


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


@member_action
def decline(request: MemberRequest, game_id: UUID) -> None:
    services.decline(game_id, request.user)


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


@page_view
def result(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """The results screen, which the game's page fetches and lays over the board."""
    player = player_or_none(request)
    context = results.result_of(_completed(game_id, player), player)
    return render(request, "neocrush/play/result.html", context)


@page_view
def replay(request: HttpRequest, game_id: UUID) -> HttpResponse:
    player, asked = player_or_none(request), request.GET.get("seat", "")
    game = _completed(game_id, player)
    context: dict[str, Any] = {"game": game}
    if game.seed_is_public:
        seat_id = next((seat.pk for seat in game.seats.all() if str(seat.pk) == asked), None)
        seat = replays.replayed_seat(game, seat_id, player.pk if player else None)
        start: dict[str, Any] = {
            "gameId": game.pk,
            "seatId": seat.pk,
            "isTimed": bool(game.time_limit),
        }
        start["names"] = {each.pk: each.name for each in game.seats.all()}
        context |= {"seat": seat, "faults": discrepancies(game), "start": start}
        context["swaps"] = replays.swaps_on_board(seat)
        context["may_annotate"] = mentoring.may_annotate(player, seat)
        context["has_notes"] = mentoring.notes_on(seat, player).exists()
    return render(request, "neocrush/play/replay.html", context)


@region("neocrush/play/lobby_live.html", LOBBY)
def lobby_region(audience: Audience) -> dict[str, Any]:
    seen = lobby.overview(audience.ids)
    return seen | {
        f"have_{name}": set().union(*(readers for _, readers in seen[name]))
        for name in ("rooms", "games")
    }


@region("neocrush/play/calls_live.html", "user.{user_id}", every=120)
def calls_region(audience: Audience, user_id: int) -> dict[str, Any]:
    """What is waiting for this member now: challenges, and games with something at stake."""
    audience.admit([user_id])
    own = Match.objects.filter(seats__user=user_id, seats__ending="", due_at__isnull=False)
    return {
        "invitations": lobby.invitations_of(User(pk=user_id)),
        "contests": own.filter(IS_CONTEST).exclude(starts_at=None).order_by("starts_at", "pk"),
    }


@require_safe
def lobby_page(request: PageRequest) -> HttpResponse:
    context = room_choices(request.GET)
    if member := member_or_none(request):
        context |= queue_context(member, queue.ticket_of(member))
    return render_live(request, "neocrush/play/lobby.html", lobby_region.show(request), **context)
