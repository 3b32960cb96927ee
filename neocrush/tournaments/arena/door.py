"""The pages that an arena's code leads to: the way in, and the big screen."""

from functools import lru_cache
from typing import Any
from uuid import UUID

import qrcode
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from qrcode.image.svg import SvgPathImage

from crosshoc_site.foundation.accounts import guests
from crosshoc_site.foundation.accounts.authentication import member_or_none, player_or_none
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import PageRequest, absolute, see_other
from crosshoc_site.foundation.web.refusals import BadInput, Refusal, TooMany, get_or_refuse
from neocrush.matches.choices import Status as GameStatus
from neocrush.pages.shortcuts import render_live
from neocrush.tournaments import cards
from neocrush.tournaments.arena import entry, standings
from neocrush.tournaments.arena.forms import CodeForm, NicknameForm
from neocrush.tournaments.models import Arena, Pairing, Status, Tournament

LEADERS_SHOWN, ARRIVALS_SHOWN, RACES_SHOWN = 8, 48, 6
# The big screen replays the most exciting of so many games that have just ended.
CANDIDATES = 12


def _ask_for_code(request: PageRequest, form: CodeForm, status: int = 200) -> HttpResponse:
    return render(request, "neocrush/tournaments/arena/code.html", {"form": form}, status=status)


def _refuse_code(request: PageRequest, code: str, refusal: Refusal) -> HttpResponse:
    form = CodeForm({"code": code})
    if form.is_valid():
        form.add_error("code", refusal.message)
    return _ask_for_code(request, form, 429 if isinstance(refusal, TooMany) else 404)


@require_safe
@never_cache
def code_page(request: PageRequest) -> HttpResponse:
    form = CodeForm(request.GET if "code" in request.GET else None)
    if not form.is_valid():
        return _ask_for_code(request, form)
    try:
        return see_other(entry.find(request, form.cleaned_data["code"]).door_url)
    except (BadInput, TooMany) as refusal:
        return _refuse_code(request, form.cleaned_data["code"], refusal)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def door(request: PageRequest, code: str) -> HttpResponse:
    try:
        arena = entry.find(request, code, request.GET.get("key", ""))
    except (BadInput, TooMany) as refusal:
        return _refuse_code(request, code, refusal)
    tournament, player = arena.tournament, player_or_none(request)
    own = arena.player_of(player)
    if own and own.entrant.is_checked_in and request.method != "POST":
        return see_other(tournament.get_absolute_url())
    form = NicknameForm(posted(request), initial={"nickname": player and player.nickname})
    if member_or_none(request):
        del form.fields["nickname"]
    context = {"tournament": tournament, "form": form, "preview": cards.door_preview(arena)}
    try:
        entry.check_door(tournament, player, has_code=True)
    except Refusal as refusal:
        context["refusal"] = refusal
    if "refusal" not in context and form.is_valid():
        with refusals_shown_on(form):
            player = player or _new_guest(request)
            entry.enter(tournament.pk, player, has_code=True, **form.cleaned_data)
            # Only the session leads back to a guest, so it starts afresh with each evening.
            request.session.modified = True
            return see_other(tournament.get_absolute_url())
    status = 422 if form.is_bound else 200
    return render(request, "neocrush/tournaments/arena/door.html", context, status=status)


def _new_guest(request: PageRequest) -> User:
    limits.ARENA_GUESTS.take_for(request)
    return guests.admit(request.session)


@lru_cache(64)
def qr_code(address: str) -> SafeString:
    drawn = qrcode.make(address, image_factory=SvgPathImage, border=2)
    return SafeString(drawn.to_string(encoding="unicode"))


def _to_replay(tournament: Tournament) -> Pairing | None:
    """Never a game in play. Rivals get the same gems, so even a late board helps the slower."""
    ended = tournament.pairings.exclude(first_points=None).filter(game__status=GameStatus.COMPLETED)
    latest = ended.filter(first_score__gt=0, second_score__gt=0).order_by("-round", "table")
    return max(
        latest[:CANDIDATES],
        key=lambda each: standings.excitement(each.first_score, each.second_score),
        default=None,
    )


@region("neocrush/tournaments/arena/screen_live.html", "tournament.{tournament_id}", every=1)
def screen_region(audience: Audience, tournament_id: UUID) -> dict[str, Any]:
    """Only a page that was opened with the code has its name."""
    arena = get_or_refuse(Arena.objects.select_related("tournament"), tournament_id, "arena")
    seen = standings.overview(arena.tournament)
    arrivals = [each for each in seen["players"] if each.entrant.is_checked_in]
    return seen | {
        "is_open": not (arena.is_locked or arena.is_out_of_time or arena.tournament.is_over),
        "leaders": seen["players"][:LEADERS_SHOWN],
        "arrivals": arrivals[::-1][:ARRIVALS_SHOWN],
        "arrival_count": len(arrivals),
        "shown_races": [race for race in seen["races"] if race.has_begun][:RACES_SHOWN],
        "replayed": arena.tournament.status == Status.ACTIVE and _to_replay(arena.tournament),
    }


@require_safe
@never_cache
def screen(request: PageRequest, code: str) -> HttpResponse:
    """Whoever has the code may open it, so that nobody need sign in on the projector's computer."""
    try:
        arena = entry.find(request, code, request.GET.get("key", ""))
    except (BadInput, TooMany) as refusal:
        return _refuse_code(request, code, refusal)
    live, club = screen_region.show(request, tournament_id=arena.pk), arena.tournament.club
    context = {"qr_code": qr_code(absolute(arena.door_url)), "look": club and club.look}
    return render_live(request, "neocrush/tournaments/arena/screen.html", live, **context)
