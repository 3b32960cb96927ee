from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from crosshoc_site.foundation.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.foundation.web.http import PageRequest
from neocrush.matches import services
from neocrush.pages.shortcuts import live_page, member_action
from neocrush.play import lobby
from neocrush.play.forms import room_choices
from neocrush.ranked.models import Ticket
from neocrush.ranked.services import queue
from neocrush.ranked.services.stats import stats_of


@require_safe
def lobby_page(request: PageRequest) -> HttpResponse:
    member = member_or_none(request)
    context = room_choices(request.GET)
    if member:
        context |= {"stats": stats_of(member)} | _waiting(queue.ticket_of(member))
    return live_page(request, "lobby", lobby.lobby.show(request), context)


def _waiting(ticket: Ticket | None) -> dict[str, object]:
    return {"ticket": ticket, "offered_bot": ticket and queue.offered_bot(ticket)}


@member_action
def seek(request: MemberRequest) -> str:
    if not queue.rated_game_of(request.user):
        queue.join(request.user)
    return _game_or_lobby(request)


@member_action
def stop_seeking(request: MemberRequest) -> str:
    queue.leave(request.user)
    return _game_or_lobby(request)


def _game_or_lobby(request: MemberRequest) -> str:
    game = queue.rated_game_of(request.user)
    return game.get_absolute_url() if game else reverse("neocrush:lobby")


@require_POST
@login_required
def keep_seeking(request: MemberRequest) -> HttpResponse:
    """The lobby asks each second. Nothing is redrawn unless there is something new to say."""
    # In this order, since pairing takes the ticket as it makes the game.
    waiting, game = _waiting(queue.renew(request.user)), queue.rated_game_of(request.user)
    if game:
        return HttpResponseClientRedirect(game.get_absolute_url())
    if waiting["ticket"] and bool(waiting["offered_bot"]) == bool(request.GET.get("offered")):
        return HttpResponse(status=204)
    return render(
        request, "neocrush/ranked/queue.html", waiting | {"stats": stats_of(request.user)}
    )


@member_action
def decline(request: MemberRequest, game_id: UUID) -> None:
    services.decline(game_id, request.user)
